// How a compiled function behaves: state, order of effects, segments and threads.
#include <thread>

#include "support/expect.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/raw_ops.h"

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const void* address_of(const tf::Variable& variable) { return variable.value().buffer().data(); }

TEST(Plan, UpdatesAVariableInPlaceOnlyIfNobodyHoldsItsValue) {
  const tf::Variable v({1.F, 2.F});
  const auto doubled = tf::function([&] { v.assign(v * 2); });
  const void* before = address_of(v);
  doubled();
  EXPECT_EQ(address_of(v), before);

  const tf::Tensor held = v;
  doubled();
  EXPECT_TRUE(is_close(held, {2, 4}));
  EXPECT_TRUE(is_close(v, {4, 8}));
}

TEST(Plan, ResultsOutliveLaterCalls) {
  const tf::Variable v(1.F);
  const auto step = tf::function([&] {
    const tf::Tensor old = v;
    return std::pair(old, v.assign_add(1).value());
  });
  const auto first = step();
  step();
  EXPECT_TRUE(is_close(first.first, 1));
  EXPECT_TRUE(is_close(first.second, 2));
}

TEST(Plan, SwapsVariables) {
  const tf::Variable a({1.F, 2.F});
  const tf::Variable b({10.F, 20.F});
  const auto exchange = tf::function([&] {
    const tf::Tensor sum = a + b;
    b.assign(a - b);
    a.assign(sum);
  });
  exchange();
  EXPECT_TRUE(is_close(a, {11, 22}));
  EXPECT_TRUE(is_close(b, {-9, -18}));
}

TEST(Plan, SeesThatTwoHandlesNameOneVariable) {
  const tf::Variable a(1.F);
  const tf::Variable b(1.F);
  const auto write_then_read = tf::function([&](const tf::Tensor& handle) {
    a.assign_add(1);
    return tf::raw_ops::ReadVariableOp(handle, tf::float32);
  });
  EXPECT_TRUE(is_close(write_then_read(b.handle()), 1));
  EXPECT_TRUE(is_close(write_then_read(a.handle()), 3));
}

TEST(Plan, AFailureKeepsEarlierWritesAndDropsLaterOnes) {
  const std::vector<std::function<tf::Tensor(const tf::Tensor&)>> failing{
      [](const tf::Tensor& x) { return tf::gather(x, 5); },
      [](const tf::Tensor& x) { return tf::raw_ops::CheckNumerics(x / 0, "not finite"); },
      [](const tf::Tensor& x) { return tf::cast(tf::floordiv(tf::cast(x, tf::int32), 0), tf::float32); },
  };
  for (const tf::Backend backend : {tf::Backend::native, tf::Backend::tensorflow}) {
    const auto chosen = tf::use_backend(backend);
    for (const auto& fail : failing) {
      const tf::Variable earlier(0.F);
      const tf::Variable later(0.F);
      const auto f = tf::function([&](const tf::Tensor& x) {
        earlier.assign_add(1);
        const tf::Tensor next = later + 1;
        const tf::Tensor result = fail(x);
        later.assign(next);
        return result;
      });
      EXPECT_THROW(f(tf::ones({2})), tf::InvalidArgumentError);
      EXPECT_TRUE(is_close(earlier, 1));
      EXPECT_TRUE(is_close(later, 0));
    }
  }
}

TEST(Plan, ContinuesAfterAShapeThatDependsOnData) {
  const auto f = tf::function([](const tf::Tensor& x) {
    const tf::Tensor distinct = tf::raw_ops::Unique(x * 2).y;
    return tf::reshape(distinct + tf::reduce_sum(x), tf::concat({tf::constant({1}), tf::shape(distinct)}, 0));
  });
  EXPECT_TRUE(is_close(f(tf::constant({1.F, 1.F, 2.F})), {{6, 8}}));
  EXPECT_TRUE(is_close(f(tf::constant({1.F, 3.F, 2.F})), {{8, 12, 10}}));
  EXPECT_THAT(f.explain().fallback_ops, ElementsAre("Unique"));
}

TEST(Plan, LendsAVariableToLibtensorflowBetweenNativeWrites) {
  const tf::Variable v({0.F, 0.F});
  const auto f = tf::function([&] {
    v.assign_add({1, 1});
    tf::raw_ops::ResourceScatterMul(v.handle(), tf::constant({1}), tf::constant({11.F}));
    return v.assign(v * 2).value();
  });
  EXPECT_TRUE(is_close(f(), {2, 22}));
  EXPECT_TRUE(is_close(f(), {6, 506}));
}

TEST(Plan, ScattersIntoAVariableInPlace) {
  const tf::Variable v({{1.F, 2.F}, {3.F, 4.F}});
  const auto subtract = tf::function(
      [&](const tf::Tensor& rows) { tf::raw_ops::ResourceScatterSub(v.handle(), rows, tf::ones({2, 2})); });
  subtract(tf::constant({1, 1}));
  const void* before = address_of(v);
  subtract(tf::constant({0, 1}));
  EXPECT_EQ(address_of(v), before);
  const tf::Tensor held = v;
  EXPECT_THROW(subtract(tf::constant({0, 2})), tf::InvalidArgumentError);
  tf::raw_ops::ResourceScatterUpdate(v.handle(), tf::constant(0), tf::constant({7.F, 8.F}));
  EXPECT_TRUE(is_close(held, {{0, 1}, {0, 1}}));
  EXPECT_TRUE(is_close(v, {{7, 8}, {0, 1}}));
}

TEST(Plan, AnAssertionThatHoldsNeedsNoLibtensorflow) {
  const auto f = tf::function([](const tf::Tensor& x) {
    tf::raw_ops::Assert(tf::size(x) > 0, {x});
    tf::raw_ops::Assert(x > 0, {x});
    return x * 2;
  });
  EXPECT_TRUE(is_close(f(tf::constant(2.F)), 4));
  EXPECT_THAT(f.explain().fallback_ops, IsEmpty());
  EXPECT_THROW(f(tf::constant(-2.F)), tf::InvalidArgumentError);
}

TEST(Plan, IgnoresTheShapeOfAnOutputThatNothingUses) {
  const auto f = tf::function([](const tf::Tensor& x) { return tf::raw_ops::Svd(x, {.compute_uv = false}).s * 2; });
  EXPECT_TRUE(is_close(f(tf::constant({{3.F, 0.F}, {0.F, 4.F}})), {8, 6}));
}

TEST(Plan, PacksAFilterAgainWhenItChanges) {
  const tf::Variable filter(tf::ones({1, 1, 1, 1}));
  const auto f =
      tf::function([&](const tf::Tensor& x) { return tf::reduce_sum(tf::nn::conv2d(x, filter, 1, "same")); });
  const tf::Tensor x = tf::ones({1, 2, 2, 1});
  EXPECT_TRUE(is_close(f(x), 4));
  filter.assign_add(tf::ones({1, 1, 1, 1}));
  EXPECT_TRUE(is_close(f(x), 8));
}

TEST(Plan, KeepsABoundedNumberOfPlans) {
  const auto f = tf::function([](const tf::Tensor& x) { return tf::reduce_sum(x * 2); },
                              {.input_signature = {{{-1}, tf::float32}}});
  for (int length = 1; length <= 200; ++length) EXPECT_TRUE(is_close(f(tf::ones({length})), 2 * length));
  EXPECT_EQ(f.explain().plans.size(), 32);
  EXPECT_THAT(f.explain().fallback_ops, IsEmpty());
}

TEST(Plan, RunsAtomicallyOnManyThreads) {
  constexpr int kThreads = 8;
  constexpr int kCalls = 200;
  const tf::Variable up(tf::zeros({100000}));
  const tf::Variable down(0.F);
  const auto step = tf::function([&] { return tf::reduce_max(up.assign(up + 1)) + down.assign_sub(1); });
  {
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int call = 0; call < kCalls; ++call) ASSERT_EQ(step().item<float>(), 0);
      });
    }
  }
  EXPECT_TRUE(is_close(tf::reduce_min(up), kThreads * kCalls));
}

}  // namespace
