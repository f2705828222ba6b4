#include "support/expect.h"
#include "tfcpp/raw_ops.h"

namespace {

TEST(BroadcastAxes, MatchLibtensorflow) {
  const std::vector<std::vector<int>> shapes{{}, {1}, {3}, {1, 1}, {1, 3}, {2, 1}, {2, 3}, {0, 1, 3}, {1, 2, 3}};
  for (const auto& a : shapes) {
    for (const auto& b : shapes) {
      const auto native = tf::raw_ops::BroadcastGradientArgs(tf::constant(a), tf::constant(b));
      const auto backend = tf::use_backend(tf::Backend::tensorflow);
      const auto reference = tf::raw_ops::BroadcastGradientArgs(tf::constant(a), tf::constant(b));
      EXPECT_TRUE(is_close(native.r0, reference.r0));
      EXPECT_TRUE(is_close(native.r1, reference.r1));
    }
  }
  EXPECT_THROW(tf::raw_ops::BroadcastGradientArgs(tf::constant({2}), tf::constant({3})), tf::InvalidArgumentError);
}

}  // namespace
