#pragma once

#include "dispatch/trace.h"

namespace tfcpp::autodiff {

/// A function as two: one that also returns the residuals, which are the values inside it that its gradient needs,
/// and one that computes that gradient. Nothing runs twice, so side effects and random numbers are not repeated.
class SplitFunction {
 public:
  struct Request {
    std::vector<Parameter> parameters;
    std::vector<std::size_t> targets;  // The results at which gradients arrive.
    std::vector<std::size_t> sources;  // The parameters whose gradients are wanted.
    /// For each parameter, whether the caller can supply it again, so that it need not be a residual.
    std::vector<bool> is_available;
  };

  SplitFunction(const graph::FunctionGraph& function, const Request& request);

  const std::vector<TensorSpec>& residual_specs() const { return residual_specs_; }

  /// The results, and then the residuals.
  std::vector<Tensor> forward(std::span<const Tensor> inputs) const;
  /// One gradient for each source. Only the available `inputs` are used.
  std::vector<Tensor> backward(std::vector<Tensor> target_gradients, std::span<const Tensor> inputs,
                               std::span<const Tensor> residuals) const;

 private:
  std::optional<ConcreteFunction> forward_;
  FunctionRef backward_;
  /// For each value that the backward function captures, the parameter that it is, or nothing for the next residual.
  std::vector<std::optional<std::size_t>> captured_;
  std::vector<TensorSpec> residual_specs_;
};

/// For each result of `function`, which parameters a gradient could flow back to.
std::vector<std::vector<bool>> dependencies(const graph::FunctionGraph& function);

}  // namespace tfcpp::autodiff
