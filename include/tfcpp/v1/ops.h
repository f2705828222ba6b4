#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/ops/image.h"
#include "tfcpp/ops/nn.h"

/// The ops that only `tf.compat.v1` has, or has in another form.
namespace tfcpp::v1 {

struct SparseToDenseOptions {
  /// Unset, it is zero.
  std::optional<Operand> default_value{};
  bool validate_indices = true;
  std::string name{};
};
/// A scalar as `sparse_values` goes to every index.
Tensor sparse_to_dense(const Operand& sparse_indices, const Sizes& output_shape, const Operand& sparse_values,
                       const SparseToDenseOptions& options = {});

namespace nn {

using namespace tfcpp::nn;

struct FusedBatchNormOptions {
  /// The running statistics. Inference needs them, and so does an `exponential_avg_factor` other than 1.
  Tensor mean{};
  Tensor variance{};
  float epsilon = 0.001F;
  DataFormat data_format = DataFormat::channels_last;
  bool is_training = true;
  std::string name{};
  float exponential_avg_factor = 1;
};
struct BatchNorm {
  Tensor y;
  Tensor running_mean;
  Tensor running_var;
};
BatchNorm fused_batch_norm(const Tensor& x, const Tensor& scale, const Tensor& offset,
                           const FusedBatchNormOptions& options = {});

}  // namespace nn

namespace image {

using namespace tfcpp::image;

struct ResizeImagesOptions {
  /// `bilinear`, `nearest`, `bicubic` or `area`.
  ResizeMethod method = ResizeMethod::bilinear;
  bool align_corners = false;
  bool preserve_aspect_ratio = false;
  std::string name{};
};
/// Samples at the pixels' corners, not their centres. Images that have the size already keep their dtype.
Tensor resize_images(const Tensor& images, const Sizes& size, const ResizeImagesOptions& options = {});

struct SamplingOptions {
  bool align_corners = false;
  std::string name{};
  bool half_pixel_centers = false;
};
// These take only a batch.
Tensor resize_bilinear(const Tensor& images, const Sizes& size, const SamplingOptions& options = {});
Tensor resize_nearest_neighbor(const Tensor& images, const Sizes& size, const SamplingOptions& options = {});
Tensor resize_bicubic(const Tensor& images, const Sizes& size, const SamplingOptions& options = {});

}  // namespace image

namespace distributions {

struct SampleOptions {
  std::optional<std::int64_t> seed{};
};

/// Normal distributions, one for each element of `loc` and `scale` broadcast together.
class Normal {
 public:
  Normal(const Operand& loc, const Operand& scale);

  const Tensor& loc() const { return loc_; }
  const Tensor& scale() const { return scale_; }
  Tensor mean() const;
  Tensor stddev() const;
  Tensor variance() const;
  Tensor entropy() const;
  Tensor log_prob(const Operand& value) const;
  Tensor prob(const Operand& value) const;
  Tensor cdf(const Operand& value) const;
  /// The result has the axes of `sample_shape` and then those of the distributions.
  Tensor sample(const Sizes& sample_shape = {}, const SampleOptions& options = {}) const;

 private:
  Tensor loc_;
  Tensor scale_;
};

}  // namespace distributions
}  // namespace tfcpp::v1
