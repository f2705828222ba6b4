#include "engine/ops/window.h"

#include "kernels/kernel.h"

namespace tfcpp::engine {
namespace {

using Ints = std::vector<std::int64_t>;

bool is_spatial(const Ints& values) {
  constexpr std::int64_t kLargest = 1 << 20;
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
  if (view.attr<std::string>("data_format") != "NHWC" || padding == "EXPLICIT" ||
      !view.attr<Ints>("explicit_paddings").empty() || images.rank() != 4 || !is_spatial(strides) ||
      !is_spatial(dilations) || height < 1 || width < 1)
    return std::nullopt;

  kernels::Window window{
      .batch = images[0], .height = {.size = height}, .width = {.size = width}, .channels = images[3]};
  for (const int axis : {1, 2}) {
    kernels::Slide& slide = axis == 1 ? window.height : window.width;
    slide.input = images[axis];
    slide.stride = strides[axis];
    slide.dilation = dilations[axis];
    if (slide.input < 0) {
      slide.output = -1;
    } else if (padding == "SAME") {
      slide.output = kernels::ceil_div(slide.input, slide.stride);
      slide.pad_before = slide.pad_after() / 2;
    } else if (slide.input >= slide.span()) {
      slide.output = (slide.input - slide.span()) / slide.stride + 1;
    } else {
      return std::nullopt;
    }
  }
  return window;
}

}  // namespace tfcpp::engine
