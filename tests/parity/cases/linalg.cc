#include "tfcpp/ops/linalg.h"

#include <cmath>

#include "support/cases.h"
#include "tfcpp/ops/complex.h"

namespace cases {

const std::vector<Case> table{
    CASE("tf.matmul(mat, mat2), tf.matmul(floats, mat2), tf.matmul(empty, empty, transpose_a=True), tf.matmul(ints, "
         "ints2, transpose_b=True)",
         std::tuple(tf::matmul(mat, mat2), tf::matmul(floats, mat2), tf::matmul(empty, empty, {.transpose_a = true}),
                    tf::matmul(ints, ints2, {.transpose_b = true}))),
    CASE("tf.matmul(complexes, complexes, adjoint_a=True), tf.matmul(complexes, complexes[0], transpose_b=True)",
         std::tuple(tf::matmul(complexes, complexes, {.adjoint_a = true}),
                    tf::matmul(complexes, complexes[0], {.transpose_b = true}))),
    CASE("tf.matmul(complexes[0], complexes[1], transpose_a=True), tf.matmul(complexes[0], complexes[1], "
         "adjoint_b=True)",
         std::tuple(tf::matmul(complexes[0], complexes[1], {.transpose_a = true}),
                    tf::matmul(complexes[0], complexes[1], {.adjoint_b = true}))),
    CASE("tf.matmul(tf.cast(ints, tf.int8), tf.cast(ints, tf.int8), transpose_b=True, output_type=tf.int32)",
         tf::matmul(tf::cast(ints, tf::int8), tf::cast(ints, tf::int8),
                    {.transpose_b = true, .output_type = tf::int32})),
    CASE("tf.matmul(mat, mat)", tf::matmul(mat, mat)).refused(),
    CASE("tf.matmul(vec, vec)", tf::matmul(vec, vec)).refused(),
    CASE("tf.matmul(mat, mat, transpose_a=True, adjoint_a=True)",
         tf::matmul(mat, mat, {.transpose_a = true, .adjoint_a = true}))
        .refused(),
    CASE("tf.linalg.matvec(floats, vec), tf.linalg.matvec(complexes, complexes[..., 0], adjoint_a=True)",
         std::tuple(tf::linalg::matvec(floats, vec),
                    tf::linalg::matvec(complexes, complexes(tf::ellipsis, 0), {.adjoint_a = true}))),
    CASE("tf.linalg.cross(squares, definite)", tf::linalg::cross(squares, definite)),
    CASE("tf.linalg.matrix_transpose(floats), tf.linalg.matrix_transpose(complexes, conjugate=True), "
         "tf.linalg.adjoint(complexes)",
         std::tuple(tf::linalg::matrix_transpose(floats), tf::linalg::matrix_transpose(complexes, {.conjugate = true}),
                    tf::linalg::adjoint(complexes))),
    CASE("tf.linalg.matrix_transpose(vec)", tf::linalg::matrix_transpose(vec)).refused(),
    CASE("tf.einsum('ij,jk->ik', mat, mat2), tf.einsum('bij, bkj -> bik', floats, floats2), tf.einsum('ij,jk', empty, "
         "mat2)",
         std::tuple(tf::einsum("ij,jk->ik", mat, mat2), tf::einsum("bij, bkj -> bik", floats, floats2),
                    tf::einsum("ij,jk", empty, mat2))),
    CASE("tf.einsum('bii', squares), tf.einsum('...ii->...i', squares), tf.einsum('ba', mat), tf.einsum('aB', mat)",
         std::tuple(tf::einsum("bii", squares), tf::einsum("...ii->...i", squares), tf::einsum("ba", mat),
                    tf::einsum("aB", mat))),
    CASE("tf.einsum('i,i', vec, vec2), tf.einsum(',i', scalar, vec), tf.einsum('i->ii', vec)",
         std::tuple(tf::einsum("i,i", vec, vec2), tf::einsum(",i", scalar, vec), tf::einsum("i->ii", vec))),
    CASE("np.einsum('i...,...', floats, mat)", tf::einsum("i...,...", floats, mat)),
    CASE("tf.einsum('ij,jk,lk,l->i', mat, mat2, mat2, vec)", tf::einsum("ij,jk,lk,l->i", mat, mat2, mat2, vec))
        .within(1e-5),
    CASE("np.einsum('...ij,...kj,jl', floats, mat, mat2)", tf::einsum("...ij,...kj,jl", floats, mat, mat2))
        .within(1e-5),
    CASE("tf.einsum('i,i,i->', vec, vec2, vec), tf.einsum('bii,ij,b...->j...', squares, mat, floats)",
         std::tuple(tf::einsum("i,i,i->", vec, vec2, vec), tf::einsum("bii,ij,b...->j...", squares, mat, floats)))
        .within(1e-5),
    CASE("tf.einsum('ij,jk', mat)", tf::einsum("ij,jk", mat)).refused(),
    CASE("tf.einsum('ij,jk->ik', mat, mat)", tf::einsum("ij,jk->ik", mat, mat)).refused(),
    CASE("tf.einsum('ijk', mat)", tf::einsum("ijk", mat)).refused(),
    CASE("tf.einsum('ij->k', mat)", tf::einsum("ij->k", mat)).refused(),
    CASE("tf.einsum('i.j', mat)", tf::einsum("i.j", mat)).refused(),
    CASE("tf.einsum('ij,jk,k->z', mat, mat2, mat2[0])", tf::einsum("ij,jk,k->z", mat, mat2, mat2[0])).refused(),
    CASE("tf.tensordot(floats, mat2, 1), tf.tensordot(floats, mat, 2), tf.tensordot(vec, mat, 0), tf.tensordot(empty, "
         "mat2, 1)",
         std::tuple(tf::tensordot(floats, mat2, 1), tf::tensordot(floats, mat, 2), tf::tensordot(vec, mat, 0),
                    tf::tensordot(empty, mat2, 1))),
    CASE("tf.tensordot(floats, floats2, [[0, -1], [0, 2]]), tf.tensordot(mat, floats, [0, 1]), tf.tensordot(empty, "
         "empty, [0, 0])",
         std::tuple(tf::tensordot(floats, floats2, {{0, -1}, {0, 2}}), tf::tensordot(mat, floats, {0, 1}),
                    tf::tensordot(empty, empty, {0, 0}))),
    CASE("tf.tensordot(mat, mat, 1)", tf::tensordot(mat, mat, 1)).refused(),
    CASE("tf.tensordot(mat, mat, 3)", tf::tensordot(mat, mat, 3)).refused(),
    CASE("tf.tensordot(mat, mat, [[0], [0, 1]])", tf::tensordot(mat, mat, {{0}, {0, 1}})).refused(),

    CASE("tf.eye(3), tf.eye(0), tf.eye(int_scalar, num_columns=3, batch_shape=[2, 1], dtype=tf.int32), tf.eye(2, "
         "dtype=tf.complex64)",
         std::tuple(tf::eye(3), tf::eye(0),
                    tf::eye(int_scalar, {.num_columns = 3, .batch_shape = {2, 1}, .dtype = tf::int32}),
                    tf::eye(2, {.dtype = tf::complex64}))),
    CASE("tf.eye(-1)", tf::eye(-1)).refused(),
    CASE("tf.linalg.diag(mat), tf.linalg.diag(vec, k=-1, num_rows=5, num_cols=6, padding_value=9), "
         "tf.linalg.diag(bools)",
         std::tuple(tf::linalg::diag(mat),
                    tf::linalg::diag(vec, {.k = -1, .num_rows = 5, .num_cols = 6, .padding_value = 9}),
                    tf::linalg::diag(bools)))
        .static_shapes(),
    CASE("tf.linalg.diag(floats, k=1)", tf::linalg::diag(floats, {.k = 1})),
    CASE("tf.linalg.diag(mat, k=[-1, 1], align='LEFT_RIGHT')",
         tf::linalg::diag(mat, {.k = {-1, 1}, .align = "LEFT_RIGHT"}))
        .static_shapes(),
    CASE("tf.linalg.diag(scalar)", tf::linalg::diag(scalar)).refused(),
    CASE("tf.linalg.diag_part(floats), tf.linalg.diag_part(mat, k=[-1, 2], padding_value=9, align='RIGHT_RIGHT')",
         std::tuple(tf::linalg::diag_part(floats),
                    tf::linalg::diag_part(mat, {.k = {-1, 2}, .padding_value = 9, .align = "RIGHT_RIGHT"}))),
    CASE("tf.linalg.set_diag(mat, [1.0, 2.0, 3.0]), tf.linalg.set_diag(floats, floats2[:, :2, :3], k=[0, 1], "
         "align='LEFT_LEFT')",
         std::tuple(tf::linalg::set_diag(mat, {1.0, 2.0, 3.0}),
                    tf::linalg::set_diag(floats, floats2(tf::all, tf::slice(tf::none, 2), tf::slice(tf::none, 3)),
                                         {.k = {0, 1}, .align = "LEFT_LEFT"}))),
    CASE("tf.linalg.band_part(floats, 0, -1), tf.linalg.band_part(mat, 1, int_scalar)",
         std::tuple(tf::linalg::band_part(floats, 0, -1), tf::linalg::band_part(mat, 1, int_scalar))),
    CASE("tf.linalg.tensor_diag(mat), tf.linalg.tensor_diag_part(squares[0])",
         std::tuple(tf::linalg::tensor_diag(mat), tf::linalg::tensor_diag_part(squares[0]))),
    CASE("tf.linalg.trace(floats), tf.linalg.trace(ints[0])",
         std::tuple(tf::linalg::trace(floats), tf::linalg::trace(ints[0]))),

    CASE(
        "tf.norm(floats), tf.norm(empty), tf.norm(scalar), tf.norm(complexes, axis=-1), tf.norm(floats, keepdims=True)",
        std::tuple(tf::norm(floats), tf::norm(empty), tf::norm(scalar), tf::norm(complexes, {.axis = -1}),
                   tf::norm(floats, {.keepdims = true}))),
    CASE(
        "tf.norm(floats, ord=1, axis=0), tf.norm(floats, ord=np.inf, axis=-1, keepdims=True), tf.norm(doubles, "
        "ord=3.5)",
        std::tuple(tf::norm(floats, {.ord = 1, .axis = 0}),
                   tf::norm(floats, {.ord = INFINITY, .axis = -1, .keepdims = true}), tf::norm(doubles, {.ord = 3.5}))),
    CASE("tf.norm(floats, ord='fro', axis=[-2, -1]), tf.norm(floats, ord=1, axis=[2, 0]), tf.norm(floats, ord=np.inf, "
         "axis=[0, 1])",
         std::tuple(tf::norm(floats, {.ord = "fro", .axis = {-2, -1}}), tf::norm(floats, {.ord = 1, .axis = {2, 0}}),
                    tf::norm(floats, {.ord = INFINITY, .axis = {0, 1}}))),
    CASE("tf.norm(floats, ord=2, axis=[2, 0]), tf.norm(complexes, ord=2, axis=[-2, -1], keepdims=True)",
         std::tuple(tf::norm(floats, {.ord = 2, .axis = {2, 0}}),
                    tf::norm(complexes, {.ord = 2, .axis = {-2, -1}, .keepdims = true}))),
    CASE("tf.norm(complexes, ord=1), tf.norm(floats, ord=2, axis=1)",
         std::tuple(tf::norm(complexes, {.ord = 1}), tf::norm(floats, {.ord = 2, .axis = 1}))),
    CASE("tf.norm(floats, ord='fro')", tf::norm(floats, {.ord = "fro"})).refused(),
    CASE("tf.norm(floats, ord=0)", tf::norm(floats, {.ord = 0})).refused(),
    CASE("tf.norm(floats, ord=3, axis=[0, 1])", tf::norm(floats, {.ord = 3, .axis = {0, 1}})).refused(),
    CASE("tf.norm(floats, axis=[1, 1])", tf::norm(floats, {.axis = {1, 1}})).refused(),
    CASE("tf.norm(floats, axis=[0, 1, 2])", tf::norm(floats, {.axis = {0, 1, 2}})).refused(),
    CASE("tf.linalg.normalize(floats), tf.linalg.normalize(complexes, ord=1, axis=-1)",
         std::tuple(tf::linalg::normalize(floats), tf::linalg::normalize(complexes, {.ord = 1, .axis = -1}))),
    CASE("tf.linalg.l2_normalize(floats), tf.math.l2_normalize(complexes, axis=-1), tf.math.l2_normalize(mat * 0, "
         "axis=0)",
         std::tuple(tf::linalg::l2_normalize(floats), tf::math::l2_normalize(complexes, {.axis = -1}),
                    tf::math::l2_normalize(mat * 0, {.axis = 0}))),
    CASE("tf.math.l2_normalize(floats, axis=[0, 1], epsilon=100.0)",
         tf::math::l2_normalize(floats, {.axis = {0, 1}, .epsilon = 100.0})),
    CASE("tf.linalg.global_norm([floats, vec, empty])", tf::linalg::global_norm({floats, vec, empty})),
    CASE("tf.clip_by_norm(floats, 2), tf.clip_by_norm(floats, 3.5, axes=[-1]), tf.clip_by_norm(mat * 0, 1)",
         std::tuple(tf::clip_by_norm(floats, 2), tf::clip_by_norm(floats, 3.5, {.axes = {-1}}),
                    tf::clip_by_norm(mat * 0, 1))),
    CASE("tf.clip_by_global_norm([floats, vec], 2), tf.clip_by_global_norm([vec], 100), tf.clip_by_global_norm([vec], "
         "1, use_norm=scalar)",
         std::tuple(tf::clip_by_global_norm({floats, vec}, 2), tf::clip_by_global_norm({vec}, 100),
                    tf::clip_by_global_norm({vec}, 1, {.use_norm = scalar}))),
    CASE("tf.clip_by_global_norm([vec, specials[:3]], 2)",
         tf::clip_by_global_norm({vec, specials[tf::slice(tf::none, 3)]}, 2)),
    CASE("tf.clip_by_global_norm([vec, None], 1)", tf::clip_by_global_norm({vec, tf::Tensor()}, 1)),

    CASE("tf.linalg.cholesky(definite)", tf::linalg::cholesky(definite)),
    CASE("tf.linalg.qr(floats), tf.linalg.qr(tf.transpose(mat), full_matrices=True)",
         std::tuple(tf::linalg::qr(floats), tf::linalg::qr(tf::transpose(mat), {.full_matrices = true}))),
    CASE("tf.linalg.svd(floats), tf.linalg.svd(complexes, full_matrices=True), tf.linalg.svd(empty)",
         std::tuple(tf::linalg::svd(floats), tf::linalg::svd(complexes, {.full_matrices = true}),
                    tf::linalg::svd(empty))),
    CASE("tf.linalg.svd(mat, compute_uv=False)", tf::linalg::svd(mat, {.compute_uv = false}).s),
    CASE("tf.linalg.eig(squares), tf.linalg.eigvals(doubles[..., :3])",
         std::tuple(tf::linalg::eig(squares), tf::linalg::eigvals(doubles(tf::ellipsis, tf::slice(tf::none, 3))))),
    CASE("tf.linalg.eigh(definite), tf.linalg.eigvalsh(definite)",
         std::tuple(tf::linalg::eigh(definite), tf::linalg::eigvalsh(definite))),
    CASE("tf.linalg.lu(floats[..., :3]), tf.linalg.lu(squares, output_idx_type=tf.int64)",
         std::tuple(tf::linalg::lu(floats(tf::ellipsis, tf::slice(tf::none, 3))),
                    tf::linalg::lu(squares, {.output_idx_type = tf::int64}))),
    CASE("tf.linalg.lu_reconstruct(squares, tf.constant([[1, 2, 0], [0, 2, 1]]))",
         tf::linalg::lu_reconstruct(squares, tf::constant({{1, 2, 0}, {0, 2, 1}}))),
    CASE("tf.linalg.lu_solve(squares, tf.constant([[1, 2, 0], [0, 2, 1]]), mat)",
         tf::linalg::lu_solve(squares, tf::constant({{1, 2, 0}, {0, 2, 1}}), mat)),
    CASE("tf.linalg.lu_solve(squares[0], ids[:3], floats), tf.linalg.lu_matrix_inverse(squares[0], ids[:3])",
         std::tuple(tf::linalg::lu_solve(squares[0], ids[tf::slice(tf::none, 3)], floats),
                    tf::linalg::lu_matrix_inverse(squares[0], ids[tf::slice(tf::none, 3)]))),
    CASE("tf.linalg.det(squares), tf.linalg.det(empty[:, :0]), tf.linalg.slogdet(floats[..., :3]), "
         "tf.linalg.logdet(definite)",
         std::tuple(tf::linalg::det(squares), tf::linalg::det(empty(tf::all, tf::slice(tf::none, 0))),
                    tf::linalg::slogdet(floats(tf::ellipsis, tf::slice(tf::none, 3))), tf::linalg::logdet(definite))),
    CASE("tf.linalg.det(mat)", tf::linalg::det(mat)).refused(),
    CASE("tf.linalg.expm(floats[..., :3]), tf.linalg.expm(mat[:, :3] * 0), tf.linalg.expm(complexes[..., :3])",
         std::tuple(tf::linalg::expm(floats(tf::ellipsis, tf::slice(tf::none, 3))),
                    tf::linalg::expm(mat(tf::all, tf::slice(tf::none, 3)) * 0),
                    tf::linalg::expm(complexes(tf::ellipsis, tf::slice(tf::none, 3)))))
        .within(2e-5),
    CASE("tf.linalg.expm(doubles[..., :3] * 5)", tf::linalg::expm(doubles(tf::ellipsis, tf::slice(tf::none, 3)) * 5))
        .within(1e-11),
    CASE("tf.cast(tf.linalg.expm(tf.cast(halves[..., :3], tf.float32)), tf.float16)",
         tf::linalg::expm(halves(tf::ellipsis, tf::slice(0, 3)))),
    CASE("tf.linalg.expm(tf.reshape(specials[:4], [2, 2])), tf.linalg.expm(empty[:, :0])",
         std::tuple(tf::linalg::expm(tf::reshape(specials[tf::slice(tf::none, 4)], {2, 2})),
                    tf::linalg::expm(empty(tf::all, tf::slice(tf::none, 0))))),
    CASE("tf.linalg.logm(tf.complex(squares, definite)), tf.linalg.sqrtm(definite)",
         std::tuple(tf::linalg::logm(tf::complex(squares, definite)), tf::linalg::sqrtm(definite))),
    CASE("tf.linalg.matrix_rank(floats), tf.linalg.matrix_rank(vec[:, None] * vec2), tf.linalg.matrix_rank(mat, "
         "tol=1.5)",
         std::tuple(tf::linalg::matrix_rank(floats), tf::linalg::matrix_rank(vec(tf::all, tf::newaxis) * vec2),
                    tf::linalg::matrix_rank(mat, {.tol = 1.5}))),
    CASE("tf.linalg.inv(squares), tf.linalg.inv(complexes[..., :3], adjoint=True)",
         std::tuple(tf::linalg::inv(squares),
                    tf::linalg::inv(complexes(tf::ellipsis, tf::slice(tf::none, 3)), {.adjoint = true}))),
    CASE("tf.linalg.inv(squares * 0)", tf::linalg::inv(squares * 0)).refused(),
    CASE("tf.linalg.pinv(floats), tf.linalg.pinv(vec[:, None] * vec2), tf.linalg.pinv(doubles, rcond=0.5)",
         std::tuple(tf::linalg::pinv(floats), tf::linalg::pinv(vec(tf::all, tf::newaxis) * vec2),
                    tf::linalg::pinv(doubles, {.rcond = 0.5}))),
    CASE("tf.linalg.solve(squares, floats), tf.linalg.solve(squares, floats, adjoint=True)",
         std::tuple(tf::linalg::solve(squares, floats), tf::linalg::solve(squares, floats, {.adjoint = true}))),
    CASE("tf.linalg.triangular_solve(squares, mat), tf.linalg.triangular_solve(squares, floats, lower=False, "
         "adjoint=True)",
         std::tuple(tf::linalg::triangular_solve(squares, mat),
                    tf::linalg::triangular_solve(squares, floats, {.lower = false, .adjoint = true}))),
    CASE("tf.linalg.banded_triangular_solve(positives[:, :2, :3], floats)",
         tf::linalg::banded_triangular_solve(positives(tf::all, tf::slice(tf::none, 2), tf::slice(tf::none, 3)),
                                             floats)),
    CASE("tf.linalg.cholesky_solve(tf.linalg.cholesky(definite), floats)",
         tf::linalg::cholesky_solve(tf::linalg::cholesky(definite), floats)),
    CASE("tf.linalg.lstsq(doubles, doubles), tf.linalg.lstsq(doubles[..., :2], doubles, l2_regularizer=0.5)",
         std::tuple(tf::linalg::lstsq(doubles, doubles),
                    tf::linalg::lstsq(doubles(tf::ellipsis, tf::slice(tf::none, 2)), doubles, {.l2_regularizer = 0.5})))
        .within(1e-10),
    CASE("tf.linalg.lstsq(floats, floats2, fast=False)", tf::linalg::lstsq(floats, floats2, {.fast = false})),
    CASE("tf.linalg.tridiagonal_solve(floats, floats2[:, 0]), tf.linalg.tridiagonal_solve(squares, floats, "
         "diagonals_format='matrix')",
         std::tuple(tf::linalg::tridiagonal_solve(floats, floats2(tf::all, 0)),
                    tf::linalg::tridiagonal_solve(squares, floats, {.diagonals_format = "matrix"}))),
    CASE("tf.linalg.tridiagonal_solve(complexes, complexes, transpose_rhs=True, conjugate_rhs=True, "
         "partial_pivoting=False)",
         tf::linalg::tridiagonal_solve(complexes, complexes,
                                       {.transpose_rhs = true, .conjugate_rhs = true, .partial_pivoting = false})),
    CASE("tf.linalg.tridiagonal_matmul(mat, mat2), tf.linalg.tridiagonal_matmul(squares, floats, "
         "diagonals_format='matrix')",
         std::tuple(tf::linalg::tridiagonal_matmul(mat, mat2),
                    tf::linalg::tridiagonal_matmul(squares, floats, {.diagonals_format = "matrix"}))),
};

}  // namespace cases
