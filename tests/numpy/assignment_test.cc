#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/numpy/indexing.h"

namespace {

namespace np = tf::np;

TEST(NumpyAssignment, WritesInPlaceOnlyWhatNobodyElseSees) {
  tf::Tensor x = np::zeros({2, 2});
  const tf::Tensor copy = x;
  np::at(x, 0, 0) = 1;
  const void* memory = x.bytes().data();
  np::at(x, tf::all, 1) = {2, 3};
  EXPECT_EQ(x.bytes().data(), memory);
  np::at(x, tf::slice(tf::none, tf::none, -1)) = x;
  EXPECT_TRUE(is_close(x, {{0, 3}, {1, 2}}));
  EXPECT_TRUE(is_close(copy, {{0, 0}, {0, 0}}));

  const tf::Variable variable({1, 2, 3});
  const tf::Tensor before = variable;
  np::at(variable, tf::slice(1, tf::none)) *= 2;
  EXPECT_TRUE(is_close(variable, {1, 4, 6}));
  EXPECT_TRUE(is_close(before, {1, 2, 3}));
}

TEST(NumpyAssignment, HasAGradient) {
  const tf::Variable x({1.0, 2.0, 3.0});
  const tf::Variable value(5.0);
  tf::GradientTape tape;
  tf::Tensor y = x;
  np::at(y, tf::slice(1, tf::none)) = value;
  const auto gradients = tape.gradient(y * y, {x, value});
  EXPECT_TRUE(is_close(gradients[0], {2, 0, 0}));
  EXPECT_TRUE(is_close(gradients[1], 20));
}

}  // namespace
