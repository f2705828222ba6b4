#include "tfcpp/ops/math.h"

#include "autodiff/rule.h"
#include "ops/arguments.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::autodiff {
namespace {

using S = const Step&;

Tensor same(S s) { return s.grad(); }
Tensor negated(S s) { return -s.grad(); }

/// A reduction's result, or its gradient, with the reduced axes put back as size 1.
Tensor with_kept_axes(S s, const Tensor& reduced) {
  if (s.attr<bool>("keep_dims") || reduced.rank() == 0) return reduced;
  const auto axes = static_ints(s.in(1));
  // Only the shape of this sum is used, which the engine knows without computing it.
  if (!axes || !s.in(0).shape().is_fully_defined())
    return reshape(reduced, sizes_of(raw_ops::Sum(s.in(0), s.in(1), {.keep_dims = true})));
  Shape kept = s.in(0).shape();
  for (const std::int64_t axis : *axes) kept = kept.with_dim(axis, 1);
  return reshape(reduced, kept);
}

Tensor spread(S s, const Tensor& reduced) { return broadcast_to(with_kept_axes(s, reduced), sizes_of(s.in(0))); }

Tensor mean_gradient(S s) {
  const auto count = [](const Tensor& x) { return size(x, {.out_type = int64}); };
  const DType dtype = s.out().dtype();
  if (s.in(0).shape().is_fully_defined())
    return spread(s, s.grad() / (s.in(0).size() / std::max<std::int64_t>(s.out().size(), 1)));
  return spread(s, s.grad() / cast(count(s.in(0)) / maximum(count(s.out()), 1), dtype));
}

/// Ties share the gradient equally.
Tensor extreme_gradient(S s) {
  const Tensor chosen = cast(s.in(0) == with_kept_axes(s, s.out()), s.out().dtype());
  return chosen / raw_ops::Sum(chosen, s.in(1), {.keep_dims = true}) * with_kept_axes(s, s.grad());
}

Tensor pow_exponent_gradient(S s) {
  const Tensor positive = s.in(0) > 0;
  return s.grad() * s.out() * where(positive, log(where(positive, s.in(0), 1)), 0);
}

template <bool Batched>
std::pair<bool, bool> transposes(S s) {
  return {s.attr<bool>(Batched ? "adj_x" : "transpose_a"), s.attr<bool>(Batched ? "adj_y" : "transpose_b")};
}

template <bool Batched>
Tensor left_factor_gradient(S s) {
  const auto [a, b] = transposes<Batched>(s);
  return a ? matmul(s.in(1), s.grad(), {b, true}) : matmul(s.grad(), s.in(1), {false, !b});
}

template <bool Batched>
Tensor right_factor_gradient(S s) {
  const auto [a, b] = transposes<Batched>(s);
  return b ? matmul(s.grad(), s.in(0), {true, a}) : matmul(s.in(0), s.grad(), {!a, false});
}

Rule broadcasting(Formula first, Formula second) { return {.formulas = {first, second}, .broadcasts = true}; }

Rule linear(Rule rule) {
  rule.handles_complex = true;
  return rule;
}

}  // namespace

Rules math_rules() {
  // clang-format off
  return {
      {"Add", linear(broadcasting(same, same))},
      {"AddV2", linear(broadcasting(same, same))},
      {"AddN", linear({.formulas = {same}, .repeats = true})},
      {"Sub", linear(broadcasting(same, negated))},
      {"Mul", broadcasting([](S s) { return s.grad() * s.in(1); }, [](S s) { return s.in(0) * s.grad(); })},
      {"RealDiv", broadcasting([](S s) { return s.grad() / s.in(1); },
                               [](S s) { return s.grad() * (-s.out() / s.in(1)); })},
      {"DivNoNan", broadcasting([](S s) { return divide_no_nan(s.grad(), s.in(1)); },
                                [](S s) { return s.grad() * divide_no_nan(-s.out(), s.in(1)); })},
      {"FloorMod", broadcasting(same, [](S s) { return s.grad() * -floordiv(s.in(0), s.in(1)); })},
      {"Pow", broadcasting([](S s) { return s.grad() * s.in(1) * pow(s.in(0), s.in(1) - 1); }, pow_exponent_gradient)},
      {"Maximum", broadcasting([](S s) { return where(s.in(0) >= s.in(1), s.grad(), 0); },
                               [](S s) { return where(s.in(0) >= s.in(1), 0, s.grad()); })},
      {"Minimum", broadcasting([](S s) { return where(s.in(0) <= s.in(1), s.grad(), 0); },
                               [](S s) { return where(s.in(0) <= s.in(1), 0, s.grad()); })},
      {"SquaredDifference", broadcasting([](S s) { return 2 * s.grad() * (s.in(0) - s.in(1)); },
                                         [](S s) { return 2 * s.grad() * (s.in(1) - s.in(0)); })},

      {"Neg", linear({{negated}})},
      {"Abs", {{[](S s) { return s.grad() * sign(s.in(0)); }}}},
      {"Square", {{[](S s) { return s.grad() * (s.in(0) * 2); }}}},
      {"Sqrt", {{[](S s) { return 0.5 * s.grad() / s.out(); }}}},
      {"Rsqrt", {{[](S s) { return -0.5 * s.grad() * s.out() * square(s.out()); }}}},
      {"Reciprocal", {{[](S s) { return -s.grad() * square(s.out()); }}}},
      {"Exp", {{[](S s) { return s.grad() * s.out(); }}}},
      {"Log", {{[](S s) { return s.grad() / s.in(0); }}}},
      {"Log1p", {{[](S s) { return s.grad() / (1 + s.in(0)); }}}},
      {"Sin", {{[](S s) { return s.grad() * cos(s.in(0)); }}}},
      {"Cos", {{[](S s) { return -s.grad() * sin(s.in(0)); }}}},
      {"Tanh", {{[](S s) { return s.grad() * (1 - square(s.out())); }}}},
      {"Sigmoid", {{[](S s) { return s.grad() * s.out() * (1 - s.out()); }}}},
      {"Softplus", {{[](S s) { return s.grad() * sigmoid(s.in(0)); }}}},
      {"Cast", linear({{[](S s) { return cast(s.grad(), s.in(0).dtype()); }}})},
      {"Sign", {{[](S s) { return zeros_like(s.in(0)); }}}},
      {"Floor", {}}, {"Ceil", {}}, {"Round", {}}, {"FloorDiv", {}}, {"Range", {}},

      {"Sum", linear({{[](S s) { return spread(s, s.grad()); }}})},
      {"Mean", linear({{mean_gradient}})},
      {"Max", {{extreme_gradient}}},
      {"Min", {{extreme_gradient}}},

      {"MatMul", {{left_factor_gradient<false>, right_factor_gradient<false>}}},
      {"BatchMatMulV2", broadcasting(left_factor_gradient<true>, right_factor_gradient<true>)},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
