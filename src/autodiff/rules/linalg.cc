// Inverses, solvers and decompositions of batches of matrices.
#include "autodiff/formulas.h"
#include "tfcpp/ops/control_flow.h"

namespace tfcpp::autodiff {
namespace {

Tensor flipped(const Tensor& x) {
  const Tensor axes = all_axes(x);
  return raw::Transpose(x, joined({between(axes, 0, -2), axes[-1], axes[-2]}));
}
Tensor adjoint_of(const Tensor& x) { return conjugated(flipped(x)); }
Tensor plus_adjoint(const Tensor& x) { return x + adjoint_of(x); }
Tensor as_row(const Tensor& vector) { return expand_dims(vector, -2); }
Tensor as_column(const Tensor& vector) { return expand_dims(vector, -1); }

Tensor triangle(const Tensor& x, bool lower) {
  return raw::MatrixBandPart(x, index_scalar(lower ? -1 : 0), index_scalar(lower ? 0 : -1));
}
Tensor lower_with_half_diagonal(const Tensor& x) {
  return raw::MatrixSetDiag(triangle(x, true), 0.5 * raw::MatrixDiagPart(x));
}
Tensor columns(const Tensor& x, const Operand& begin, const Operand& end) {
  return raw::StridedSlice(x, joined({0, begin}), joined({0, end}), joined({1, 1}), {.ellipsis_mask = 1});
}
Tensor columns_from(const Tensor& x, const Operand& begin) { return columns(x, begin, dim(x, -1)); }

/// Rows less columns, if both are known.
std::optional<std::int64_t> excess_rows(const Tensor& x) {
  if (!x.shape().has_rank() || x.shape()[-2] < 0 || x.shape()[-1] < 0) return std::nullopt;
  return x.shape()[-2] - x.shape()[-1];
}

Tensor inverse_gradient(S s) {
  const Tensor gradient = -times(times(s.out(), s.grad(), true), s.out(), false, true);
  return s.attr<bool>("adjoint") ? adjoint_of(gradient) : gradient;
}

/// The input's gradient, given that of the logarithm of its determinant.
Tensor through_log_determinant(S s, const Tensor& gradient) {
  return as_column(as_column(gradient)) * raw::MatrixInverse(s.in(0), {.adjoint = true});
}

Tensor log_determinant_gradient(S s) {
  if (!is_complex(s.in(0).dtype())) return through_log_determinant(s, s.grad(1));
  return through_log_determinant(s,
                                 complex_from(real_part(s.grad(1)), imaginary_part(s.grad(0) * conjugated(s.out(0)))));
}

/// A function of the block matrix [[A, E], [0, A]] has its derivative along E at the top right.
Tensor square_root_gradient(S s) {
  const Tensor a = adjoint_of(s.in(0));
  const Tensor root = raw::MatrixSquareRoot(concat({concat({a, s.grad()}, -1), concat({zeros_like(a), a}, -1)}, -2));
  return flipped(columns(flipped(columns_from(root, dim(a, -1))), 0, dim(a, -1)));
}

/// The gradients of a dense system's matrix and right-hand side, for each of the batch.
std::vector<Tensor> solve_gradients(S s) {
  const bool adjoint = s.attr<bool>("adjoint");
  const Tensor rhs = sibling(s, s.type(), {s.in(0), s.grad()}, {{"adjoint", !adjoint}});
  return {-(adjoint ? times(s.out(), rhs, false, true) : times(rhs, s.out(), false, true)), rhs};
}

std::vector<Tensor> triangular_solve_gradients(S s) {
  const std::vector<Tensor> dense = solve_gradients(s);
  return {triangle(dense[0], s.attr<bool>("lower")), dense[1]};
}

std::vector<Tensor> banded_solve_gradients(S s) {
  const std::vector<Tensor> dense = solve_gradients(s);
  const Tensor extra = dim(s.in(0), -2) - 1;
  const Tensor bands = raw::MatrixDiagPartV3(dense[0], s.attr<bool>("lower") ? joined({-extra, 0}) : joined({0, extra}),
                                             zeros({}, {s.out().dtype()}), {.align = "LEFT_RIGHT"});
  // A single band comes without its axis.
  return {reshape(bands, joined({between(sizes(s.out()), 0, -2), extra + 1, dim(s.in(0), -1)})), dense[1]};
}

/// The normal equations, in the smaller of their two forms.
std::vector<Tensor> least_squares(S s) {
  if (!s.attr<bool>("fast")) throw UnimplementedError("Op MatrixSolveLs has a gradient only with fast = true");
  const Tensor& a = s.in(0);
  const auto solved = [&](const Tensor& gram, const Tensor& rhs) {
    return raw::MatrixSolve(raw::MatrixSetDiag(gram, raw::MatrixDiagPart(gram) + cast(s.in(2), a.dtype())), rhs);
  };
  const auto tall = [&] { return solved(times(a, a, true), times(a, s.in(1), true)); };
  const auto wide = [&] { return times(a, solved(times(a, a, false, true), s.in(1)), true); };
  if (const auto excess = excess_rows(a)) return {*excess >= 0 ? tall() : wide()};
  return {cond(dim(a, -2) >= dim(a, -1), tall, wide)};
}

Tensor zero_row(const Tensor& x) { return zeros_like(x(ellipsis, slice(0, 1), all)); }
Tensor next_rows(const Tensor& x) { return concat({x(ellipsis, slice(1, none), all), zero_row(x)}, -2); }
Tensor previous_rows(const Tensor& x) { return concat({zero_row(x), x(ellipsis, slice(0, -1), all)}, -2); }

std::vector<Tensor> tridiagonal_product(S s) {
  const Tensor& x = s.in(3);
  return {flipped(s.in(0)) * next_rows(x) + flipped(s.in(1)) * x + flipped(s.in(2)) * previous_rows(x)};
}

std::vector<Tensor> tridiagonal_solve_gradients(S s) {
  const auto band = [&](int index) { return as_column(s.in(0)(ellipsis, index, all)); };
  const Tensor transposed = flipped(concat({next_rows(band(2)), band(1), previous_rows(band(0))}, -1));
  const Tensor rhs = sibling(s, s.type(), {transposed, s.grad()});
  const auto along = [&](const Tensor& x) { return -reduce_sum(rhs * x, {.axis = -1}); };
  return {stack({along(next_rows(s.out())), along(s.out()), along(previous_rows(s.out()))}, {.axis = -2}), rhs};
}

/// As in Python, the input counts as a Hermitian matrix and not as its lower triangle.
Tensor cholesky_gradient(S s) {
  const auto solved = [&](const Tensor& x) { return raw::MatrixTriangularSolve(s.out(), x, {.adjoint = true}); };
  const Tensor middle = lower_with_half_diagonal(times(s.out(), s.grad(), true));
  return 0.5 * plus_adjoint(solved(adjoint_of(solved(middle))));
}

/// The leading square of `r` is a decomposition of its own, and the other columns follow from `q`.
Tensor qr_gradient(S s) {
  if (s.attr<bool>("full_matrices") && excess_rows(s.in(0)).value_or(1) > 0)
    throw UnimplementedError("Op Qr has a gradient with full_matrices only for a shape that is known not to be tall");
  const Tensor& q = s.out(0);
  const Tensor order = dim(q, -1);
  const Tensor r = columns(s.out(1), 0, order);
  const Tensor of_rest = columns_from(s.grad(1), order);
  const Tensor of_q = s.grad(0) + times(columns_from(s.in(0), order), of_rest, false, true);
  const Tensor m = times(r, columns(s.grad(1), 0, order), false, true) - times(of_q, q, true);
  const Tensor mixed = of_q + times(q, plus_adjoint(lower_with_half_diagonal(m)));
  const Tensor leading = adjoint_of(raw::MatrixTriangularSolve(r, adjoint_of(mixed), {.lower = false}));
  return concat({leading, times(q, of_rest)}, -1);
}

/// `1 / x`, which falls to zero for the smallest, as where two eigenvalues meet.
Tensor damped_reciprocal(const Tensor& x) { return x / (x * x + 1e-20); }

/// `1 / (values[j] - values[i])`, with a zero diagonal.
Tensor inverse_gaps(const Tensor& values) {
  return raw::MatrixSetDiag(damped_reciprocal(as_row(values) - as_column(values)), zeros_like(values));
}

Tensor eigenvectors(S s) {
  return s.attr<bool>("compute_v") ? s.out(1) : siblings(s, s.type(), {s.in(0)}, {{"compute_v", true}})[1];
}

/// The op reads only the lower triangle.
Tensor hermitian_eig_gradient(S s) {
  const Tensor v = eigenvectors(s);
  Tensor middle = raw::MatrixDiag(s.grad(0));
  if (s.attr<bool>("compute_v") && s.has_grad(1)) middle += inverse_gaps(s.out(0)) * times(v, s.grad(1), true);
  return lower_with_half_diagonal(plus_adjoint(times(times(v, middle), v, false, true)));
}

Tensor eig_gradient(S s) {
  const Tensor v = eigenvectors(s);
  Tensor middle = raw::MatrixDiag(s.grad(0));
  if (s.attr<bool>("compute_v") && s.has_grad(1)) {
    const Tensor inner = times(v, s.grad(1), true);
    const Tensor stretching = times(v, v, true) * as_row(without_imaginary(raw::MatrixDiagPart(inner)));
    middle += conjugated(inverse_gaps(s.out(0))) * (inner - stretching);
  }
  return raw::MatrixSolve(v, times(middle, v, false, true), {.adjoint = true});
}

/// The singular vectors on one side, and their gradient.
struct SingularVectors {
  SingularVectors(S s, std::size_t output) : basis(s.out(output)), gradient(s.grad(output)) {
    if (s.attr<bool>("full_matrices")) {
      // The vector that completes the basis turns with the others.
      const Tensor count = dim(s.out(0), -1);
      const Tensor rest = columns_from(basis, count);
      basis = columns(basis, 0, count);
      gradient = columns(gradient, 0, count) - times(rest, times(columns_from(gradient, count), basis, true));
    }
    inner = times(basis, gradient, true);
  }

  Tensor outside_basis() const { return gradient - times(basis, inner); }

  Tensor basis;
  Tensor gradient;
  Tensor inner;
};

Tensor svd_gradient(S s) {
  const DType dtype = s.in(0).dtype();
  Tensor middle = raw::MatrixDiag(without_imaginary(s.grad(0)));
  if (!s.attr<bool>("compute_uv")) {
    const auto [values, u, v] = raw::Svd(s.in(0));
    return times(times(u, middle), v, false, true);
  }
  const auto excess = excess_rows(s.in(0));
  if (s.attr<bool>("full_matrices") && (s.has_grad(1) || s.has_grad(2)) && std::abs(excess.value_or(2)) > 1) {
    throw UnimplementedError(
        "Op Svd has a gradient with full_matrices only if rows and columns are known to differ by at most one");
  }
  const SingularVectors u(s, 1);
  const SingularVectors v(s, 2);
  const Tensor values = cast(s.out(0), dtype);
  const Tensor inverse = damped_reciprocal(values);
  const Tensor gaps = inverse_gaps(square(values));
  middle += plus_adjoint(gaps * u.inner) * as_row(values) + as_column(values) * plus_adjoint(gaps * v.inner);
  if (is_complex(dtype)) {
    const Tensor phases = raw::MatrixDiagPart(v.inner);
    middle += raw::MatrixDiag(0.5 * inverse * (conjugated(phases) - phases));
  }
  Tensor left = times(u.basis, middle);
  if (excess.value_or(1) > 0) left += u.outside_basis() * as_row(inverse);
  const Tensor gradient = times(left, v.basis, false, true);
  return excess.value_or(-1) < 0 ? gradient + times(u.basis * as_row(inverse), v.outside_basis(), false, true)
                                 : gradient;
}

}  // namespace

Rules linalg_rules() {
  // clang-format off
  return {
      {"MatrixInverse", {{inverse_gradient}}},
      {"MatrixDeterminant", {{[](S s) { return through_log_determinant(s, s.grad() * conjugated(s.out())); }}}},
      {"LogMatrixDeterminant", {{log_determinant_gradient}}},
      {"MatrixSquareRoot", {{square_root_gradient}}},
      {"MatrixSolve", {.joint = solve_gradients, .broadcasts = true}},
      {"MatrixTriangularSolve", {.joint = triangular_solve_gradients, .broadcasts = true}},
      {"BandedTriangularSolve", {.joint = banded_solve_gradients, .broadcasts = true}},
      {"MatrixSolveLs", composed<least_squares>()},
      {"TridiagonalMatMul", composed<tridiagonal_product>()},
      {"TridiagonalSolve", {.joint = tridiagonal_solve_gradients, .holomorphic = true}},
      {"Cholesky", {{cholesky_gradient}}},
      {"Qr", {{qr_gradient}}},
      {"SelfAdjointEigV2", {{hermitian_eig_gradient}}},
      {"Eig", {{eig_gradient}}},
      {"Svd", {{svd_gradient}}},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
