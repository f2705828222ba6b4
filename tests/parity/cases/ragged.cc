#include "tfcpp/ops/ragged.h"

#include "support/cases.h"
#include "tfcpp/ops/sparse.h"

namespace cases {
namespace {

INPUT(items);
INPUT(pairs);
INPUT(splits);

using Ragged = tf::RaggedTensor;
using tf::all;
using tf::none;
using tf::slice;

Ragged rows(const tf::Tensor& values, const tf::Operand& row_splits) {
  return Ragged::from_row_splits(values, row_splits);
}

Ragged nested(const tf::Tensor& values, const tf::Tensor& row_splits) {
  return Ragged::from_row_lengths(rows(values, row_splits), {2, 0, 3});
}

auto describe(const Ragged& x) {
  return std::tuple(x.row_splits(), x.row_starts(), x.row_limits(), x.row_lengths(), x.value_rowids(), x.nrows());
}

auto describe_partition(const tf::RowPartition& p) {
  return std::tuple(p.row_splits(), p.row_lengths(), p.value_rowids(), p.offsets_in_rows(), p.nrows(), p.nvals());
}

}  // namespace

const std::vector<Case> table{
    CASE("describe_partition(tf.experimental.RowPartition.from_row_splits(splits))",
         describe_partition(tf::RowPartition::from_row_splits(splits))),
    CASE("describe_partition(tf.experimental.RowPartition.from_row_lengths(ids))",
         describe_partition(tf::RowPartition::from_row_lengths(ids))),
    CASE("describe_partition(tf.experimental.RowPartition.from_value_rowids([1, 1, 3], 6))",
         describe_partition(tf::RowPartition::from_value_rowids({1, 1, 3}, {6}))),
    CASE("describe(nested(items, splits))", describe(nested(items, splits))),
    CASE("describe(Ragged.from_value_rowids(empty, empty_ints))",
         describe(Ragged::from_value_rowids(empty, empty_ints))),
    CASE("Ragged.from_value_rowids(['a', 'b', 'c'], [0, 2, 2])", Ragged::from_value_rowids({"a", "b", "c"}, {0, 2, 2})),
    CASE("Ragged.from_value_rowids(ids, ids)", Ragged::from_value_rowids(ids, ids)).refused(),
    CASE("Ragged.from_value_rowids(vec, [0, 1, 2, 3], 3)", Ragged::from_value_rowids(vec, {0, 1, 2, 3}, {3})).refused(),
    CASE("rows(vec, splits)", rows(vec, splits)).refused(),
    CASE("rows(vec, [1, 4])", rows(vec, {1, 4})).refused(),
    CASE("rows(vec, [0, 3, 2, 4])", rows(vec, {0, 3, 2, 4})).refused(),
    CASE("Ragged.from_row_lengths(vec, [5, -1])", Ragged::from_row_lengths(vec, {5, -1})).refused(),
    CASE("Ragged.from_row_starts(vec, [0, 1, 4])", Ragged::from_row_starts(vec, {0, 1, 4})),
    CASE("Ragged.from_row_limits(mat, [0, 3])", Ragged::from_row_limits(mat, {0, 3})),
    CASE("Ragged.from_uniform_row_length(items, int_scalar).to_tensor()",
         Ragged::from_uniform_row_length(items, int_scalar).to_tensor()),
    CASE("Ragged.from_uniform_row_length(items, 3)", Ragged::from_uniform_row_length(items, 3)).refused(),
    CASE("Ragged.from_tensor(floats, ragged_rank=2)", Ragged::from_tensor(floats, {.ragged_rank = 2})),
    CASE("Ragged.from_tensor(mat, [9, -1, 2])", Ragged::from_tensor(mat, {.lengths = {{9, -1, 2}}})),
    CASE("Ragged.from_tensor(ints % 2, padding=1, ragged_rank=2)",
         Ragged::from_tensor(ints % 2, {.padding = 1, .ragged_rank = 2})),
    CASE("Ragged.from_sparse(rows(items, splits).to_sparse())", Ragged::from_sparse(rows(items, splits).to_sparse())),
    CASE("Ragged.from_sparse(tf.sparse.eye(2))", Ragged::from_sparse(tf::sparse::eye(2))).refused(),
    CASE("nested(pairs, splits).shape, rows(pairs, splits).dtype, nested(pairs, splits).ragged_rank",
         std::tuple(nested(pairs, splits).shape(), rows(pairs, splits).dtype(), nested(pairs, splits).ragged_rank()))
        .static_shapes(),
    CASE("nested(pairs, splits).values, nested(pairs, splits).flat_values",
         std::pair(nested(pairs, splits).values(), nested(pairs, splits).flat_values())),
    CASE("nested(pairs, splits).nested_row_splits", nested(pairs, splits).nested_row_splits()),
    CASE("nested(pairs, splits).bounding_shape()", nested(pairs, splits).bounding_shape()),
    CASE("nested(pairs, splits).to_tensor(-1)", nested(pairs, splits).to_tensor({-1})),
    CASE("rows(items, splits).to_tensor(shape=[None, 3])", rows(items, splits).to_tensor({.shape = {-1, 3}})),
    CASE("nested(pairs, splits).to_sparse()", nested(pairs, splits).to_sparse()),
    CASE("nested(items, splits).with_values(mat2)", nested(items, splits).with_values(mat2)).refused().static_shapes(),
    CASE("nested(items, splits).with_values(mat2[0])", nested(items, splits).with_values(mat2[0])),
    CASE("nested(items, splits).with_flat_values(pairs)", nested(items, splits).with_flat_values(pairs)),
    CASE("nested(pairs, splits).merge_dims(0, 1)", nested(pairs, splits).merge_dims(0, 1)),
    CASE("nested(pairs, splits).merge_dims(1, -1)", nested(pairs, splits).merge_dims(1, -1)),
    CASE("nested(pairs, splits).merge_dims(0, -1)", nested(pairs, splits).merge_dims(0, -1)),
    CASE("str(nested(items, splits)), str(tf.ragged.constant([['a'], []]))",
         std::pair(tf::detail::concat(nested(items, splits)), tf::detail::concat(tf::ragged::constant({{"a"}, {}}))))
        .eager_only(),

    CASE("rows(items, splits)[2]", rows(items, splits)[2]),
    CASE("nested(items, splits)[-1]", nested(items, splits)[-1]),
    CASE("nested(pairs, splits)[2, 0, -1, 1]", nested(pairs, splits)(2, 0, -1, 1)),
    CASE("rows(items, splits)[5]", rows(items, splits)[5]).refused(),
    CASE("rows(items, splits)[-6]", rows(items, splits)[-6]).refused(),
    CASE("rows(items, splits)[:, 0]", rows(items, splits)(all, 0)).refused(),
    CASE("nested(items, splits)[::-2]", nested(items, splits)[slice(none, none, -2)]),
    CASE("rows(items, splits)[1:, 1:-1]", rows(items, splits)(slice(1, none), slice(1, -1))),
    CASE("rows(items, splits)[:, -2:9]", rows(items, splits)(all, slice(-2, 9))),
    CASE("rows(items, splits)[:, ::-1]", rows(items, splits)(all, slice(none, none, -1))),
    CASE("rows(items, splits)[:, 5:-4:-2]", rows(items, splits)(all, slice(5, -4, -2))),
    CASE("nested(pairs, splits)[..., :2, 1]", nested(pairs, splits)(tf::ellipsis, slice(0, 2), 1)),
    CASE("rows(items, splits)[None, :, None]", rows(items, splits)(tf::newaxis, all, tf::newaxis)),

    CASE("-(2 * rows(items, splits) + rows(items, splits) / scalar)",
         -(2 * rows(items, splits) + rows(items, splits) / scalar)),
    CASE("rows(items, splits) - mat2[0, :, None]", rows(items, splits) - mat2(0, all, tf::newaxis)),
    CASE("nested(pairs, splits) % [3, 5] >= 2",
         nested(pairs, splits) % tf::constant({3, 5}, {.dtype = tf::int64}) >= 2),
    CASE("rows(items, splits) + vec", rows(items, splits) + vec).refused(),
    CASE("rows(items, splits) + rows(items, [0, 1, 2, 3, 4, 8])", rows(items, splits) + rows(items, {0, 1, 2, 3, 4, 8}))
        .refused(),

    CASE("tf.ragged.constant([[1, 2], [], [3]])", tf::ragged::constant({{1, 2}, {}, {3}})),
    CASE("tf.ragged.constant([[[1.5], [2, 3]], [[]]])", tf::ragged::constant({{{1.5}, {2, 3}}, {{}}})),
    CASE("tf.ragged.constant([[[1, 2]], [[3, 4], [5, 6]]], tf.uint8, 1, row_splits_dtype=tf.int32)",
         tf::ragged::constant({{{1, 2}}, {{3, 4}, {5, 6}}}, {tf::uint8, 1, tf::int32})),
    CASE("tf.ragged.constant([[True], [False, True]])",
         tf::ragged::constant(std::vector<std::vector<bool>>{{true}, {false, true}})),
    CASE("tf.ragged.constant([[], []])", tf::ragged::constant({{}, {}})),
    CASE("tf.ragged.constant([1, 2**40])", tf::ragged::constant({1, 1LL << 40})),
    CASE("tf.ragged.constant([[1], 2])", tf::ragged::constant({{1}, 2})).refused(),
    CASE("tf.ragged.constant([[1], ['a']])", tf::ragged::constant({{1}, {"a"}})).refused(),
    CASE("tf.ragged.range(ids)", tf::ragged::range(ids)),
    CASE("tf.ragged.range([0, 4], scalar, [0.5, -1])", tf::ragged::range({0, 4}, scalar, {{0.5, -1}})),
    CASE("tf.ragged.map_flat_values(tf.exp, nested(items, splits))",
         tf::ragged::map_flat_values([](const tf::Tensor& x) { return tf::exp(x); }, nested(items, splits))),
    CASE("tf.gather(nested(pairs, splits), ids)", tf::ragged::gather(nested(pairs, splits), ids)),
    CASE("tf.gather(rows(items, splits), int_scalar)", tf::ragged::gather(rows(items, splits), int_scalar)),
    CASE("tf.gather(mat, rows(ids, [0, 2, 6]))", tf::ragged::gather(mat, rows(ids, {0, 2, 6}))),
    CASE("tf.gather(rows(items, splits), [5])", tf::ragged::gather(rows(items, splits), {5})).refused(),
    CASE("tf.ragged.boolean_mask(floats, bools)", tf::ragged::boolean_mask(floats, bools)),
    CASE("tf.ragged.boolean_mask(rows(pairs, splits), rows(items, splits) > 2)",
         tf::ragged::boolean_mask(rows(pairs, splits), rows(items, splits) > 2)),
    CASE("tf.ragged.boolean_mask(nested(items, splits), [False, True, True])",
         tf::ragged::boolean_mask(nested(items, splits), {false, true, true})),
    CASE("tf.expand_dims(nested(items, splits), -2)", tf::ragged::expand_dims(nested(items, splits), -2)),
    CASE("tf.concat([rows(items, splits), mat], 0)", tf::ragged::concat({rows(items, splits), mat}, 0)),
    CASE("tf.concat([rows(items, splits), tf.transpose(mat2), rows(-items, splits)], 1)",
         tf::ragged::concat({rows(items, splits), tf::transpose(mat2), rows(-items, splits)}, 1)),
    CASE("tf.concat([nested(items, splits), nested(-items, splits)], -1)",
         tf::ragged::concat({nested(items, splits), nested(-items, splits)}, -1)),
    CASE("tf.concat([rows(items, splits), mat], 1)", tf::ragged::concat({rows(items, splits), mat}, 1)).refused(),
    CASE("tf.ragged.stack([vec, items]).with_row_splits_dtype(tf.int64)", tf::ragged::stack({vec, items})),
    CASE("tf.ragged.stack([mat, mat2])", tf::ragged::stack({mat, mat2})),
    CASE("tf.ragged.stack([rows(items, splits), rows(-items, splits)], 1)",
         tf::ragged::stack({rows(items, splits), rows(-items, splits)}, {1})),
    CASE("tf.reduce_sum(nested(items, splits))", tf::ragged::reduce_sum(nested(items, splits))),
    CASE("tf.reduce_sum(nested(pairs, splits), 0)", tf::ragged::reduce_sum(nested(pairs, splits), {0})),
    CASE("tf.reduce_prod(nested(items, splits), 1)", tf::ragged::reduce_prod(nested(items, splits), {1})),
    CASE("tf.reduce_max(rows(items, splits), -1, True)", tf::ragged::reduce_max(rows(items, splits), {-1, true})),
    CASE("tf.reduce_min(nested(pairs, splits), [-1, 1])", tf::ragged::reduce_min(nested(pairs, splits), {{-1, 1}})),
    CASE("tf.reduce_mean(rows(pairs, splits), 1)", tf::ragged::reduce_mean(rows(pairs, splits), {1})),
    CASE("tf.reduce_mean(rows(items, splits), 0)", tf::ragged::reduce_mean(rows(items, splits), {0})),
};

}  // namespace cases
