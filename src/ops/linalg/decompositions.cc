// Decompositions, and the inverses and solutions that come of them.
#include <cmath>

#include "ops/arguments.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/ops/complex.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/rearrange.h"
#include "tfcpp/ops/sort.h"
#include "tfcpp/ops/statistics.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

Eigenpairs general_eigenpairs(const Tensor& x, bool with_vectors, const NameOptions& options) {
  const auto [e, v] = raw_ops::Eig(x, complex_dtype(real_dtype(x.dtype())), {with_vectors, options.name});
  return {e, v};
}

Tensor unit_lower(const Tensor& lower_upper) {
  return set_diag(band_part(lower_upper, -1, 0), ones_like(diag_part(lower_upper)));
}

/// The rows of each matrix in the order `perm`. Their batches broadcast.
Tensor permuted_rows(const Tensor& matrices, const Tensor& perm) {
  const Tensor batch = broadcast_dynamic_shape(shape(matrices)[slice(none, -2)], shape(perm)[slice(none, -1)]);
  const Tensor rows = size_along(perm, -1);
  const int batch_dims = std::max(known_rank(matrices, "An LU function") - 2, known_rank(perm, "An LU function") - 1);
  return gather(broadcast_to(matrices, {batch, rows, size_along(matrices, -1)}), broadcast_to(perm, {batch, rows}),
                {.batch_dims = batch_dims});
}

/// The fraction of the largest singular value that rounding can account for.
Tensor rounding_level(const Tensor& a) {
  const DType real = real_dtype(a.dtype());
  return cast(maximum(size_along(a, -2), size_along(a, -1)), real) * limits_of(real).epsilon;
}

Tensor compact_diagonals(const Tensor& diagonals, DiagonalsFormat format) {
  return format == DiagonalsFormat::compact ? diagonals
                                            : diag_part(diagonals, {.k = {-1, 1}, .align = Align::left_right});
}

}  // namespace

inline namespace linalg {

Tensor cholesky(const Tensor& input, const NameOptions& options) { return raw_ops::Cholesky(input, options); }

Qr qr(const Tensor& input, const QrOptions& options) {
  const auto [q, r] = raw_ops::Qr(input, {options.full_matrices, options.name});
  return {q, r};
}

Svd svd(const Tensor& tensor, const SvdOptions& options) {
  const auto [s, u, v] = raw_ops::Svd(tensor, {options.compute_uv, options.full_matrices, options.name});
  return options.compute_uv ? Svd{real(s), u, v} : Svd{real(s), {}, {}};
}

Eigenpairs eig(const Tensor& tensor, const NameOptions& options) { return general_eigenpairs(tensor, true, options); }
Tensor eigvals(const Tensor& tensor, const NameOptions& options) {
  return general_eigenpairs(tensor, false, options).e;
}

Eigenpairs eigh(const Tensor& tensor, const NameOptions& options) {
  const auto [e, v] = raw_ops::SelfAdjointEigV2(tensor, {true, options.name});
  return {e, v};
}

Tensor eigvalsh(const Tensor& tensor, const NameOptions& options) {
  return raw_ops::SelfAdjointEigV2(tensor, {false, options.name}).e;
}

Lu lu(const Tensor& input, const LuOptions& options) {
  const auto [lower_upper, p] = raw_ops::Lu(input, {options.output_idx_type, options.name});
  return {lower_upper, p};
}

Tensor lu_reconstruct(const Tensor& lower_upper, const Tensor& perm, const NameOptions& options) {
  return identity(permuted_rows(matmul(unit_lower(lower_upper), band_part(lower_upper, 0, -1)), argsort(perm)),
                  options);
}

Tensor det(const Tensor& input, const NameOptions& options) { return raw_ops::MatrixDeterminant(input, options); }

SignAndLogDeterminant slogdet(const Tensor& input, const NameOptions& options) {
  const auto [sign, log_abs] = raw_ops::LogMatrixDeterminant(input, options);
  return {sign, log_abs};
}

Tensor logdet(const Tensor& matrix, const NameOptions& options) {
  return multiply(2, reduce_sum(log(real(diag_part(cholesky(matrix)))), {.axis = -1}), options);
}

Tensor logm(const Tensor& input, const NameOptions& options) { return raw_ops::MatrixLogarithm(input, options); }
Tensor sqrtm(const Tensor& input, const NameOptions& options) { return raw_ops::MatrixSquareRoot(input, options); }

Tensor matrix_rank(const Tensor& a, const MatrixRankOptions& options) {
  const Tensor s = svd(a, {.compute_uv = false}).s;
  const Operand bound = options.tol ? *options.tol : rounding_level(a) * reduce_max(s, {.axis = -1, .keepdims = true});
  return count_nonzero(s > bound, {.axis = -1, .dtype = int32, .name = options.name});
}

Tensor inv(const Tensor& input, const AdjointOptions& options) {
  return raw_ops::MatrixInverse(input, {options.adjoint, options.name});
}

Tensor solve(const Tensor& matrix, const Tensor& rhs, const AdjointOptions& options) {
  return raw_ops::MatrixSolve(matrix, rhs, {options.adjoint, options.name});
}

Tensor pinv(const Tensor& a, const PinvOptions& options) {
  const auto [s, u, v] = svd(a);
  const Tensor cutoff = (options.rcond ? *options.rcond : 10 * rounding_level(a)) * reduce_max(s, {.axis = -1});
  const Tensor divisors = where(s > expand_dims(cutoff, -1), s, INFINITY);
  return matmul(v * cast(expand_dims(1 / divisors, -2), a.dtype()), u, {.adjoint_b = true, .name = options.name});
}

Tensor triangular_solve(const Tensor& matrix, const Tensor& rhs, const TriangularSolveOptions& options) {
  return raw_ops::MatrixTriangularSolve(matrix, rhs, {options.lower, options.adjoint, options.name});
}

Tensor banded_triangular_solve(const Tensor& bands, const Tensor& rhs, const TriangularSolveOptions& options) {
  return raw_ops::BandedTriangularSolve(bands, rhs, {options.lower, options.adjoint, options.name});
}

Tensor cholesky_solve(const Tensor& chol, const Tensor& rhs, const NameOptions& options) {
  return triangular_solve(chol, triangular_solve(chol, rhs), {.adjoint = true, .name = options.name});
}

Tensor lu_solve(const Tensor& lower_upper, const Tensor& perm, const Tensor& rhs, const NameOptions& options) {
  const Tensor halfway = triangular_solve(unit_lower(lower_upper), permuted_rows(rhs, perm));
  return triangular_solve(lower_upper, halfway, {.lower = false, .name = options.name});
}

Tensor lu_matrix_inverse(const Tensor& lower_upper, const Tensor& perm, const NameOptions& options) {
  return lu_solve(lower_upper, perm, eye(size_along(lower_upper, -1), {.dtype = lower_upper.dtype()}), options);
}

Tensor lstsq(const Tensor& matrix, const Tensor& rhs, const LstsqOptions& options) {
  if (!options.fast && options.l2_regularizer != 0)
    throw InvalidArgumentError("lstsq: l2_regularizer needs fast = true");
  return raw_ops::MatrixSolveLs(matrix, rhs, Literal(options.l2_regularizer).to_tensor(float64),
                                {options.fast, options.name});
}

Tensor tridiagonal_solve(const Tensor& diagonals, const Tensor& rhs, const TridiagonalSolveOptions& options) {
  const bool has_vectors = rhs.shape().has_rank() && rhs.rank() == diagonals.rank() - 1;
  Tensor columns = has_vectors ? expand_dims(rhs, -1) : options.transpose_rhs ? matrix_transpose(rhs) : rhs;
  if (options.conjugate_rhs) columns = conj(columns);
  const Tensor solution = raw_ops::TridiagonalSolve(compact_diagonals(diagonals, options.diagonals_format), columns,
                                                    {options.partial_pivoting, options.perturb_singular, options.name});
  return has_vectors ? squeeze(solution, {.axis = -1}) : solution;
}

Tensor tridiagonal_matmul(const Tensor& diagonals, const Tensor& rhs, const TridiagonalMatmulOptions& options) {
  const std::vector<Tensor> rows =
      split(compact_diagonals(diagonals, options.diagonals_format), {1, 1, 1}, {.axis = -2});
  return raw_ops::TridiagonalMatMul(rows[0], rows[1], rows[2], rhs, {options.name});
}

}  // namespace linalg
}  // namespace tfcpp
