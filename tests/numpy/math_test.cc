#include "tfcpp/numpy/math.h"

#include "support/expect.h"

namespace {

namespace np = tf::np;

TEST(NumpyMath, ComparesUint64WithSignedIntegersExactly) {
  // In float64 the first two would be equal, and as bits the second two.
  constexpr std::int64_t kLarge = std::int64_t{1} << 53;
  const tf::Tensor positive = tf::Literal({kLarge + 1, UINT64_MAX, 7}).to_tensor(tf::uint64);
  const tf::Tensor either = tf::Literal({kLarge, -1, 7}).to_tensor(tf::int64);
  EXPECT_TRUE(is_close(np::equal(positive, either), {false, false, true}));
  EXPECT_TRUE(is_close(np::greater(positive, either), {true, true, false}));
  EXPECT_TRUE(is_close(np::less(either, positive), {true, true, false}));
  EXPECT_TRUE(is_close(np::greater_equal(positive, -1), {true, true, true}));
  EXPECT_TRUE(is_close(np::not_equal(7, positive), {true, true, false}));
  EXPECT_TRUE(is_close(np::less(either, UINT64_MAX), {true, true, true}));
}

}  // namespace
