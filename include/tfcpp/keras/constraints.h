#pragma once

#include <optional>
#include <string>

#include "tfcpp/core/options.h"
#include "tfcpp/keras/configurable.h"

namespace tfcpp::keras {

/// What an optimizer does to a weight after each update. Derive from it and override `call`.
class Constraint : public Configurable {
 public:
  static constexpr std::string_view module = "keras.constraints";
  /// A new constraint from Python's name, such as "non_neg".
  static Handle<Constraint> get(const std::string& name) { return deserialize<Constraint>(name); }

  Tensor operator()(const Tensor& weight) const { return call(weight); }

 protected:
  using Configurable::Configurable;
  virtual Tensor call(const Tensor& weight) const = 0;
};
using OptionalConstraint = std::optional<Identifier<Constraint>>;

namespace constraints {

class NonNeg : public Constraint {
  Tensor call(const Tensor& weight) const override;
};
Handle<NonNeg> non_neg();

struct MinMaxNormOptions {
  double min_value = 0;
  double max_value = 1;
  /// How much of the way into the range a norm is moved.
  double rate = 1;
  Axes axis = 0;
};
class MinMaxNorm : public Constraint {
 public:
  explicit MinMaxNorm(const MinMaxNormOptions& options = {});

 protected:
  MinMaxNorm(Arguments arguments, MinMaxNormOptions options);

 private:
  Tensor call(const Tensor& weight) const override;

  MinMaxNormOptions options_;
};
Handle<MinMaxNorm> min_max_norm(const MinMaxNormOptions& options = {});

struct NormOptions {
  Axes axis = 0;
};
struct MaxNorm : MinMaxNorm {
  explicit MaxNorm(double max_value = 2, const NormOptions& options = {});
};
Handle<MaxNorm> max_norm(double max_value = 2, const NormOptions& options = {});

struct UnitNorm : MinMaxNorm {
  explicit UnitNorm(const NormOptions& options = {});
};
Handle<UnitNorm> unit_norm(const NormOptions& options = {});

}  // namespace constraints
}  // namespace tfcpp::keras
