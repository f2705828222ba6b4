#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::testing {

using Inputs = std::vector<Tensor>;
using Scalar = std::function<Tensor(const Inputs&)>;

/// A function of real tensors, whose derivatives are checked at `inputs`.
struct GradientCase {
  std::string name;
  Inputs inputs{};
  std::function<Tensor(const Inputs&)> function{};
  /// The op types whose rules it checks.
  std::vector<std::string> ops{};
  /// How many derivatives finite differences can check.
  int orders = 2;
  bool needs_shapes = false;
  bool is_traceable = true;
  bool is_in_python = false;
};

inline Tensor draw(const Shape& shape, double lowest, double highest, std::size_t seed) {
  std::mt19937 generator(seed);
  Tensor values = Tensor::uninitialized(float64, shape);
  for (double& value : values.mutable_values<double>())
    value = std::uniform_real_distribution(lowest, highest)(generator);
  return values;
}

inline Inputs gradients_of(const Scalar& f, const Inputs& x) {
  GradientTape tape;
  tape.watch(x);
  return tape.gradient(f(x), x, {.unconnected_gradients = "zero"});
}

/// A weighted sum of the case's result. It is not linear, so that the gradient arriving at the op varies too.
inline Scalar objective(const GradientCase& test) {
  return [function = test.function](const Inputs& x) {
    const Tensor y = reshape(function(x), {-1});
    return reduce_sum(cos(cast(range(size(y)), y.dtype()) * 1.7) * (y + 0.1 * y * y));
  };
}

}  // namespace tfcpp::testing
