#include <set>
#include <sstream>
#include <thread>

#include "common.h"
#include "subclasses.h"
#include "support/process.h"

namespace {

using tf::testing::Classifier;
using tf::testing::ScaledBlock;

TEST(Layer, BuildsOnItsFirstCall) {
  const auto dense = layers::dense(2, {.kernel_initializer = "ones", .bias_initializer = "ones"});
  EXPECT_FALSE(dense->built());
  EXPECT_TRUE(is_close(dense(tf::constant({{1, 2, 3}})), {{7, 7}}));
  EXPECT_TRUE(dense->built());
  EXPECT_EQ(dense->count_params(), 3 * 2 + 2);
}

TEST(Layer, BuildsInsideATrace) {
  const auto block = keras::make<ScaledBlock>();
  const auto traced = tf::function([&](const tf::Tensor& x) { return block(x); });
  const tf::Tensor result = traced(tf::ones({1, 2}));
  EXPECT_TRUE(is_close(result, block(tf::ones({1, 2})), 1e-6));
  EXPECT_EQ(traced.tracing_count(), 1);
}

TEST(Layer, BuildsOnceWhenThreadsRace) {
  const auto dense = layers::dense(2);
  {
    std::array<std::jthread, 4> threads;
    for (auto& thread : threads) thread = std::jthread([&] { dense(tf::ones({1, 3})); });
  }
  EXPECT_EQ(dense->weights().size(), 2);
}

TEST(Layer, LeavesNoWeightsAfterAFailedBuild) {
  class Fussy : public keras::Layer {
    void build(const tf::Shape& shape) override {
      add_weight({1});
      add_weight({shape[-1]});
    }
  };
  const auto layer = keras::make<Fussy>();
  EXPECT_THAT([&] { layer(keras::input({-1})); }, throws<Invalid>("to be known"));
  EXPECT_TRUE(layer->weights().empty());
  EXPECT_THAT([&] { layer(keras::input({2})); }, throws<tf::UnimplementedError>("Override `call`"));
}

TEST(Layer, IsNamedAfterItsClassInOrderOfConstruction) {
  struct MyRNNCell2D : keras::Layer {};
  const auto first = keras::make<MyRNNCell2D>();
  const auto second = keras::make<MyRNNCell2D>();
  EXPECT_EQ(second->name(), "my_rnn_cell2d_1");
  EXPECT_EQ(first->name(), "my_rnn_cell2d");
}

TEST(Layer, DoesNotShareAnInitializerThatWasGivenByName) {
  const layers::DenseOptions options;
  const tf::Tensor x = tf::ones({1, 4});
  EXPECT_FALSE(is_close(layers::dense(4, options)(x), layers::dense(4, options)(x)));
}

TEST(Layer, FreezesItsChildren) {
  const auto block = keras::make<ScaledBlock>();
  EXPECT_EQ(block->compute_output_shape({-1, 2}), tf::Shape({-1, 3}));
  EXPECT_EQ(block->trainable_weights().size(), 3);
  EXPECT_EQ(block->non_trainable_weights().at(0).name(), "shift");
  block->set_trainable(false);
  EXPECT_EQ(block->non_trainable_weights().size(), 4);
  block->set_trainable(true);
  EXPECT_EQ(block->trainable_weights().size(), 3);
}

TEST(Layer, SetsAllItsWeightsOrNone) {
  const auto dense = layers::dense(1);
  dense->compute_output_shape({-1, 2});
  dense->set_weights({tf::constant({{2}, {3}}), tf::ones({1})});
  EXPECT_THAT([&] { dense->set_weights({tf::zeros({2, 1}), tf::zeros({2})}); }, throws<Invalid>("'bias'"));
  EXPECT_THAT([&] { dense->set_weights({}); }, throws<Invalid>("expected 2 arrays, got 0"));
  EXPECT_TRUE(is_close(dense(tf::ones({1, 2})), {{6}}));
}

TEST(Layer, ExplainsBadInputs) {
  const auto dense = layers::dense(1, {.name = "head"});
  EXPECT_THAT([&] { dense(tf::ones({3})); }, throws<Invalid>("The first is the batch"));
  dense(tf::ones({1, 3}));
  EXPECT_THAT([&] { dense(tf::ones({1, 4})); },
              throws<Invalid>("Dense 'head', called on (1, 4): expected axis -1 to have size 3"));
  EXPECT_THAT([&] { dense({tf::ones({1, 3}), tf::ones({1, 3})}); }, throws<Invalid>("expected 1 input"));
  EXPECT_THAT([] { layers::conv2d(1, 3)(tf::ones({5, 5, 1})); }, throws<Invalid>("expected at least 4 axes"));
  EXPECT_THAT([] { layers::max_pooling2d(3)(keras::input({2, 5, 1})); }, throws<Invalid>("at least 3 by 3"));
}

TEST(Layer, ExplainsBadOptions) {
  EXPECT_THAT([] { layers::dense(0); }, throws<Invalid>("units to be positive, got 0"));
  EXPECT_THAT([] { layers::dense(1, {.activation = "rleu"}); }, throws<Invalid>("one of celu, elu"));
  EXPECT_THAT([] { layers::dense(1, {.kernel_initializer = "he"}); }, throws<Invalid>("he_normal"));
  EXPECT_THAT([] { layers::conv2d(1, {3, 3, 3}); }, throws<Invalid>("kernel_size"));
  EXPECT_THAT([] { layers::dropout(1.5); }, throws<Invalid>("from 0 to 1"));
}

TEST(Dropout, ActsOnlyInTraining) {
  const tf::Tensor x = tf::ones({2, 3});
  EXPECT_TRUE(is_close(layers::dropout(0.9)(x), x));
  EXPECT_TRUE(is_close(layers::dropout(1)(x, {.training = true}), 0 * x));
}

TEST(SeedGenerator, GivesNoTwoThreadsTheSameSeed) {
  const keras::SeedGenerator seeds(1);
  std::array<std::vector<std::int64_t>, 4> drawn;
  on_threads(4, [&](int thread) {
    for (int i = 0; i < 1000; ++i) drawn[thread].push_back(seeds.next().to_vector<std::int64_t>()[1]);
  });
  std::set<std::int64_t> positions;
  for (const auto& part : drawn) positions.insert(part.begin(), part.end());
  EXPECT_EQ(positions.size(), 4000);
}

TEST(Sequential, GrowsAfterItHasPredicted) {
  const auto model = line();
  EXPECT_TRUE(is_close(model->predict(tf::constant({2.0}), {.verbose = 0}), {{2}}));
  model->add(layers::activation([](const tf::Tensor& x) { return x * x + 1; }));
  EXPECT_TRUE(is_close(model->predict(tf::constant({2.0}), {.verbose = 0}), {{5}}));
}

TEST(Sequential, TakesSizesThatVary) {
  const auto model = keras::sequential({keras::input({-1, -1, 1}), layers::max_pooling2d(), layers::flatten()});
  EXPECT_EQ(model(tf::ones({2, 4, 6, 1})).shape(), tf::Shape({2, 6}));
  const tf::ConcreteFunction any_size([&](const auto& x) { return std::vector{model(x[0])}; }, {{{-1, -1, -1, 1}}});
  EXPECT_EQ(any_size({tf::ones({3, 2, 8, 1})})[0].shape(), tf::Shape({3, 4}));
}

TEST(Sequential, ExplainsBadStructure) {
  const auto dense = layers::dense(1, {.name = "twice"});
  EXPECT_THAT([&] { keras::sequential({dense, dense}); }, throws<Invalid>("'twice' twice"));
  EXPECT_THAT([&] { keras::sequential({dense, keras::input({1})}); }, throws<Invalid>("first place"));
  EXPECT_THAT([] { line()(tf::ones({2, 3})); }, throws<Invalid>("expected shape (None, 1), got (2, 3)"));
  EXPECT_THAT([] { line()->get_layer("slop"); }, throws<tf::NotFoundError>("Its layers are slope"));
  const auto model = keras::sequential();
  EXPECT_THAT([&] { model->add(model); }, throws<Invalid>("inside itself"));
}

TEST(Functional, SharesALayersWeights) {
  const auto x = keras::input({1});
  const auto triple = layers::dense(1, {.kernel_initializer = keras::initializers::constant(3)});
  const auto model = keras::model(x, layers::add()({x, triple(triple(x))}));
  EXPECT_TRUE(is_close(model(tf::constant({{2.0}})), {{20}}));
  EXPECT_EQ(model->count_params(), 2);
}

TEST(Functional, NeedsItsOutputToComeFromItsInput) {
  const auto x = keras::input({1});
  const auto y = layers::dense(1)(keras::input({1}, {.name = "other"}));
  EXPECT_THAT([&] { keras::model(x, y); }, throws<Invalid>("they need 'other'"));
  layers::Dense unshared(1);
  EXPECT_THAT([&] { unshared(x); }, throws<tf::FailedPreconditionError>("keras::make"));
}

TEST(Summary, ListsShapesCountsAndConnections) {
  const auto x = keras::input({40}, {.name = "x"});
  const auto wide = layers::dense(40, {.trainable = false, .name = "wide"})(x);
  std::ostringstream text;
  keras::model(x, layers::add({.name = "sum"})({x, wide}), {.name = "skip"})->summary(text);
  EXPECT_EQ(text.str(), R"(Model: "skip"
Layer (type)     Output Shape   Param #   Connected to
------------------------------------------------------
x (InputLayer)   (None, 40)           0
wide (Dense)     (None, 40)       1,640   x
sum (Add)        (None, 40)           0   x, wide
------------------------------------------------------
Total params: 1,640
Trainable params: 0
Non-trainable params: 1,640
)");
  Classifier().summary(text);
  EXPECT_THAT(text.str(), HasSubstr("unbuilt"));
}

}  // namespace
