// The matrix exponential, by scaling and squaring around a Padé approximant of degree 13 (Higham, 2005).
#include <cmath>
#include <numbers>

#include "ops/arguments.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/linalg.h"

namespace tfcpp {
namespace {

constexpr int kDegree = 13;
// Up to this 1-norm, the approximant is exact in float64.
constexpr double kLargestNorm = 5.371920351148152;

Tensor pade_approximant(const Tensor& a) {
  const Tensor squared = matmul(a, a);
  Tensor power = eye(size_along(a, -1), {.dtype = a.dtype()});
  std::array<Tensor, 2> even_and_odd{zeros_like(a), zeros_like(a)};
  double coefficient = 1;
  for (int k = 0; k <= kDegree; ++k) {
    if (k > 0 && k % 2 == 0) power = k == 2 ? squared : matmul(power, squared);
    even_and_odd[k % 2] += coefficient * power;
    coefficient *= static_cast<double>(kDegree - k) / ((2 * kDegree - k) * (k + 1));
  }
  const Tensor odd = matmul(a, even_and_odd[1]);
  return solve(even_and_odd[0] - odd, even_and_odd[0] + odd);
}

}  // namespace

Tensor linalg::expm(const Tensor& input, const NameOptions& options) {
  if (is_floating(input.dtype()) && size_of(input.dtype()) == 2)
    return cast(expm(cast(input, float32)), input.dtype(), options);
  const Tensor length = stop_gradient(norm(input, {.ord = 1, .axis = {-2, -1}, .keepdims = true}));
  const Tensor finite = is_finite(length);
  const Tensor squarings = where(finite, maximum(ceil(log(length / kLargestNorm) / std::numbers::ln2), 0), 0);
  const Tensor start = pade_approximant(where(finite, input, 0) * cast(pow(2, -squarings), input.dtype()));
  const auto unfinished = [&](const Tensor& done, const Tensor&) { return reduce_any(done < squarings); };
  const auto square_again = [&](const Tensor& done, const Tensor& x) {
    const Tensor next = where(done < squarings, matmul(x, x), x);
    next.set_shape(x.shape());
    return std::tuple(done + 1, next);
  };
  const auto [count, result] = while_loop(unfinished, square_again, std::tuple(zeros({}, {length.dtype()}), start));
  return where(finite, result, NAN, options);
}

}  // namespace tfcpp
