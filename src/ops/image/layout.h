#pragma once

#include <functional>

#include "tfcpp/ops/array.h"

/// What the image functions share.
namespace tfcpp::image {

// Counted from the end, an image's axes are the same with a batch and without.
inline constexpr int kHeight = -3;
inline constexpr int kWidth = -2;
inline constexpr int kChannels = -1;

/// `x`, checked to be an image or a batch. A tensor of unknown rank is taken to be one image.
Tensor image_or_batch(const Tensor& x, const char* function);

using Resizer = std::function<Tensor(const Tensor& batch, const Tensor& size)>;
/// Works out the new size of an image or a batch, and has `resizer` make it.
Tensor resize_by(const Resizer& resizer, const Tensor& images, const Sizes& size, bool preserve_aspect_ratio);

}  // namespace tfcpp::image
