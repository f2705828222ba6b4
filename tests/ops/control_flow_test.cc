#include "tfcpp/ops/control_flow.h"

#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/raw_ops.h"

namespace {

using tf::Tensor;
using Unary = std::function<Tensor(const Tensor&)>;

/// Checks `f(x)` eagerly, traced and in a graph, on both back ends. Returns what the engine left to libtensorflow.
std::vector<std::string> expect_everywhere(const Unary& f, const tf::Literal& input, const tf::Literal& expected) {
  const Tensor x = tf::constant(input);
  const auto traced = tf::function(f);
  const tf::Graph graph;
  const auto [placeholder, result] = [&] {
    const auto scope = graph.as_default();
    const Tensor fed = tf::placeholder(x.dtype(), x.rank() > 0 ? x.shape().with_dim(0, -1) : x.shape());
    return std::pair(fed, f(fed));
  }();
  for (const tf::Backend backend : {tf::Backend::native, tf::Backend::tensorflow}) {
    const auto chosen = tf::use_backend(backend);
    EXPECT_TRUE(is_close(f(x), expected));
    EXPECT_TRUE(is_close(traced(x), expected));
    EXPECT_TRUE(is_close(tf::Session(graph).run(result, {{placeholder, x}}), expected));
  }
  return traced.explain().fallback_ops;
}

void expect_native(const Unary& f, const tf::Literal& input, const tf::Literal& expected) {
  EXPECT_THAT(expect_everywhere(f, input, expected), testing::IsEmpty());
}

TEST(ControlFlow, CondTakesOneBranch) {
  const Unary f = [](const Tensor& x) {
    const auto [a, b] = tf::cond(
        tf::reduce_sum(x) > 0, [&] { return std::pair(x * 2, x[0]); },
        [&] { return std::pair(tf::concat({x, x}, 0), tf::constant(1.F)); });
    return a + b;
  };
  expect_native(f, {1.F, 2.F}, {3, 5});
  expect_native(f, {-1.F}, {0, 0});
}

TEST(ControlFlow, WhileLoopRepeats) {
  const auto fibonacci = [](const tf::WhileLoopOptions& options) -> Unary {
    return [=](const Tensor& limit) {
      return std::get<0>(tf::while_loop([&](const Tensor& a, const Tensor&) { return a < limit; },
                                        [](const Tensor& a, const Tensor& b) { return std::tuple(b, a + b); },
                                        std::tuple(tf::constant(0), tf::constant(1)), options));
    };
  };
  expect_native(fibonacci({}), 100, 144);
  expect_native(fibonacci({}), 0, 0);
  expect_native(fibonacci({.maximum_iterations = 6}), 100, 8);
}

TEST(ControlFlow, ALongLoopNeedsNoStack) {
  const auto count = [](const Tensor& x) {
    return x + tf::while_loop([](const Tensor& i) { return i < 20000; }, [](const Tensor& i) { return i + 1; },
                              tf::constant(0));
  };
  expect_native(count, 1, 20001);
}

TEST(ControlFlow, AShapeThatChangesNeedsAnInvariant) {
  const auto grow = [](const tf::WhileLoopOptions& options) -> Unary {
    return [=](const Tensor& x) {
      return tf::while_loop([](const Tensor& v) { return tf::size(v) < 3; },
                            [](const Tensor& v) { return tf::concat({v, v + 1}, 0); }, x, options);
    };
  };
  expect_native(grow({.shape_invariants = {{-1}}}), {1}, {1, 2, 2, 3});
  EXPECT_THAT([&] { tf::function(grow({}))(tf::constant({1})); }, throws<tf::InvalidArgumentError>("shape_invariants"));
  const auto mismatched =
      tf::function([](const Tensor& x) { return tf::cond(x > 0, [&] { return x; }, [&] { return x > 1; }); });
  EXPECT_THAT([&] { mismatched(tf::constant(1)); }, throws<tf::InvalidArgumentError>("same dtypes"));
  EXPECT_THAT([] { tf::cond(tf::constant(1), [] {}, [] {}); }, throws<tf::InvalidArgumentError>("one bool"));
}

TEST(ControlFlow, MapFnStacksResults) {
  expect_native(
      [](const Tensor& x) {
        return tf::map_fn([](const Tensor& row) { return tf::cast(tf::reduce_sum(row), tf::int32); }, x);
      },
      {{1.F, 2.F}, {3.F, 4.F}}, {3, 7});
  expect_native(
      [](const Tensor& x) {
        return tf::map_fn([](const auto& rows) { return std::pair(rows[0] * rows[1], rows[0]); }, std::vector{x, x + 1})
            .first;
      },
      {1, 2, 3}, {2, 6, 12});
  EXPECT_EQ(tf::map_fn([](const Tensor& row) { return row > 0; }, tf::zeros({0, 3})).spec(),
            (tf::TensorSpec{{0, 3}, tf::bool_}));
}

TEST(ControlFlow, ScanAccumulates) {
  const auto plus = [](const Tensor& a, const Tensor& b) { return a + b; };
  expect_native([&](const Tensor& x) { return tf::scan(plus, x); }, {1, 2, 3}, {1, 3, 6});
  expect_native([&](const Tensor& x) { return tf::scan(plus, x, {.reverse = true}); }, {1, 2, 3}, {6, 5, 3});
  expect_native([&](const Tensor& x) { return tf::scan(plus, x, tf::constant(10)); }, {1, 2, 3}, {11, 13, 16});
}

TEST(ControlFlow, TensorArraysAreValues) {
  expect_native(
      [](const Tensor& x) {
        const tf::TensorArray rows = tf::TensorArray(tf::float32).unstack(x);
        const tf::TensorArray changed = rows.write(0, rows.read(1) * 10);
        const tf::TensorArray sparse = tf::TensorArray(tf::float32, {.size = 3}).scatter({2}, x[tf::slice(0, 1)]);
        const tf::TensorArray grown = tf::TensorArray(tf::float32, {.dynamic_size = true}).write(1, 9);
        return tf::concat({rows.stack(), changed.gather({1, 0}), sparse.stack(), grown.stack(),
                           tf::cast(grown.size(), tf::float32)[tf::newaxis]},
                          0);
      },
      {1.F, 2.F}, {1, 2, 2, 20, 0, 0, 1, 0, 9, 2});
  EXPECT_THROW((void)tf::TensorArray(tf::float32, {.size = 1}).write(1, 0), tf::InvalidArgumentError);
  EXPECT_THAT([] { (void)tf::TensorArray(tf::float32, {.size = 2}).write(0, 1).write(1, {1, 2}); },
              throws<tf::InvalidArgumentError>("expected elements of float32()"));
}

TEST(ControlFlow, ANativeListPassesToLibtensorflow) {
  const tf::TensorArray words =
      tf::TensorArray(tf::string, {.size = 2}).write(0, tf::constant("a")).write(1, tf::constant("b"));
  EXPECT_TRUE(is_close(words.stack(), {"a", "b"}));
}

TEST(ControlFlow, AGradientRepeatsNoSideEffect) {
  const tf::Variable calls(0.F);
  const tf::Variable w(2.F);
  const auto f = tf::function([&] {
    tf::GradientTape tape;
    const auto step = [&](const Tensor& product) {
      return calls.assign_add(1), product * (1 + tf::random::uniform({})) * w;
    };
    const Tensor y = tf::while_loop([&](const Tensor&) { return calls < 3; }, step, tf::constant(1.F));
    w.assign(100);
    return std::pair(y, tape.gradient(y, w));
  });
  const auto [y, gradient] = f();
  EXPECT_TRUE(is_close(calls, 3));
  EXPECT_TRUE(is_close(gradient, 3 * y / 2, 1e-6));
}

TEST(ControlFlow, AGraphWithDifferentiatedLoopsIsFreed) {
  std::weak_ptr<const void> memory;
  {
    const auto scope = tf::Graph().as_default();
    const tf::Variable w({1.F, 2.F});
    tf::GradientTape tape;
    const Tensor y = tf::map_fn(
        [&](const Tensor& row) { return tf::cond(row > 0, [&] { return row * w; }, [&] { return -w; }); }, w.value());
    memory = tape.gradient(y, w).shared_data();
    EXPECT_FALSE(memory.expired());
  }
  EXPECT_TRUE(memory.expired());
}

TEST(ControlFlow, ATensorArrayTakesOnlyIntegersAsIndices) {
  const tf::TensorArray rows = tf::TensorArray(tf::float32).unstack(tf::constant({1.F, 2.F}));
  EXPECT_TRUE(is_close(rows.read(tf::constant(std::int64_t{1})), 2));
  EXPECT_THAT([&] { rows.read(tf::constant(1.5F)); }, throws<tf::InvalidArgumentError>("an integer, got float32"));
}

TEST(ControlFlow, CondKnowsOfATensorArrayOnlyWhatHoldsInBothBranches) {
  const auto stacked = tf::function([](const Tensor& flag) {
    const auto ones = [](const tf::Shape& shape) { return tf::TensorArray(tf::float32).unstack(tf::ones(shape)); };
    const auto [rows, same] = tf::cond(
        flag, [&] { return std::pair(ones({1, 2}), ones({4, 5})); },
        [&] { return std::pair(ones({2, 3}), ones({4, 5})); });
    EXPECT_EQ(rows.element_shape(), tf::Shape{-1});
    EXPECT_EQ(same.element_shape(), tf::Shape{5});
    return rows.stack();
  });
  EXPECT_TRUE(is_close(stacked(tf::constant(true)), tf::ones({1, 2})));
  EXPECT_TRUE(is_close(stacked(tf::constant(false)), tf::ones({2, 3})));
}

}  // namespace
