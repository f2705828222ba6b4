// Each fusion happens, and gives libtensorflow's result. CTest runs these again for each instruction set.
#include "engine/planned.h"
#include "tfcpp/engine/profile.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/segment.h"
#include "tfcpp/raw_ops.h"

namespace {

namespace raw = tf::raw_ops;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;
using tf::testing::checked_steps;
using tf::testing::noise;
using In = const std::vector<tf::Tensor>&;

tf::Tensor raw_einsum(const std::string& equation, const tf::Tensor& a, const tf::Tensor& b) {
  return tf::execute("Einsum", {a, b}, {{"equation", equation}})[0];
}

tf::Tensor with_value_at(const tf::Tensor& tensor, std::int64_t index, float value) {
  tf::Tensor copy = tensor;
  copy.mutable_values<float>()[index] = value;
  return copy;
}

struct Convolution {
  tf::Shape images;
  tf::Shape filter;
  std::int64_t stride = 1;
  std::string padding = "SAME";
  std::int64_t dilation = 1;

  tf::Tensor operator()(const tf::Tensor& x, const tf::Tensor& weights) const {
    return raw::Conv2D(x, weights, {1, stride, stride, 1}, padding, {.dilations = {1, dilation, dilation, 1}});
  }
};

const std::vector<Convolution>& convolutions() {
  static const std::vector<Convolution> all{
      {{1, 37, 41, 3}, {7, 7, 3, 24}, 2},
      {{3, 9, 7, 130}, {3, 3, 130, 70}},
      {{1, 30, 27, 33}, {3, 3, 33, 50}},
      {{1, 6, 10, 64}, {3, 3, 64, 80}},
      {{1, 13, 13, 200}, {3, 3, 200, 130}},
      {{2, 21, 18, 32}, {3, 3, 32, 48}, 1, "VALID"},
      {{1, 14, 14, 300}, {1, 1, 300, 145}, 2},
      {{1, 5, 3, 1100}, {1, 1, 1100, 200}},
      {{2, 11, 13, 12}, {3, 2, 4, 21}},
      {{1, 19, 23, 37}, {5, 5, 1, 37}},
      {{2, 9, 14, 20}, {7, 7, 1, 20}},
      {{1, 12, 21, 20}, {5, 5, 1, 20}, 2},
      {{1, 16, 16, 8}, {3, 3, 8, 16}, 1, "SAME", 3},
      {{1, 90, 80, 40}, {3, 3, 40, 17}, 2},
  };
  return all;
}

TEST(Fusion, ConvolutionTakesBatchNormResidualAndClamp) {
  for (const Convolution& convolve : convolutions()) {
    const tf::Shape channels{convolve.filter[3]};
    const tf::Variable filter(noise(convolve.filter) / 8);
    const tf::Variable bias(noise(channels));
    const tf::Variable variance(noise(channels) + 2);
    const tf::Tensor x = noise(convolve.images);
    const auto body = [&](In in) {
      const tf::Tensor factor = tf::rsqrt(variance + 1e-3);
      return tf::nn::relu6(tf::nn::bias_add(convolve(in[0], filter), bias) * factor + (0.5 - bias * factor) + in[1]);
    };
    EXPECT_THAT(checked_steps({x, noise(convolve(x, filter).shape())}, body),
                ElementsAre("Conv2D+BiasAdd+Mul+AddV2+AddV2+Relu6"))
        << convolve.filter;
  }
}

TEST(Fusion, ConvolutionIsNotFiniteWhereTensorFlowsIsNot) {
  for (const Convolution& convolve : convolutions()) {
    const tf::Tensor x = noise(convolve.images);
    const tf::Tensor filter = noise(convolve.filter);
    for (const float special : {NAN, INFINITY}) {
      const auto check = [&](const tf::Tensor& images, const tf::Tensor& weights) {
        checked_steps({images}, [&](In in) { return tf::nn::relu(convolve(in[0], weights)); }, false);
      };
      check(with_value_at(x, x.size() / 2, special), filter);
      check(x, with_value_at(filter, 0, special));
    }
  }
}

TEST(Fusion, ConvolutionGradientsOfEverySize) {
  for (const Convolution& convolve : convolutions()) {
    if (convolve.dilation > 1 || convolve.images[3] != convolve.filter[2]) continue;
    const tf::Tensor x = noise(convolve.images);
    const tf::Tensor filter = noise(convolve.filter);
    const tf::Tensor arriving = noise(convolve(x, filter).shape());
    const std::vector<std::int64_t> strides{1, convolve.stride, convolve.stride, 1};
    for (const bool finite : {true, false}) {
      const std::vector inputs{finite ? arriving : with_value_at(arriving, arriving.size() / 2, INFINITY)};
      checked_steps(
          inputs,
          [&](In in) { return raw::Conv2DBackpropInput(tf::shape(x), filter, in[0], strides, convolve.padding); },
          finite);
      checked_steps(
          inputs,
          [&](In in) { return raw::Conv2DBackpropFilter(x, tf::shape(filter), in[0], strides, convolve.padding); },
          finite);
    }
  }
}

TEST(Fusion, ConvolutionGradientsBehindAMaxPoolSkipTheZeros) {
  const std::vector<std::pair<Convolution, std::int64_t>> cases{{{{5, 13, 13, 32}, {3, 3, 32, 64}, 1, "VALID"}, 2},
                                                                {{{2, 31, 20, 19}, {3, 2, 19, 70}}, 3},
                                                                {{{1, 23, 24, 50}, {2, 3, 50, 9}, 2}, 3}};
  for (const auto& [convolve, size] : cases) {
    const std::vector<std::int64_t> strides{1, convolve.stride, convolve.stride, 1};
    const std::vector<std::int64_t> window{1, size, size, 1};
    const std::vector<std::int64_t> overlapping{1, 2, 2, 1};
    const tf::Tensor x = noise(convolve.images);
    const tf::Tensor filter = noise(convolve.filter);
    const tf::Tensor y = tf::nn::relu(convolve(x, filter));
    const tf::Tensor pooled = raw::MaxPool(y, window, overlapping, "VALID");
    const auto gradients = [&](In in) {
      const tf::Tensor dense =
          raw::ReluGrad(raw::MaxPoolGrad(in[2], pooled, in[3], window, overlapping, "VALID"), in[2]);
      const auto flat = [](const tf::Tensor& gradient) { return tf::reshape(gradient, {-1}); };
      return tf::concat({flat(raw::Conv2DBackpropInput(tf::shape(x), in[1], dense, strides, convolve.padding)),
                         flat(raw::Conv2DBackpropFilter(in[0], tf::shape(filter), dense, strides, convolve.padding)),
                         raw::BiasAddGrad(dense)},
                        0);
    };
    const tf::Tensor arriving = noise(pooled.shape());
    EXPECT_THAT(checked_steps({x, filter, y, arriving}, gradients), Contains(testing::StartsWith("Sparse")).Times(2));
    checked_steps({with_value_at(x, x.size() / 2, NAN), filter, y, arriving}, gradients, false);
    // An input gradient may spread what is not finite, as in the random graphs.
    const std::vector infinite{x, with_value_at(filter, 7, INFINITY), y, arriving};
    const tf::Tensor planned = tf::function(gradients)(infinite);
    const auto reference = tf::use_backend(tf::Backend::tensorflow);
    EXPECT_TRUE(tf::testing::agrees(planned, {gradients(infinite), false, true, true}));
  }
}

TEST(Fusion, OnlyThePixelsThatAStrideReadsAreComputed) {
  const Convolution same;
  const Convolution strided{{}, {}, 2};
  const tf::Variable wide(noise({3, 2, 5, 7}));
  const tf::Variable narrow(noise({1, 1, 7, 5}));
  const tf::Variable last(noise({1, 1, 5, 4}));
  const auto block = [&](In in) { return tf::nn::relu(same(tf::nn::relu(same(in[0], wide)), narrow) + in[0]); };
  for (const tf::Shape& images : {tf::Shape{2, 9, 8, 5}, tf::Shape{1, 1, 6, 5}}) {
    EXPECT_THAT(checked_steps({noise(images)}, [&](In in) { return strided(block(in), last); }),
                Contains("StridedSlice"));
    const auto also_whole = [&](In in) {
      const tf::Tensor y = block(in);
      return strided(y, last) + tf::reduce_mean(y);
    };
    EXPECT_THAT(checked_steps({noise(images)}, also_whole), Not(Contains("StridedSlice")));
  }
}

TEST(Fusion, PaddingAndFusedBatchNormJoinADepthwiseConvolution) {
  for (const std::int64_t channels : {5, 32, 50}) {
    const tf::Variable filter(noise({3, 3, channels, 1}));
    const tf::Variable numbers(noise({channels}) + 2);
    const auto body = [&](In in) {
      const tf::Tensor padded = raw::Pad(in[0], tf::constant({{0, 0}, {0, 1}, {2, 1}, {0, 0}}));
      const tf::Tensor y = raw::DepthwiseConv2dNative(padded, filter, {1, 2, 2, 1}, "VALID");
      return raw::FusedBatchNormV3(y, numbers, -numbers, numbers / 3, numbers, {.is_training = false}).y;
    };
    EXPECT_THAT(checked_steps({noise({2, 17, 30, channels})}, body),
                ElementsAre("DepthwiseConv2dNative+Sub+Mul+AddV2"));
  }
}

TEST(Fusion, SpaceAndBatchTradePlacesNatively) {
  const tf::Tensor amounts = tf::constant({{1, 2}, {0, 2}});
  const auto there = [&](In in) { return raw::SpaceToBatchND(in[0], tf::constant({2, 3}), amounts); };
  const auto back = [&](In in) { return raw::BatchToSpaceND(in[0], tf::constant({2, 3}), amounts); };
  EXPECT_THAT(checked_steps({noise({2, 5, 7, 4})}, there), ElementsAre("Pad", "Transpose"));
  EXPECT_THAT(checked_steps({noise({12, 4, 3, 2, 2})}, back), ElementsAre("Transpose", "Slice"));
  EXPECT_THROW(tf::function(there)(std::vector{noise({2, 4, 7, 4})}), tf::InvalidArgumentError);
}

TEST(Fusion, AResultThatIsNeededElsewhereEndsTheEpilogue) {
  const tf::Variable w(noise({9, 20}));
  const auto body = [&](In in) {
    const tf::Tensor y = tf::matmul(in[0], w) * 2;
    return tf::nn::relu(y) - tf::reduce_max(y);
  };
  EXPECT_THAT(checked_steps({noise({7, 9})}, body), ElementsAre("MatMul+Mul", "Max", "Relu+Sub"));
}

TEST(Fusion, OnlyWhatIsTheSameInEveryRowIsABias) {
  const tf::Variable w(noise({9, 7}));
  const tf::Variable column(noise({7, 1}));
  EXPECT_THAT(checked_steps({noise({7, 9})}, [&](In in) { return tf::matmul(in[0], w) + column; }),
              ElementsAre("MatMul", "AddV2"));
}

TEST(Fusion, WeightsAreDerivedAgainWhenTheyChange) {
  const tf::Variable w(tf::ones({2, 3}));
  const tf::Variable scale(tf::ones({2}));
  const auto f = tf::function([&](const tf::Tensor& x) { return tf::matmul(x, tf::transpose(w)) * (scale + 1); },
                              {.input_signature = {{{-1, 3}, tf::float32}}});
  EXPECT_TRUE(is_close(f(tf::ones({1, 3})), {{6, 6}}));
  EXPECT_EQ(f.explain().plans[0].steps.size(), 1);
  scale.assign({2, 3});
  EXPECT_TRUE(is_close(f(tf::ones({2, 3})), {{9, 12}, {9, 12}}));
  w.assign_add(w);
  EXPECT_TRUE(is_close(f(tf::ones({1, 3})), {{18, 24}}));
  EXPECT_TRUE(is_close(f(tf::ones({2, 3})), {{18, 24}, {18, 24}}));
}

TEST(Fusion, AVariableThatIsKeptPackedStillHasItsValue) {
  const auto check = [](const tf::Tensor& initial, const tf::Tensor& x, auto apply) {
    const tf::Variable weights(initial + 0);
    const tf::Tensor expected = apply(x, initial);
    {
      const auto f = tf::function([&](const tf::Tensor& in) { return apply(in, weights); });
      EXPECT_TRUE(is_close(f(x), expected));
      EXPECT_TRUE(is_close(f(x[tf::slice(1, 2)]), expected[tf::slice(1, 2)]));
    }
    EXPECT_TRUE(is_close(weights, initial, 0));
  };
  check(noise({150, 37}), noise({3, 37}),
        [](const tf::Tensor& x, const tf::Tensor& w) { return tf::matmul(x, w, {.transpose_b = true}); });
  check(noise({2, 2, 3, 140}), noise({2, 4, 4, 6}), Convolution());
}

TEST(Fusion, ProductsOfEveryArrangement) {
  const std::vector<std::tuple<std::string, tf::Shape, tf::Shape>> cases{
      {"abc,cde->abde", {2, 5, 7}, {7, 3, 17}},
      {"abcd,cde->abe", {2, 5, 3, 7}, {3, 7, 70}},
      {"aecd,abcd->acbe", {2, 9, 3, 5}, {2, 20, 3, 5}},
      {"...ij,...kj->...ik", {3, 1, 6, 9}, {4, 33, 9}},
      {"ib,jb->ijb", {5, 3}, {4, 3}},
      {"i,j->ij", {5}, {19}},
      {"i,i->", {70}, {70}},
      {"bij,bj->bi", {3, 40, 9}, {3, 9}},
      {"ij,j->i", {1001, 75}, {75}},
      {"bj,bj->b", {5, 40}, {5, 40}},
      {"ij,kj->ki", {150, 2100}, {13, 2100}},
      {"bij,bjk->bik", {3, 70, 60}, {3, 60, 90}},
  };
  for (const auto& [equation, left, right] : cases) {
    const tf::Variable weights(noise(right));
    EXPECT_THAT(checked_steps({noise(left), weights}, [&](In in) { return raw_einsum(equation, in[0], in[1]); }),
                ElementsAre("Einsum"));
    EXPECT_THAT(checked_steps({noise(left)}, [&](In in) { return raw_einsum(equation, in[0], weights) + 1; }),
                ElementsAre("Einsum+AddV2"));
  }
  for (const int flips : {0, 1, 2, 3}) {
    const auto body = [&](In in) {
      return raw::BatchMatMulV2(in[0], in[1], {.adj_x = flips > 1, .adj_y = flips % 2 == 1});
    };
    EXPECT_THAT(checked_steps({noise({2, 3, 11, 11}), noise({3, 11, 11})}, body), ElementsAre("BatchMatMulV2"));
  }
  for (const std::string equation : {"ii,ij->ij", "ij,jk->k", "ij,ji->"}) {
    EXPECT_THAT(checked_steps({noise({4, 4})}, [&](In in) { return raw_einsum(equation, in[0], in[0]); }),
                Contains("libtensorflow Einsum"));
  }
}

TEST(Fusion, ABatchOfProductsKeepsItsBiasInTilesOfOne) {
  const tf::Variable bias(noise({700}));
  checked_steps({noise({5, 700, 600}), noise({5, 600})},
                [&](In in) { return raw_einsum("bij,bj->bi", tf::abs(in[0]), in[1]) + bias; });
}

TEST(Fusion, Attention) {
  for (const auto& [batch, queries, keys, heads, width] :
       {std::array{1, 50, 77, 3, 20}, {2, 1, 9, 2, 64}, {1, 130, 130, 1, 8}}) {
    const std::vector inputs{noise({batch, queries, heads, width}), noise({batch, keys, heads, width}),
                             noise({batch, keys, heads, width + 1}), noise({batch, 1, queries, keys}), noise({keys})};
    const auto keras = [](In in) {
      return raw_einsum("BNTS,BSNH->BTNH", tf::nn::softmax(raw_einsum("BTNH,BSNH->BNTS", in[0], in[1]) * 0.3), in[2]);
    };
    EXPECT_THAT(checked_steps(inputs, keras), ElementsAre("Attention"));
    for (const int mask : {3, 4}) {
      const auto masked = [&](In in) {
        return raw_einsum("acbe,aecd->abcd",
                          tf::nn::softmax(in[mask] + raw_einsum("aecd,abcd->acbe", in[1], in[0]) / 4), in[2]);
      };
      EXPECT_THAT(checked_steps(inputs, masked), ElementsAre("Attention"));
    }
    const auto hidden = [](In in) {
      const tf::Tensor scores = tf::where(in[3], raw_einsum("BTNH,BSNH->BNTS", in[0], in[1]), -1e9);
      return raw_einsum("BNTS,BSNH->BTNH", tf::nn::softmax(scores), in[2]);
    };
    EXPECT_THAT(checked_steps({inputs[0], inputs[1], inputs[2], inputs[3] > 0.5}, hidden), ElementsAre("Attention"));
    checked_steps({inputs[0], with_value_at(inputs[1], 5, NAN), inputs[2]}, keras, false);
  }
}

TEST(Fusion, AttentionRunsInTilesOfSamples) {
  const auto body = [](In in) {
    const tf::Tensor x = tf::tanh(in[0]);
    return raw_einsum("BNTS,BSNH->BTNH", tf::nn::softmax(raw_einsum("BTNH,BSNH->BNTS", x, x) + in[1]), x);
  };
  for (const std::int64_t masks : {1, 131})
    EXPECT_THAT(checked_steps({noise({131, 40, 3, 64}) / 2, noise({masks, 1, 1, 40})}, body),
                ElementsAre("Tiled", "Tanh", "Attention"));
}

TEST(Fusion, LayerNormalization) {
  const tf::Variable gamma(noise({37}));
  const tf::Variable beta(noise({37}));
  const auto normalized = [&](int axis, bool as_keras) {
    return [=](In in) {
      const tf::Tensor mean = tf::reduce_mean(in[0], {.axis = axis, .keepdims = true});
      const tf::Tensor variance =
          tf::reduce_mean(tf::squared_difference(in[0], mean), {.axis = axis, .keepdims = true});
      if (!as_keras) return (in[0] - mean) / tf::sqrt(variance + 1e-3) * gamma + beta;
      const tf::Tensor factor = tf::rsqrt(variance + 1e-3) * gamma;
      return in[0] * factor + (-mean * factor + beta);
    };
  };
  const tf::Tensor x = noise({3, 37, 37}) + 2;
  for (const bool as_keras : {false, true}) {
    EXPECT_THAT(checked_steps({x}, normalized(-1, as_keras)), ElementsAre("LayerNormalization"));
    EXPECT_THAT(checked_steps({x}, normalized(1, as_keras)), Not(Contains("LayerNormalization")));
    checked_steps({with_value_at(x, 40, INFINITY)}, normalized(-1, as_keras), false);
  }
}

TEST(Fusion, SiluAndGeluAreOneLoopEach) {
  const tf::Tensor x =
      with_value_at(with_value_at(with_value_at(noise({7, 31}) * 9, 3, NAN), 5, INFINITY), 8, -INFINITY);
  const auto swish = [](float beta) { return [=](In in) { return in[0] * tf::sigmoid(beta * in[0]); }; };
  const auto gelu = [](In in) { return 0.5 * in[0] * raw::Erfc(-in[0] * std::sqrt(0.5)); };
  EXPECT_THAT(checked_steps({x}, swish(1)), ElementsAre("Silu"));
  EXPECT_THAT(checked_steps({x}, swish(2)), ElementsAre("Mul+Sigmoid+Mul"));
  EXPECT_THAT(checked_steps({x}, gelu), ElementsAre("Gelu"));
}

TEST(Fusion, CallsAreInlined) {
  const tf::Variable table(noise({6, 4}));
  const tf::ConcreteFunction inner([](In in) { return std::vector{in[0] * 2}; }, {{{-1, 4}, tf::float32}});
  const auto body = [&](In in) {
    const tf::Tensor rows = raw::ResourceGather(table.handle(), in[0], tf::float32);
    return tf::nn::relu(tf::execute("PartitionedCall", {rows}, {{"f", inner}, {"Tout", {tf::float32}}})[0]);
  };
  EXPECT_THAT(checked_steps({tf::constant({5, 0})}, body), ElementsAre("GatherV2", "Mul+Relu"));
}

TEST(Fusion, ArithmeticInPairsRoundsAsItsOpsDo) {
  const std::vector inputs{with_value_at(noise({77}), 3, INFINITY), with_value_at(noise({77}), 76, 0), noise({77})};
  for (const std::string first : {"AddV2", "Sub", "Mul", "RealDiv", "Neg", "Square"}) {
    for (const char* second : {"AddV2", "Sub", "Mul", "RealDiv"}) {
      for (const bool is_left : {true, false}) {
        const auto body = [&](In in) {
          const bool is_unary = first == "Neg" || first == "Square";
          const tf::Tensor inner = tf::execute(first, {in.begin(), in.begin() + (is_unary ? 1 : 2)})[0];
          return tf::execute(second, is_left ? std::vector{inner, in[2]} : std::vector{in[2], inner})[0];
        };
        const tf::Tensor fused = tf::function(body)(inputs);
        const auto reference = tf::use_backend(tf::Backend::tensorflow);
        EXPECT_TRUE(tf::testing::agrees(fused, {body(inputs)})) << first << ' ' << second << ' ' << is_left;
      }
    }
  }
}

TEST(Fusion, ASegmentSumOfFewRowsIsLookedUp) {
  // Its rows do not divide a tile. A negative segment drops its row.
  constexpr int kSegments = 250'000;
  const tf::Tensor segments = tf::constant({kSegments - 1, 7, -1, 0, 7, kSegments / 2, 19, 7});
  const auto body = [](In in) { return in[2] - tf::unsorted_segment_sum(in[0], in[1], kSegments) * in[2][0]; };
  const tf::Tensor rows = with_value_at(noise({8, 27}), 30, INFINITY);
  const tf::Tensor table = noise({kSegments, 27});
  EXPECT_THAT(checked_steps({rows, segments, table}, body), Contains("RowLookup+Mul+Sub"));
  EXPECT_THROW(tf::function(body)(std::vector{rows, segments + 1, table}), tf::InvalidArgumentError);
}

TEST(Fusion, AnEmptyBatchNeedsNoKernel) {
  const tf::Variable filter(noise({3, 3, 2, 4}));
  const auto body = [&](In in) {
    return tf::nn::softmax(tf::reduce_mean(Convolution()(in[0], filter), {.axis = {1, 2}}));
  };
  EXPECT_THAT(checked_steps({noise({0, 5, 5, 2})}, body), testing::IsEmpty());
}

TEST(Profile, TimesEachStep) {
  const auto f = tf::function([](const tf::Tensor& x) { return tf::reduce_sum(tf::exp(x) + 1); });
  const tf::Tensor x = noise({100});
  const auto steps = tf::profile([&] { f(x); });
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0].name, "Exp+AddV2");
  EXPECT_EQ(steps[1].name, "Sum");
  EXPECT_GE(steps[1].start_us, steps[0].start_us + steps[0].duration_us);
}

}  // namespace
