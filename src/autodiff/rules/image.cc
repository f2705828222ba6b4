// Resizing, warping and colour.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

Tensor image_size(const Tensor& images) { return sizes(images)[slice(1, 3)]; }

Tensor resize_gradient(S s) { return sibling(s, s.type() + "Grad", {s.grad(), widened(s.in(0))}); }

/// A resize is linear, so the gradient of its gradient op is the resize.
Tensor resized_again(S s) {
  return sibling(s, s.type().substr(0, s.type().rfind("Grad")), {s.grad(), image_size(s.in(0))});
}

Tensor scale_and_translate_gradient(S s) {
  return sibling(s, "ScaleAndTranslateGrad", {s.grad(), cast(s.in(0), float32), s.in(2), s.in(3)});
}

Tensor cropped_image_gradient(S s) {
  return sibling(s, "CropAndResizeGradImage", {s.grad(), s.in(1), s.in(2), sizes(s.in(0))});
}

Tensor boxes_gradient(S s) { return raw::CropAndResizeGradBoxes(s.grad(), s.in(0), s.in(1), s.in(2)); }

/// As in Python, the gradient is warped by the inverse transform, which is exact only if that maps pixels to pixels.
Tensor unwarped(S s) {
  const Tensor matrices = reshape(concat({s.in(1), ones_like(s.in(1)(all, slice(0, 1)))}, 1), {-1, 3, 3});
  const Tensor inverse = reshape(raw::MatrixInverse(matrices), {-1, 9});
  std::vector inputs{s.grad(), inverse(all, slice(0, 8)) / inverse(all, slice(8, 9)), image_size(s.in(0))};
  if (s.op.inputs.size() > inputs.size()) inputs.push_back(zeros({}));
  return sibling(s, s.type(), inputs);
}

Tensor fill_value_gradient(S s) {
  return reduce_sum(s.grad() * sibling(s, s.type(), {zeros_like(s.in(0)), s.in(1), s.in(2), ones({})}));
}

/// But for the constant that each sextant adds to the hue.
std::vector<Tensor> hue_saturation_value(S s) {
  const std::vector<Tensor> rgb = raw::Unpack(s.in(0), 3, {.axis = -1});
  const Tensor value = maximum(rgb[0], maximum(rgb[1], rgb[2]));
  const Tensor chroma = value - minimum(rgb[0], minimum(rgb[1], rgb[2]));
  const Tensor turn = where(rgb[0] == value, rgb[1] - rgb[2], where(rgb[1] == value, rgb[2] - rgb[0], rgb[0] - rgb[1]));
  return {stack({divide_no_nan(turn, 6 * chroma), divide_no_nan(chroma, maximum(value, 0)), value}, {.axis = -1})};
}

}  // namespace

Rules image_rules() {
  // clang-format off
  return {
      {"ResizeBilinear", {{resize_gradient}}},
      {"ResizeBicubic", {{resize_gradient}}},
      {"ResizeNearestNeighbor", {{[](S s) { return sibling(s, "ResizeNearestNeighborGrad", {s.grad(), image_size(s.in(0))}); }}}},
      {"ResizeBilinearGrad", {{resized_again}}},
      {"ResizeBicubicGrad", {{resized_again}}},
      {"ResizeNearestNeighborGrad", {{resized_again}}},
      {"ScaleAndTranslate", {{scale_and_translate_gradient, nullptr, unknown_derivative, unknown_derivative}}},
      {"CropAndResize", {{cropped_image_gradient, boxes_gradient}}},
      {"ImageProjectiveTransformV2", {{unwarped, unknown_derivative}}},
      {"ImageProjectiveTransformV3", {{unwarped, unknown_derivative, nullptr, fill_value_gradient}}},
      {"RGBToHSV", composed<hue_saturation_value>()},
      {"HSVToRGB", {}}, {"ExtractGlimpse", {}}, {"DrawBoundingBoxes", {}},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
