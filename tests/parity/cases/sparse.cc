#include "tfcpp/ops/sparse.h"

#include "support/cases.h"
#include "tfcpp/v1/ops.h"

namespace cases {
namespace {

INPUT(coords);
INPUT(dims);

using sp = tf::SparseTensor;

sp large(const tf::Tensor& x) { return tf::sparse::from_dense(tf::where(tf::abs(x) > 0.6, x, 0)); }

}  // namespace

const std::vector<Case> table{
    CASE("sp([[0], [2]], ['a', 'b'], [4])", tf::SparseTensor({{0}, {2}}, {"a", "b"}, {4})),
    CASE("sp(coords, specials, dims)", sp(coords, specials, dims)).refused().static_shapes(),
    CASE("large(mat).indices, large(mat).values, large(mat).dense_shape",
         std::tuple(large(mat).indices(), large(mat).values(), large(mat).dense_shape())),
    CASE("large(mat).shape, large(mat).dtype", std::pair(large(mat).shape(), large(mat).dtype())).static_shapes(),
    CASE("str(sp([[0]], [1], [2]))", tf::detail::concat(sp({{0}}, {1}, {2}))).eager_only(),
    CASE("sp(coords, vec, dims).with_values(vec2) * vec", sp(coords, vec, dims).with_values(vec2) * vec),
    CASE("tf.sparse.from_dense(ints % 3) / 2", tf::sparse::from_dense(ints % 3) / 2),
    CASE("tf.sparse.to_dense(sp(coords, vec, dims))", tf::sparse::to_dense(sp(coords, vec, dims))),
    CASE("tf.sparse.to_dense(large(floats), -1)", tf::sparse::to_dense(large(floats), {-1})),
    CASE("tf.sparse.to_dense(tf.sparse.from_dense(strings))", tf::sparse::to_dense(tf::sparse::from_dense(strings))),
    CASE("tf.sparse.to_dense(sp(coords[::-1], vec, dims))",
         tf::sparse::to_dense(sp(coords[tf::slice(tf::none, tf::none, -1)], vec, dims)))
        .refused(),
    CASE("tf.sparse.to_dense(sp(coords, vec, dims - 1))", tf::sparse::to_dense(sp(coords, vec, dims - 1))).refused(),
    CASE("tf.sparse.from_dense(empty)", tf::sparse::from_dense(empty)),
    CASE("tf.compat.v1.sparse_to_dense(coords, dims, 2.0, -1.0)", tf::v1::sparse_to_dense(coords, dims, 2.0, {-1})),
    CASE("tf.compat.v1.sparse_to_dense([3, 1], [5], [7, 8], validate_indices=False)",
         tf::v1::sparse_to_dense({3, 1}, {5}, {7, 8}, {.validate_indices = false})),
    CASE("tf.sparse.eye(3, int_scalar, tf.int32)", tf::sparse::eye(3, {int_scalar, tf::int32})),
    CASE("tf.sparse.reorder(sp(coords[::-1], vec, dims))",
         tf::sparse::reorder(sp(coords[tf::slice(tf::none, tf::none, -1)], vec, dims))),
    CASE("tf.sparse.reshape(large(floats), [-1, 6])", tf::sparse::reshape(large(floats), {-1, 6})),
    CASE("tf.sparse.slice(large(mat), [1, 1], [2, 9])", tf::sparse::slice(large(mat), {1, 1}, {2, 9})),
    CASE("tf.sparse.split(large(mat2), 2, -1)", tf::sparse::split(large(mat2), 2, -1)),
    CASE("tf.sparse.retain(sp(coords, vec, dims), [True, False, False, True])",
         tf::sparse::retain(sp(coords, vec, dims), {true, false, false, true})),
    CASE("tf.sparse.reset_shape(sp(coords, vec, dims + 2))", tf::sparse::reset_shape(sp(coords, vec, dims + 2))),
    CASE("tf.sparse.reset_shape(large(mat), [5, 4])", tf::sparse::reset_shape(large(mat), {5, 4})),
    CASE("tf.sparse.reset_shape(large(mat), [5, 3])", tf::sparse::reset_shape(large(mat), {5, 3})).refused(),
    CASE("tf.sparse.fill_empty_rows(sp(coords, vec, dims), 9)", tf::sparse::fill_empty_rows(sp(coords, vec, dims), 9)),
    CASE("tf.sparse.transpose(large(floats))", tf::sparse::transpose(large(floats))),
    CASE("tf.sparse.transpose(large(floats), [1, 2, 0])", tf::sparse::transpose(large(floats), {{1, 2, 0}})),
    CASE("tf.sparse.expand_dims(large(mat), -2)", tf::sparse::expand_dims(large(mat), {-2})),
    CASE("tf.sparse.concat(-1, [large(mat), sp(coords, vec, dims)])",
         tf::sparse::concat(-1, {large(mat), sp(coords, vec, dims)})),
    CASE("tf.sparse.concat(0, [large(mat), large(mat2)], True)",
         tf::sparse::concat(0, {large(mat), large(mat2)}, {true})),
    CASE("tf.sparse.concat(0, [large(mat), large(mat2)])", tf::sparse::concat(0, {large(mat), large(mat2)})).refused(),
    CASE("tf.sparse.map_values(tf.exp, large(mat))",
         tf::sparse::map_values([](const tf::Tensor& x) { return tf::exp(x); }, large(mat))),
    CASE("tf.sparse.add(large(floats), large(floats2), 1.5)", tf::sparse::add(large(floats), large(floats2), {1.5})),
    CASE("tf.sparse.add(floats, large(floats2))", tf::sparse::add(floats, large(floats2))),
    CASE("tf.sparse.maximum(large(floats), large(floats2))", tf::sparse::maximum(large(floats), large(floats2))),
    CASE("tf.sparse.minimum(large(floats), large(floats2))", tf::sparse::minimum(large(floats), large(floats2))),
    CASE("tf.sparse.softmax(large(floats))", tf::sparse::softmax(large(floats))),
    CASE("tf.sparse.reduce_sum(large(floats))", tf::sparse::reduce_sum(large(floats))),
    CASE("tf.sparse.reduce_max(large(floats), [0, -1], True)", tf::sparse::reduce_max(large(floats), {{0, -1}, true})),
    CASE("tf.sparse.reduce_sum(large(floats), 1, output_is_sparse=True)",
         tf::sparse::reduce_sum_sparse(large(floats), {1})),
    CASE("tf.sparse.reduce_max(large(floats), -1, output_is_sparse=True)",
         tf::sparse::reduce_max_sparse(large(floats), {-1})),
    CASE("tf.sparse.sparse_dense_matmul(large(mat), mat2)", tf::sparse::sparse_dense_matmul(large(mat), mat2)),
    CASE("tf.sparse.sparse_dense_matmul(mat2, large(mat), True, True)",
         tf::sparse::sparse_dense_matmul(mat2, large(mat), {true, true})),
    CASE("tf.sparse.sparse_dense_matmul(mat, large(mat2))", tf::sparse::sparse_dense_matmul(mat, large(mat2))),
    CASE("tf.sparse.segment_sum(mat, ids, [0, 0, 1, 3, 3, 3])", tf::sparse::segment_sum(mat, ids, {0, 0, 1, 3, 3, 3})),
    CASE("tf.sparse.segment_mean(mat, [2, 0], [1, 1], 4)", tf::sparse::segment_mean(mat, {2, 0}, {1, 1}, {4})),
    CASE("tf.sparse.segment_sqrt_n(mat, [2, 0], [0, 0])", tf::sparse::segment_sqrt_n(mat, {2, 0}, {0, 0})),
};

}  // namespace cases
