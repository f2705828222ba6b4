#include "tfcpp/keras/layers/recurrent.h"

#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/keras/layers/activation.h"
#include "tfcpp/keras/layers/conv_lstm.h"
#include "tfcpp/keras/layers/wrappers.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace {

namespace keras = tf::keras;
namespace layers = keras::layers;
using States = std::vector<tf::Tensor>;

/// Keeps a weighted running sum, and returns twice that.
class SumCell : public layers::RNNCell {
 public:
  std::vector<tf::Shape> state_size() const override { return {{1}}; }

 protected:
  void build(const tf::Shape& input_shape) override { add_weight({input_shape[-1], 1}, {.initializer = "ones"}); }
  keras::RNNStep step(const tf::Tensor& inputs, const States& states, const keras::CallOptions& /*options*/) override {
    const tf::Tensor sum = states[0] + tf::matmul(inputs, read(weights()[0]));
    return {2 * sum, {sum}};
  }
};

tf::Tensor one_two_three() { return tf::constant({{{1.0}, {2.0}, {3.0}}}); }
tf::Tensor sequences() { return tf::reshape(tf::sin(tf::range(24.0)), {2, 4, 3}); }

TEST(Recurrent, LstmWithOnlyItsUnitsHasKerasDefaults) {
  const auto lstm = layers::lstm(4);
  EXPECT_EQ(lstm(tf::ones({32, 10, 8})).shape(), tf::Shape({32, 4}));
  EXPECT_TRUE(
      is_close(lstm->weights()[2], tf::constant({0., 0., 0., 0., 1., 1., 1., 1., 0., 0., 0., 0., 0., 0., 0., 0.})));
  EXPECT_EQ(keras::weight_info(lstm->weights()[1]).path, lstm->name() + "/lstm_cell/recurrent_kernel");

  const auto both = layers::bidirectional(layers::lstm(64, {.return_sequences = true}));
  EXPECT_EQ(both(keras::input({-1, 128})).shape(), tf::Shape({-1, -1, 128}));
  EXPECT_EQ(both->count_params(), 2 * 4 * 64 * (128 + 64 + 1));
}

TEST(Recurrent, SeedGivesPythonsWeights) {
  keras::set_random_seed(1);
  const std::vector<keras::Handle<keras::Layer>> all{layers::simple_rnn(2), layers::bidirectional(layers::lstm(2)),
                                                     layers::gru(2)};
  States firsts;
  for (const auto& layer : all) {
    layer(sequences());
    for (const tf::Tensor& weight : layer->get_weights()) {
      if (weight.shape()[0] == 3) firsts.push_back(weight(0, 0));
    }
  }
  EXPECT_TRUE(is_close(tf::stack(firsts), tf::constant({0.19994259, 0.17981869, 0.2091192, -0.36802834})));
}

TEST(Recurrent, OwnCellRunsEagerlyAndInALoop) {
  const auto layer = layers::rnn(keras::make<SumCell>(), {.return_sequences = true});
  const auto run = [&](const tf::Tensor& x) {
    tf::GradientTape tape;
    const tf::Tensor y = layer(x, {.mask = tf::constant({{true, false, true}})});
    return States{y, tape.gradient(y, layer->weights())[0]};
  };
  for (const States& results : {tf::function(run)(one_two_three()), run(one_two_three())}) {
    EXPECT_TRUE(is_close(results[0], tf::constant({{{2.0}, {2.0}, {8.0}}})));
    EXPECT_TRUE(is_close(tf::squeeze(results[1]), tf::constant(12.0)));
  }
  const auto stacked = layers::rnn({keras::make<SumCell>(), keras::make<SumCell>()});
  EXPECT_TRUE(is_close(tf::squeeze(stacked(one_two_three())), tf::constant(40.0)));
}

TEST(Recurrent, OwnCellGoesBothWaysOnceRegistered) {
  keras::register_class<SumCell>("SumCell");
  const auto both = layers::bidirectional(layers::rnn(keras::make<SumCell>(), {.return_sequences = true}));
  EXPECT_TRUE(is_close(both(one_two_three())[0], tf::constant({{2.0, 12.0}, {6.0, 10.0}, {12.0, 6.0}})));
}

TEST(Recurrent, CellOwnsAnActivationThatIsALayer) {
  const auto slope = layers::prelu({.alpha_initializer = "ones"});
  const auto layer = layers::simple_rnn(
      1, {.activation = slope, .use_bias = false, .kernel_initializer = "ones", .recurrent_initializer = "ones"});
  const auto run = [&](const tf::Tensor& x) {
    tf::GradientTape tape;
    const tf::Tensor y = layer(x);
    return States{y, tape.gradient(y, layer->trainable_weights()).at(2)};
  };
  // With a slope of a, the output is -(a^3 + 2 a^2 + 3 a).
  for (const States& results : {tf::function(run)(-one_two_three()), run(-one_two_three())}) {
    EXPECT_TRUE(is_close(tf::squeeze(results[0]), tf::constant(-6.0)));
    EXPECT_TRUE(is_close(tf::squeeze(results[1]), tf::constant(-10.0)));
  }
}

TEST(Recurrent, CellTakesOneStep) {
  const auto cell = layers::lstm_cell(2);
  const tf::Tensor x = sequences()(tf::all, tf::slice(0, 2));
  const keras::Tensors first = cell->call_all(x(tf::all, 0));
  EXPECT_TRUE(is_close(cell->call_all({x(tf::all, 1), first[1], first[2]})[0], layers::rnn(cell)(x)));
}

TEST(Recurrent, StatefulLayerGoesOnUntilItIsReset) {
  const auto layer = layers::gru(2, {.stateful = true});
  const tf::Tensor whole = layer(sequences());
  EXPECT_EQ(layer->weights().size(), 3);
  const auto traced = tf::function([&](const tf::Tensor& x) { return layer(x); },
                                   {.input_signature = {tf::TensorSpec{{-1, -1, 3}, tf::float32}}});
  layer->reset_state();
  traced(sequences()(tf::all, tf::slice(0, 1)));
  layer(sequences()(tf::all, tf::slice(1, 2)));
  EXPECT_TRUE(is_close(traced(sequences()(tf::all, tf::slice(2, 4))), whole));
  EXPECT_TRUE(is_close(layer->states()[0], whole));
  EXPECT_THAT([&] { layer(tf::ones({5, 4, 3})); }, throws<tf::InvalidArgumentError>("a batch of 2"));
}

// Python cannot run channels first on a CPU.
TEST(Recurrent, ConvLstmWithChannelsFirstIsTheSameTransposed) {
  const tf::Tensor x = tf::reshape(sequences(), {1, 2, 4, 3});
  const auto last = layers::conv_lstm1d(2, 2);
  const auto first = layers::conv_lstm1d(2, 2, {.data_format = "channels_first"});
  last->compute_output_shape(x.shape());
  first->compute_output_shape({-1, 2, 3, 4});
  for (const tf::Variable& weight : last->weights())
    weight.assign(tf::reshape(tf::cos(tf::range(1.0 * weight.shape().num_elements())), weight.shape()));
  first->set_weights(last->get_weights());
  EXPECT_TRUE(is_close(first(tf::transpose(x, {.perm = {0, 1, 3, 2}})), tf::transpose(last(x), {.perm = {0, 2, 1}})));
}

TEST(Recurrent, BackendLoopRunsAnyStep) {
  const auto step = [](const tf::Tensor& x, const States& sum) { return keras::RNNStep{sum[0] + x, {sum[0] + x}}; };
  const auto [last, outputs, states] =
      keras::backend::rnn(step, one_two_three(), {tf::ones({1, 1})}, {.go_backwards = true});
  EXPECT_TRUE(is_close(outputs, tf::constant({{{4.0}, {6.0}, {7.0}}})));
  EXPECT_TRUE(is_close(last, tf::fill({1, 1}, 7.0)));
  EXPECT_TRUE(is_close(states[0], last));
}

TEST(Recurrent, WrapperKeepsItsLayersWeights) {
  struct Negated : layers::Wrapper {
    using Wrapper::Wrapper;
    tf::Tensor call(const tf::Tensor& x, const keras::CallOptions& /*options*/) override { return -layer()(x); }
  };
  const auto wrapper = keras::make<Negated>(layers::rnn(keras::make<SumCell>()));
  EXPECT_TRUE(is_close(tf::squeeze(wrapper(one_two_three())), tf::constant(-12.0)));
  EXPECT_EQ(wrapper->count_params(), 1);
}

TEST(Recurrent, ErrorsNameTheCause) {
  const auto refuses = [](const char* text) { return throws<tf::InvalidArgumentError>(text); };
  const auto lstm = layers::lstm(2);
  const tf::Tensor x = sequences();
  lstm(x);
  EXPECT_THAT([&] { lstm(tf::ones({2, 4, 5})); }, refuses("as it was built for"));
  EXPECT_THAT([&] { lstm(tf::ones({2, 0, 3})); }, refuses("at least one time step"));
  EXPECT_THAT([&] { lstm(x, {.initial_state = tf::ones({2, 2})}); }, refuses("expected 2 state(s), got 1"));
  EXPECT_THAT([&] { lstm(x, {.initial_state = {x, x}}); }, refuses("state 0 to have shape"));
  EXPECT_THAT([&] { lstm(x, {.mask = x[0] > 0}); }, refuses("a mask of shape"));
  EXPECT_THAT([] { layers::lstm(0); }, refuses("units to be positive"));
  EXPECT_THAT([] { layers::gru(1, {.dropout = 1}); }, refuses("less than 1"));
  EXPECT_THAT([] { layers::gru(1, {.unroll = true})(keras::input({-1, 3})); }, refuses("cannot unroll"));
  EXPECT_THAT([] { layers::gru(1, {.stateful = true})(keras::input({2, 3})); }, refuses("fixed batch size"));
  EXPECT_THAT([] { layers::bidirectional(layers::gru(1, {.go_backwards = true})); }, refuses("exactly one"));
  EXPECT_THAT([] { layers::conv_lstm1d(1, 5)(tf::ones({1, 2, 3, 1})); }, refuses("as long as the kernel"));
  EXPECT_THAT([&] { layers::spectral_normalization(lstm)(x); }, refuses("'kernel' or 'embeddings'"));
}

}  // namespace
