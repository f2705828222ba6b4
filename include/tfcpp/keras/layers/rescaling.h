#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::data {
class Dataset;
}

namespace tfcpp::keras::layers {

struct RescalingOptions {
  Operand offset = 0;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// `inputs * scale + offset`. Each is a number, or a list that broadcasts.
class Rescaling : public Layer {
 public:
  explicit Rescaling(const Operand& scale, const RescalingOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  Tensor scale_;
  Tensor offset_;  // Undefined if it is 0.
};
Handle<Rescaling> rescaling(const Operand& scale, const RescalingOptions& options = {});

struct NormalizationOptions {
  /// The axes that have statistics for each position. With `{}`, there is one mean and one variance.
  Axes axis = -1;
  /// Give both, or call `adapt`.
  Operand mean = Tensor();
  Operand variance = Tensor();
  /// Undoes the normalisation.
  bool invert = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Shifts and scales features to a mean of 0 and a variance of 1.
class Normalization : public Layer {
 public:
  explicit Normalization(const NormalizationOptions& options = {});

  /// Finds the statistics of `data`, whose first axis is the samples.
  void adapt(const Tensor& data);
  /// The same in one pass over batches, or over tuples that start with them. Vectors are taken as single samples.
  void adapt(const tfcpp::data::Dataset& data);
  /// Each throws if the layer is not built.
  Tensor mean() const;
  Tensor variance() const;

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  void adapt_to(const std::function<Tensor()>& next_batch);
  Tensor statistic(std::size_t index) const;

  std::vector<std::int64_t> axes_;
  bool invert_;
  /// The mean and the variance, if they were given. Otherwise they are its first weights.
  std::vector<Tensor> given_;
};
Handle<Normalization> normalization(const NormalizationOptions& options = {});

}  // namespace tfcpp::keras::layers
