#pragma once

#include <vector>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

namespace tfcpp::inline math {

Tensor erf(const Tensor& x, const NameOptions& options = {});
Tensor erfc(const Tensor& x, const NameOptions& options = {});
Tensor erfinv(const Tensor& x, const NameOptions& options = {});
Tensor erfcinv(const Tensor& x, const NameOptions& options = {});
Tensor ndtri(const Tensor& x, const NameOptions& options = {});
Tensor lgamma(const Tensor& x, const NameOptions& options = {});
Tensor digamma(const Tensor& x, const NameOptions& options = {});
Tensor bessel_i0(const Tensor& x, const NameOptions& options = {});
Tensor bessel_i0e(const Tensor& x, const NameOptions& options = {});
Tensor bessel_i1(const Tensor& x, const NameOptions& options = {});
Tensor bessel_i1e(const Tensor& x, const NameOptions& options = {});
Tensor igamma(const Operand& a, const Operand& x, const NameOptions& options = {});
Tensor igammac(const Operand& a, const Operand& x, const NameOptions& options = {});
Tensor polygamma(const Operand& a, const Operand& x, const NameOptions& options = {});
Tensor zeta(const Operand& x, const Operand& q, const NameOptions& options = {});
Tensor betainc(const Operand& a, const Operand& b, const Tensor& x, const NameOptions& options = {});
/// The logarithm of the beta function of the last axis.
Tensor lbeta(const Tensor& x, const NameOptions& options = {});
/// The polynomial whose coefficients run from the highest power down.
Tensor polyval(const std::vector<Operand>& coeffs, const Tensor& x, const NameOptions& options = {});

}  // namespace tfcpp::inline math
