#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "tfcpp/core/options.h"
#include "tfcpp/keras/configurable.h"

namespace tfcpp::keras {
namespace losses {

struct ReductionSet {
  enum Value : std::uint8_t { sum_over_batch_size, sum, none, mean, mean_with_sample_weight };
  static constexpr std::array<std::string_view, 5> names{"sum_over_batch_size", "sum", "none", "mean",
                                                         "mean_with_sample_weight"};
  static constexpr std::string_view what = "reduction";
};
/// How the losses of the samples become one. Only `mean_with_sample_weight` divides by the sum of their weights.
using Reduction = Choice<ReductionSet>;

}  // namespace losses

/// Scores each sample of a batch.
using SampleFunction = std::function<Tensor(const Tensor& y_true, const Tensor& y_pred)>;

struct LossOptions {
  losses::Reduction reduction = losses::Reduction::sum_over_batch_size;
  /// By default, after the class.
  std::string name{};
  /// What it computes in. By default, `backend::floatx`.
  DType dtype = invalid;
};

/// What training minimises. Derive from it and override `call`, or wrap a function in `loss_function_wrapper`.
class Loss : public Configurable {
 public:
  static constexpr std::string_view module = "keras.losses";
  /// A new loss called `name`, which is Python's for one, such as "mse". "crossentropy" is binary, sparse or
  /// categorical, whichever suits the shapes that it meets.
  static Handle<Loss> get(const std::string& name);

  std::string name() const;
  losses::Reduction reduction() const { return options_.reduction; }
  DType dtype() const { return options_.dtype; }
  Config get_config() const override;

  /// The samples' losses, weighted and reduced. Those that the mask of `y_pred` hides do not count.
  Tensor operator()(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) const;

 protected:
  explicit Loss(LossOptions options = {}, Arguments arguments = {});
  /// The loss of each sample, from arguments of this loss's dtype. A mask on the result hides samples.
  virtual Tensor call(const Tensor& y_true, const Tensor& y_pred) const = 0;
  /// Whether `call` takes labels in the dtype that they came in.
  virtual bool takes_any_labels() const { return false; }

 private:
  LossOptions options_;
};

namespace losses {

/// A function as a loss. A last axis of size 1 that only one argument has makes no difference.
class LossFunctionWrapper : public Loss {
 public:
  explicit LossFunctionWrapper(SampleFunction fn, const LossOptions& options = {});

  const SampleFunction& function() const { return fn_; }

 protected:
  LossFunctionWrapper(SampleFunction fn, const LossOptions& options, Arguments arguments);

 private:
  Tensor call(const Tensor& y_true, const Tensor& y_pred) const override;

  SampleFunction fn_;
};
Handle<LossFunctionWrapper> loss_function_wrapper(const SampleFunction& fn, const LossOptions& options = {});

}  // namespace losses
}  // namespace tfcpp::keras
