#include <numbers>

#include "ops/arguments.h"
#include "ops/image/layout.h"
#include "ops/lengths.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::image {
namespace {

/// Two images or batches to compare, and their range, as float32.
struct Comparison {
  Comparison(const Tensor& first, const Tensor& second, const Operand& max_val, const char* function)
      : a(convert_image_dtype(first, float32)),
        b(convert_image_dtype(second, float32)),
        range(convert_image_dtype(cast(max_val, first.dtype()), float32)) {
    const auto image_shape = [&](const Tensor& x) {
      known_rank(x, function, 3);
      return x.shape()[slice(kHeight, none)];
    };
    if (!image_shape(a).is_compatible_with(image_shape(b)))
      throw InvalidArgumentError(function, ": expected images of one size, got shapes ", a.shape(), " and ", b.shape());
    if (image_shape(a).is_fully_defined() && image_shape(b).is_fully_defined()) return;
    a = checked(a, shape(a)[slice(kHeight, none)] == shape(b)[slice(kHeight, none)],
                detail::concat(function, ": expected images of one size"));
  }

  Tensor a;
  Tensor b;
  Tensor range;
};

/// Calls `op` with all the axes before an image's as one batch axis.
template <class Op>
Tensor as_one_batch(const Tensor& x, Op op) {
  if (x.rank() == 4) return op(x);
  Lengths outer = lengths_of(x);
  outer.erase(outer.end() + kHeight, outer.end());
  return reshape_axes(op(reshape_axes(x, 0, x.rank() - 3, {product(outer)})), 0, 1, outer);
}

/// Applies the filters along the last axis of `kernel`, which has one input channel, to every channel.
Tensor filter_channels(const Tensor& batch, const Tensor& kernel) {
  return nn::depthwise_conv2d(batch, tile(kernel, pack_lengths({1, 1, length_of(batch, kChannels), 1})), 1,
                              Padding::valid);
}

struct Similarity {
  Tensor luminance;
  Tensor contrast_and_structure;
};

/// The two factors of SSIM (Wang, Bovik, Sheikh and Simoncelli, 2004) at each position of the filter.
template <class Options>
Similarity local_similarity(const Comparison& images, const Options& options) {
  const int size = options.filter_size;
  if (size < 1) throw InvalidArgumentError("ssim: expected a positive filter_size, got ", size);
  const Length smallest =
      at_least(size, min(length_of(images.a, kHeight), length_of(images.a, kWidth)),
               detail::concat("ssim: expected images of at least filter_size, ", size, ", at every scale"));
  const Tensor offsets = range(min(smallest, size).as(float32)) - (size - 1) / 2.0;
  const Tensor bell = nn::softmax(square(offsets) * (-0.5 / (options.filter_sigma * options.filter_sigma)));
  const Tensor kernel = reshape(expand_dims(bell, 1) * bell, {size, size, 1, 1});
  const auto blur = [&](const Tensor& x) {
    return as_one_batch(x, [&](const Tensor& batch) { return filter_channels(batch, kernel); });
  };

  const Tensor mean_a = blur(images.a);
  const Tensor mean_b = blur(images.b);
  const Tensor cross = 2 * mean_a * mean_b;
  const Tensor power = square(mean_a) + square(mean_b);
  const Tensor c1 = square(options.k1 * images.range);
  const Tensor c2 = square(options.k2 * images.range);
  return {(cross + c1) / (power + c1),
          (2 * blur(images.a * images.b) - cross + c2) / (blur(square(images.a) + square(images.b)) - power + c2)};
}

/// An odd last row or column is repeated.
Tensor halve(const Tensor& x) {
  return as_one_batch(x, [](const Tensor& batch) { return nn::avg_pool2d(batch, 2, 2, Padding::same); });
}

Tensor differences(const Tensor& x, int axis) {
  const auto part = [&](const Index& index) {
    return axis == kHeight ? x(ellipsis, index, all, all) : x(ellipsis, index, all);
  };
  return part(slice(1, none)) - part(slice(0, -1));
}

void check_batch(const Tensor& image, const char* function) {
  if (image.rank() != 4)
    throw InvalidArgumentError(function, ": expected batch, height, width and channels, got shape ", image.shape());
}

}  // namespace

Tensor psnr(const Tensor& a, const Tensor& b, const Operand& max_val, const NameOptions& options) {
  const Comparison images(a, b, max_val, "psnr");
  const Tensor error = reduce_mean(squared_difference(images.a, images.b), {.axis = {kHeight, kWidth, kChannels}});
  return multiply(2 * log(images.range) - log(error), 10 / std::numbers::ln10, options);
}

Tensor ssim(const Tensor& img1, const Tensor& img2, const Operand& max_val, const SsimOptions& options) {
  const auto [luminance, structure] = local_similarity({img1, img2, max_val, "ssim"}, options);
  return reduce_mean(luminance * structure,
                     {.axis = options.return_index_map ? Axes(kChannels) : Axes{kHeight, kWidth, kChannels}});
}

Tensor ssim_multiscale(const Tensor& img1, const Tensor& img2, const Operand& max_val,
                       const MultiscaleSsimOptions& options) {
  if (options.power_factors.empty()) throw InvalidArgumentError("ssim_multiscale: expected at least one power factor");
  Comparison images(img1, img2, max_val, "ssim_multiscale");
  Tensor total = constant(1.0);
  for (const double& power : options.power_factors) {
    const bool coarsest = &power == &options.power_factors.back();
    const auto [luminance, structure] = local_similarity(images, options);
    total *=
        pow(nn::relu(reduce_mean(coarsest ? luminance * structure : structure, {.axis = {kHeight, kWidth}})), power);
    if (coarsest) break;
    images.a = halve(images.a);
    images.b = halve(images.b);
  }
  return reduce_mean(total, {.axis = kChannels});
}

Tensor total_variation(const Tensor& images, const NameOptions& options) {
  const Tensor x = image_or_batch(images, "total_variation");
  const auto along = [&](int axis) {
    return reduce_sum(abs(differences(x, axis)), {.axis = {kHeight, kWidth, kChannels}});
  };
  return add(along(kHeight), along(kWidth), options);
}

ImageGradients image_gradients(const Tensor& image) {
  check_batch(image, "image_gradients");
  const auto along = [&](int axis) { return pad_axes(differences(image, axis), axis, {0}, {1}); };
  return {along(kHeight), along(kWidth)};
}

Tensor sobel_edges(const Tensor& image) {
  check_batch(image, "sobel_edges");
  const Tensor vertical = constant({{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}}, {.dtype = image.dtype()});
  const Tensor kernel = reshape(stack({vertical, tfcpp::transpose(vertical)}, {.axis = -1}), {3, 3, 1, 2});
  const Tensor padded = raw_ops::MirrorPad(image, constant({{0, 0}, {1, 1}, {1, 1}, {0, 0}}), "REFLECT");
  Lengths lengths = lengths_of(image);
  lengths.emplace_back(2);
  return reshape_to(filter_channels(padded, kernel), lengths);
}

}  // namespace tfcpp::image
