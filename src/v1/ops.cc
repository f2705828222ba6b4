#include "tfcpp/v1/ops.h"

#include <cmath>
#include <numbers>

#include "ops/image/layout.h"
#include "ops/nn/window.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/ops/special_math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::v1 {

Tensor sparse_to_dense(const Operand& sparse_indices, const Sizes& output_shape, const Operand& sparse_values,
                       const SparseToDenseOptions& options) {
  const Tensor indices = sparse_indices.to_tensor();
  const Tensor values = sparse_values.to_tensor();
  const DType dtype = values.dtype();
  const Tensor fill = options.default_value ? options.default_value->to_tensor(dtype) : zeros({}, {.dtype = dtype});
  return raw_ops::SparseToDense(indices, cast(output_shape.tensor(), indices.dtype()), values, fill,
                                {options.validate_indices, options.name});
}

nn::BatchNorm nn::fused_batch_norm(const Tensor& x, const Tensor& scale, const Tensor& offset,
                                   const FusedBatchNormOptions& options) {
  if ((!options.is_training || options.exponential_avg_factor != 1) &&
      (!options.mean.defined() || !options.variance.defined())) {
    throw InvalidArgumentError(
        "fused_batch_norm: inference, or an exponential_avg_factor, needs a mean and a variance");
  }
  const auto or_empty = [&](const Tensor& given) {
    return given.defined() ? given : zeros({0}, {.dtype = scale.dtype()});
  };
  const bool first = has_channels_first(options.data_format);
  const DataFormat format =
      x.rank() == 5 ? (first ? DataFormat::ncdhw : DataFormat::ndhwc) : (first ? DataFormat::nchw : DataFormat::nhwc);
  const auto outputs = raw_ops::FusedBatchNormV3(
      x, scale, offset, or_empty(options.mean), or_empty(options.variance),
      {options.epsilon, options.exponential_avg_factor, format.name(), options.is_training, options.name});
  return {outputs.y, outputs.batch_mean, outputs.batch_variance};
}

namespace image {

Tensor resize_images(const Tensor& images, const Sizes& size, const ResizeImagesOptions& options) {
  const ResizeMethod method = options.method;
  if (method > ResizeMethod::area)
    throw InvalidArgumentError("resize_images: expected bilinear, nearest, bicubic or area, got ", method.name());
  const auto resizer = [&](const Tensor& batch, const Tensor& wanted) {
    if (static_ints(wanted) == Dims{batch.shape()[1], batch.shape()[2]}) return batch;
    if (method == ResizeMethod::area) return raw_ops::ResizeArea(batch, wanted, {options.align_corners});
    const auto sample = method == ResizeMethod::bilinear  ? resize_bilinear
                        : method == ResizeMethod::nearest ? resize_nearest_neighbor
                                                          : resize_bicubic;
    return sample(batch, wanted, {options.align_corners});
  };
  return named(resize_by(resizer, images, size, options.preserve_aspect_ratio), options.name);
}

Tensor resize_bilinear(const Tensor& images, const Sizes& size, const SamplingOptions& options) {
  return raw_ops::ResizeBilinear(images, as_int32(size.tensor()),
                                 {options.align_corners, options.half_pixel_centers, options.name});
}

Tensor resize_nearest_neighbor(const Tensor& images, const Sizes& size, const SamplingOptions& options) {
  return raw_ops::ResizeNearestNeighbor(images, as_int32(size.tensor()),
                                        {options.align_corners, options.half_pixel_centers, options.name});
}

Tensor resize_bicubic(const Tensor& images, const Sizes& size, const SamplingOptions& options) {
  return raw_ops::ResizeBicubic(images, as_int32(size.tensor()),
                                {options.align_corners, options.half_pixel_centers, options.name});
}

}  // namespace image

namespace distributions {
namespace {

double log_of_root_two_pi() { return std::log(2 * std::numbers::pi) / 2; }

}  // namespace

Normal::Normal(const Operand& loc, const Operand& scale) {
  const DType common = Operand::common_dtype(loc, scale);
  const DType dtype = is_floating(common) ? common : float32;
  loc_ = loc.to_tensor(dtype);
  scale_ = scale.to_tensor(dtype);
  if (loc_.dtype() != dtype || scale_.dtype() != dtype)
    throw InvalidArgumentError("Normal: expected one floating-point dtype, got ", loc_.dtype(), " and ",
                               scale_.dtype());
}

Tensor Normal::mean() const { return loc_ * ones_like(scale_); }
Tensor Normal::stddev() const { return scale_ * ones_like(loc_); }
Tensor Normal::variance() const { return square(stddev()); }
Tensor Normal::entropy() const { return 0.5 + log_of_root_two_pi() + log(stddev()); }
Tensor Normal::prob(const Operand& value) const { return exp(log_prob(value)); }
Tensor Normal::cdf(const Operand& value) const { return erfc((loc_ - value) / (scale_ * std::numbers::sqrt2)) / 2; }

Tensor Normal::log_prob(const Operand& value) const {
  return -0.5 * square((value - loc_) / scale_) - (log_of_root_two_pi() + log(scale_));
}

Tensor Normal::sample(const Sizes& sample_shape, const SampleOptions& options) const {
  return random::normal({sample_shape.tensor(), sizes_of(mean()).tensor()}, {loc_, scale_, loc_.dtype(), options.seed});
}

}  // namespace distributions
}  // namespace tfcpp::v1
