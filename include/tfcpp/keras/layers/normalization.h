#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

/// The base of layers that standardise, and then scale by a learnt gamma and add a learnt beta. They compute in at
/// least float32.
class AffineNormalization : public Layer {
 public:
  /// Each throws if the layer is not built, or has none.
  const Variable& gamma() const;
  const Variable& beta() const;

 protected:
  template <class Options>
  AffineNormalization(const LayerSetup& setup, const Options& options, bool center, bool scale);

  void add_gamma_and_beta(const Shape& shape);
  /// Their values in `dtype`, each passed through `arrange`. One that the layer lacks is undefined.
  std::pair<Tensor, Tensor> gamma_and_beta(DType dtype, const std::function<Tensor(const Tensor&)>& arrange) const;
  double epsilon() const { return epsilon_; }

 private:
  double epsilon_;
  std::optional<WeightOptions> gamma_options_;
  std::optional<WeightOptions> beta_options_;
  std::optional<Variable> gamma_;
  std::optional<Variable> beta_;
};

/// Bounds on the corrections of batch renormalisation: its ratio of deviations, and its difference of means.
struct RenormClipping {
  std::optional<double> rmax{};
  std::optional<double> rmin{};
  std::optional<double> dmax{};
};
struct BatchNormalizationOptions {
  /// The one axis of the features.
  Axes axis = -1;
  double momentum = 0.99;
  double epsilon = 1e-3;
  bool center = true;
  bool scale = true;
  Identifier<Initializer> beta_initializer = "zeros";
  Identifier<Initializer> gamma_initializer = "ones";
  Identifier<Initializer> moving_mean_initializer = "zeros";
  Identifier<Initializer> moving_variance_initializer = "ones";
  OptionalRegularizer beta_regularizer{};
  OptionalRegularizer gamma_regularizer{};
  OptionalConstraint beta_constraint{};
  OptionalConstraint gamma_constraint{};
  bool renorm = false;
  RenormClipping renorm_clipping{};
  double renorm_momentum = 0.99;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// In training it uses the statistics of the batch's unmasked steps, and updates its moving ones. Otherwise, or if it
/// is frozen, it uses those.
class BatchNormalization : public AffineNormalization {
 public:
  explicit BatchNormalization(const BatchNormalizationOptions& options = {});

  /// Each throws if the layer is not built.
  const Variable& moving_mean() const { return statistic(0); }
  const Variable& moving_variance() const { return statistic(1); }

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  const Variable& statistic(std::size_t index) const;
  /// Updates the statistics, and returns the ratio and the difference that correct this batch.
  std::pair<Tensor, Tensor> renormalize(const Tensor& mean, const Tensor& variance) const;

  BatchNormalizationOptions options_;
  std::vector<Variable> statistics_;
};
Handle<BatchNormalization> batch_normalization(const BatchNormalizationOptions& options = {});

struct LayerNormalizationOptions {
  Axes axis = -1;
  double epsilon = 1e-3;
  bool center = true;
  bool scale = true;
  Identifier<Initializer> beta_initializer = "zeros";
  Identifier<Initializer> gamma_initializer = "ones";
  OptionalRegularizer beta_regularizer{};
  OptionalRegularizer gamma_regularizer{};
  OptionalConstraint beta_constraint{};
  OptionalConstraint gamma_constraint{};
  /// Only divides by the deviation and scales by gamma.
  bool rms_scaling = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class LayerNormalization : public AffineNormalization {
 public:
  explicit LayerNormalization(const LayerNormalizationOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
  Tensors convert_inputs(const Tensors& inputs) const override { return inputs; }

 private:
  std::vector<std::int64_t> axes_;
  bool rms_scaling_;
};
Handle<LayerNormalization> layer_normalization(const LayerNormalizationOptions& options = {});

struct GroupNormalizationOptions {
  /// -1 makes each channel a group.
  std::int64_t groups = 32;
  int axis = -1;
  double epsilon = 1e-3;
  bool center = true;
  bool scale = true;
  Identifier<Initializer> beta_initializer = "zeros";
  Identifier<Initializer> gamma_initializer = "ones";
  OptionalRegularizer beta_regularizer{};
  OptionalRegularizer gamma_regularizer{};
  OptionalConstraint beta_constraint{};
  OptionalConstraint gamma_constraint{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Standardises each group of channels of each sample.
class GroupNormalization : public AffineNormalization {
 public:
  explicit GroupNormalization(const GroupNormalizationOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
  Tensors convert_inputs(const Tensors& inputs) const override { return inputs; }

 private:
  std::int64_t groups_;
  int axis_;
  Shape grouped_{};  // The number of groups, and their size.
};
Handle<GroupNormalization> group_normalization(const GroupNormalizationOptions& options = {});

struct RMSNormalizationOptions {
  Axes axis = -1;
  double epsilon = 1e-6;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Divides by the root of the mean square, and multiplies by a learnt scale.
class RMSNormalization : public Layer {
 public:
  explicit RMSNormalization(const RMSNormalizationOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::vector<std::int64_t> axes_;
  double epsilon_;
  std::optional<Variable> scale_;
};
Handle<RMSNormalization> rms_normalization(const RMSNormalizationOptions& options = {});

struct UnitNormalizationOptions {
  Axes axis = -1;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Scales to a Euclidean norm of 1.
class UnitNormalization : public Layer {
 public:
  explicit UnitNormalization(const UnitNormalizationOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  Axes axis_;
};
Handle<UnitNormalization> unit_normalization(const UnitNormalizationOptions& options = {});

}  // namespace tfcpp::keras::layers
