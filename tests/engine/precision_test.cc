// Opting in to bfloat16.
#include "tfcpp/engine/precision.h"

#include "engine/planned.h"
#include "tfcpp/ops/nn.h"

namespace {

using tf::Tensor;
using tf::testing::noise;

Tensor narrowed(const Tensor& x) { return tf::cast(x, tf::bfloat16); }
Tensor rounded(const Tensor& x) { return tf::cast(narrowed(x), tf::float32); }
float distance(const Tensor& a, const Tensor& b) {
  return (tf::reduce_max(tf::abs(a - b)) / tf::reduce_max(tf::abs(b))).item<float>();
}

/// The result is that of the rounded factors or, where rounding would not be faster, that of the factors as they are.
template <class Product>
void check_product(const tf::Shape& left, const tf::Shape& right, Product product) {
  const Tensor x = noise(left);
  const tf::Variable w(noise(right));
  const auto steady = tf::function([&](const Tensor& in) { return product(in, w); });
  const auto changing = tf::function(product);
  std::vector<Tensor> results;
  {
    const auto coarse = tf::use_precision(tf::bfloat16);
    results = {steady(x), changing(x, w.value())};
  }
  const Tensor fine = steady(x);
  const auto reference = tf::use_backend(tf::Backend::tensorflow);
  EXPECT_LT(distance(fine, product(x, w)), 1e-5);
  for (const Tensor& result : results)
    EXPECT_LT(std::min(distance(result, product(rounded(x), rounded(w))), distance(result, fine)), 1e-5) << right;
}

TEST(Precision, ProductsRoundOnlyTheirFactors) {
  for (const auto [rows, depth, columns] : {std::array{1, 33, 17}, {50, 128, 64}, {1001, 75, 130}, {7, 4099, 70}}) {
    check_product({rows, depth}, {depth, columns}, [](const Tensor& a, const Tensor& b) { return tf::matmul(a, b); });
    check_product({rows, depth}, {columns, depth},
                  [](const Tensor& a, const Tensor& b) { return tf::matmul(a, b, {.transpose_b = true}); });
  }
  const auto convolve = [](const Tensor& a, const Tensor& b) { return tf::nn::conv2d(a, b, 2, "same"); };
  check_product({2, 37, 41, 3}, {7, 7, 3, 24}, convolve);
  check_product({1, 9, 9, 65}, {1, 1, 65, 80}, convolve);
  EXPECT_THROW(std::ignore = tf::use_precision(tf::float16), tf::InvalidArgumentError);
}

TEST(Precision, CastsRoundAsTensorFlowsDo) {
  const Tensor x = tf::concat({noise({1001}), tf::constant({1.00390625F, 1.01171875F, 3.4e38F, -INFINITY, NAN})}, 0);
  const Tensor eager = rounded(x);
  const Tensor planned = tf::function(rounded)(x);
  const auto reference = tf::use_backend(tf::Backend::tensorflow);
  EXPECT_TRUE(tf::testing::agrees(eager, {rounded(x)}));
  EXPECT_TRUE(tf::testing::agrees(planned, {rounded(x)}));
}

TEST(Precision, AGraphInBfloat16RunsNatively) {
  const Tensor x = narrowed(noise({40, 64}));
  const tf::Variable w(noise({64, 48}));
  const auto body = [&](const Tensor& in) {
    return tf::tanh(tf::matmul(in, narrowed(w)) * narrowed(tf::constant(0.25F)));
  };
  const auto traced = tf::function(body);
  const Tensor result = traced(x);
  EXPECT_EQ(result.dtype(), tf::bfloat16);
  EXPECT_TRUE(traced.explain().fallback_ops.empty());
  const auto reference = tf::use_backend(tf::Backend::tensorflow);
  const Tensor exact = tf::tanh(tf::matmul(tf::cast(x, tf::float32), rounded(w)) * 0.25);
  EXPECT_LT(distance(tf::cast(result, tf::float32), exact), 1.F / 256);
}

}  // namespace
