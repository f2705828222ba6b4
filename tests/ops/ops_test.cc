#include <numbers>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace {

namespace raw = tf::raw_ops;
using tf::constant;
using tf::InvalidArgumentError;
using tf::Tensor;
using Tensors = std::vector<Tensor>;

/// The same call must give the same results eagerly and in a trace.
class Ops : public testing::TestWithParam<bool> {
 protected:
  static void expect(const std::function<Tensors()>& call, const std::vector<tf::Literal>& expected,
                     double tolerance = 0) {
    const Tensors results = GetParam() ? tf::ConcreteFunction([&](const Tensors&) { return call(); }, {})({}) : call();
    ASSERT_EQ(results.size(), expected.size());
    for (std::size_t i = 0; i < results.size(); ++i)
      EXPECT_TRUE(is_close(results[i], expected[i], tolerance)) << "result " << i;
  }

  const Tensor matrix = constant({{1.F, 2.F, 3.F}, {4.F, 5.F, 6.F}});
};
INSTANTIATE_TEST_SUITE_P(, Ops, testing::Bool(), [](const auto& each) { return each.param ? "Traced" : "Eager"; });

TEST_P(Ops, RawOpsTakeAndGiveLists) {
  expect([] { return Tensors{raw::AddN({constant(1), constant(2), constant(3)})}; }, {6});
  expect([] { return raw::IdentityN({constant(1), constant("a")}); }, {1, "a"});
  expect([] { return raw::Split(constant(0), constant({1, 2, 3, 4}), 2); }, {{1, 2}, {3, 4}});
  expect([] { return Tensors{raw::DynamicStitch({constant(1), constant(0)}, {constant("b"), constant("a")})}; },
         {{"a", "b"}});
}

TEST_P(Ops, RawOpsNameTheirOutputs) {
  expect(
      [] {
        const auto top = raw::TopKV2(constant({1, 9, 5}), constant(2));
        const auto [distinct, positions] = raw::Unique(constant({7, 8, 7}));
        return Tensors{top.values, top.indices, distinct, positions};
      },
      {{9, 5}, {1, 2}, {7, 8}, {0, 1, 0}});
}

TEST_P(Ops, RawOpsTakeSingleAttributes) {
  expect(
      [&] {
        return Tensors{raw::MatMul(matrix, matrix, {.transpose_b = true}),
                       raw::Pack({constant({1}), constant({2})}, {.axis = 1}),
                       raw::LeakyRelu(constant(-2.F), {.alpha = 0.25F}),
                       raw::StringJoin({constant("a"), constant("b")}, {.separator = "-"}),
                       raw::Cast(constant(2.75F), tf::int8),
                       raw::EnsureShape(constant({1, 2}), {-1}),
                       raw::Const(matrix, tf::float32)};
      },
      {{{14, 32}, {32, 77}}, {{1, 2}}, -0.5, "a-b", 2, {1, 2}, {{1, 2, 3}, {4, 5, 6}}});
}

TEST_P(Ops, RawOpsTakeListAttributes) {
  expect(
      [&] {
        return Tensors{raw::Bucketize(matrix[0], {1.5F, 2.5F}), raw::Squeeze(tf::ones({1, 1}), {.squeeze_dims = {0}})};
      },
      {{0, 1, 2}, {1}});
  // Lists of strings, types and shapes. The record is empty, so the dense feature takes its default.
  expect(
      [] {
        const auto parsed = raw::ParseSingleExample(constant(""), {constant({3.F, 4.F})}, 1, {"tags"}, {"size"},
                                                    {tf::int64}, {tf::Shape{2}});
        return Tensors{parsed.dense_values[0], parsed.sparse_shapes[0]};
      },
      {{3, 4}, {0}});
}

TEST_P(Ops, RawOpsTakeFunctions) {
  const std::vector<tf::TensorSpec> integer{{{}, tf::int32}};
  const tf::ConcreteFunction twice([](const Tensors& x) { return Tensors{2 * x[0]}; }, integer);
  const tf::ConcreteFunction negate([](const Tensors& x) { return Tensors{-x[0]}; }, integer);
  const tf::ConcreteFunction small([](const Tensors& x) { return Tensors{x[0] < 100}; }, integer);
  const tf::ConcreteFunction grow([&](const Tensors& x) { return raw::While(x, small, twice); }, integer);
  expect([&] { return raw::If(constant(true), {constant(3)}, {tf::int32}, twice, negate); }, {6});
  expect([&] { return raw::If(constant(false), {constant(3)}, {tf::int32}, twice, negate); }, {-3});
  expect([&] { return raw::While({constant(3)}, small, twice); }, {192});
  expect([&] { return raw::Case(constant(1), {constant(5)}, {tf::int32}, {negate, grow}); }, {160});
}

TEST_P(Ops, AFunctionAttributeUpdatesTheVariablesThatItCaptured) {
  const tf::Variable count(0);
  const auto adding = [&](int step) {
    return tf::function([&count, step] { return count.assign_add(step).value(); }).get_concrete_function();
  };
  const tf::ConcreteFunction one = adding(1);
  const tf::ConcreteFunction ten = adding(10);
  expect([&] { return raw::If(constant(false), ten.captured_inputs(), {tf::int32}, one, ten); }, {10});
  EXPECT_TRUE(is_close(count, 10));
}

TEST_P(Ops, ExecuteRunsAnOpByName) {
  expect([&] { return tf::execute("MatMul", {matrix, matrix}, {{"transpose_b", true}}); }, {{{14, 32}, {32, 77}}});
  expect([] { return tf::execute("ConcatV2", {constant({1}), constant({2}), constant(0)}); }, {{1, 2}});
  expect([] { return tf::execute("Bucketize", {constant({0, 5})}, {{"boundaries", {1, 2}}}); }, {{0, 2}});
  expect([] { return tf::execute("Unpack", {constant({1, 2})}, {{"num", 2}}); }, {1, 2});
}

TEST_P(Ops, SubscriptsFollowPython) {
  expect(
      [&] {
        return Tensors{matrix[-1], matrix(tf::all, 1), matrix(0, tf::slice(tf::none, tf::none, -2)),
                       matrix(tf::ellipsis, tf::slice(1, 99), tf::newaxis), matrix[1][2]};
      },
      {{4, 5, 6}, {2, 5}, {3, 1}, {{{2}, {3}}, {{5}, {6}}}, 6});
}

TEST_P(Ops, ArraysAreMadeAndRearranged) {
  expect(
      [] {
        return Tensors{
            tf::zeros({2}), tf::ones({1}, {.dtype = tf::bool_}), tf::fill({2}, 7),
            tf::range(3),   tf::range(1, 2, {.delta = 0.5}),     tf::one_hot(constant({1}), 3, {.off_value = -1.0})};
      },
      {{0, 0}, {true}, {7, 7}, {0, 1, 2}, {1, 1.5}, {{-1, 1, -1}}});
  expect(
      [&] {
        return Tensors{tf::transpose(matrix),
                       tf::gather(matrix, {2, 0}, {.axis = 1}),
                       tf::where(matrix > 4, 0, matrix),
                       tf::tile(matrix[0], {2}),
                       tf::shape(matrix),
                       tf::size(matrix),
                       tf::rank(matrix)};
      },
      {{{1, 4}, {2, 5}, {3, 6}}, {{3, 1}, {6, 4}}, {{1, 2, 3}, {4, 0, 0}}, {1, 2, 3, 1, 2, 3}, {2, 3}, 6, 2});
}

TEST_P(Ops, ReductionsTakeAxes) {
  expect(
      [&] {
        return Tensors{tf::reduce_sum(matrix),
                       tf::reduce_mean(matrix, {.axis = 1}),
                       tf::reduce_max(matrix, {.axis = {0, -1}, .keepdims = true}),
                       tf::reduce_prod(matrix, {.axis = 0}),
                       tf::reduce_any(matrix > 5, {.axis = 1}),
                       tf::argmax(matrix, {.axis = 1}),
                       tf::argmin(matrix)};
      },
      {21, {2, 5}, {{6}}, {4, 10, 18}, {false, true}, {2, 2}, {0, 0, 0}});
}

TEST_P(Ops, NetworkOpsGiveTheirDefinitions) {
  const Tensor image = tf::reshape(matrix, {1, 2, 3, 1});
  expect(
      [&] {
        return Tensors{tf::squeeze(tf::nn::conv2d(image, tf::ones({2, 2, 1, 1}), 1, "VALID")),
                       tf::squeeze(tf::nn::max_pool2d(image, 2, 2, "SAME")),
                       tf::squeeze(tf::nn::avg_pool2d(image, 2, 2, tf::Padding::same))};
      },
      {{12, 16}, {5, 6}, {3, 4.5}});
  const Tensor logits = tf::log(constant({{1.F, 3.F}, {1.F, 1.F}}));
  const double ln2 = std::numbers::ln2;
  expect(
      [&] {
        return Tensors{tf::nn::softmax(logits, {.axis = 0}),
                       tf::nn::sparse_softmax_cross_entropy_with_logits(constant({0, 1}), logits),
                       tf::nn::softmax_cross_entropy_with_logits(constant({{1, 0}, {0, 1}}), logits),
                       tf::nn::sigmoid_cross_entropy_with_logits(tf::zeros({2}), logits[0])};
      },
      {{{0.5, 0.75}, {0.5, 0.25}}, {2 * ln2, ln2}, {2 * ln2, ln2}, {ln2, 2 * ln2}}, 1e-6);
}

TEST(Operators, AScalarTakesTheTensorsDType) {
  EXPECT_TRUE(is_close(constant(1, {.dtype = tf::float64}) * 0.1, constant(0.1, {.dtype = tf::float64})));
  EXPECT_TRUE(is_close(2 - constant(3, {.dtype = tf::int8}), constant(-1, {.dtype = tf::int8})));
  EXPECT_TRUE(is_close(constant(1) / 2, constant(0.5, {.dtype = tf::float64})));
  EXPECT_TRUE(is_close(constant(-7) % 3, constant(2)));
  EXPECT_THAT([] { constant(1) + 0.5; }, throws<InvalidArgumentError>("0.5 to int32"));
  EXPECT_THAT([] { constant(1) + constant(1.F); }, throws<InvalidArgumentError>("int32, got float32"));
}

TEST(Operators, CompoundAssignmentLeavesCopiesAlone) {
  Tensor x = constant({1.F, 2.F});
  const Tensor before = x;
  x += 1;
  x *= x;
  EXPECT_TRUE(is_close(x, {4, 9}));
  EXPECT_TRUE(is_close(before, {1, 2}));
}

TEST(Operators, BadSubscriptsThrow) {
  const Tensor x = constant({1, 2});
  EXPECT_THROW(x[2], InvalidArgumentError);
  EXPECT_THROW(x(0, 0), InvalidArgumentError);
  EXPECT_THROW(x[tf::slice(0, 1, 0)], InvalidArgumentError);
  EXPECT_THROW(x(tf::ellipsis, tf::ellipsis), InvalidArgumentError);
}

TEST(RawOps, AnInplaceOpLeavesItsArgumentAlone) {
  const Tensor x = constant({1, 2});
  EXPECT_TRUE(is_close(raw::InplaceAdd(x, constant({0}), constant({5})), {6, 2}));
  EXPECT_TRUE(is_close(x, {1, 2}));
}

TEST(Execute, SaysHowACallBreaksTheSchema) {
  const Tensor x = constant({{1.F}});
  EXPECT_THAT([&] { tf::execute("Matmul", {x, x}); }, throws<tf::NotFoundError>("'Matmul'"));
  EXPECT_THAT([&] { tf::execute("MatMul", {x}); }, throws<InvalidArgumentError>("expected 2 inputs (a, b), got 1"));
  EXPECT_THAT([&] { tf::execute("MatMul", {x, Tensor()}); }, throws<InvalidArgumentError>("input 1 is undefined"));
  EXPECT_THAT([&] { tf::execute("MatMul", {x, x}, {{"transpose", true}}); },
              throws<InvalidArgumentError>("transpose_a"));
  EXPECT_THAT([&] { tf::execute("MatMul", {x, x}, {{"transpose_a", "yes"}}); },
              throws<InvalidArgumentError>("bool, got string"));
  EXPECT_THAT([&] { tf::execute("Cast", {x}); }, throws<InvalidArgumentError>("'DstT'"));
  EXPECT_THAT([] { tf::execute("Sqrt", {constant(4)}); }, throws<InvalidArgumentError>("got int32"));
  EXPECT_THAT([&] { tf::nn::conv2d(x, x, 1, "full"); }, throws<InvalidArgumentError>("full"));
}

TEST(Io, FilesRoundTrip) {
  const TemporaryFolder folder;
  const Tensor image = constant({{{0}, {255}}}, {.dtype = tf::uint8});
  tf::io::write_file(folder / "new/image.png", tf::io::encode_png(image));
  EXPECT_TRUE(is_close(raw::DecodePng(tf::io::read_file(folder / "new/image.png")), image));
}

TEST(Random, UnseededDrawsDifferAndSeededOnesRepeat) {
  const auto draw = [] { return tf::random::normal({8}); };
  const auto traced = tf::function(draw);
  EXPECT_FALSE(is_close(draw(), draw()));
  EXPECT_FALSE(is_close(traced(), traced()));
  tf::random::set_seed(1);
  const Tensor first = draw();
  tf::random::set_seed(1);
  EXPECT_TRUE(is_close(draw(), first));
  EXPECT_THAT([] { tf::random::uniform({1}, {.dtype = tf::int32}); }, throws<InvalidArgumentError>("maxval"));
}

}  // namespace
