#include "engine/ops/window.h"

#include "kernels/kernel.h"

namespace tfcpp::engine {
namespace {

using Ints = std::vector<std::int64_t>;

constexpr std::int64_t kLargest = 1 << 20;

bool pads_only_space(const Ints& pads) {
  return pads.size() == 8 && std::ranges::min(pads) == 0 && std::ranges::max(pads) <= kLargest &&
         pads[0] + pads[1] + pads[6] + pads[7] == 0;
}

bool is_spatial(const Ints& values) {
  return values.size() == 4 && values[0] == 1 && values[3] == 1 && std::ranges::min(values) > 0 &&
         std::ranges::max(values) <= kLargest;
}

}  // namespace

std::optional<kernels::Window> window_of(const OpView& view, const Shape& images, std::int64_t height,
                                         std::int64_t width) {
  const Ints& strides = view.attr<Ints>("strides");
  const AttrValue* dilations_attr = view.attrs.find("dilations");
  const Ints dilations = dilations_attr != nullptr ? dilations_attr->get<Ints>() : Ints{1, 1, 1, 1};
  const auto& padding = view.attr<std::string>("padding");
  const AttrValue* pads_attr = view.attrs.find("explicit_paddings");
  const Ints pads = pads_attr != nullptr ? pads_attr->get<Ints>() : Ints();
  if (view.attr<std::string>("data_format") != "NHWC" ||
      !(padding == "EXPLICIT" ? pads_only_space(pads) : pads.empty()) || images.rank() != 4 || !is_spatial(strides) ||
      !is_spatial(dilations) || height < 1 || width < 1)
    return std::nullopt;

  kernels::Window window{
      .batch = images[0], .height = {.size = height}, .width = {.size = width}, .channels = images[3]};
  for (const int axis : {1, 2}) {
    kernels::Slide& slide = axis == 1 ? window.height : window.width;
    slide.input = images[axis];
    slide.stride = strides[axis];
    slide.dilation = dilations[axis];
    slide.pad_before = pads.empty() ? 0 : pads[2 * axis];
    const std::int64_t padded = slide.pad_before + slide.input + (pads.empty() ? 0 : pads[2 * axis + 1]);
    if (slide.input < 0) {
      slide.output = -1;
    } else if (padding == "SAME") {
      slide.output = kernels::ceil_div(slide.input, slide.stride);
      slide.pad_before = slide.pad_after() / 2;
    } else if (padded >= slide.span()) {
      slide.output = (padded - slide.span()) / slide.stride + 1;
    } else {
      return std::nullopt;
    }
  }
  return window;
}

std::optional<kernels::Window> pool_window(const OpView& view, const Shape& images) {
  const auto& size = view.attr<std::vector<std::int64_t>>("ksize");
  if (size.size() != 4 || size[0] != 1 || size[3] != 1 || view.attr<std::string>("padding") == "EXPLICIT")
    return std::nullopt;
  return window_of(view, images, size[1], size[2]);
}

}  // namespace tfcpp::engine
