// Convolutions, pools and image layers: what a file from Python cannot show.
#include "tfcpp/keras/layers/spatial.h"

#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/keras/layers/activation.h"
#include "tfcpp/keras/layers/convolution.h"
#include "tfcpp/keras/layers/image_preprocessing.h"
#include "tfcpp/keras/layers/pooling.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/ops/rearrange.h"

namespace {

namespace keras = tf::keras;
namespace layers = keras::layers;
using Invalid = tf::InvalidArgumentError;

tf::Tensor noise(const tf::Shape& shape) { return tf::random::stateless_uniform(shape, {1, 2}); }
tf::Tensor channels_first(const tf::Tensor& x) { return tf::transpose(x, {.perm = {0, 3, 1, 2}}); }

// Python has no CPU kernel for the next three.

TEST(Convolution, TransposesWithDilation) {
  const auto forward = layers::conv1d(3, 2, {.dilation_rate = 3});
  const auto backward = layers::conv1d_transpose(2, 2, {.dilation_rate = 3});
  const tf::Tensor x = noise({2, 8, 2});
  const tf::Tensor y = noise({2, 5, 3});
  tf::GradientTape tape;
  tape.watch(x);
  const tf::Tensor gradient = tape.gradient(tf::reduce_sum(forward(x) * y), x);
  backward->compute_output_shape(y.shape());
  backward->kernel().assign(forward->kernel());
  EXPECT_TRUE(is_close(backward(y), gradient, 1e-5));
}

TEST(Convolution, TransposesWithChannelsFirst) {
  const auto ones = [](keras::ChannelOrder order) {
    return layers::conv2d_transpose(3, {2, 3}, {.strides = {2, 1}, .data_format = order, .kernel_initializer = "ones"});
  };
  const tf::Tensor x = noise({2, 4, 5, 2});
  EXPECT_TRUE(is_close(ones("channels_first")(channels_first(x)), channels_first(ones("channels_last")(x)), 1e-5));
}

TEST(Convolution, IsDepthwiseWithUnequalStrides) {
  const auto dense = layers::depthwise_conv2d(2, {.depth_multiplier = 2});
  const auto strided = layers::depthwise_conv2d(2, {.strides = {2, 3}, .depth_multiplier = 2});
  const tf::Tensor x = noise({1, 6, 8, 3});
  const tf::Tensor everywhere = dense(x);
  strided->compute_output_shape(x.shape());
  strided->set_weights(dense->get_weights());
  EXPECT_TRUE(is_close(strided(x), everywhere(tf::all, tf::slice(0, tf::none, 2), tf::slice(0, tf::none, 3)), 1e-5));
}

TEST(Convolution, OwnsTheWeightsOfItsActivation) {
  const auto layer = layers::conv1d(2, 1, {.activation = layers::prelu()});
  layer(tf::ones({1, 3, 1}));
  EXPECT_EQ(layer->trainable_weights().size(), 3);
}

TEST(SpatialLayers, KnowTheirOutputShapes) {
  EXPECT_EQ(layers::conv2d_transpose(4, 3, {.strides = 2})->compute_output_shape({-1, 5, -1, 2}),
            (tf::Shape{-1, 11, -1, 4}));
  EXPECT_EQ(layers::depthwise_conv1d(3, {.dilation_rate = 2})->compute_output_shape({-1, 9, 2}), (tf::Shape{-1, 5, 2}));
  EXPECT_EQ(layers::up_sampling2d({2, 3})->compute_output_shape({-1, -1, 4, 2}), (tf::Shape{-1, -1, 12, 2}));
  EXPECT_EQ(layers::zero_padding1d({1, 2})->compute_output_shape({-1, 4, 2}), (tf::Shape{-1, 7, 2}));
  EXPECT_EQ(layers::zero_padding2d({1, 2})->compute_output_shape({-1, 4, 4, 2}), (tf::Shape{-1, 6, 8, 2}));
  EXPECT_EQ(layers::cropping2d({{0, 1}, {2, 0}})->compute_output_shape({-1, 4, 4, 2}), (tf::Shape{-1, 3, 2, 2}));
  EXPECT_EQ(layers::center_crop(3, 4)->compute_output_shape({-1, -1, -1, 3}), (tf::Shape{-1, 3, 4, 3}));
  EXPECT_EQ(layers::resizing(3, 4, {.pad_to_aspect_ratio = true})->compute_output_shape({-1, -1, 3}),
            (tf::Shape{3, 4, 3}));
}

TEST(SpatialLayers, ExplainBadArguments) {
  const tf::Tensor x = tf::ones({1, 4, 4, 3});
  EXPECT_THAT([] { layers::conv2d(2, 3, {.padding = "causal"}); }, throws<Invalid>("Only Conv1D"));
  EXPECT_THAT([] { layers::conv2d(2, 3, {.strides = 2, .dilation_rate = 2}); },
              throws<Invalid>("strides or dilation_rate"));
  EXPECT_THAT([] { layers::conv2d(3, 3, {.groups = 2}); }, throws<Invalid>("filters to be a multiple of groups"));
  EXPECT_THAT([&] { layers::conv2d(2, 3, {.groups = 2})(x); }, throws<Invalid>("channels to be a multiple of groups"));
  EXPECT_THAT([&] { layers::conv2d(2, 3, {.dilation_rate = 2})(x); }, throws<Invalid>("at least 5 by 5"));
  EXPECT_THAT([] { layers::conv1d(2, 3)->compute_output_shape({1, 4, -1}); }, throws<Invalid>("number of channels"));
  EXPECT_THAT([] { layers::conv1d_transpose(2, 3, {.output_padding = 1}); }, throws<Invalid>("below the strides"));
  EXPECT_THAT([] { layers::adaptive_max_pooling1d(2)->compute_output_shape({1, -1, 2}); },
              throws<Invalid>("to be known"));
  EXPECT_THAT([] { layers::zero_padding2d({1, 2, 3}); }, throws<Invalid>("each of 2 axes"));
  EXPECT_THAT([] { layers::cropping1d(-1); }, throws<Invalid>("negative"));
  EXPECT_THAT([&] { layers::cropping2d(2)(x); }, throws<Invalid>("leaves nothing of axis 1"));
  EXPECT_THAT([] { layers::resizing(0, 2); }, throws<Invalid>("height and width"));
  EXPECT_THAT([] { layers::random_zoom({-1.0, 0.5}); }, throws<Invalid>("above -1"));
  EXPECT_THAT([] { layers::random_rotation(15); }, throws<Invalid>("from -1 to 1"));
  EXPECT_THAT([] { layers::random_flip()(tf::ones({2, 2})); }, throws<Invalid>("an image with 3 axes"));
}

TEST(ImageLayers, AugmentUnlessToldNotTo) {
  const auto brighter = layers::random_brightness({0.1, 0.1});
  const tf::Tensor black = tf::zeros({1, 1, 1}, {.dtype = tf::uint8});
  EXPECT_TRUE(is_close(brighter(black), {{{25.5}}}, 1e-5));
  EXPECT_TRUE(is_close(brighter(black, {.training = false}), {{{0.0}}}));
}

TEST(ImageLayers, DrawAnewForEachElementOfADataset) {
  const auto augmenter = [] {
    return [crop = layers::random_crop(4, 4, {.seed = 1}), turn = layers::random_rotation(0.2, {.seed = 2}),
            flip = layers::random_flip("horizontal", {.seed = 3})](const tf::Tensor& x) { return flip(turn(crop(x))); };
  };
  const tf::Tensor picture = tf::cast(noise({6, 7, 3}) * 255, tf::uint8);
  const auto dataset = tf::data::Dataset::from_tensors(picture).repeat(3).map(augmenter());
  const auto eager = augmenter();
  int count = 0;
  for (int epoch = 0; epoch < 2; ++epoch) {
    for (const tf::Tensor& augmented : dataset) {
      EXPECT_TRUE(is_close(augmented, eager(picture), 1e-3)) << "element " << count;
      ++count;
    }
  }
  EXPECT_EQ(count, 6);
}

}  // namespace
