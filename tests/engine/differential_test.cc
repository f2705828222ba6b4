// The engine against libtensorflow. CTest runs these again with AVX2 forced, and with three threads.
#include "engine/random_graph.h"
#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/core/config.h"
#include "tfcpp/dispatch/function.h"

namespace {

using tf::testing::kTolerance;
using tf::testing::RandomGraph;

void check_random_graph(unsigned seed, bool large) {
  const RandomGraph graph(seed, large);
  const auto expected = [&] {
    const auto reference = tf::use_backend(tf::Backend::tensorflow);
    return RandomGraph(graph).apply(graph.inputs);
  }();
  const auto compute = [&](const std::vector<tf::Tensor>& inputs) {
    std::vector<tf::Tensor> results;
    for (const auto& item : RandomGraph(graph).apply(inputs)) results.push_back(item.tensor);
    return results;
  };
  const auto traced = tf::function(compute);
  const auto ways = {compute(graph.inputs), traced(graph.inputs), traced(graph.inputs)};
  for (const auto& results : ways) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      ASSERT_TRUE(agrees(results[i], expected[i]))
          << "seed " << seed << ", way " << &results - ways.begin() << ", result " << i << '\n'
          << traced.explain();
    }
  }
}

TEST(Differential, UsesTheInstructionSetAskedFor) {
  const bool forced = std::getenv("TFCPP_MAX_ISA") != nullptr;
  EXPECT_EQ(tf::config::instruction_set(), !forced && __builtin_cpu_supports("avx512vl") ? "AVX-512"
                                           : __builtin_cpu_supports("avx2")              ? "AVX2"
                                                                                         : "SSE2");
}

TEST(Differential, SmallRandomGraphs) {
  for (unsigned seed = 0; seed < 1500; ++seed) check_random_graph(seed, false);
}

TEST(Differential, LargeRandomGraphs) {
  for (unsigned seed = 0; seed < 40; ++seed) check_random_graph(seed, true);
}

TEST(Differential, UnaryOpsOverTheirWholeRange) {
  std::vector<float> values{0, -0.F, NAN, INFINITY, -INFINITY, 88.5, 88.8, -87, -90, -200, 3e38, -3e38};
  for (int exponent = -120; exponent < 120; exponent += 3)
    values.insert(values.end(), {std::ldexp(1.37F, exponent), std::ldexp(-1.61F, exponent)});
  const tf::Tensor x = tf::constant(values);
  for (const char* op : {"Exp", "Log", "Sqrt", "Rsqrt", "Reciprocal", "Tanh", "Sigmoid", "Floor", "Sign", "Square",
                         "Relu6", "Elu", "Erf", "Erfc"}) {
    const tf::Tensor native = tf::execute(op, {x})[0];
    const auto reference = tf::use_backend(tf::Backend::tensorflow);
    EXPECT_TRUE(is_close(native, tf::execute(op, {x})[0], 2e-6)) << op;
  }
}

TEST(Differential, IntegerAndDoubleOps) {
  for (const tf::DType dtype : {tf::int32, tf::int64, tf::float64}) {
    const auto compute = [](const tf::Tensor& x) {
      const tf::Tensor y = tf::maximum(tf::abs(x) * 3 - tf::square(x[0]), -x);
      return std::vector{y,
                         y >= x,
                         tf::floordiv(x, 4),
                         tf::floormod(x, -4),
                         tf::floordiv(-7, x * 2 + 1),
                         tf::floormod(y, x * 2 + 1),
                         tf::reduce_sum(y, {.axis = 0}),
                         tf::reduce_prod(tf::minimum(tf::abs(x) + 1, 2), {.axis = 1}),
                         tf::reduce_min(y),
                         tf::argmax(y, {.axis = 1, .output_type = tf::int32}),
                         tf::cast(y, tf::bool_),
                         tf::cast(y, tf::float32)};
    };
    const tf::Tensor x = tf::cast(
        tf::random::stateless_uniform({301, 19}, {1, 2}, {.minval = -9, .maxval = 9, .dtype = tf::int32}), dtype);
    const auto eager = compute(x);
    const auto traced = tf::function(compute)(x);
    const auto reference = tf::use_backend(tf::Backend::tensorflow);
    const auto expected = compute(x);
    for (std::size_t i = 0; i < expected.size(); ++i)
      EXPECT_TRUE(is_close(eager[i], expected[i]) && is_close(traced[i], expected[i])) << dtype << ' ' << i;
  }
}

TEST(Differential, LargeAndSmallProductsOfEveryLayout) {
  const auto whole_numbers = [](std::int64_t rows, std::int64_t columns, bool flipped) {
    return tf::floor(
        tf::random::stateless_uniform(flipped ? tf::Shape{columns, rows} : tf::Shape{rows, columns}, {rows, columns}) *
            7 -
        3);
  };
  // Long in each dimension in turn, and then tiny.
  for (const auto& [rows, depth, columns] :
       {std::array{1031, 37, 29}, {37, 1031, 29}, {61, 3001, 70}, {515, 260, 530}, {37, 29, 1031}, {3, 5, 19}}) {
    for (const int layout : {0, 1, 2, 3}) {
      const tf::MatmulOptions options{.transpose_a = layout % 2 == 1, .transpose_b = layout > 1};
      const tf::Tensor a = whole_numbers(rows, depth, options.transpose_a);
      const tf::Tensor b = whole_numbers(depth, columns, options.transpose_b);
      const tf::Tensor native = tf::matmul(a, b, options);
      const auto reference = tf::use_backend(tf::Backend::tensorflow);
      EXPECT_TRUE(is_close(native, tf::matmul(a, b, options))) << rows << ' ' << depth << ' ' << layout;
    }
  }
}

TEST(Differential, LargeRearrangements) {
  const tf::Tensor x = tf::random::stateless_uniform({6, 128, 300}, {5, 6});
  const auto compute = [&] {
    std::vector results = tf::execute("Split", {tf::constant(0), x}, {{"num_split", 3}});
    results.insert(results.end(),
                   {x[tf::slice(1, 5)], tf::transpose(x, {.perm = {0, 2, 1}}), tf::transpose(x),
                    tf::reshape(x, {768, 100, 3})(tf::all, tf::slice(tf::none, tf::none, -1)),
                    tf::transpose(tf::cast(tf::reshape(x, {768, 100, 3}) * 200, tf::uint8), {.perm = {1, 0, 2}}),
                    tf::concat({x, x[tf::slice(0, 1)]}, 0), tf::stack({x, -x}, {.axis = -1}),
                    tf::gather(x, 299 - tf::range(150) * 2, {.axis = 2}), tf::argmax(x, {.axis = 1})});
    return results;
  };
  const auto actual = compute();
  const auto reference = tf::use_backend(tf::Backend::tensorflow);
  const auto expected = compute();
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(is_close(actual[i], expected[i], 0)) << i;
}

TEST(Differential, ASliceThatSharesMemoryOutlivesAnUpdate) {
  const tf::Variable v(tf::ones({4, 20000}));
  const tf::Tensor rows = v[tf::slice(1, 3)];
  v.assign_add(tf::ones({4, 20000}));
  EXPECT_TRUE(is_close(tf::reduce_max(rows), 1));
}

TEST(Differential, TiledTrainingSteps) {
  const auto train = [](tf::Backend backend) {
    const auto chosen = tf::use_backend(backend);
    const auto weight = [](const tf::Sizes& shape) {
      return tf::Variable(tf::random::stateless_uniform(shape, {3, 4}, {.minval = -0.2, .maxval = 0.2}));
    };
    const std::vector weights{weight({3, 3, 3, 24}), weight({24}), weight({3, 3, 24, 24}), weight({24, 7})};
    const auto step = tf::function([&](const tf::Tensor& x, const tf::Tensor& labels) {
      tf::GradientTape tape;
      tf::Tensor h =
          tf::nn::max_pool2d(tf::nn::bias_add(tf::nn::conv2d(x, weights[0], 1, "valid"), weights[1]), 2, 2, "valid");
      h += tf::tanh(tf::nn::conv2d(h, weights[2], 1, "same"));
      const tf::Tensor logits = tf::matmul(tf::reduce_mean(h, {.axis = {1, 2}}), weights[3]);
      const tf::Tensor loss = tf::reduce_mean(tf::nn::sparse_softmax_cross_entropy_with_logits(labels, logits));
      const auto gradients = tape.gradient(loss, weights);
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i].assign_sub(0.1 * gradients[i]);
      return loss;
    });
    constexpr int kBatch = 67;
    std::vector<tf::Tensor> results(3);
    for (int i = 0; i < 3; ++i)
      results[i] = step(tf::random::stateless_uniform({kBatch, 29, 31, 3}, {i, 0}), tf::range(kBatch) % 7);
    results.insert(results.end(), weights.begin(), weights.end());
    if (backend == tf::Backend::native) {
      EXPECT_THAT(step.explain().plans.at(0).steps, testing::Contains(testing::HasSubstr("Tiled")).Times(1))
          << step.explain();
      EXPECT_THAT(step.explain().fallback_ops, testing::IsEmpty());
    }
    return results;
  };
  const auto actual = train(tf::Backend::native);
  const auto expected = train(tf::Backend::tensorflow);
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(is_close(actual[i], expected[i], kTolerance)) << i;
}

}  // namespace
