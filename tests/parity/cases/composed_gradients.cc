// Functions that are composed of other ops than Python's must still have its gradients.
#include "support/cases.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/ragged.h"
#include "tfcpp/ops/signal.h"

namespace cases {
namespace {

using X = const tf::Tensor&;

tf::Tensor slope(const auto& f, X x) {
  tf::GradientTape tape;
  tape.watch(x);
  const tf::Tensor loss = tf::reduce_sum(tf::sin(f(x)));
  return tape.gradient(loss, x);
}

}  // namespace

const std::vector<Case> table{
    CASE("slope(lambda x: tf.nn.depthwise_conv2d(x, images[:, :2, :3, :2], [1] * 4, 'SAME', dilations=[2, 3]), images)",
         slope(
             [](X x) {
               return tf::nn::depthwise_conv2d(x, images(tf::all, tf::slice(0, 2), tf::slice(0, 3), tf::slice(0, 2)), 1,
                                               "SAME", {.dilations = {2, 3}});
             },
             images)),
    CASE("slope(lambda x: tf.nn.conv1d_transpose(fractions, x, [2, 6, 3], 2), positives / 4)",
         slope([](X x) { return tf::nn::conv1d_transpose(fractions, x, {2, 6, 3}, 2); }, positives / 4)),
    CASE(
        "slope(lambda x: tf.nn.ctc_loss(tf.constant([[1], [3], [2]]), x, tf.constant([1, 0, 1]), tf.constant([2, 2, "
        "1])), fractions)",
        slope([](X x) { return tf::nn::ctc_loss(tf::constant({{1}, {3}, {2}}), x, {1, 0, 1}, {2, 2, 1}); }, fractions)),
    CASE("slope(lambda x: tf.nn.weighted_cross_entropy_with_logits(fractions, x, 2.0), floats)",
         slope([](X x) { return tf::nn::weighted_cross_entropy_with_logits(fractions, x, 2); }, floats)),
    CASE("slope(lambda x: tf.nn.moments(x, [1])[1], doubles)",
         slope([](X x) { return tf::nn::moments(x, 1).variance; }, doubles)),
    CASE("slope(lambda x: tf.image.resize_with_pad(x, 5, 5), images)",
         slope([](X x) { return tf::image::resize_with_pad(x, 5, 5); }, images)),
    CASE("slope(lambda x: tf.image.ssim_multiscale(x, images**2, 1, [0.4, 0.6], 2), images)",
         slope([](X x) { return tf::image::ssim_multiscale(x, tf::square(images), 1, {{0.4, 0.6}, 2}); }, images)),
    CASE("slope(tf.image.rgb_to_yuv, images)", slope(tf::image::rgb_to_yuv, images)),
    CASE("slope(lambda x: tf.signal.inverse_stft(tf.signal.stft(x, 3, 1), 3, 2), floats)",
         slope([](X x) { return tf::signal::inverse_stft(tf::signal::stft(x, 3, 1), 3, 2); }, floats)),
    CASE("slope(lambda x: tf.signal.idct(x, norm='ortho'), floats)",
         slope([](X x) { return tf::signal::idct(x, {.norm = "ortho"}); }, floats)),
    CASE("slope(lambda x: tf.reduce_mean(tf.RaggedTensor.from_tensor(x, [4, 1, 2])[:, ::-1], 0), mat)",
         slope(
             [](X x) -> tf::Tensor {
               const auto rows = tf::RaggedTensor::from_tensor(x, {.lengths = {{4, 1, 2}}});
               return tf::ragged::reduce_mean(rows(tf::all, tf::slice(tf::none, tf::none, -1)), {0});
             },
             mat)),
};

}  // namespace cases
