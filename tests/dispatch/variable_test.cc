#include "tfcpp/dispatch/variable.h"

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/raw_ops.h"

namespace {

namespace raw = tf::raw_ops;
using tf::constant;
using tf::InvalidArgumentError;

TEST(Variable, CopiesNameOneVariable) {
  const tf::Variable v({1, 2}, {.trainable = false, .name = "v", .dtype = tf::float64});
  const std::vector copies{v};
  copies[0].assign({3, 4}).assign_add({1, 1}).assign_sub({0.5, 0});
  EXPECT_TRUE(is_close(v, constant({3.5, 5}, {.dtype = tf::float64})));
  EXPECT_EQ(v.name(), "v");
  EXPECT_FALSE(v.trainable());
}

TEST(Variable, NoTensorChangesWhenItDoes) {
  const tf::Tensor initial = constant({1.F, 2.F});
  const tf::Variable v(initial);
  const auto step = tf::function([&] { return v.assign_add({1, 1}).value(); });
  v.assign_add({1, 1});
  const tf::Tensor read = v;
  const tf::Tensor returned = step();
  step();
  v.assign_add({1, 1});
  EXPECT_TRUE(is_close(initial, {1, 2}));
  EXPECT_TRUE(is_close(read, {2, 3}));
  EXPECT_TRUE(is_close(returned, {3, 4}));
  EXPECT_TRUE(is_close(v, {5, 6}));
}

TEST(Variable, KeepsItsShapeAndDType) {
  const tf::Variable v({1.F, 2.F}, {.name = "v"});
  const auto assign = tf::function([&](const tf::Tensor& x) { v.assign(x); }, {.input_signature = {{{-1}}}});
  EXPECT_THAT([&] { v.assign({1, 2, 3}); }, throws<InvalidArgumentError>("'v' holds float32(2,)"));
  EXPECT_THAT([&] { v.assign_add(constant({1, 2})); }, throws<InvalidArgumentError>("int32"));
  EXPECT_THROW(raw::AssignVariableOp(v.handle(), tf::ones({3})), InvalidArgumentError);
  EXPECT_THROW(assign(tf::ones({3})), InvalidArgumentError);
  EXPECT_THROW(tf::Variable(constant(1), {.dtype = tf::float32}), InvalidArgumentError);
  EXPECT_TRUE(is_close(v, {1, 2}));
}

TEST(Variable, HoldsStrings) {
  const tf::Variable v("a");
  v.assign(v + constant("b"));
  EXPECT_TRUE(is_close(v, "ab"));
}

TEST(Variable, WorksWithLibtensorflowsResourceOps) {
  const tf::Variable v({1.F, 2.F, 3.F});
  const tf::Variable velocity(tf::ones({3}));
  const tf::Tensor before = v;
  const auto update = [&] {
    raw::ResourceScatterAdd(v.handle(), constant({2}), constant({10.F}));
    raw::ResourceApplyMomentum(v.handle(), velocity.handle(), constant(1.F), tf::ones({3}), constant(2.F));
    return raw::ResourceGather(v.handle(), constant({2, 0}), tf::float32);
  };
  EXPECT_TRUE(is_close(update(), {10, -2}));
  EXPECT_TRUE(is_close(tf::function(update)(), {13, -9}));
  EXPECT_TRUE(is_close(velocity, {7, 7, 7}));
  EXPECT_TRUE(is_close(before, {1, 2, 3}));
}

TEST(Variable, UpdatesFromThreadsAreAtomic) {
  const tf::Variable total(tf::zeros({1}));
  const auto traced = tf::function([&] { total.assign_add({1}); });
  const std::vector<std::function<void()>> ways{
      [&] { total.assign_add({1}); }, [&] { total.assign_sub({-1}); }, traced, traced,
      [&] { raw::ResourceScatterAdd(total.handle(), constant({0}), constant({1.F})); }};
  on_threads(5, [&](int thread) {
    for (int i = 0; i < 300; ++i) ways[thread]();
  });
  EXPECT_TRUE(is_close(total, {1500}));
}

}  // namespace
