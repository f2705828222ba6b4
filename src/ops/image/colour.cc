#include <cmath>

#include "ops/arguments.h"
#include "ops/image/layout.h"
#include "ops/lengths.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::image {
namespace {

/// Applies `adjust` to the image as floats, and converts the result back.
template <class Adjust>
Tensor as_floats(const Tensor& image, Adjust adjust, const ConvertOptions& back = {.saturate = true}) {
  const Tensor floats = image.dtype() == float16 ? image : convert_image_dtype(image, float32);
  return convert_image_dtype(adjust(floats), image.dtype(), back);
}

Tensor scalar_as(const Operand& value, DType dtype) { return cast(value.to_tensor(dtype), dtype); }

void check_channels(const Tensor& images, std::int64_t channels, const char* function) {
  if (images.rank() == 0 || (images.rank() > 0 && !Shape{images.shape()[-1]}.is_compatible_with({channels})))
    throw InvalidArgumentError(function, ": expected a last axis of size ", channels, ", got shape ", images.shape());
}

/// `weights` has a row for each of the three channels, and a column for each new one.
Tensor mix_channels(const Tensor& images, const Literal& weights, const char* function) {
  check_channels(images, 3, function);
  const Tensor matrix = weights.to_tensor(images.dtype());
  // The number of rows is given, so that other than three channels are an error.
  const Tensor outer = sizes_of(images).tensor()[slice(0, -1)];
  const Tensor mixed = matmul(reshape(images, {reduce_prod(outer), 3}), matrix);
  const Tensor result = reshape(mixed, {outer, matrix.shape()[1]});
  if (images.shape().has_rank()) result.set_shape(images.shape().with_dim(-1, matrix.shape()[1]));
  return result;
}

int value_bits(DType integer) { return 8 * static_cast<int>(size_of(integer)) - (is_unsigned(integer) ? 0 : 1); }

}  // namespace

Tensor convert_image_dtype(const Tensor& image, DType dtype, const ConvertOptions& options) {
  const DType from = image.dtype();
  for (const DType each : {from, dtype}) {
    if (!is_integer(each) && !is_floating(each))
      throw InvalidArgumentError("convert_image_dtype: expected integer or floating-point dtypes, got ", each);
  }
  if (from == dtype) return named(image, options.name);
  const auto convert = [&](const Tensor& x) { return options.saturate ? saturate_cast(x, dtype) : cast(x, dtype); };
  const auto largest = [](DType integer) { return static_cast<double>(limits_of(integer).max); };
  if (is_floating(dtype)) {
    if (is_floating(from)) return cast(image, dtype, {options.name});
    return multiply(cast(image, dtype), 1 / largest(from), {options.name});
  }
  if (is_floating(from)) return named(convert(image * (largest(dtype) + 0.5)), options.name);
  const int gained_bits = value_bits(dtype) - value_bits(from);
  const std::uint64_t scale = std::uint64_t{1} << std::abs(gained_bits);
  return named(gained_bits < 0 ? convert(floordiv(image, scale)) : convert(image) * scale, options.name);
}

Tensor per_image_standardization(const Tensor& image) {
  if (image.shape().has_rank()) known_rank(image, "per_image_standardization", 3);
  const Tensor x = cast(image, float32);
  const auto [mean, variance] = nn::moments(x, {kHeight, kWidth, kChannels}, {.keepdims = true});
  const Length count = length_of(x, kHeight) * length_of(x, kWidth) * length_of(x, kChannels);
  return (x - mean) / maximum(sqrt(variance), rsqrt(count.as(float32)));
}

Tensor adjust_brightness(const Tensor& image, const Operand& delta) {
  return as_floats(image, [&](const Tensor& x) { return x + scalar_as(delta, x.dtype()); });
}

Tensor adjust_contrast(const Tensor& images, const Operand& contrast_factor) {
  return as_floats(images,
                   [&](const Tensor& x) { return raw_ops::AdjustContrastv2(x, scalar_as(contrast_factor, float32)); });
}

Tensor adjust_hue(const Tensor& image, const Operand& delta, const NameOptions& options) {
  const Tensor turn = scalar_as(delta, float32);
  if (!turn.is_symbolic() && !(std::abs(turn.item<float>()) <= 1))
    throw InvalidArgumentError("adjust_hue: expected a delta from -1 to 1, got ", turn.item<float>());
  return as_floats(image, [&](const Tensor& x) { return raw_ops::AdjustHue(x, turn); }, {.name = options.name});
}

Tensor adjust_saturation(const Tensor& image, const Operand& saturation_factor, const NameOptions& options) {
  const Tensor factor = scalar_as(saturation_factor, float32);
  return as_floats(image, [&](const Tensor& x) { return raw_ops::AdjustSaturation(x, factor); },
                   {.name = options.name});
}

Tensor adjust_gamma(const Tensor& image, const GammaOptions& options) {
  return as_floats(image, [&](const Tensor& x) {
    const Tensor gamma = scalar_as(options.gamma, x.dtype());
    const Tensor valid = [&] {
      const Scope now = eager_unless(gamma.is_symbolic());
      return gamma >= 0;
    }();
    return options.gain * pow(x, checked(gamma, valid, "adjust_gamma: expected a gamma that is not negative"));
  });
}

Tensor adjust_jpeg_quality(const Tensor& image, const Operand& jpeg_quality, const JpegQualityOptions& options) {
  const Tensor bytes = convert_image_dtype(image, uint8, {.saturate = true});
  const int channels = image.rank() > 0 ? std::max<int>(image.shape()[-1], 0) : 0;
  const Tensor decoded = decode_jpeg(raw_ops::EncodeJpegVariableQuality(bytes, as_int32(jpeg_quality)),
                                     {.channels = channels, .dct_method = options.dct_method});
  decoded.set_shape(image.shape());
  return convert_image_dtype(decoded, image.dtype(), {true, options.name});
}

Tensor rgb_to_grayscale(const Tensor& images, const NameOptions& options) {
  const Tensor gray =
      mix_channels(convert_image_dtype(images, float32), {{0.2989}, {0.587}, {0.114}}, "rgb_to_grayscale");
  return convert_image_dtype(gray, images.dtype(), {.name = options.name});
}

Tensor grayscale_to_rgb(const Tensor& images, const NameOptions& options) {
  check_channels(images, 1, "grayscale_to_rgb");
  const Tensor gray = squeeze(images, {.axis = -1});
  return stack({gray, gray, gray}, {-1, options.name});
}

Tensor rgb_to_hsv(const Tensor& images, const NameOptions& options) { return raw_ops::RGBToHSV(images, options); }
Tensor hsv_to_rgb(const Tensor& images, const NameOptions& options) { return raw_ops::HSVToRGB(images, options); }

Tensor rgb_to_yiq(const Tensor& images) {
  return mix_channels(
      images, {{0.299, 0.59590059, 0.2115}, {0.587, -0.27455667, -0.52273617}, {0.114, -0.32134392, 0.31119955}},
      "rgb_to_yiq");
}

Tensor yiq_to_rgb(const Tensor& images) {
  return mix_channels(images, {{1, 1, 1}, {0.95598634, -0.27201283, -1.10674021}, {0.6208248, -0.64720424, 1.70423049}},
                      "yiq_to_rgb");
}

Tensor rgb_to_yuv(const Tensor& images) {
  return mix_channels(
      images, {{0.299, -0.14714119, 0.61497538}, {0.587, -0.28886916, -0.51496512}, {0.114, 0.43601035, -0.10001026}},
      "rgb_to_yuv");
}

Tensor yuv_to_rgb(const Tensor& images) {
  return mix_channels(images, {{1, 1, 1}, {0, -0.394642334, 2.03206185}, {1.13988303, -0.58062185, 0}}, "yuv_to_rgb");
}

}  // namespace tfcpp::image
