#include "tfcpp/numpy/numpy.h"

#include "support/cases.h"
#include "tfcpp/ops/indexing.h"

namespace cases {
namespace {

using tf::all;
using tf::none;
using tf::slice;
using tf::Tensor;
using tf::np::ArrayLike;
using Unary = std::function<Tensor(const ArrayLike&)>;
using DTypes = std::span<const tf::DType>;

constexpr std::array kDTypes{tf::np::bool_,   tf::np::int8,    tf::np::uint8,     tf::np::int16,     tf::np::uint16,
                             tf::np::int32,   tf::np::uint32,  tf::np::int64,     tf::np::uint64,    tf::np::float16,
                             tf::np::float32, tf::np::float64, tf::np::complex64, tf::np::complex128};
constexpr DTypes kAll = kDTypes;
constexpr DTypes kReals = kAll.first(12);

std::vector<tf::DType> promotions() {
  std::vector<tf::DType> results;
  for (const tf::DType a : kAll) {
    for (const tf::DType b : kAll) results.push_back(tf::np::promote_types(a, b));
  }
  return results;
}

std::vector<Tensor> each(DTypes dtypes, const std::vector<Unary>& functions) {
  std::vector<Tensor> results;
  for (const Unary& function : functions) {
    for (const tf::DType dtype : dtypes) results.push_back(function(tf::np::astype({3, 0, 120, 1, 3}, dtype)));
  }
  return results;
}

std::vector<Tensor> each_with_another(DTypes dtypes,
                                      const std::vector<Tensor (*)(const ArrayLike&, const ArrayLike&)>& functions) {
  std::vector<Unary> bound;
  std::ranges::transform(functions, std::back_inserter(bound), [](auto function) -> Unary {
    return [=](const ArrayLike& x) { return function(x, tf::np::astype({2, 0, 1, 3, 0}, x.dtype())); };
  });
  return each(dtypes, bound);
}

Unary plus(const ArrayLike& y) {
  return [y](const ArrayLike& x) { return tf::np::add(x, y); };
}

std::pair<Tensor, Tensor> assigned(const Tensor& array, const std::vector<tf::TensorIndex>& indices,
                                   const ArrayLike& value) {
  Tensor changed = array;
  tf::np::setitem(changed, indices, value);
  return {changed, array};
}

Tensor updated(Tensor array) {
  tf::np::at(array, 0) += 2;
  tf::np::at(array, all, 1) *= array(all, 2);
  tf::np::at(array, array < 0) -= 1;
  tf::np::at(array, -1, slice(none, none, 2)) /= 4;
  tf::np::at(array, slice(1, none)) = tf::np::at(array, slice(none, -1));
  return array;
}

std::vector<Tensor> norms(const std::vector<tf::np::linalg::NormOrder>& orders, const tf::Axes& axis) {
  std::vector<Tensor> results(orders.size());
  std::ranges::transform(orders, results.begin(),
                         [&](const auto& ord) { return tf::np::linalg::norm(doubles, {ord, axis}); });
  return results;
}

std::pair<Tensor, Tensor> solution_and_rank(const tf::np::linalg::Lstsq& fit) { return {fit.x, fit.rank}; }

Tensor seeded(int seed) {
  tf::np::random::seed(seed);
  return {};
}

Tensor shuffled(Tensor array) {
  tf::np::random::shuffle(array);
  return array;
}

}  // namespace

#define ON(...) [](const ArrayLike& x) { return __VA_ARGS__; }

// clang-format off
const std::vector<Case> table{
    CASE("np.e, np.euler_gamma, np.inf, np.nan, np.pi, vec[np.newaxis]", std::tuple(tf::np::e, tf::np::euler_gamma, tf::np::inf, tf::np::nan, tf::np::pi, tf::np::ndarray(vec[tf::np::newaxis]))).eager_only(),
    CASE("[np.promote_types(a, b).name for a in ALL for b in ALL]", promotions()).eager_only(),
    CASE("each(ALL, *(lambda x, s=s: np.add(x, s) for s in (True, 2, 2.5, 1j, [2], [2.5])))", each(kAll, {plus(true), plus(2), plus(2.5), plus(std::complex(0.0, 1.0)), plus({2}), plus({2.5})})).eager_only(),
    CASE("np.result_type(halves, ints).name", tf::np::result_type(halves, ints)).eager_only(),
    CASE("np.array([[1, 2]]), np.array([1, 2.5]), np.array(0.1), np.array([True]), np.array([b\"a\"]), np.array([1.9, -1.9], np.int8), np.array(2**63)", std::tuple(tf::np::array({{1, 2}}), tf::np::array({1, 2.5}), tf::np::array(0.1), tf::np::array({true}), tf::np::array({"a"}), tf::np::array({1.9, -1.9}, {.dtype = tf::np::int8}), tf::np::array(1UL << 63U))),
    CASE("np.array([300], np.uint8)", tf::np::array({300}, {.dtype = tf::np::uint8})).refused(),
    CASE("np.asarray(floats, np.float64), floats.astype(np.int16), floats.astype(np.bool_), np.float32([1, 2])", std::tuple(tf::np::asarray(floats, {tf::np::float64}), tf::np::astype(floats, tf::np::int16), tf::np::astype(floats, tf::np::bool_), tf::np::asarray(std::vector{1.F, 2.F}))),
    CASE("mat.shape[1], mat.ndim, mat.size, mat.dtype.name, np.array(ids.tolist(), np.int64).tolist(), ints.tobytes()", std::tuple(mat.shape()[1], tf::np::ndim(mat), mat.size(), mat.dtype(), ids.to_vector<int>(), tf::np::tobytes(ints))).eager_only(),
    CASE("np.frombuffer(doubles.tobytes()), np.frombuffer(b\"abcdefg\", np.uint16, 2, 1)", std::tuple(tf::np::frombuffer(doubles.bytes()), tf::np::frombuffer("abcdefg", {.dtype = tf::np::uint16, .count = 2, .offset = 1}))).eager_only(),
    CASE("np.frombuffer(b\"abc\")", tf::np::frombuffer("abc")).refused(),
    CASE("np.zeros(3), np.zeros(()), np.ones((2, 0), np.int8), np.empty((0, 2)), np.full((2, 2), 7), np.full((2, 4), vec, np.float64)", std::tuple(tf::np::zeros(3), tf::np::zeros({}), tf::np::ones({2, 0}, {.dtype = tf::np::int8}), tf::np::empty({0, 2}), tf::np::full({2, 2}, 7), tf::np::full({2, 4}, vec, {.dtype = tf::np::float64}))),
    CASE("np.zeros_like(ints), np.ones_like([1.5], np.bool_), np.empty_like(empty), np.full_like(ints, 2.7)", std::tuple(tf::np::zeros_like(ints), tf::np::ones_like({1.5}, {tf::np::bool_}), tf::np::empty_like(empty), tf::np::full_like(ints, 2.7))),
    CASE("each(ALL, np.zeros_like, np.ones_like, lambda x: np.full_like(x, 3))", each(kAll, {ON(tf::np::zeros_like(x)), ON(tf::np::ones_like(x)), ON(tf::np::full_like(x, 3))})).eager_only(),
    CASE("np.arange(4), np.arange(2.5), np.arange(5, 1), np.arange(9, -2, -3), np.arange(1, 1.3, 0.1), np.arange(int_scalar), np.arange(3, dtype=np.uint8), np.arange(-3, 3, 0.5, np.int32)", std::tuple(tf::np::arange(4), tf::np::arange(2.5), tf::np::arange(5, 1), tf::np::arange(9, -2, -3), tf::np::arange(1, 1.3, 0.1), tf::np::arange(int_scalar), tf::np::arange(3, {.dtype = tf::np::uint8}), tf::np::arange(-3, 3, 0.5, {.dtype = tf::np::int32}))),
    CASE("np.arange(0, 3, 0)", tf::np::arange(0, 3, 0)).refused(),
    CASE("np.linspace(0, 1), np.linspace(2, 3, 1), np.linspace(2, 3, 0), np.linspace(vec, 9, 3, False), np.linspace(-5, 5, 4, dtype=np.int32)", std::tuple(tf::np::linspace(0, 1), tf::np::linspace(2, 3, 1), tf::np::linspace(2, 3, 0), tf::np::linspace(vec, 9, 3, {.endpoint = false}), tf::np::linspace(-5, 5, 4, {.dtype = tf::np::int32}))),
    CASE("np.eye(2), np.eye(3, 4, -1, np.int8), np.identity(0), np.diag(vec, -1), np.diag(mat, 2), np.diag(mat, 9), np.tril(ints, -1), np.triu(vec, 1)", std::tuple(tf::np::eye(2), tf::np::eye(3, {.M = 4, .k = -1, .dtype = tf::np::int8}), tf::np::identity(0), tf::np::diag(vec, {-1}), tf::np::diag(mat, {2}), tf::np::diag(mat, {9}), tf::np::tril(ints, {-1}), tf::np::triu(vec, {1}))),
    CASE("np.meshgrid(vec, ids, [1, 2]), np.meshgrid(vec, ids, sparse=True, indexing=\"ij\")", std::tuple(tf::np::meshgrid({vec, ids, {1, 2}}), tf::np::meshgrid({vec, ids}, {.sparse = true, .indexing = "ij"}))),

    CASE("each_with_another(ALL, np.add, np.multiply, np.equal, np.not_equal, np.logical_and, np.logical_or, np.logical_xor, np.dot, np.outer, np.matmul)", each_with_another(kAll, {tf::np::add, tf::np::multiply, tf::np::equal, tf::np::not_equal, tf::np::logical_and, tf::np::logical_or, tf::np::logical_xor, tf::np::dot, tf::np::outer, tf::np::matmul})).eager_only(),
    CASE("each_with_another(ALL[1:], np.subtract)", each_with_another(kAll.subspan(1), {tf::np::subtract})).eager_only(),
    CASE("each_with_another(REALS, np.divide, np.floor_divide, np.mod, np.power, np.maximum, np.minimum, np.arctan2, np.less, np.less_equal, np.greater, np.greater_equal)", each_with_another(kReals, {tf::np::divide, tf::np::floor_divide, tf::np::mod, tf::np::power, tf::np::maximum, tf::np::minimum, tf::np::arctan2, tf::np::less, tf::np::less_equal, tf::np::greater, tf::np::greater_equal})).eager_only(),
    CASE("each(ALL, np.abs, np.square, np.isnan, np.isinf, np.isfinite, np.logical_not, np.sqrt)", each(kAll, {tf::np::abs, tf::np::square, tf::np::isnan, tf::np::isinf, tf::np::isfinite, tf::np::logical_not, tf::np::sqrt})).eager_only(),
    CASE("each(ALL[1:], np.negative, np.sign)", each(kAll.subspan(1), {tf::np::negative, tf::np::sign})).eager_only(),
    CASE("each(REALS, np.floor, np.ceil, np.trunc, np.exp, np.expm1, np.log, np.log1p, np.log2, np.log10, np.sin, np.cos, np.tan, np.arcsin, np.arccos, np.arctan, np.sinh, np.cosh, np.tanh)", each(kReals, {tf::np::floor, tf::np::ceil, tf::np::trunc, tf::np::exp, tf::np::expm1, tf::np::log, tf::np::log1p, tf::np::log2, tf::np::log10, tf::np::sin, tf::np::cos, tf::np::tan, tf::np::arcsin, tf::np::arccos, tf::np::arctan, tf::np::sinh, tf::np::cosh, tf::np::tanh})).eager_only(),
    CASE("np.add(ints, floats), np.subtract(bytes, 200), np.divide(bytes, 1000), np.multiply(complexes, 2), np.power(2, ids), np.power(positives, -0.5), np.add(1, 2.5)", std::tuple(tf::np::add(ints, floats), tf::np::subtract(bytes, 200), tf::np::divide(bytes, 1000), tf::np::multiply(complexes, 2), tf::np::power(2, ids), tf::np::power(positives, -0.5), tf::np::add(1, 2.5))),
    CASE("np.floor_divide(ints, ints2), np.mod(ints, ints2), np.floor_divide(floats, floats2), np.mod(floats, floats2), np.floor_divide(1, 0.1)", std::tuple(tf::np::floor_divide(ints, ints2), tf::np::mod(ints, ints2), tf::np::floor_divide(floats, floats2), tf::np::mod(floats, floats2), tf::np::floor_divide(1, 0.1))),
    CASE("np.greater(bytes, -1), np.less(bytes, 300), np.equal(strings, b\"12\"), np.maximum(specials, 0), np.minimum(0, specials)", std::tuple(tf::np::greater(bytes, -1), tf::np::less(bytes, 300), tf::np::equal(strings, "12"), tf::np::maximum(specials, 0), tf::np::minimum(0, specials))),
    CASE("[f(specials) for f in (np.isnan, np.isinf, np.isfinite, np.sign, np.trunc, np.round, np.logical_not)]", std::tuple(tf::np::isnan(specials), tf::np::isinf(specials), tf::np::isfinite(specials), tf::np::sign(specials), tf::np::trunc(specials), tf::np::round(specials), tf::np::logical_not(specials))),
    CASE("np.floor(np.log10([1000, 1e15])), np.floor(np.log2([2**29, 8])), np.round(doubles, 2), np.round([15, 25, -26], -1)", std::tuple(tf::np::floor(tf::np::log10({1000, 1e15})), tf::np::floor(tf::np::log2({1 << 29, 8})), tf::np::round(doubles, 2), tf::np::round({15, 25, -26}, -1))),
    CASE("np.add(bytes, 300)", tf::np::add(bytes, 300)).refused(),
    CASE("np.subtract(bools, bools)", tf::np::subtract(bools, bools)).refused(),
    CASE("np.power(ints, -1)", tf::np::power(ints, -1)).refused(),
    CASE("np.add(mat, mat2)", tf::np::add(mat, mat2)).refused(),
    CASE("np.clip(floats, -1, vec), np.clip(bytes, -5, 100), np.clip(ints, 0.5, 3), np.where(ints, floats, 0), np.where(bools, 1, 0.5)", std::tuple(tf::np::clip(floats, -1, vec), tf::np::clip(bytes, -5, 100), tf::np::clip(ints, 0.5, 3), tf::np::where(ints, floats, 0), tf::np::where(bools, 1, 0.5))),
    CASE("np.isclose(specials, specials), np.isclose(specials, specials[::-1], 0.5, 1, True), np.isclose(specials, specials, equal_nan=True)", std::tuple(tf::np::isclose(specials, specials), tf::np::isclose(specials, tf::np::flip(specials), {0.5, 1, true}), tf::np::isclose(specials, specials, {.equal_nan = true}))),
    CASE("np.allclose(1, 1 + 1e-6), np.allclose(ints, ints2), np.array_equal([1, 2], [1.0, 2]), np.array_equal([1], 1), np.array_equal(specials, specials), np.array_equal(specials, specials, True)", std::tuple(tf::np::allclose(1, 1 + 1e-6), tf::np::allclose(ints, ints2), tf::np::array_equal({1, 2}, {1.0, 2}), tf::np::array_equal({1}, 1), tf::np::array_equal(specials, specials), tf::np::array_equal(specials, specials, {true}))).eager_only(),

    CASE("each(ALL, np.any, np.all, np.count_nonzero, np.sum, np.prod, np.mean, np.average, np.var, np.std, np.cumsum, np.cumprod)", each(kAll, {ON(tf::np::any(x)), ON(tf::np::all(x)), ON(tf::np::count_nonzero(x)), ON(tf::np::sum(x)), ON(tf::np::prod(x)), ON(tf::np::mean(x)), ON(tf::np::average(x)), ON(tf::np::var(x)), ON(tf::np::std(x)), ON(tf::np::cumsum(x)), ON(tf::np::cumprod(x))})).eager_only(),
    CASE("each(REALS, np.max, np.min, np.amax, np.amin, np.argmax, np.argmin, np.median, np.sort, np.unique)", each(kReals, {ON(tf::np::max(x)), ON(tf::np::min(x)), ON(tf::np::amax(x)), ON(tf::np::amin(x)), ON(tf::np::argmax(x)), ON(tf::np::argmin(x)), ON(tf::np::median(x)), ON(tf::np::sort(x)), ON(tf::np::unique(x))})).eager_only(),
    CASE("each(REALS, lambda x: np.argsort(x, kind=\"stable\"))", each(kReals, {ON(tf::np::argsort(x))})).eager_only(),
    CASE("np.sum(ints, (0, -1), keepdims=True), np.sum(bytes, dtype=np.uint8), np.prod(floats, -2), np.mean(ints, 1), np.mean(bytes, dtype=np.float32), np.sum(empty, 0), np.any(bools, 0), np.all(ints, ())", std::tuple(tf::np::sum(ints, {.axis = {0, -1}, .keepdims = true}), tf::np::sum(bytes, {.dtype = tf::np::uint8}), tf::np::prod(floats, {.axis = -2}), tf::np::mean(ints, {.axis = 1}), tf::np::mean(bytes, {.dtype = tf::np::float32}), tf::np::sum(empty, {0}), tf::np::any(bools, {0}), tf::np::all(ints, {std::vector<std::int64_t>()}))),
    CASE("np.max(specials), np.min(floats, (0, 2), keepdims=True), np.max(empty, 1), np.argmax(specials), np.argmin(specials), np.argmax(ints, -1, keepdims=True), np.argmin(ints, keepdims=True)", std::tuple(tf::np::max(specials), tf::np::min(floats, {{0, 2}, true}), tf::np::max(empty, {1}), tf::np::argmax(specials), tf::np::argmin(specials), tf::np::argmax(ints, {-1, true}), tf::np::argmin(ints, {.keepdims = true}))),
    CASE("np.max(empty)", tf::np::max(empty)).refused(),
    CASE("np.argmax(empty)", tf::np::argmax(empty)).refused(),
    CASE("np.sum(mat, 2)", tf::np::sum(mat, {2})).refused(),
    CASE("np.average(ints, weights=positives), np.average(doubles, 1, [1, 2, 3], keepdims=True), np.average(doubles, (2, 1), positives[0].T)", std::tuple(tf::np::average(ints, {.weights = positives}), tf::np::average(doubles, {.axis = 1, .weights = {{1, 2, 3}}, .keepdims = true}), tf::np::average(doubles, {.axis = {2, 1}, .weights = tf::np::transpose(positives[0])}))),
    CASE("np.average([1, 2], weights=[1, -1])", tf::np::average({1, 2}, {.weights = {{1, -1}}})).refused(),
    CASE("np.average(mat, weights=vec)", tf::np::average(mat, {.weights = vec})).refused(),
    CASE("np.var(floats, (0, 2), ddof=1), np.std(complexes, -1, keepdims=True), np.cumsum(ints), np.cumprod(floats, -2, np.float64)", std::tuple(tf::np::var(floats, {.axis = {0, 2}, .ddof = 1}), tf::np::std(complexes, {.axis = -1, .keepdims = true}), tf::np::cumsum(ints), tf::np::cumprod(floats, {-2, tf::np::float64}))),
    CASE("np.median(floats, -1), np.median(specials), np.quantile(doubles, [0, 0.3, 1], 1, keepdims=True), np.percentile(ints, 35), np.percentile(floats, [10, 90])", std::tuple(tf::np::median(floats, {-1}), tf::np::median(specials), tf::np::quantile(doubles, {0, 0.3, 1}, {1, true}), tf::np::percentile(ints, 35), tf::np::percentile(floats, {10, 90}))),
    CASE("np.quantile(vec, 2)", tf::np::quantile(vec, 2)).refused(),
    CASE("np.sort(floats, 1), np.sort(ints, None), np.sort(-specials), np.argsort(-specials, kind=\"stable\"), np.argsort(ints, 0, \"stable\"), np.sort(empty_ints), np.sort(empty)", std::tuple(tf::np::sort(floats, {1}), tf::np::sort(ints, {tf::none}), tf::np::sort(-specials), tf::np::argsort(-specials), tf::np::argsort(ints, {0}), tf::np::sort(empty_ints), tf::np::sort(empty))),
    CASE("np.unique(np.tile(specials, 2)), np.unique(empty), unique_all(ints), unique_all(specials[[9, 1, 9]])", std::tuple(tf::np::unique(tf::np::tile(specials, 2)), tf::np::unique(empty), tf::np::unique_all(ints), tf::np::unique_all(tf::np::take(specials, {9, 1, 9})))),
    CASE("np.sort(strings, 0), unique_all(strings)", std::tuple(tf::np::sort(strings, {0}), tf::np::unique_all(strings))).eager_only(),

    CASE("np.reshape(ints, (-1, 6)), np.reshape(mat, 12), np.ravel(scalar), np.broadcast_to(vec, (2, 4)), np.expand_dims(mat, (-1, 0)), np.transpose(ints), np.transpose(ints, (1, -1, 0))", std::tuple(tf::np::reshape(ints, {-1, 6}), tf::np::reshape(mat, 12), tf::np::ravel(scalar), tf::np::broadcast_to(vec, {2, 4}), tf::np::expand_dims(mat, {-1, 0}), tf::np::transpose(ints), tf::np::transpose(ints, {1, -1, 0}))),
    CASE("np.swapaxes(ints, 0, -1), np.moveaxis(ints, 0, -1), np.moveaxis(images, (0, -1), (2, 0)), np.squeeze([[1], [2]]), np.squeeze([[1]], -1), np.flip(ints), np.flip(ints, -2)", std::tuple(tf::np::swapaxes(ints, 0, -1), tf::np::moveaxis(ints, 0, -1), tf::np::moveaxis(images, {0, -1}, {2, 0}), tf::np::squeeze({{1}, {2}}), tf::np::squeeze(tf::np::ones({1, 1}, {tf::np::int64}), {-1}), tf::np::flip(ints), tf::np::flip(ints, {-2}))),
    CASE("np.moveaxis(ints, (0, 0), (1, 2))", tf::np::moveaxis(ints, {0, 0}, {1, 2})).refused(),
    CASE("np.concatenate([ints, floats], -1), np.concatenate([mat, ids], None), np.append(ids, 7), np.stack([vec, [1, 2, 3, 4]], 1), np.vstack([vec, mat]), np.hstack([ids, 1]), np.hstack([mat, mat])", std::tuple(tf::np::concatenate({ints, floats}, {-1}), tf::np::concatenate({mat, ids}, {tf::none}), tf::np::append(ids, 7), tf::np::stack({vec, {1, 2, 3, 4}}, {1}), tf::np::vstack({vec, mat}), tf::np::hstack({ids, 1}), tf::np::hstack(std::vector{mat, mat}))),
    CASE("list(mat), np.split(ids, 3), np.split(mat, [1, 3, 9], 1), np.array_split(ids, 4)", std::tuple(tf::np::unstack(mat), tf::np::split(ids, 3), tf::np::split(mat, {1, 3, 9}, {1}), tf::np::array_split(ids, 4))).static_shapes(),
    CASE("np.split(ids, 4)", tf::np::split(ids, 4)).refused(),
    CASE("np.tile(mat, 2), np.tile(vec, (2, 1, 2)), np.repeat(mat, 2), np.repeat(mat, [1, 0, 2], 0), np.roll(mat, 5), np.roll(mat, -1, 1)", std::tuple(tf::np::tile(mat, 2), tf::np::tile(vec, {2, 1, 2}), tf::np::repeat(mat, 2), tf::np::repeat(mat, {1, 0, 2}, {0}), tf::np::roll(mat, 5), tf::np::roll(mat, -1, {1}))),

    CASE("np.take(mat, [-1, 5]), np.take(ints, ids, 1), np.take_along_axis(mat, ids[None] - 1, 1), np.argwhere(bools), np.nonzero(ints > 0)", std::tuple(tf::np::take(mat, {-1, 5}), tf::np::take(ints, ids, {1}), tf::np::take_along_axis(mat, ids[tf::np::newaxis] - 1, 1), tf::np::argwhere(bools), tf::np::nonzero(ints > 0))),
    CASE("np.take(vec, -5)", tf::np::take(vec, -5)).refused(),
    CASE("mat[-ids], ints[:, ids, ids], ints[1, :, ids], ints[ids % 2, None, ids], ints[:, ids, ..., ids], ints[bools[..., 0], 1:], ints[..., vec > 0], ints[::-1, -9:9:2, 5:0:-2], ints[1, int_scalar:]", std::tuple(tf::np::getitem(mat, {-ids}), tf::np::getitem(ints, {all, ids, ids}), tf::np::getitem(ints, {1, all, ids}), tf::np::getitem(ints, {ids % 2, tf::np::newaxis, ids}), tf::np::getitem(ints, {all, ids, tf::ellipsis, ids}), tf::np::getitem(ints, {bools(tf::ellipsis, 0), slice(1, none)}), tf::np::getitem(ints, {tf::ellipsis, vec > 0}), tf::np::getitem(ints, {slice(none, none, -1), slice(-9, 9, 2), slice(5, 0, -2)}), tf::np::getitem(ints, {1, slice(int_scalar, none)}))).static_shapes(),
    CASE("assigned(ints, np.s_[1, -1, 2], 7.9)", assigned(ints, {1, -1, 2}, 7.9)).static_shapes(),
    CASE("assigned(floats, np.s_[:, ::-2, None, 1:3], [1, 2])", assigned(floats, {all, slice(none, none, -2), tf::np::newaxis, slice(1, 3)}, {1, 2})).static_shapes(),
    CASE("assigned(doubles, np.s_[..., 0], mat[None, None, :, 0])", assigned(doubles, {tf::ellipsis, 0}, mat(tf::np::newaxis, tf::np::newaxis, all, 0))).static_shapes(),
    CASE("assigned(floats, np.s_[bools], 0)", assigned(floats, {bools}, 0)).static_shapes(),
    CASE("assigned(mat, np.s_[ids, ids], ids)", assigned(mat, {ids, ids}, ids)).static_shapes(),
    CASE("assigned(strings, np.s_[:, 1], b\"x\")", assigned(strings, {all, 1}, "x")).static_shapes(),
    CASE("assigned(bools, np.s_[0], True)", assigned(bools, {0}, true)).static_shapes(),
    CASE("assigned(scalar, np.s_[...], 2)", assigned(scalar, {tf::ellipsis}, 2)).static_shapes(),
    CASE("assigned(mat, np.s_[3:1], vec)", assigned(mat, {slice(3, 1)}, vec)).static_shapes(),
    CASE("assigned(mat, np.s_[3], 0)", assigned(mat, {3}, 0)).refused(),
    CASE("assigned(mat, np.s_[0, 0, 0], 0)", assigned(mat, {0, 0, 0}, 0)).refused(),
    CASE("assigned(mat, np.s_[:, 0], vec)", assigned(mat, {all, 0}, vec)).refused(),
    CASE("assigned(mat, np.s_[vec > 0], 0)", assigned(mat, {vec > 0}, 0)).refused(),
    CASE("assigned(bytes, np.s_[0], 256)", assigned(bytes, {0}, 256)).refused(),
    CASE("updated(mat)", updated(mat)).static_shapes(),
    CASE("updated(ints[0])", updated(ints[0])).refused(),

    CASE("np.dot(mat, mat2), np.dot(ints, vec), np.dot(vec, vec2), np.dot(2, mat), np.dot(floats, np.stack([mat2, mat2])), np.matmul(vec, mat2), np.matmul(floats, vec), np.matmul(floats, mat2)", std::tuple(tf::np::dot(mat, mat2), tf::np::dot(ints, vec), tf::np::dot(vec, vec2), tf::np::dot(2, mat), tf::np::dot(floats, tf::np::stack({mat2, mat2})), tf::np::matmul(vec, mat2), tf::np::matmul(floats, vec), tf::np::matmul(floats, mat2))),
    CASE("[np.linalg.norm(ints), np.linalg.norm(complexes, axis=-1, keepdims=True), np.linalg.norm(scalar)]", std::tuple(tf::np::linalg::norm(ints), tf::np::linalg::norm(complexes, {.axis = -1, .keepdims = true}), tf::np::linalg::norm(scalar))),
    CASE("[np.linalg.norm(doubles, p, 1) for p in (0, 1, 2, 3, -1.5, np.inf, -np.inf)]", norms({0, 1, 2, 3, -1.5, tf::np::inf, -tf::np::inf}, 1)),
    CASE("[np.linalg.norm(doubles, p, (2, 0)) for p in (1, -1, 2, -2, np.inf, -np.inf, 'fro', 'nuc')]", norms({1, -1, 2, -2, tf::np::inf, -tf::np::inf, "fro", "nuc"}, {2, 0})),
    CASE("np.linalg.norm(mat, 3)", tf::np::linalg::norm(mat, {.ord = 3})).refused(),
    CASE("np.linalg.det(squares), np.linalg.inv([[1, 2], [3, 4]]), np.linalg.solve(squares, [1, 2, 3]), np.linalg.solve(squares, mat)", std::tuple(tf::np::linalg::det(squares), tf::np::linalg::inv({{1, 2}, {3, 4}}), tf::np::linalg::solve(squares, {1, 2, 3}), tf::np::linalg::solve(squares, mat))),
    CASE("np.linalg.lstsq(mat.T, vec), np.linalg.lstsq(mat, ints[0]), np.linalg.lstsq(complexes[0].T, mat2), np.linalg.lstsq(np.ones((3, 2)), [1, 2, 3], 0.01)[::2]", std::tuple(tf::np::linalg::lstsq(tf::np::transpose(mat), vec), tf::np::linalg::lstsq(mat, ints[0]), tf::np::linalg::lstsq(tf::np::transpose(complexes[0]), mat2), solution_and_rank(tf::np::linalg::lstsq(tf::np::ones({3, 2}), {1, 2, 3}, {.rcond = 0.01})))),

    CASE("np.random.seed(5), np.random.random(), np.random.random((2, 3)), np.random.rand(4), np.random.randn(3), np.random.randn(), np.random.standard_normal(2), np.random.randn(2, 200)", std::vector<Tensor>{seeded(5), tf::np::random::random(), tf::np::random::random({2, 3}), tf::np::random::rand(4), tf::np::random::randn(3), tf::np::random::randn(), tf::np::random::standard_normal(2), tf::np::random::randn(2, 200)}).static_shapes(),
    CASE("np.random.seed(5), np.random.uniform(), np.random.uniform(-1, [2, 3]), np.random.uniform(vec, 9, (2, 4)), np.random.normal(), np.random.normal(3, 2, 5)", std::vector<Tensor>{seeded(5), tf::np::random::uniform(), tf::np::random::uniform(-1, {2, 3}), tf::np::random::uniform(vec, 9, {.size = {{2, 4}}}), tf::np::random::normal(), tf::np::random::normal(3, 2, {.size = 5})}).static_shapes(),
    CASE("np.random.seed(5), np.random.randint(10), np.random.randint(-3, 4, (2, 9)), np.random.randint(1, size=2), np.random.randint(-5, 2**40, 5), np.random.randint(0, 2**32, 3), np.random.randint(0, 200, 9, np.uint8), np.random.randint(-9, 300, 9, np.int16), np.random.randint(0, 9, 9, np.int32)", std::vector<Tensor>{seeded(5), tf::np::random::randint(10), tf::np::random::randint(-3, 4, {.size = {2, 9}}), tf::np::random::randint(1, {.size = 2}), tf::np::random::randint(-5, 1L << 40, {.size = 5}), tf::np::random::randint(0, 1L << 32, {.size = 3}), tf::np::random::randint(0, 200, {9, tf::np::uint8}), tf::np::random::randint(-9, 300, {9, tf::np::int16}), tf::np::random::randint(0, 9, {9, tf::np::int32})}).static_shapes(),
    CASE("np.random.seed(5), np.random.permutation(20), np.random.permutation(mat), shuffled(ids), np.random.permutation(0)", std::vector<Tensor>{seeded(5), tf::np::random::permutation(20), tf::np::random::permutation(mat), shuffled(ids), tf::np::random::permutation(0)}).static_shapes(),
    CASE("np.random.seed(5), np.random.choice(9), np.random.choice(vec, (2, 3)), np.random.choice(9, 4, False), np.random.choice(3, 9, p=[0.2, 0, 0.8]), np.random.choice(4, 3, False, [0.05, 0.85, 0.05, 0.05])", std::vector<Tensor>{seeded(5), tf::np::random::choice(9), tf::np::random::choice(vec, {.size = {2, 3}}), tf::np::random::choice(9, {4, false}), tf::np::random::choice(3, {.size = 9, .p = {{0.2, 0, 0.8}}}), tf::np::random::choice(4, {3, false, {{0.05, 0.85, 0.05, 0.05}}})}).static_shapes(),
    CASE("np.random.randint(3, 3)", tf::np::random::randint(3, 3)).refused(),
    CASE("np.random.choice(2, 3, False)", tf::np::random::choice(2, {3, false})).refused(),
    CASE("np.random.normal(0, -1)", tf::np::random::normal(0, -1)).refused(),
};
// clang-format on

}  // namespace cases
