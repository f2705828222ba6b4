#include "ops/arguments.h"
#include "ops/image/layout.h"
#include "ops/lengths.h"
#include "ops/nn/window.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::image {
namespace {

Tensor flip(const Tensor& image, int axis, const char* function) {
  return reverse(image.shape().has_rank() ? image_or_batch(image, function) : image, axis);
}

Tensor quarter_turns(const Tensor& image, std::int64_t turns) {
  if (turns == 1) return transpose(flip_left_right(image), NameOptions());
  if (turns == 2) return flip_left_right(flip_up_down(image));
  if (turns == 3) return transpose(flip_up_down(image), NameOptions());
  return image;
}

/// A height and a width.
using Extent = std::array<Length, 2>;

Extent extent_of(const Tensor& image) { return {length_of(image, kHeight), length_of(image, kWidth)}; }

Extent checked_extent(std::int64_t least, const Operand& height, const Operand& width, const std::string& message) {
  return {at_least(least, Length(height), message), at_least(least, Length(width), message)};
}

Extent target_extent(const Operand& height, const Operand& width) {
  return checked_extent(1, height, width, "Expected a positive target_height and target_width");
}

Extent offset_extent(const Operand& height, const Operand& width) {
  return checked_extent(0, height, width, "Expected offset_height and offset_width not to be negative");
}

/// Places `image` at `offset` on a canvas of size `target`.
Tensor place(const Tensor& image, const Extent& offset, const Extent& target) {
  const Extent extent = extent_of(image);
  const auto rest = [&](int i) {
    return at_least(0, target[i] - offset[i] - extent[i], "Expected the image to fit in the target at its offset");
  };
  Lengths lengths(image.shape().begin(), image.shape().end());
  std::ranges::copy(target, lengths.end() + kHeight);
  return with_lengths(pad_axes(image, kHeight, {offset[0], offset[1]}, {rest(0), rest(1)}), lengths);
}

Tensor resize_batch(const Tensor& batch, const Tensor& size, ResizeMethod method, bool antialias) {
  const auto filtered = [&](const std::string& kernel) {
    const Tensor scale = cast(size, float32) / cast(pack_lengths({length_of(batch, 1), length_of(batch, 2)}), float32);
    return raw_ops::ScaleAndTranslate(batch, size, scale, zeros({2}), {kernel, antialias});
  };
  switch (method) {
    case ResizeMethod::bilinear:
      return antialias ? filtered("triangle") : raw_ops::ResizeBilinear(batch, size, {.half_pixel_centers = true});
    case ResizeMethod::bicubic:
      return antialias ? filtered("keyscubic") : raw_ops::ResizeBicubic(batch, size, {.half_pixel_centers = true});
    case ResizeMethod::nearest:
      return raw_ops::ResizeNearestNeighbor(batch, size, {.half_pixel_centers = true});
    case ResizeMethod::area:
      return raw_ops::ResizeArea(batch, size);
    default:
      return filtered(method.name());
  }
}

/// Runs `f` on float32 scalars of the lengths, at once if all are known. It returns whole numbers.
template <class F>
Lengths in_floats(const Extent& a, const Extent& b, F f) {
  const Tensor lengths = pack_lengths({a[0], a[1], b[0], b[1]});
  const Scope now = eager_unless(lengths.is_symbolic());
  const Tensor floats = cast(lengths, float32);
  return unpack_lengths(cast(f(floats[slice(0, 2)], floats[slice(2, 4)]), int32));
}

}  // namespace

Tensor image_or_batch(const Tensor& x, const char* function) {
  if (!x.shape().has_rank()) return ensure_shape(x, {-1, -1, -1});
  if (x.rank() == 3 || x.rank() == 4) return x;
  throw InvalidArgumentError(
      function, ": expected height, width and channels, with or without a batch axis, got shape ", x.shape());
}

Tensor flip_left_right(const Tensor& image) { return flip(image, kWidth, "flip_left_right"); }
Tensor flip_up_down(const Tensor& image) { return flip(image, kHeight, "flip_up_down"); }

Tensor transpose(const Tensor& image, const NameOptions& options) {
  return swap_axes(image.shape().has_rank() ? image_or_batch(image, "transpose") : image, kHeight, kWidth,
                   {.name = options.name});
}

Tensor rot90(const Tensor& image, const Rot90Options& options) {
  if (image.shape().has_rank()) image_or_batch(image, "rot90");
  const Length k(options.k);
  if (k.known()) return named(quarter_turns(image, *k.known() & 3), options.name);
  const auto turn_if = [](const Tensor& wanted, const Tensor& x, int turns) {
    return cond(wanted, [&] { return quarter_turns(x, turns); }, [&] { return x; });
  };
  return named(turn_if(k.tensor() % 2 == 1, turn_if(k.tensor() % 4 >= 2, image, 2), 1), options.name);
}

Tensor central_crop(const Tensor& image, double central_fraction) {
  if (!(central_fraction > 0 && central_fraction <= 1))
    throw InvalidArgumentError("central_crop: expected a fraction above 0 and at most 1, got ", central_fraction);
  const Tensor x = image_or_batch(image, "central_crop");
  const auto margin = [&](const Length& length) {
    const auto half_rest = [&](const auto& whole) { return (whole - whole * central_fraction) / 2; };
    return length.known() ? Length(static_cast<std::int64_t>(half_rest(*length.known())))
                          : Length(cast(half_rest(length.as(float64)), int32));
  };
  const auto [height, width] = extent_of(x);
  const Lengths margins{margin(height), margin(width)};
  return slice_axes(x, kHeight, margins, {height - 2 * margins[0], width - 2 * margins[1]});
}

Tensor crop_to_bounding_box(const Tensor& image, const Operand& offset_height, const Operand& offset_width,
                            const Operand& target_height, const Operand& target_width) {
  const Tensor x = image_or_batch(image, "crop_to_bounding_box");
  const Extent offset = offset_extent(offset_height, offset_width);
  const Extent target = target_extent(target_height, target_width);
  for (int i = 0; i < 2; ++i) {
    const auto spare = (extent_of(x)[i] - offset[i] - target[i]).known();
    if (spare && *spare < 0)
      throw InvalidArgumentError("crop_to_bounding_box: the box leaves an image of shape ", x.shape());
  }
  return slice_axes(x, kHeight, {offset[0], offset[1]}, {target[0], target[1]});
}

Tensor pad_to_bounding_box(const Tensor& image, const Operand& offset_height, const Operand& offset_width,
                           const Operand& target_height, const Operand& target_width) {
  return place(image_or_batch(image, "pad_to_bounding_box"), offset_extent(offset_height, offset_width),
               target_extent(target_height, target_width));
}

Tensor resize_with_crop_or_pad(const Tensor& image, const Operand& target_height, const Operand& target_width) {
  const Tensor x = image_or_batch(image, "resize_with_crop_or_pad");
  const Extent target = target_extent(target_height, target_width);
  const Extent extent = extent_of(x);
  const auto margin = [](const Length& outer, const Length& inner) { return max((outer - inner) / 2, 0); };
  const Tensor cropped = slice_axes(x, kHeight, {margin(extent[0], target[0]), margin(extent[1], target[1])},
                                    {min(extent[0], target[0]), min(extent[1], target[1])});
  return place(cropped, {margin(target[0], extent[0]), margin(target[1], extent[1])}, target);
}

Tensor resize_by(const Resizer& resizer, const Tensor& images, const Sizes& size, bool preserve_aspect_ratio) {
  const Tensor x = image_or_batch(images, "resize");
  if (!size.tensor().shape().is_compatible_with({2}))
    throw InvalidArgumentError("resize: expected a height and a width, got a size of shape ", size.tensor().shape());
  size.tensor().set_shape({2});
  Lengths wanted = unpack_lengths(size.tensor());
  if (preserve_aspect_ratio) {
    wanted = in_floats(extent_of(x), {wanted[0], wanted[1]},
                       [](const Tensor& now, const Tensor& most) { return round(reduce_min(most / now) * now); });
  }
  const Tensor batch = x.rank() == 3 ? expand_dims(x, 0) : x;
  const Tensor resized =
      with_lengths(resizer(batch, pack_lengths(wanted)), {batch.shape()[0], wanted[0], wanted[1], batch.shape()[3]});
  return x.rank() == 3 ? squeeze(resized, {.axis = 0}) : resized;
}

Tensor resize(const Tensor& images, const Sizes& size, const ResizeOptions& options) {
  const auto resizer = [&](const Tensor& batch, const Tensor& wanted) {
    return resize_batch(batch, wanted, options.method, options.antialias);
  };
  return named(resize_by(resizer, images, size, options.preserve_aspect_ratio), options.name);
}

Tensor resize_with_pad(const Tensor& image, const Operand& target_height, const Operand& target_width,
                       const ResizeWithPadOptions& options) {
  const Tensor x = image_or_batch(image, "resize_with_pad");
  const Extent target = target_extent(target_height, target_width);
  const Lengths box = in_floats(extent_of(x), target, [](const Tensor& now, const Tensor& most) {
    const Tensor fitted = now / reduce_max(now / most);
    return floor(concat({maximum((most - fitted) / 2, 0), fitted}, 0));
  });
  const Tensor resized =
      resize(x, pack_lengths({box[2], box[3]}), {.method = options.method, .antialias = options.antialias});
  return place(resized, {box[0], box[1]}, target);
}

Tensor crop_and_resize(const Tensor& image, const Operand& boxes, const Operand& box_indices, const Sizes& crop_size,
                       const CropAndResizeOptions& options) {
  return raw_ops::CropAndResize(image, boxes.to_tensor(float32), as_int32(box_indices), as_int32(crop_size.tensor()),
                                {options.method.name(), options.extrapolation_value, options.name});
}

Tensor extract_glimpse(const Tensor& input, const Sizes& size, const Operand& offsets, const GlimpseOptions& options) {
  return raw_ops::ExtractGlimpseV2(input, as_int32(size.tensor()), offsets.to_tensor(float32),
                                   {options.centered, options.normalized, false, options.noise, options.name});
}

Tensor extract_patches(const Tensor& images, const Extents& sizes, const Extents& strides, const Extents& rates,
                       Padding padding, const NameOptions& options) {
  const nn::Layout layout(2, nn::DataFormat::nhwc);
  return raw_ops::ExtractImagePatches(images, layout.window(sizes, "sizes"), layout.window(strides, "strides"),
                                      layout.window(rates, "rates"), padding.name(), options);
}

}  // namespace tfcpp::image
