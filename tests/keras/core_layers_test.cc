// What the parity tests cannot show of the core layers: their C++ forms, and their errors.
#include <cmath>

#include "support/expect.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/keras/layers/attention.h"
#include "tfcpp/keras/layers/core.h"
#include "tfcpp/keras/layers/einsum_dense.h"
#include "tfcpp/keras/layers/embedding.h"
#include "tfcpp/keras/layers/normalization.h"
#include "tfcpp/ops/array.h"

namespace {

namespace keras = tf::keras;
namespace layers = keras::layers;
using keras::ActivationFunction;
using Invalid = tf::InvalidArgumentError;

TEST(CoreLayers, SaveAnActivationByItsName) {
  EXPECT_EQ(ActivationFunction(keras::activations::relu).get_config(), "relu");
  const auto triple = [](const tf::Tensor& x) { return 3 * x; };
  EXPECT_THAT([&] { ActivationFunction(triple).get_config(); }, throws<Invalid>("register_activation"));

  const auto saved = keras::Config::parse(
      R"({"module": "builtins", "class_name": "function", "config": "mine>triple", "registered_name": "function"})");
  EXPECT_THAT([&] { ActivationFunction::from_config(saved); }, throws<Invalid>("register_activation(\"mine>triple\""));
  keras::register_activation("mine>triple", triple);
  EXPECT_EQ(ActivationFunction::from_config(saved)(tf::constant(2)).item<int>(), 6);
  EXPECT_EQ(ActivationFunction("mine>triple").get_config(), saved);
  EXPECT_THAT([&] { keras::register_activation("relu", triple); }, throws<Invalid>("built-in"));

  const auto lambda = keras::Config::dict({{"class_name", "__lambda__"}});
  EXPECT_THAT([&] { ActivationFunction::from_config(lambda); }, throws<tf::UnimplementedError>("Python lambda"));
}

TEST(CoreLayers, OwnAnActivationThatIsALayer) {
  const auto layer = layers::dense(
      1, {.activation = layers::prelu({.alpha_initializer = "ones"}), .use_bias = false, .kernel_initializer = "ones"});
  EXPECT_EQ(layer(tf::constant({{-1.0, -2.0}})).item<float>(), -3);
  EXPECT_EQ(layer->trainable_weights().size(), 2);
}

TEST(CoreLayers, TakeAConstraintOfYourOwn) {
  class Halve : public keras::Constraint {
    tf::Tensor call(const tf::Tensor& weight) const override { return weight / 2; }
  };
  const auto layer = layers::layer_normalization({.gamma_constraint = keras::make<Halve>()});
  layer(tf::ones({2, 1}));
  EXPECT_EQ(keras::weight_info(layer->gamma()).constraint.value()(layer->gamma().value()).item<float>(), 0.5);
}

TEST(CoreLayers, NormalizeWithTheLatestStatistics) {
  const auto layer = layers::normalization();
  layer->adapt(tf::constant({{1.0}, {5.0}}));
  const auto traced = tf::function([&](const tf::Tensor& x) { return layer(x); });
  EXPECT_EQ(traced(tf::constant({{7.0}})).item<float>(), 2);
  layer->set_weights({tf::constant({4.0}), tf::constant({9.0}), tf::constant(0, {.dtype = tf::int64})});
  EXPECT_EQ(traced(tf::constant({{7.0}})).item<float>(), 1);
  EXPECT_EQ(layer->output_shape(), (tf::Shape{-1, 1}));

  EXPECT_THAT([&] { layer->adapt(tf::ones({2, 3})); }, throws<Invalid>("to have size 1"));
  EXPECT_THAT([&] { layer->adapt(tf::ones({0, 1})); }, throws<Invalid>("expected samples"));
  EXPECT_THAT([&] { layer->adapt(tf::data::Dataset::from_tensors(tf::ones({2, 1})).repeat()); },
              throws<Invalid>("ends"));
  EXPECT_EQ(layer->mean().item<float>(), 4);
  const auto fixed = layers::normalization({.mean = {1, 2}, .variance = {3, 4}});
  EXPECT_THAT([&] { fixed->adapt(tf::ones({2, 2})); }, throws<tf::FailedPreconditionError>("cannot adapt"));
}

TEST(CoreLayers, HaveStatisticsOnlyOnceBuilt) {
  const auto given = layers::normalization({.mean = 1, .variance = 4});
  EXPECT_THAT([] { layers::normalization()->mean(); }, throws<tf::FailedPreconditionError>("no statistics"));
  EXPECT_THAT([&] { given->mean(); }, throws<tf::FailedPreconditionError>("no statistics"));
  EXPECT_THAT([&] { given->variance(); }, throws<tf::FailedPreconditionError>("no statistics"));
  given(tf::ones({1, 2}));
  EXPECT_THAT(given->mean().to_vector<float>(), ::testing::ElementsAre(1, 1));
  EXPECT_THAT(given->variance().to_vector<float>(), ::testing::ElementsAre(4, 4));
}

TEST(CoreLayers, KeepMaskedNaNsOutOfBatchStatistics) {
  const auto layer = layers::batch_normalization({.momentum = 0});
  layer(tf::constant({{1.0}, {std::nan("")}, {3.0}}), {.training = true, .mask = tf::constant({true, false, true})});
  EXPECT_FLOAT_EQ(layer->moving_mean().value().item<float>(), 2);
  EXPECT_FLOAT_EQ(layer->moving_variance().value().item<float>(), 1);
}

TEST(CoreLayers, LeaveTheMasksOfACallersTensors) {
  const tf::Tensor x = layers::embedding(3, 2, {.mask_zero = true})(tf::constant({{1, 0}}));
  const auto attention = layers::multi_head_attention(1, 2);
  attention(x, x);
  EXPECT_THAT(keras::mask_of(attention(x, x)).to_vector<bool>(), ::testing::ElementsAre(true, false));
}

TEST(CoreLayers, RefuseBadOptions) {
  EXPECT_THAT([] { layers::einsum_dense("ab,bc", {3}); }, throws<Invalid>("expected an equation like"));
  EXPECT_THAT([] { layers::einsum_dense("ab,bc->ac", {3}, {.bias_axes = "b"}); }, throws<Invalid>("among 'ac'"));
  EXPECT_THAT([] { layers::embedding(3, 2, {.weights = tf::ones({2})}); }, throws<Invalid>("shape (3, 2)"));
  EXPECT_THAT([] { layers::group_query_attention(2, 4, 3); }, throws<Invalid>("multiple"));
  EXPECT_THAT([] { layers::permute({0, 1}); }, throws<Invalid>("axes 1 to 2"));
  EXPECT_THAT([] { layers::reshape({-1, -1}); }, throws<Invalid>("one may be -1"));
  EXPECT_THAT([] { layers::normalization({.mean = 1}); }, throws<Invalid>("both"));
  EXPECT_THAT([] { keras::initializers::stft({.window = "kaiser"}); }, throws<Invalid>("hann, hamming"));
}

TEST(CoreLayers, ExplainInputsThatDoNotFit) {
  const tf::Tensor x = tf::ones({2, 3, 4});
  EXPECT_THAT([&] { layers::multi_head_attention(2, 2)(x); }, throws<Invalid>("same tensor twice"));
  EXPECT_THAT([&] { layers::add()(x); }, throws<Invalid>("a list of tensors"));
  EXPECT_THAT([&] { layers::subtract()({x, x, x}); }, throws<Invalid>("expected 2 inputs"));
  EXPECT_THAT([&] { layers::dot(0)({x, x}); }, throws<Invalid>("the batch"));
  EXPECT_THAT([&] { layers::reshape({5, -1})(x); }, throws<Invalid>("12 elements"));
  EXPECT_THAT([&] { layers::repeat_vector(2)(x); }, throws<Invalid>("expected 2 axes"));
  EXPECT_THAT([&] { layers::group_normalization({.groups = 3})(x); }, throws<Invalid>("multiple of groups"));
  EXPECT_THAT([&] { layers::einsum_dense("abc,cd->abd", {5, 2})(x); }, throws<Invalid>("'b' is 3 in the input"));
  EXPECT_THAT([&] { layers::embedding(3, 2)(tf::constant({3})); }, throws<Invalid>("below 3"));
  EXPECT_THAT([&] { layers::embedding(3, 2)(x, {.reverse = true}); }, throws<Invalid>("takes no reverse"));
}

}  // namespace
