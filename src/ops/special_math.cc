#include "tfcpp/ops/special_math.h"

#include <numbers>

#include "ops/arguments.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::inline math {

Tensor erf(const Tensor& x, const NameOptions& options) { return raw_ops::Erf(x, options); }
Tensor erfc(const Tensor& x, const NameOptions& options) { return raw_ops::Erfc(x, options); }
Tensor erfinv(const Tensor& x, const NameOptions& options) { return raw_ops::Erfinv(x, options); }
Tensor ndtri(const Tensor& x, const NameOptions& options) { return raw_ops::Ndtri(x, options); }
Tensor lgamma(const Tensor& x, const NameOptions& options) { return raw_ops::Lgamma(x, options); }
Tensor digamma(const Tensor& x, const NameOptions& options) { return raw_ops::Digamma(x, options); }
Tensor bessel_i0(const Tensor& x, const NameOptions& options) { return raw_ops::BesselI0(x, options); }
Tensor bessel_i0e(const Tensor& x, const NameOptions& options) { return raw_ops::BesselI0e(x, options); }
Tensor bessel_i1(const Tensor& x, const NameOptions& options) { return raw_ops::BesselI1(x, options); }
Tensor bessel_i1e(const Tensor& x, const NameOptions& options) { return raw_ops::BesselI1e(x, options); }
Tensor igamma(const Operand& a, const Operand& x, const NameOptions& options) {
  return binary(raw_ops::Igamma, a, x, options);
}
Tensor igammac(const Operand& a, const Operand& x, const NameOptions& options) {
  return binary(raw_ops::Igammac, a, x, options);
}
Tensor polygamma(const Operand& a, const Operand& x, const NameOptions& options) {
  return binary(raw_ops::Polygamma, a, x, options);
}
Tensor zeta(const Operand& x, const Operand& q, const NameOptions& options) {
  return binary(raw_ops::Zeta, x, q, options);
}

Tensor erfcinv(const Tensor& x, const NameOptions& options) {
  return multiply(ndtri(0.5 * x), -1 / std::numbers::sqrt2, options);
}

Tensor betainc(const Operand& a, const Operand& b, const Tensor& x, const NameOptions& options) {
  return raw_ops::Betainc(a.to_tensor(x.dtype()), b.to_tensor(x.dtype()), x, options);
}

Tensor lbeta(const Tensor& x, const NameOptions& options) {
  return subtract(reduce_sum(lgamma(x), {.axis = -1}), lgamma(reduce_sum(x, {.axis = -1})), options);
}

Tensor polyval(const std::vector<Operand>& coeffs, const Tensor& x, const NameOptions& options) {
  if (coeffs.empty()) return zeros_like(x, {.name = options.name});
  Tensor sum = coeffs[0].to_tensor(x.dtype());
  for (const Operand& coefficient : std::span(coeffs).subspan(1)) sum = coefficient + sum * x;
  return identity(sum, options);
}

}  // namespace tfcpp::inline math
