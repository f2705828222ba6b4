#pragma once

#include <optional>
#include <utility>

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

/// A matrix is the last two axes of a tensor, and the axes before them are a batch.
namespace tfcpp {

struct ClipByNormOptions {
  Axes axes{};
  std::string name{};
};
/// Scales `t` down so that its Euclidean norm is at most `clip_norm`.
Tensor clip_by_norm(const Tensor& t, const Operand& clip_norm, const ClipByNormOptions& options = {});

struct ClipByGlobalNormOptions {
  /// The global norm, if it is at hand.
  std::optional<Operand> use_norm{};
  std::string name{};
};
/// The tensors, all scaled by one factor, and their global norm before that. Undefined ones stay so.
std::pair<std::vector<Tensor>, Tensor> clip_by_global_norm(const std::vector<Tensor>& t_list, const Operand& clip_norm,
                                                           const ClipByGlobalNormOptions& options = {});

inline namespace math {

struct L2NormalizeOptions {
  Axes axis{};
  double epsilon = 1e-12;
  std::string name{};
};
Tensor l2_normalize(const Tensor& x, const L2NormalizeOptions& options = {});

}  // namespace math

/// Each of these is both `tf::linalg::name` and `tf::name`.
inline namespace linalg {

// Products.

/// With more than two inputs, the pair with the smallest product is contracted first.
Tensor einsum(std::string_view equation, const std::vector<Tensor>& inputs, const NameOptions& options = {});
template <std::convertible_to<Tensor>... Inputs>
Tensor einsum(std::string_view equation, const Inputs&... inputs) {
  return einsum(equation, std::vector<Tensor>{inputs...});
}

/// The axes to sum over: `2` for the last two of `a` and the first two of `b`, or `{{1, 0}, {0, 2}}` to list each's.
struct TensordotAxes {
  TensordotAxes(int count);
  TensordotAxes(const Axes& of_a, const Axes& of_b) : a(of_a.list()), b(of_b.list()) {}

  std::vector<std::int64_t> a;
  std::vector<std::int64_t> b;
};
Tensor tensordot(const Tensor& a, const Tensor& b, const TensordotAxes& axes, const NameOptions& options = {});

struct MatvecOptions {
  bool transpose_a = false;
  bool adjoint_a = false;
  std::string name{};
};
Tensor matvec(const Tensor& a, const Tensor& b, const MatvecOptions& options = {});
Tensor cross(const Tensor& a, const Tensor& b, const NameOptions& options = {});

struct MatrixTransposeOptions {
  bool conjugate = false;
  std::string name{};
};
Tensor matrix_transpose(const Tensor& a, const MatrixTransposeOptions& options = {});
Tensor adjoint(const Tensor& matrix, const NameOptions& options = {});

// Diagonals.

struct EyeOptions {
  std::optional<Operand> num_columns{};
  Sizes batch_shape{};
  DType dtype = float32;
  std::string name{};
};
Tensor eye(const Operand& num_rows, const EyeOptions& options = {});

struct AlignSet {
  enum Value : std::uint8_t { right_left, left_right, left_left, right_right };
  static constexpr std::array<std::string_view, 4> names{"RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"};
  static constexpr std::string_view what = "align";
};
/// Which end of their row the short diagonals of a band keep to: those above the main one, then those below.
using Align = Choice<AlignSet>;

struct DiagOptions {
  /// How far above the main diagonal, or `{lowest, highest}` for a band.
  Operand k = 0;
  Operand num_rows = -1;
  Operand num_cols = -1;
  /// Unset, it is zero.
  std::optional<Operand> padding_value{};
  Align align = Align::right_left;
  std::string name{};
};
Tensor diag(const Tensor& diagonal, const DiagOptions& options = {});

struct DiagPartOptions {
  Operand k = 0;
  std::optional<Operand> padding_value{};
  Align align = Align::right_left;
  std::string name{};
};
Tensor diag_part(const Tensor& input, const DiagPartOptions& options = {});

struct SetDiagOptions {
  Operand k = 0;
  Align align = Align::right_left;
  std::string name{};
};
Tensor set_diag(const Tensor& input, const Operand& diagonal, const SetDiagOptions& options = {});

/// Zeroes all but so many diagonals below and above the main one. -1 keeps them all.
Tensor band_part(const Tensor& input, const Operand& num_lower, const Operand& num_upper,
                 const NameOptions& options = {});
Tensor tensor_diag(const Tensor& diagonal, const NameOptions& options = {});
Tensor tensor_diag_part(const Tensor& input, const NameOptions& options = {});
Tensor trace(const Tensor& x, const NameOptions& options = {});

// Norms.

/// "euclidean", "fro", or a positive number, which may be infinity.
struct NormOrder {
  template <class T>
    requires std::is_arithmetic_v<T>
  NormOrder(T order) : p(static_cast<double>(order)) {}
  NormOrder(const char* name) : NormOrder(std::string(name)) {}
  NormOrder(const std::string& name);

  std::optional<double> p;
  bool needs_matrix = false;
};

struct NormOptions {
  NormOrder ord = "euclidean";
  /// Two axes give a matrix norm. Unset, the tensor is one vector.
  Axes axis{};
  bool keepdims = false;
  std::string name{};
};
Tensor norm(const Tensor& tensor, const NormOptions& options = {});

struct NormalizeOptions {
  NormOrder ord = "euclidean";
  Axes axis{};
  std::string name{};
};
struct Normalized {
  Tensor normalized;
  Tensor norm;
};
Normalized normalize(const Tensor& tensor, const NormalizeOptions& options = {});
using math::l2_normalize;
/// The Euclidean norm of all the elements of the defined tensors.
Tensor global_norm(const std::vector<Tensor>& t_list, const NameOptions& options = {});

// Decompositions.

Tensor cholesky(const Tensor& input, const NameOptions& options = {});

struct QrOptions {
  bool full_matrices = false;
  std::string name{};
};
struct Qr {
  Tensor q;
  Tensor r;
};
Qr qr(const Tensor& input, const QrOptions& options = {});

struct SvdOptions {
  bool full_matrices = false;
  /// Without it, `u` and `v` are undefined.
  bool compute_uv = true;
  std::string name{};
};
struct Svd {
  Tensor s;
  Tensor u;
  Tensor v;
};
Svd svd(const Tensor& tensor, const SvdOptions& options = {});

/// Eigenvalues, and eigenvectors in columns.
struct Eigenpairs {
  Tensor e;
  Tensor v;
};
Eigenpairs eig(const Tensor& tensor, const NameOptions& options = {});
Tensor eigvals(const Tensor& tensor, const NameOptions& options = {});
// These two read only the lower triangle of a self-adjoint matrix.
Eigenpairs eigh(const Tensor& tensor, const NameOptions& options = {});
Tensor eigvalsh(const Tensor& tensor, const NameOptions& options = {});

struct LuOptions {
  DType output_idx_type = int32;
  std::string name{};
};
/// Both triangles in one matrix, and the order of the rows.
struct Lu {
  Tensor lu;
  Tensor p;
};
Lu lu(const Tensor& input, const LuOptions& options = {});
Tensor lu_reconstruct(const Tensor& lower_upper, const Tensor& perm, const NameOptions& options = {});

// Functions of a matrix.

Tensor det(const Tensor& input, const NameOptions& options = {});
struct SignAndLogDeterminant {
  Tensor sign;
  Tensor log_abs_determinant;
};
SignAndLogDeterminant slogdet(const Tensor& input, const NameOptions& options = {});
/// For a self-adjoint, positive definite matrix.
Tensor logdet(const Tensor& matrix, const NameOptions& options = {});
Tensor expm(const Tensor& input, const NameOptions& options = {});
/// For a complex matrix.
Tensor logm(const Tensor& input, const NameOptions& options = {});
Tensor sqrtm(const Tensor& input, const NameOptions& options = {});

struct MatrixRankOptions {
  /// Singular values up to it count as zero.
  std::optional<Operand> tol{};
  std::string name{};
};
Tensor matrix_rank(const Tensor& a, const MatrixRankOptions& options = {});

// Inverses and systems of equations.

struct AdjointOptions {
  bool adjoint = false;
  std::string name{};
};
Tensor inv(const Tensor& input, const AdjointOptions& options = {});
Tensor solve(const Tensor& matrix, const Tensor& rhs, const AdjointOptions& options = {});

struct PinvOptions {
  /// Singular values up to this fraction of the largest count as zero.
  std::optional<Operand> rcond{};
  std::string name{};
};
Tensor pinv(const Tensor& a, const PinvOptions& options = {});

struct TriangularSolveOptions {
  bool lower = true;
  bool adjoint = false;
  std::string name{};
};
Tensor triangular_solve(const Tensor& matrix, const Tensor& rhs, const TriangularSolveOptions& options = {});
Tensor banded_triangular_solve(const Tensor& bands, const Tensor& rhs, const TriangularSolveOptions& options = {});
Tensor cholesky_solve(const Tensor& chol, const Tensor& rhs, const NameOptions& options = {});
Tensor lu_solve(const Tensor& lower_upper, const Tensor& perm, const Tensor& rhs, const NameOptions& options = {});
Tensor lu_matrix_inverse(const Tensor& lower_upper, const Tensor& perm, const NameOptions& options = {});

struct LstsqOptions {
  /// It needs `fast`.
  double l2_regularizer = 0;
  /// Solves the normal equations, which need full rank. The slow way does not.
  bool fast = true;
  std::string name{};
};
Tensor lstsq(const Tensor& matrix, const Tensor& rhs, const LstsqOptions& options = {});

struct DiagonalsFormatSet {
  enum Value : std::uint8_t { compact, matrix };
  static constexpr std::array<std::string_view, 2> names{"compact", "matrix"};
  static constexpr std::string_view what = "diagonals_format";
};
/// The compact format has three rows: the upper, main and lower diagonals.
using DiagonalsFormat = Choice<DiagonalsFormatSet>;

struct TridiagonalSolveOptions {
  DiagonalsFormat diagonals_format = DiagonalsFormat::compact;
  bool transpose_rhs = false;
  bool conjugate_rhs = false;
  bool partial_pivoting = true;
  bool perturb_singular = false;
  std::string name{};
};
/// `rhs` holds matrices, or vectors.
Tensor tridiagonal_solve(const Tensor& diagonals, const Tensor& rhs, const TridiagonalSolveOptions& options = {});

struct TridiagonalMatmulOptions {
  DiagonalsFormat diagonals_format = DiagonalsFormat::compact;
  std::string name{};
};
Tensor tridiagonal_matmul(const Tensor& diagonals, const Tensor& rhs, const TridiagonalMatmulOptions& options = {});

}  // namespace linalg
}  // namespace tfcpp
