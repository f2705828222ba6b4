#pragma once

#include "tfcpp/keras/layers/dense.h"

namespace tfcpp::keras::layers {

struct EinsumDenseOptions {
  ActivationFunction activation = "linear";
  /// The letters of the result along which the bias varies. Unset, there is none.
  std::optional<std::string> bias_axes{};
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint bias_constraint{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// An `einsum` of the inputs and a kernel, such as "abc,cd->abd" or "...x,xy->...y". `output_shape` leaves out the
/// batch and the axes of "...", and may have -1 for a size that is the input's.
class EinsumDense : public KernelLayer {
 public:
  EinsumDense(std::string equation, const Shape& output_shape, const EinsumDenseOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::string equation_;
  Shape output_sizes_;
  std::string bias_axes_;
};
Handle<EinsumDense> einsum_dense(const std::string& equation, const Shape& output_shape,
                                 const EinsumDenseOptions& options = {});

}  // namespace tfcpp::keras::layers
