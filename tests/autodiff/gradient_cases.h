#pragma once

#include <string>
#include <vector>

#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace tfcpp::testing {

using Inputs = std::vector<Tensor>;

/// A function of float64 tensors, whose first and second derivatives are checked against finite differences.
struct GradientCase {
  std::string name;
  std::vector<Shape> shapes;
  Tensor (*function)(const Inputs&);
  /// Inputs are drawn from here up to 2.
  double lowest = -2;
};

/// Every gradient rule must be reached by one of these, or by its first derivative.
inline std::vector<GradientCase> gradient_cases() {
  using X = const Inputs&;
  constexpr double kPositive = 0.5;
  const std::vector<Shape> matrix{{2, 3}};
  const std::vector<Shape> cube{{2, 3, 2}};
  const std::vector<Shape> image{{2, 4, 5, 2}};
  const std::vector<Shape> broadcast{{2, 1, 3}, {4, 1}};
  // clang-format off
  return {
      {"Add", broadcast, [](X x) { return raw_ops::Add(x[0], x[1]); }},
      {"AddV2", broadcast, [](X x) { return x[0] + x[1]; }},
      {"AddN", {{2, 3}, {2, 3}}, [](X x) { return add_n({x[0], x[1], x[0]}); }},
      {"Sub", broadcast, [](X x) { return x[0] - x[1]; }},
      {"Mul", broadcast, [](X x) { return x[0] * x[1]; }},
      {"MulByScalar", {{2, 3}, {}}, [](X x) { return x[0] * x[1]; }},
      {"MulByOneRow", {{1, 3}, {2, 3}}, [](X x) { return x[0] * x[1]; }},
      {"MulOfNothing", {{0, 3}, {3}}, [](X x) { return x[0] * x[1]; }},
      {"RealDiv", broadcast, [](X x) { return x[0] / x[1]; }, kPositive},
      {"DivNoNan", broadcast, [](X x) { return divide_no_nan(x[0], x[1] * floor(x[1])); }, kPositive},
      {"FloorMod", broadcast, [](X x) { return x[0] % x[1]; }, kPositive},
      {"Pow", broadcast, [](X x) { return pow(x[0], x[1]); }, kPositive},
      {"PowOfNegatives", matrix, [](X x) { return pow(x[0], 3); }},
      {"Maximum", broadcast, [](X x) { return maximum(x[0], x[1]); }},
      {"Minimum", broadcast, [](X x) { return minimum(x[0], x[1]); }},
      {"SquaredDifference", broadcast, [](X x) { return squared_difference(x[0], x[1]); }},
      {"SelectV2", broadcast, [](X x) { return where(x[0] > 0, x[0], x[1]); }},

      {"Neg", matrix, [](X x) { return -x[0]; }},
      {"Abs", matrix, [](X x) { return abs(x[0]); }},
      {"Square", matrix, [](X x) { return square(x[0]); }},
      {"Sqrt", matrix, [](X x) { return sqrt(x[0]); }, kPositive},
      {"Rsqrt", matrix, [](X x) { return rsqrt(x[0]); }, kPositive},
      {"Reciprocal", matrix, [](X x) { return reciprocal(x[0]); }, kPositive},
      {"Exp", matrix, [](X x) { return exp(x[0]); }},
      {"Log", matrix, [](X x) { return log(x[0]); }, kPositive},
      {"Log1p", matrix, [](X x) { return log1p(x[0]); }, kPositive},
      {"Sin", matrix, [](X x) { return sin(x[0]); }},
      {"Cos", matrix, [](X x) { return cos(x[0]); }},
      {"Tanh", matrix, [](X x) { return tanh(x[0]); }},
      {"Sigmoid", matrix, [](X x) { return sigmoid(x[0]); }},
      {"Softplus", matrix, [](X x) { return softplus(x[0]); }},
      {"Relu", matrix, [](X x) { return nn::relu(x[0]); }},
      {"Relu6", cube, [](X x) { return nn::relu6(5 * x[0]); }},
      {"Cast", matrix, [](X x) { return cast(cast(x[0], complex128), float64); }},
      {"Steps", matrix, [](X x) { return x[0] * (sign(x[0]) + ceil(x[0]) + round(x[0]) + floordiv(x[0], 0.7)); }},
      {"Constants", matrix, [](X x) { return x[0] * raw_ops::OnesLike(x[0]) + raw_ops::ZerosLike(x[0]); }},
      {"StopGradient", matrix, [](X x) { return x[0] * stop_gradient(floor(x[0])); }},
      {"Range", {{}}, [](X x) { return x[0] * range(floor(x[0]), 4); }},
      {"ReadVariableOp", matrix, [](X x) { static const Variable v(3, {.dtype = float64}); return x[0] * v; }},

      {"Sum", cube, [](X x) { return reduce_sum(x[0], {.axis = {0, -1}}); }},
      {"SumKeepingAxes", cube, [](X x) { return reduce_sum(x[0], {.axis = 1, .keepdims = true}); }},
      {"Mean", cube, [](X x) { return reduce_mean(x[0], {.axis = {0, 1}}); }},
      {"MeanOfAll", cube, [](X x) { return reduce_mean(x[0]); }},
      {"Max", cube, [](X x) { return reduce_max(x[0], {.axis = 1}); }},
      {"MaxWithTies", matrix, [](X x) { return reduce_max(concat({x[0], x[0]}, 1), {.axis = 1}); }},
      {"Min", cube, [](X x) { return reduce_min(x[0], {.axis = 0, .keepdims = true}); }},

      {"MatMul", {{2, 3}, {3, 4}}, [](X x) { return matmul(x[0], x[1]); }},
      {"MatMulTransposingA", {{3, 2}, {3, 4}}, [](X x) { return matmul(x[0], x[1], {.transpose_a = true}); }},
      {"MatMulTransposingB", {{2, 3}, {4, 3}}, [](X x) { return matmul(x[0], x[1], {.transpose_b = true}); }},
      {"MatMulTransposingBoth", {{3, 2}, {4, 3}}, [](X x) { return matmul(x[0], x[1], {true, true}); }},
      {"BatchMatMul", {{2, 1, 2, 3}, {3, 3, 2}}, [](X x) { return matmul(x[0], x[1]); }},
      {"BatchMatMulTransposing", {{2, 3, 2}, {4, 3}}, [](X x) { return matmul(x[0], x[1], {true, true}); }},

      {"Identity", matrix, [](X x) { return identity(x[0]); }},
      {"Reshape", cube, [](X x) { return reshape(x[0], {-1, 4}); }},
      {"ExpandDims", matrix, [](X x) { return expand_dims(x[0], 1); }},
      {"Squeeze", {{2, 1, 3}}, [](X x) { return squeeze(x[0], {.axis = 1}); }},
      {"BroadcastTo", {{1, 3, 1}}, [](X x) { return broadcast_to(x[0], {2, 2, 3, 2}); }},
      {"Fill", {{}}, [](X x) { return fill({2, 3}, x[0]); }},
      {"Transpose", cube, [](X x) { return transpose(x[0], {.perm = {1, 2, 0}}); }},
      {"ConcatRows", {{2, 3}, {1, 3}}, [](X x) { return concat({x[0], x[1], x[0]}, 0); }},
      {"ConcatColumns", {{2, 3}, {2, 1}}, [](X x) { return concat(x, -1); }},
      {"Pack", {{2, 3}, {2, 3}}, [](X x) { return stack(x, {.axis = 1}); }},
      {"PackFromTheEnd", {{2, 3}, {2, 3}}, [](X x) { return stack(x, {.axis = -2}); }},
      {"Unpack", cube, [](X x) { const auto parts = unstack(x[0], {.axis = 1}); return parts[0] * parts[2]; }},
      {"Tile", matrix, [](X x) { return tile(x[0], {3, 2}); }},
      {"GatherRows", matrix, [](X x) { return gather(x[0], {1, 1, 0}); }},
      {"GatherInnerAxis", cube, [](X x) { return gather(x[0], {{2, 0}, {2, 2}}, {.axis = -2}); }},
      {"GatherOne", cube, [](X x) { return gather(x[0], 1, {.axis = 2}); }},
      {"UnsortedSegmentSum", {{4, 2}},
       [](X x) { return raw_ops::UnsortedSegmentSum(x[0], constant({2, -1, 0, 2}), constant(3)); }},
      {"StridedSlice", cube, [](X x) { return x[0](slice(none, none, -1), newaxis, slice(0, 3, 2), -1); }},

      {"BiasAdd", {{2, 2, 3}, {3}}, [](X x) { return nn::bias_add(x[0], x[1]); }},
      {"Softmax", cube, [](X x) { return nn::softmax(x[0], {.axis = 1}); }},
      {"LogSoftmax", matrix, [](X x) { return nn::log_softmax(x[0]); }},
      {"CrossEntropy", {{2, 3}, {2, 3}}, [](X x) { return nn::softmax_cross_entropy_with_logits(x[0], x[1]); }},
      {"SigmoidCrossEntropy", {{2, 3}, {2, 3}}, [](X x) { return nn::sigmoid_cross_entropy_with_logits(x[0], x[1]); }},
      {"SparseCrossEntropy", cube,
       [](X x) { return nn::sparse_softmax_cross_entropy_with_logits(constant({{0, 1, 1}, {1, 0, 1}}), x[0]); }},
      {"Conv2D", {image[0], {2, 3, 2, 2}}, [](X x) { return nn::conv2d(x[0], x[1], 1, "VALID"); }},
      {"Conv2DStrided", {image[0], {3, 2, 2, 1}}, [](X x) { return nn::conv2d(x[0], x[1], 2, "SAME"); }},
      {"Conv2DDilated", {image[0], {2, 2, 2, 1}},
       [](X x) { return nn::conv2d(x[0], x[1], 1, "SAME", {.dilations = 2}); }},
      {"MaxPool", image, [](X x) { return nn::max_pool2d(x[0], 2, 2, "VALID"); }},
      {"MaxPoolOverlapping", image, [](X x) { return nn::max_pool2d(x[0], 3, 2, "SAME"); }},
      {"AvgPool", image, [](X x) { return nn::avg_pool2d(x[0], {2, 3}, 2, "SAME"); }},

      {"PlaceholderWithDefault", matrix, [](X x) { return placeholder_with_default(x[0], {-1, 3}); }},
      {"Cond", {{2, 3}, {3}}, [](X x) {
         const auto branch = [&](const Tensor& pred) {
           return cond(pred, [&] { return sin(x[0]) * x[1]; }, [&] { return exp(x[0]); });
         };
         return branch(x[1][0] > 0) * branch(x[1][0] <= 0); }},
      {"While", {{2, 3}, {3}}, [](X x) {
         return while_loop([](const Tensor&) { return constant(true); },
                           [&](const Tensor& h) { return tanh(h * x[1]) + x[0]; }, x[0], {.maximum_iterations = 3}); }},
      {"WhileThatGrows", matrix, [](X x) {
         return while_loop([](const Tensor& h) { return size(h) < 20; },
                           [](const Tensor& h) { return concat({h, sin(h)}, 0); }, x[0], {{{-1, 3}}}); }},
      {"NestedLoops", {{2, 3}, {}}, [](X x) {
         const auto step = [&](const Tensor& a, const Tensor& b) {
           return cond(b > 0, [&] { return sin(a * b); }, [&] { return a * x[1]; });
         };
         return map_fn([&](const Tensor& row) { return scan(step, row); }, x[0]); }},
      {"TensorArray", {{2, 3}, {2, 3}}, [](X x) {
         const auto array = TensorArray(float64, {.dynamic_size = true}).unstack(x[0]).scatter({1, 2}, x[1]);
         return concat({array.write(3, array.read(0) * array.read(1)).stack(), array.gather({2, 2, 0})}, 0); }},
      {"TensorListPushAndPop", matrix, [](X x) {
         const Tensor empty = raw_ops::EmptyTensorList(constant(-1), constant(-1), float64);
         const Tensor both = raw_ops::TensorListPushBack(raw_ops::TensorListPushBack(empty, x[0]), sin(x[0]));
         const auto [rest, last] = raw_ops::TensorListPopBack(both, constant(-1), float64);
         return last * raw_ops::TensorListPopBack(rest, constant(-1), float64).tensor; }},
  };
  // clang-format on
}

}  // namespace tfcpp::testing
