#pragma once

#include <functional>
#include <random>
#include <vector>

#include "engine/agreement.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::testing {

/// Applies random ops to random tensors. One seed gives the same ops whether they run eagerly or are traced.
class RandomGraph {
 public:
  using Item = Reference;

  /// `large` makes tensors that outgrow the cache.
  RandomGraph(unsigned seed, bool large) : random_(seed), special_(has_special_values(seed)) {
    const Shape shape = large ? Shape{pick({37, 64, 101}), 23, 19, pick({17, 32})} : random_shape();
    for (int i = 0; i < 2; ++i) inputs.push_back(values(shape));
  }

  /// Returns some of the tensors that it computes, so that the others can be fused away.
  std::vector<Item> apply(const std::vector<Tensor>& arguments) {
    for (const Tensor& argument : arguments) items_.push_back({argument});
    std::vector<Item> results;
    for (int count = pick({4, 8, 14}); count > 0; --count) {
      const Item item = next(pick(items_));
      if (!item.loose) items_.push_back(item);
      if (item.loose || count == 1 || chance(3)) results.push_back(item);
    }
    return results;
  }

  std::vector<Tensor> inputs;

 private:
  using Unary = Tensor (*)(const Tensor&, const NameOptions&);
  using Binary = Tensor (*)(const Operand&, const Operand&, const NameOptions&);
  using Reduce = Tensor (*)(const Tensor&, const ReduceOptions&);

  static bool has_special_values(unsigned seed) { return seed % 2 == 0; }
  int below(std::int64_t count) { return static_cast<int>(random_() % count); }
  bool chance(int one_in) { return below(one_in) == 0; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(std::ssize(choices))];
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return pick(std::vector(choices));
  }

  Shape random_shape() {
    Dims dims;
    for (int rank = pick({0, 1, 2, 2, 3, 4, 4, 4}); rank > 0; --rank)
      dims.push_back(chance(25) ? 0 : pick({1, 2, 3, 5, 7, 16, 17}));
    return dims;
  }

  /// Multiples of a quarter, which makes ties and zeros common.
  Tensor values(const Shape& shape) {
    Tensor tensor = Tensor::uninitialized(float32, shape);
    const int rarity = static_cast<int>(std::max<std::int64_t>(8, shape.num_elements() / 3));
    for (float& value : tensor.mutable_values<float>())
      value = special_ && chance(rarity) ? pick({NAN, INFINITY, -INFINITY}) : static_cast<float>(below(17) - 8) / 4;
    return tensor;
  }

  /// Something that broadcasts against `shape`.
  Item partner(const Shape& shape) {
    if (const Item other = pick(items_); other.tensor.shape() == shape) return other;
    Dims dims(shape.begin() + below(shape.rank() + 1), shape.end());
    for (std::int64_t& dim : dims) dim = chance(3) ? 1 : dim;
    return {values(dims)};
  }

  Item next(const Item& x) {
    const bool filled = x.tensor.size() > 0;
    const int rank = x.tensor.rank();
    switch (below(11)) {
      case 0:
        return reduction(x);
      case 1:
        return rank > 0 ? rearrangement(x) : unary(x);
      case 2:
        return rank > 0 && filled ? along_last_axis(x) : unary(x);
      case 3:
      case 4:
        return rank == 4 && filled ? windowed(x) : binary(x);
      case 5:
      case 6:
        return unary(x);
      default:
        return binary(x);
    }
  }

  Item unary(const Item& x) {
    if (x.exact && chance(2)) {
      if (chance(3)) return {pick<Unary>({math::floor, math::ceil, sign, square})(x.tensor, {})};
      return {math::tanh(pick<Unary>({math::sqrt, rsqrt, reciprocal, math::log, math::log1p, math::exp})(x.tensor, {})),
              false};
    }
    if (chance(6)) return {raw_ops::LeakyRelu(x.tensor, {.alpha = 0.25F}), x.exact};
    if (chance(2)) return {pick<Unary>({negative, math::abs, nn::relu, nn::relu6, identity})(x.tensor, {}), x.exact};
    return {pick<Unary>({math::tanh, sigmoid, math::softplus, nn::selu, nn::softsign, math::atan})(x.tensor, {}),
            false};  // The last is not native.
  }

  Item binary(Item x) {
    Item y = partner(x.tensor.shape());
    const bool same_shape = y.tensor.shape() == x.tensor.shape();
    if (chance(2)) std::swap(x, y);
    const bool exact = x.exact && y.exact;
    if (exact && chance(2)) {
      if (chance(3)) return {pick<Binary>({multiply, squared_difference})(x.tensor, y.tensor, {})};
      if (chance(3)) return {sigmoid(pick<Binary>({divide, divide_no_nan})(x.tensor, y.tensor, {})), false};
      if (same_shape && chance(2)) return {pick({raw_ops::ReluGrad, raw_ops::Relu6Grad})(x.tensor, y.tensor, {})};
      const Tensor mask =
          pick<Binary>({less, less_equal, greater, greater_equal, equal, not_equal})(x.tensor, y.tensor, {});
      return {chance(2) ? where(mask | is_nan(y.tensor), x.tensor, y.tensor)
                        : cast(cast(~mask & is_finite(x.tensor), int32) * 3, float32)};
    }
    if (same_shape && chance(4)) return {add_n({x.tensor, y.tensor, x.tensor}), false};
    return {pick<Binary>({add, subtract, maximum, minimum})(x.tensor, y.tensor, {}), exact};
  }

  Item reduction(const Item& x) {
    std::vector<std::int64_t> axes;
    for (int axis = 0; axis < x.tensor.rank(); ++axis) {
      if (chance(2)) axes.push_back(chance(2) ? axis : axis - x.tensor.rank());
    }
    const ReduceOptions options{.axis = axes, .keepdims = chance(2)};
    if (chance(2)) return {pick<Reduce>({reduce_max, reduce_min})(x.tensor, options), x.exact};
    if (chance(2)) return {reduce_mean(x.tensor, options), false};
    // Summed in double, since libtensorflow's long float sums drift more than the tolerance.
    return {cast(reduce_sum(cast(math::abs(x.tensor), float64), options), float32), false};
  }

  /// One of `choices` for each axis.
  Tensor per_axis(const Tensor& t, std::initializer_list<int> choices) {
    std::vector<int> numbers(t.rank());
    for (int& number : numbers) number = t.size() < 10000 ? pick(choices) : *choices.begin();
    return constant(numbers);
  }

  std::vector<Tensor> cut(const Tensor& t, int axis, int length) {
    if (chance(3)) return execute("Unpack", {t}, {{"num", length}, {"axis", axis}});
    if (chance(2)) return execute("Split", {constant(axis), t}, {{"num_split", length % 2 == 0 ? 2 : length}});
    return execute("SplitV", {t, constant({below(length), -1}), constant(axis)}, {{"num_split", 2}});
  }

  Item rearrangement(const Item& x) {
    const Tensor& t = x.tensor;
    const int axis = below(t.rank());
    const auto length = static_cast<int>(t.shape()[axis]);
    std::vector<Index> subscript(axis, all);
    switch (below(16)) {
      case 12:
        return {t.rank() < 2 ? t
                             : raw_ops::MatrixBandPart(t, constant(below(2) - 1),
                                                       constant(std::min<int>(below(3) - 1, t.shape()[-1]))),
                x.exact};
      case 13: {
        const Tensor mask = execute(pick({"All", "Any"}), {is_finite(t), constant(axis)})[0];
        return {t.size() > 1000 ? cast(mask, float32)
                                : raw_ops::OneHot(cast(mask, int32), constant(3), constant(2.F), constant(-1.F),
                                                  {.axis = below(2) - 1})};
      }
      case 14: {
        std::vector<int> segments(t.shape()[0]);
        for (int& segment : segments) segment = below(5) - 1;
        return {raw_ops::UnsortedSegmentSum(math::abs(t), Tensor::copy_of(segments), constant(4)), false};
      }
      case 15:
        return {raw_ops::StridedSliceGrad(Sizes(t.shape().with_dim(0, t.shape()[0] + 3)).tensor(), constant({1}),
                                          constant({-2}), constant({1}), t),
                x.exact};
      case 0:
        return {transpose(t), x.exact};
      case 1:
        return {concat({t, -t}, axis), x.exact};
      case 2:
        return {t.rank() != 4 ? stack({t, t}, {.axis = axis})
                              : reshape(t, {t.shape()[0] * t.shape()[1], t.shape()[2] * t.shape()[3]}),
                x.exact};
      case 3:
        return {length == 0 ? t : gather(t, {below(length), below(length), below(length)}, {.axis = axis}), x.exact};
      case 4:
        return {t + random::stateless_uniform(t.shape(), {below(1000), -below(1000)}), x.exact};
      case 7:
        return {raw_ops::ReverseV2(t, constant({axis})), x.exact};
      case 8:
        return {raw_ops::Tile(t, per_axis(t, {1, 1, 1, 2})), x.exact};
      case 9: {
        const Tensor amounts = stack({per_axis(t, {0, 0, 1, 3}), per_axis(t, {0, 0, 2})}, {.axis = 1});
        return {chance(2) ? raw_ops::Pad(t, amounts) : raw_ops::PadV2(t, amounts, constant(1.5F)), x.exact};
      }
      case 10:
        return {length == 0 ? zeros_like(t) : pick(cut(t, axis, length)), x.exact};
      case 11:
        return {t.size() == 0 ? ones_like(t) : raw_ops::Slice(t, per_axis(t, {0, 0, 1}), per_axis(t, {-1})), x.exact};
      case 5:
        subscript.emplace_back(length == 0 ? newaxis : Index(below(length) - length));
        break;
      default:
        subscript.push_back(chance(2) ? slice(below(9) - 4, none, pick({1, 2, -1}))
                                      : slice(none, below(9) - 4, pick({1, 3, -2})));
    }
    return {t.subscript(subscript), x.exact};
  }

  Item along_last_axis(const Item& x) {
    const std::int64_t width = x.tensor.shape()[-1];
    const Tensor rows = reshape(x.tensor, {-1, width});
    if (x.exact && chance(4)) return {cast(argmax(x.tensor, {.axis = below(x.tensor.rank())}), float32)};
    if (chance(4)) return {nn::bias_add(rows, values({width})), x.exact};
    if (chance(2)) {
      const bool flip = chance(2);
      const std::int64_t columns = pick({1, 10, 33});
      if (chance(4) && rows.size() < 10000)
        return {matmul(nn::relu(rows), nn::relu6(rows), {.transpose_a = true}), false, special_};
      return {matmul(rows, values(flip ? Shape{columns, width} : Shape{width, columns}), {.transpose_b = flip}), false,
              special_};
    }
    if (chance(4)) {
      const auto [loss, gradient] = raw_ops::SoftmaxCrossEntropyWithLogits(rows, sigmoid(values(rows.shape())));
      return {chance(2) ? loss : gradient, false, special_};
    }
    if (chance(2)) return {chance(2) ? nn::softmax(x.tensor) : nn::log_softmax(x.tensor), false, special_};
    const auto [loss, gradient] =
        raw_ops::SparseSoftmaxCrossEntropyWithLogits(rows, fill({rows.shape()[0]}, below(width)));
    return {chance(2) ? loss : gradient, false, special_};
  }

  Item windowed(const Item& x) {
    const Shape shape = x.tensor.shape();
    const std::vector<std::int64_t> size{1, 1 + below(std::min<std::int64_t>(shape[1], 3)),
                                         1 + below(std::min<std::int64_t>(shape[2], 3)), 1};
    const std::int64_t stride = pick({1, 1, 2, 3});
    const std::vector<std::int64_t> strides{1, stride, stride, 1};
    const std::string padding = pick({"SAME", "VALID"});
    if (chance(3)) {
      const Tensor pooled = raw_ops::MaxPool(x.tensor, size, strides, padding);
      if (!x.exact || chance(2)) return {pooled, x.exact, special_};
      return {raw_ops::MaxPoolGrad(x.tensor, pooled, values(pooled.shape()), size, strides, padding), false};
    }
    const Tensor sizes = Sizes(shape).tensor();
    if (chance(6)) {
      const Tensor pooled = raw_ops::AvgPool(x.tensor, size, strides, padding);
      return {chance(2) ? pooled : raw_ops::AvgPoolGrad(sizes, values(pooled.shape()), size, strides, padding), false};
    }
    if (chance(4)) {
      const Tensor filter = values({size[1], size[2], shape[3], pick({1, 1, 1, 2})});
      const Tensor output = raw_ops::DepthwiseConv2dNative(x.tensor, filter, strides, padding);
      if (chance(2) || special_) return {output, false, special_};
      const Tensor arriving = values(output.shape());
      if (chance(2))
        return {raw_ops::DepthwiseConv2dNativeBackpropInput(sizes, filter, arriving, strides, padding), false};
      return {raw_ops::DepthwiseConv2dNativeBackpropFilter(x.tensor, Sizes(filter.shape()).tensor(), arriving, strides,
                                                           padding),
              false, true};
    }
    const Tensor filter = values({size[1], size[2], shape[3], pick({1, 5, 16, 19})});
    const std::int64_t dilation = padding == "SAME" && stride == 1 ? pick({1, 2}) : 1;
    const Tensor output =
        raw_ops::Conv2D(x.tensor, filter, strides, padding, {.dilations = {1, dilation, dilation, 1}});
    if (dilation > 1 || chance(3)) return {output, false, special_};
    const Tensor arriving = values(output.shape());
    if (chance(2))
      return {raw_ops::Conv2DBackpropInput(sizes, filter, arriving, strides, padding), false, special_, special_};
    return {raw_ops::Conv2DBackpropFilter(x.tensor, Sizes(filter.shape()).tensor(), arriving, strides, padding), false,
            true};
  }

  std::mt19937 random_;
  bool special_;  // Whether tensors hold NaN and infinity.
  std::vector<Item> items_;
};

}  // namespace tfcpp::testing
