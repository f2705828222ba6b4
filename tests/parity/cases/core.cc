#include <filesystem>

#include "support/cases.h"
#include "tfcpp/core/config.h"
#include "tfcpp/core/devices.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/core/file.h"
#include "tfcpp/core/tensor_proto.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/branches_and_folds.h"
#include "tfcpp/ops/debugging.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/rearrange.h"
#include "tfcpp/ops/segment.h"
#include "tfcpp/ops/sort.h"
#include "tfcpp/ops/statistics.h"
#include "tfcpp/v1/math.h"

namespace cases {

INPUT(listed_message);

namespace {

using tf::Shape;
using tf::Tensor;
using X = const Tensor&;
using Pair = std::pair<Tensor, Tensor>;

Tensor unranked(X x) { return tf::placeholder_with_default(x, Shape::unknown()); }

bool passes(const tf::Operation& /*check*/) { return true; }

template <class... Items>
std::string printed(tf::PrintOptions options, const Items&... items) {
  options.output_stream = "file://printed.txt";
  std::filesystem::remove("printed.txt");
  tf::print(items..., options);
  return tf::detail::read_file("printed.txt");
}

Shape traced_shape(Tensor (*function)(X), const Shape& shape) {
  return tf::function(function).get_concrete_function(tf::TensorSpec{shape}).output_specs()[0].shape;
}

template <class T>
std::vector<T> each_dtype(T (*function)(tf::DType)) {
  std::vector<T> results;
  for (const char* name : {"bool", "uint8", "int16", "bfloat16", "float64", "complex64", "string"})
    results.push_back(function(tf::as_dtype(name)));
  return results;
}

Pair limits(tf::DType dtype) { return {tf::dtype_min(dtype), tf::dtype_max(dtype)}; }

}  // namespace

const std::vector<Case> table{
    CASE("tf.int8, tf.int16, tf.int32, tf.int64, tf.uint8, tf.uint16, tf.uint32, tf.uint64, tf.bool, tf.string",
         std::tuple(tf::int8, tf::int16, tf::int32, tf::int64, tf::uint8, tf::uint16, tf::uint32, tf::uint64, tf::bool_,
                    tf::string)),
    CASE("tf.float16, tf.bfloat16, tf.float32, tf.float64, tf.complex64, tf.complex128, tf.resource, tf.variant",
         std::tuple(tf::float16, tf::bfloat16, tf::float32, tf::float64, tf::complex64, tf::complex128, tf::resource,
                    tf::variant)),
    CASE("tf.as_dtype('float64').name, tf.complex64.size",
         std::tuple(tf::dtype_name(tf::as_dtype("float64")), tf::size_of(tf::complex64))),
    CASE("tf.as_dtype('float33')", tf::as_dtype("float33")).refused(),
    CASE("each_dtype(lambda t: t.is_bool)", each_dtype(tf::is_bool)),
    CASE("each_dtype(lambda t: t.is_complex)", each_dtype(tf::is_complex)),
    CASE("each_dtype(lambda t: t.is_floating)", each_dtype(tf::is_floating)),
    CASE("each_dtype(lambda t: t.is_integer)", each_dtype(tf::is_integer)),
    CASE("each_dtype(lambda t: t.is_unsigned)", each_dtype(tf::is_unsigned)),
    CASE("each_dtype(lambda t: t.real_dtype)", each_dtype(tf::real_dtype)),
    CASE("tf.int32.is_compatible_with(tf.int64), tf.int32.base_dtype",
         std::tuple(tf::int32 == tf::int64, tf::DType(tf::int32))),
    CASE("limits(tf.int8), limits(tf.int64), limits(tf.uint64), limits(tf.float16), limits(tf.bfloat16), "
         "limits(tf.float64)",
         std::tuple(limits(tf::int8), limits(tf::int64), limits(tf::uint64), limits(tf::float16), limits(tf::bfloat16),
                    limits(tf::float64))),
    CASE("limits(tf.float32), float(np.finfo('f2').eps)",
         std::tuple(limits(tf::float32), tf::limits_of(tf::float16).epsilon)),
    CASE("limits(tf.string)", limits(tf::string)).refused(),

    CASE("floats.ndim, floats.dtype, floats.shape, floats.shape.rank",
         std::tuple(floats.rank(), floats.dtype(), floats.shape(), floats.shape().rank()))
        .static_shapes(),
    CASE("floats.shape.as_list(), floats.shape.num_elements()",
         std::tuple(floats.shape().as_list(), floats.shape().num_elements()))
        .static_shapes(),
    CASE("floats.shape[1:], floats.shape[:-9], floats.shape[::-2]",
         std::tuple(floats.shape()[tf::slice(1, tf::none)], floats.shape()[tf::slice(tf::none, -9)],
                    floats.shape()[tf::slice(tf::none, tf::none, -2)]))
        .static_shapes(),
    CASE("tf.TensorShape([2, None]).concatenate([3])", tf::Shape({2, -1}).concatenate({3})),
    CASE("tf.TensorShape([2]).concatenate(None)", Shape({2}).concatenate(Shape::unknown())),
    CASE("tf.TensorShape(None).as_list()", Shape::unknown().as_list()).refused(),
    CASE("tf.TensorShape(None).with_rank(2)", Shape::unknown().with_rank(2)),
    CASE("mat.shape.with_rank_at_least(2).with_rank_at_most(2).rank",
         mat.shape().with_rank_at_least(2).with_rank_at_most(2).rank()),
    CASE("mat.shape.with_rank_at_least(3)", mat.shape().with_rank_at_least(3)).refused(),
    CASE("mat.shape.with_rank_at_most(1)", mat.shape().with_rank_at_most(1)).refused(),
    CASE("mat.shape.assert_has_rank(1)", (mat.shape().assert_has_rank(1), true)).refused(),
    CASE("tf.TensorSpec.from_tensor(mat).shape", mat.spec().shape).static_shapes(),
    CASE("mat.device", mat.device()).eager_only(),
    CASE("tf.executing_eagerly()", tf::executing_eagerly()).eager_only(),
    CASE("tf.__version__[:2]", tf::tensorflow_version().substr(0, 2)),
    CASE("mat.shape.dims[1].value, mat.shape.is_fully_defined()",
         std::tuple(tf::Dims(mat.shape().dims())[1], mat.shape().is_fully_defined()))
        .static_shapes(),
    CASE("tf.compat.as_bytes('naïve')", std::string("naïve")),
    CASE("tf.make_ndarray(tf.make_tensor_proto(strings)), tf.make_ndarray(tf.make_tensor_proto(complexes))",
         std::tuple(tf::make_ndarray(tf::make_tensor_proto(strings)),
                    tf::make_ndarray(tf::make_tensor_proto(complexes))))
        .eager_only(),
    CASE("tf.make_tensor_proto(mat).SerializeToString()", tf::make_tensor_proto(mat)).eager_only(),
    CASE("np.full((2, 3), 7, 'i2')", tf::make_ndarray(listed_message.item<std::string>())).eager_only(),
    CASE("tf.make_ndarray(tf.compat.v1.make_tensor_proto(1).FromString(b'text'))", tf::make_ndarray("text")).refused(),

    CASE("tf.DeviceSpec.from_string('/gpu:1/task:2/job:ps').to_string()",
         tf::DeviceSpec::from_string("/gpu:1/task:2/job:ps").to_string()),
    CASE("tf.DeviceSpec(replica=0, device_type='CPU').to_string()",
         tf::DeviceSpec({.replica = 0, .device_type = "CPU"}).to_string()),
    CASE("tf.DeviceSpec(job='a', task=1).replace(task=2).to_string()",
         tf::DeviceSpec({.job = "a", .task = 1}).replace({.task = 2}).to_string()),
    CASE("tf.DeviceSpec(job='a').make_merged_spec(tf.DeviceSpec(task=1)).to_string()",
         tf::DeviceSpec({.job = "a"}).make_merged_spec({.task = 1}).to_string()),
    CASE("tf.DeviceSpec.from_string('/task:one').task", tf::DeviceSpec::from_string("/task:one").task).refused(),
    CASE("tf.config.list_physical_devices('CPU')[0].name", tf::config::list_physical_devices("CPU")[0].name),
    CASE("len(tf.config.list_physical_devices('TPU'))", tf::config::list_physical_devices("TPU").size()),
    CASE("tf.config.experimental.get_memory_growth(('GPU:9', 'GPU'))",
         tf::config::experimental::get_memory_growth({"GPU:9", "GPU"}))
        .refused(),
    CASE("tf.config.experimental.set_memory_growth(tf.config.list_physical_devices()[0], True)",
         (tf::config::experimental::set_memory_growth(tf::config::list_physical_devices()[0], true), true))
        .refused(),

    CASE("tf.nest.flatten(tf.unique(ids))", tf::nest::flatten(tf::unique(ids))),
    CASE("tf.nest.pack_sequence_as((ids, ids), [vec, mat])",
         tf::nest::pack_sequence_as(std::tuple(ids, ids), {vec, mat})),
    CASE("tf.nest.map_structure(tf.add, (vec, ids), (vec2, ids))",
         tf::nest::map_structure([](X a, X b) { return a + b; }, Pair(vec, ids), Pair(vec2, ids))),
    CASE("tf.nest.map_structure(tf.add, [vec], [vec, vec])",
         tf::nest::map_structure(std::plus(), std::vector{vec}, std::vector{vec, vec}))
        .refused(),
    CASE("tf.nest.is_nested(vec), tf.nest.is_nested('text'), tf.nest.is_nested((vec, vec)), "
         "tf.nest.is_nested(tf.unique(ids))",
         std::tuple(tf::nest::is_nested(vec), tf::nest::is_nested("text"), tf::nest::is_nested(std::tuple(vec, vec)),
                    tf::nest::is_nested(tf::unique(ids)))),
    CASE("tf.function(tf.unique)(ids)", tf::function([](X x) { return tf::unique(x); })(ids)),
    CASE("tf.tuple([vec, None, ids])", tf::tuple({vec, Tensor(), ids})),
    CASE("tf.compat.v1.div(ints, ints2), tf.compat.v1.div(floats, 2)",
         std::tuple(tf::v1::div(ints, ints2), tf::v1::div(floats, 2))),

    CASE("tf.switch_case(int_scalar, [lambda: vec, lambda: -vec, lambda: mat])",
         tf::switch_case(int_scalar, {[] { return vec; }, [] { return -vec; }, [] { return mat; }})),
    CASE("tf.switch_case(int_scalar - 1, [lambda: vec, lambda: -vec, lambda: mat])",
         tf::switch_case(int_scalar - 1, {[] { return vec; }, [] { return -vec; }, [] { return mat; }})),
    CASE("tf.switch_case(-int_scalar, [lambda: vec, lambda: -vec])",
         tf::switch_case(-int_scalar, {[] { return vec; }, [] { return -vec; }})),
    CASE("tf.switch_case(int_scalar, [lambda: (vec, ids)], default=lambda: (mat, ints))",
         tf::switch_case<Pair>(int_scalar, {[] { return Pair(vec, ids); }},
                               {.default_ = [] { return Pair(mat, ints); }})),
    CASE("tf.switch_case(scalar, [lambda: vec])", tf::switch_case(scalar, {[] { return vec; }})).refused(),
    CASE("tf.case([(scalar > 1, lambda: vec), (scalar > 0, lambda: -vec)])",
         tf::case_({{scalar > 1, [] { return vec; }}, {scalar > 0, [] { return -vec; }}})),
    CASE("tf.case([(scalar > 2, lambda: vec)], default=lambda: -vec)",
         tf::case_({{scalar > 2, [] { return vec; }}}, {.default_ = [] { return -vec; }})),
    CASE("tf.foldl(lambda a, x: 2 * a + x, floats)", tf::foldl([](X a, X x) { return 2 * a + x; }, floats))
        .static_shapes(),
    CASE("tf.foldr(lambda a, x: 2 * a + x, ids)", tf::foldr([](X a, X x) { return 2 * a + x; }, ids)),
    CASE("tf.foldl(lambda a, x: a * x[0] + x[1], (vec, vec2), scalar)",
         tf::foldl([](X a, const Pair& x) { return a * x.first + x.second; }, Pair(vec, vec2), scalar)),
    CASE("tf.foldr(tf.add, empty, vec)", tf::foldr(std::plus(), empty, vec)),

    CASE("passes(tf.debugging.assert_equal(ints, ints))", passes(tf::debugging::assert_equal(ints, ints))),
    CASE("passes(tf.debugging.assert_equal(ints, ints2))", passes(tf::debugging::assert_equal(ints, ints2))).refused(),
    CASE("passes(tf.debugging.assert_none_equal(positives, 0.0))",
         passes(tf::debugging::assert_none_equal(positives, 0.0))),
    CASE("passes(tf.debugging.assert_none_equal(ids, 0))", passes(tf::debugging::assert_none_equal(ids, 0))).refused(),
    CASE("passes(tf.debugging.assert_less(fractions, 1.0))", passes(tf::debugging::assert_less(fractions, 1.0))),
    CASE("passes(tf.debugging.assert_less(ids, 2))", passes(tf::debugging::assert_less(ids, 2))).refused(),
    CASE("passes(tf.debugging.assert_less_equal(ids, 2))", passes(tf::debugging::assert_less_equal(ids, 2))),
    CASE("passes(tf.debugging.assert_less_equal(ids, 1))", passes(tf::debugging::assert_less_equal(ids, 1))).refused(),
    CASE("passes(tf.debugging.assert_greater(positives, -vec * vec))",
         passes(tf::debugging::assert_greater(positives, -vec* vec))),
    CASE("passes(tf.debugging.assert_greater(ids, 0))", passes(tf::debugging::assert_greater(ids, 0))).refused(),
    CASE("passes(tf.debugging.assert_greater_equal(ids, 0))", passes(tf::debugging::assert_greater_equal(ids, 0))),
    CASE("passes(tf.debugging.assert_greater_equal(specials[9], 0.0))",
         passes(tf::debugging::assert_greater_equal(specials[9], 0.0)))
        .refused(),
    CASE("passes(tf.debugging.assert_positive(positives))", passes(tf::debugging::assert_positive(positives))),
    CASE("passes(tf.debugging.assert_positive(ids))", passes(tf::debugging::assert_positive(ids))).refused(),
    CASE("passes(tf.debugging.assert_negative(-positives))", passes(tf::debugging::assert_negative(-positives))),
    CASE("passes(tf.debugging.assert_negative(-ids))", passes(tf::debugging::assert_negative(-ids))).refused(),
    CASE("passes(tf.debugging.assert_non_negative(ids))", passes(tf::debugging::assert_non_negative(ids))),
    CASE("passes(tf.debugging.assert_non_negative(floats))", passes(tf::debugging::assert_non_negative(floats)))
        .refused(),
    CASE("passes(tf.debugging.assert_non_positive(-ids))", passes(tf::debugging::assert_non_positive(-ids))),
    CASE("passes(tf.debugging.assert_non_positive(ids))", passes(tf::debugging::assert_non_positive(ids))).refused(),
    CASE("passes(tf.debugging.assert_near(floats, floats * 1.0000001))",
         passes(tf::debugging::assert_near(floats, floats * 1.0000001))),
    CASE("passes(tf.debugging.assert_near(floats, floats * 1.0001))",
         passes(tf::debugging::assert_near(floats, floats * 1.0001)))
        .refused(),
    CASE("passes(tf.debugging.assert_rank(unranked(mat), 2))", passes(tf::debugging::assert_rank(unranked(mat), 2))),
    CASE("passes(tf.debugging.assert_rank(unranked(mat), 1))", passes(tf::debugging::assert_rank(unranked(mat), 1)))
        .refused(),
    CASE("passes(tf.debugging.assert_rank_at_least(unranked(mat), 2))",
         passes(tf::debugging::assert_rank_at_least(unranked(mat), 2))),
    CASE("passes(tf.debugging.assert_rank_at_least(mat, 3))", passes(tf::debugging::assert_rank_at_least(mat, 3)))
        .refused(),
    CASE("passes(tf.debugging.assert_rank_in(mat, [0, 2]))", passes(tf::debugging::assert_rank_in(mat, {0, 2}))),
    CASE("passes(tf.debugging.assert_rank_in(unranked(mat), [0, 3]))",
         passes(tf::debugging::assert_rank_in(unranked(mat), {0, 3})))
        .refused(),
    CASE("passes(tf.debugging.assert_scalar(scalar))", passes(tf::debugging::assert_scalar(scalar))),
    CASE("passes(tf.debugging.assert_scalar(vec))", passes(tf::debugging::assert_scalar(vec))).refused(),
    CASE("passes(tf.Assert(scalar > 1, [vec]))", passes(tf::Assert(scalar > 1, {vec}))),
    CASE("passes(tf.debugging.Assert(scalar > 2, [vec, strings], summarize=1))",
         passes(tf::debugging::Assert(scalar > 2, {vec, strings}, {.summarize = 1})))
        .refused(),
    CASE("passes(tf.assert_equal(empty, vec)), passes(tf.assert_less(1, 2)), passes(tf.assert_greater(2, 1)), "
         "passes(tf.assert_rank(vec, 1))",
         std::tuple(passes(tf::assert_equal(empty, vec)), passes(tf::assert_less(1, 2)),
                    passes(tf::assert_greater(2, 1)), passes(tf::assert_rank(vec, 1)))),
    CASE("passes(tf.debugging.assert_near(complexes, complexes + 0.1, atol=0.2))",
         passes(tf::debugging::assert_near(complexes, complexes + 0.1, {.atol = 0.2}))),
    CASE("tf.debugging.assert_type(ids, tf.int64)", (tf::debugging::assert_type(ids, tf::int64), true)).refused(),
    CASE("tf.debugging.assert_integer(vec)", (tf::debugging::assert_integer(vec), true)).refused(),
    CASE("passes(tf.debugging.assert_integer(ids))",
         (tf::debugging::assert_integer(ids), tf::debugging::assert_type(ids, tf::int32), true)),
    CASE("tf.debugging.check_numerics(floats, 'floats'), tf.debugging.assert_all_finite(empty, 'empty')",
         std::tuple(tf::debugging::check_numerics(floats, "floats"), tf::debugging::assert_all_finite(empty, "empty"))),
    CASE("tf.debugging.check_numerics(specials, 'specials')", tf::debugging::check_numerics(specials, "specials"))
        .refused(),
    CASE("printed('x: %s {}', mat, 3, True, string_scalar, strings, scalar)",
         printed({}, "x: %s {}", mat, 3, true, string_scalar, strings, scalar))
        .eager_only(),
    CASE("printed(ids, bools, summarize=1, sep='|', end='.')",
         printed({.summarize = 1, .sep = "|", .end = "."}, ids, bools))
        .eager_only(),
    CASE("printed(bytes, empty, summarize=-1), printed(string_scalar)",
         std::tuple(printed({.summarize = -1}, bytes, empty), printed({}, string_scalar)))
        .eager_only(),

    // Ranks that are known only at run time.
    CASE("tf.sort(unranked(floats), axis=-2), tf.linalg.matrix_transpose(unranked(floats)), "
         "tf.linalg.trace(unranked(floats))",
         std::tuple(tf::sort(unranked(floats), {.axis = -2}), tf::linalg::matrix_transpose(unranked(floats)),
                    tf::linalg::trace(unranked(floats)))),
    CASE("tf.reduce_logsumexp(unranked(floats), axis=-1), tf.norm(unranked(floats), ord=1, axis=[0, -1]), "
         "tf.norm(unranked(mat))",
         std::tuple(tf::reduce_logsumexp(unranked(floats), {.axis = -1}),
                    tf::norm(unranked(floats), {.ord = 1, .axis = {0, -1}}), tf::norm(unranked(mat)))),
    CASE("tf.repeat(unranked(floats), [1, 2], axis=0), tf.linspace(unranked(vec), 1.0, 3, axis=-1), "
         "tf.boolean_mask(unranked(floats), bools)",
         std::tuple(tf::repeat(unranked(floats), {1, 2}, {.axis = 0}),
                    tf::linspace(unranked(vec), 1.0, 3, {.axis = -1}), tf::boolean_mask(unranked(floats), bools))),
    CASE("tf.math.unsorted_segment_mean(unranked(mat), unranked(ids[:3]), 3), tf.searchsorted(unranked(ids[1:4]), "
         "unranked(ids))",
         std::tuple(tf::math::unsorted_segment_mean(unranked(mat), unranked(ids[tf::slice(tf::none, 3)]), 3),
                    tf::searchsorted(unranked(ids[tf::slice(1, 4)]), unranked(ids)))),
    CASE("tf.einsum('...j,jk,lk', unranked(floats), mat2, mat2), tf.linalg.pinv(unranked(mat))",
         std::tuple(tf::einsum("...j,jk,lk", unranked(floats), mat2, mat2), tf::linalg::pinv(unranked(mat))))
        .within(1e-5),

    // What a trace knows of a result's shape.
    CASE("traced_shape(lambda x: tf.reshape(x, [tf.shape(x)[0], -1, tf.shape(x)[2]]), [None, 3, 4])",
         traced_shape([](X x) { return tf::reshape(x, {tf::shape(x)[0], -1, tf::shape(x)[2]}); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.zeros_like(x), [None, 3, 4])",
         traced_shape([](X x) { return tf::zeros_like(x); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.ones(tf.shape(x)[1:]), [None, 3, 4])",
         traced_shape([](X x) { return tf::ones(tf::shape(x)[tf::slice(1, tf::none)]); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.reduce_logsumexp(x, axis=1), [None, 3, 4])",
         traced_shape([](X x) { return tf::reduce_logsumexp(x, {.axis = 1}); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.repeat(x, 2, axis=1), [None, 3, 4])",
         traced_shape([](X x) { return tf::repeat(x, 2, {.axis = 1}); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.repeat(x, [1, 0, 3], axis=1), [None, 3, 4])",
         traced_shape([](X x) { return tf::repeat(x, {1, 0, 3}, {.axis = 1}); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.boolean_mask(x, x[:, :, 0] > 0), [None, 3, 4])",
         traced_shape([](X x) { return tf::boolean_mask(x, x(tf::all, tf::all, 0) > 0); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.tensordot(x, tf.ones([4, 5]), 1), [None, 3, 4])",
         traced_shape([](X x) { return tf::tensordot(x, tf::ones({4, 5}), 1); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.sort(x, axis=1), [None, 3, 4])",
         traced_shape([](X x) { return tf::sort(x, {.axis = 1}); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.linspace(x, 1.0, 5, axis=1), [None, 3, 4])",
         traced_shape([](X x) { return tf::linspace(x, 1.0, 5, {.axis = 1}); }, {-1, 3, 4}))
        .eager_only(),
    CASE(
        "traced_shape(lambda x: tf.eye(3, batch_shape=tf.shape(x)[:1]), [None, 3, 4])",
        traced_shape([](X x) { return tf::eye(3, {.batch_shape = tf::shape(x)[tf::slice(tf::none, 1)]}); }, {-1, 3, 4}))
        .eager_only(),
    CASE("traced_shape(lambda x: tf.pad(x, [[1, 1], [1, 1], [0, 0]]), [None, 3, 4])",
         traced_shape([](X x) { return tf::pad(x, {{1, 1}, {1, 1}, {0, 0}}); }, {-1, 3, 4}))
        .eager_only(),
};

}  // namespace cases
