// Reductions, running totals and order statistics.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

/// A reduction's result, or its gradient, with the reduced axes put back as size 1.
Tensor with_kept_axes(S s, const Tensor& reduced) {
  if (s.attr<bool>("keep_dims") || reduced.rank() == 0) return reduced;
  const auto axes = static_ints(s.in(1));
  // Only the shape of this sum is used, which the engine knows without computing it.
  if (!axes || !s.in(0).shape().is_fully_defined())
    return shaped_like(reduced, raw::Sum(s.in(0), s.in(1), {.keep_dims = true}));
  Shape kept = s.in(0).shape();
  for (const std::int64_t axis : *axes) kept = kept.with_dim(axis, 1);
  return reshape(reduced, kept);
}

Tensor spread(S s, const Tensor& reduced) { return broadcast_to(with_kept_axes(s, reduced), sizes(s.in(0))); }

Tensor mean_gradient(S s) {
  const auto count = [](const Tensor& x) { return size(x, {.out_type = int64}); };
  const DType dtype = s.out().dtype();
  if (s.in(0).shape().is_fully_defined() && s.out().shape().is_fully_defined())
    return spread(s, s.grad() / (s.in(0).size() / std::max<std::int64_t>(s.out().size(), 1)));
  return spread(s, s.grad() / cast(count(s.in(0)) / maximum(count(s.out()), 1), dtype));
}

/// Ties share the gradient equally.
Tensor share_among_ties(const Tensor& x, const Tensor& chosen_value, const Tensor& axes, const Tensor& gradient) {
  const Tensor chosen = cast(x == chosen_value, x.dtype());
  return chosen / raw::Sum(chosen, axes, {.keep_dims = true}) * gradient;
}

Tensor extreme_gradient(S s) {
  return share_among_ties(s.in(0), with_kept_axes(s, s.out()), s.in(1), with_kept_axes(s, s.grad()));
}

/// The product of the other factors comes from running products, since dividing fails at zeros.
Tensor product_gradient(S s) {
  const Tensor& x = s.in(0);
  const Tensor reduced = from_front(joined({s.in(1)}), x);
  const Tensor order = joined({reduced, raw::ListDiff(all_axes(x), reduced).out});
  const Tensor moved = raw::Transpose(x, order);
  const Tensor columns = reshape(moved, joined({reduce_prod(gather(sizes(x), reduced)), size(s.out())}));
  const Tensor others = raw::Cumprod(columns, index_scalar(0), {.exclusive = true}) *
                        raw::Cumprod(columns, index_scalar(0), {.exclusive = true, .reverse = true});
  return raw::Transpose(shaped_like(others, moved), raw::InvertPermutation(order)) * with_kept_axes(s, s.grad());
}

Tensor norm_gradient(S s) { return s.in(0) / with_kept_axes(s, s.out() / without_imaginary(s.grad())); }

/// A running total in the direction opposite to the step's.
Tensor backwards(S s, std::string_view type, const Tensor& x) {
  return sibling(s, type, {x, s.in(1)}, {{"reverse", !s.attr<bool>("reverse")}});
}

/// Dividing serves the factors before the first zero. That zero takes the products without it, and later factors
/// have no effect.
Tensor running_product_gradient(S s) {
  const Tensor is_zero = s.in(0) == 0;
  const Tensor zeros_so_far = sibling(s, "Cumsum", {cast(is_zero, int32), s.in(1)}, {{"exclusive", false}});
  const Tensor is_first_zero = is_zero & (zeros_so_far == 1);
  return where(is_first_zero, backwards(s, "Cumsum", s.grad() * again(s, where(is_first_zero, 1, s.in(0)))),
               divide_no_nan(backwards(s, "Cumsum", s.grad() * s.out()), s.in(0)));
}

/// Summed as logarithms so that nothing overflows, which takes each sign apart.
Tensor running_logsumexp_gradient(S s) {
  const double log_of_zero = s.out().dtype() == float16 ? -6e4 : -1e30;
  const auto positive_part = [&](const Tensor& gradient) {
    const Tensor positive = gradient > 0;
    const Tensor logs = where(positive, log(where(positive, gradient, 1)) - s.out(), log_of_zero);
    return exp(backwards(s, "CumulativeLogsumexp", logs) + s.in(0));
  };
  return positive_part(s.grad()) - positive_part(-s.grad());
}

Tensor top_k_gradient(S s) {
  const Tensor last = rank(s.in(0)) - 1;
  return ungather(s.grad(), s.in(0), s.out(1), last, last);
}

/// libtensorflow can run the op only along the last axis.
Tensor approximate_top_k_gradient(S s) {
  if (s.attr<std::int64_t>("reduction_dimension") != -1)
    throw UnimplementedError("Op ApproxTopK has a gradient only for reduction_dimension = -1");
  return top_k_gradient(s);
}

}  // namespace

Rules reduction_rules() {
  // clang-format off
  return holomorphic_and({
      {"Prod", {{product_gradient}}},
      {"Cumprod", {{running_product_gradient}}},
  }, {
      {"Sum", {{[](S s) { return spread(s, s.grad()); }}}},
      {"Mean", {{mean_gradient}}},
      {"Max", {{extreme_gradient}}},
      {"Min", {{extreme_gradient}}},
      {"EuclideanNorm", {{norm_gradient}}},
      {"L2Loss", {{[](S s) { return s.in(0) * s.grad(); }}}},
      {"Cumsum", {{[](S s) { return backwards(s, "Cumsum", s.grad()); }}}},
      {"CumulativeLogsumexp", {{running_logsumexp_gradient}}},
      {"TopK", {{top_k_gradient}}},
      {"TopKV2", {{top_k_gradient}}},
      {"ApproxTopK", {{approximate_top_k_gradient}}},
      {"NthElement", {{[](S s) {
          return share_among_ties(s.in(0), expand_dims(s.out(), -1), index_scalar(-1), expand_dims(s.grad(), -1)); }}}},
      {"ArgMax", {}}, {"ArgMin", {}},
  });
  // clang-format on
}

}  // namespace tfcpp::autodiff
