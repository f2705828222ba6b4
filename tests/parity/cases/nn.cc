#include "tfcpp/ops/nn.h"

#include "support/cases.h"
#include "tfcpp/ops/sparse.h"
#include "tfcpp/v1/ops.h"

namespace cases {
namespace {

INPUT(lines);
INPUT(volumes);
INPUT(batches);
INPUT(f1);
INPUT(f2);
INPUT(f3);
INPUT(grouped);
INPUT(pointwise);
INPUT(back1);
INPUT(back2);
INPUT(back3);
INPUT(channel);
INPUT(steps);
INPUT(classes);
INPUT(labels);

tf::Tensor first(const tf::Tensor& x) {
  std::vector<std::int64_t> order{0, x.rank() - 1};
  for (int axis = 1; axis < x.rank() - 1; ++axis) order.push_back(axis);
  return tf::transpose(x, {.perm = order});
}

}  // namespace

const std::vector<Case> table{
    CASE("tf.nn.relu(specials)", tf::nn::relu(specials)),
    CASE("tf.nn.relu6(4 * floats)", tf::nn::relu6(4 * floats)),
    CASE("tf.nn.elu(floats)", tf::nn::elu(floats)),
    CASE("tf.nn.selu(scalar)", tf::nn::selu(scalar)),
    CASE("tf.nn.softsign(floats)", tf::nn::softsign(floats)),
    CASE("tf.nn.softplus(floats)", tf::nn::softplus(floats)),
    CASE("tf.nn.sigmoid(floats)", tf::nn::sigmoid(floats)),
    CASE("tf.nn.tanh(floats)", tf::nn::tanh(floats)),
    CASE("tf.nn.leaky_relu(ints)", tf::nn::leaky_relu(ints)),
    CASE("tf.nn.leaky_relu(doubles, 0.3)", tf::nn::leaky_relu(doubles, {.alpha = 0.3})),
    CASE("tf.nn.gelu(floats)", tf::nn::gelu(floats)),
    CASE("tf.nn.gelu(floats, True)", tf::nn::gelu(floats, {.approximate = true})),
    CASE("tf.nn.gelu(ints)", tf::nn::gelu(ints)).refused(),
    CASE("tf.nn.silu(empty)", tf::nn::silu(empty)),
    CASE("tf.nn.silu(floats)", tf::nn::silu(floats)),
    CASE("tf.nn.swish(doubles, scalar)", tf::nn::swish(doubles, {.beta = scalar})),
    CASE("tf.nn.crelu(floats, -2)", tf::nn::crelu(floats, {.axis = -2})),
    CASE("tf.nn.softmax(floats, -3)", tf::nn::softmax(floats, {.axis = -3})),
    CASE("tf.nn.softmax(empty)", tf::nn::softmax(empty)),
    CASE("tf.nn.softmax(floats, 3)", tf::nn::softmax(floats, {.axis = 3})).refused(),
    CASE("tf.nn.log_softmax(floats, 1)", tf::nn::log_softmax(floats, {.axis = 1})),
    CASE("tf.nn.bias_add(floats, vec)", tf::nn::bias_add(floats, vec)),
    CASE("tf.nn.bias_add(floats, channel, 'NCW')", tf::nn::bias_add(floats, channel, {.data_format = "NCW"})),
    CASE("tf.nn.bias_add(floats, vec, 'CN')", tf::nn::bias_add(floats, vec, {.data_format = "CN"})).refused(),
    CASE("tf.nn.top_k(floats, 2)", tf::nn::top_k(floats, {.k = 2})),
    CASE("tf.nn.in_top_k(classes[0], mat, 2)", tf::nn::in_top_k(classes[0], mat, 2)),
    CASE("tf.nn.l2_normalize(floats, -1)", tf::nn::l2_normalize(floats, {.axis = -1})),
    CASE("tf.nn.zero_fraction(classes)", tf::nn::zero_fraction(classes)),

    CASE("tf.nn.dropout(floats, 0.4)", tf::nn::dropout(floats, 0.4)),
    CASE("tf.nn.dropout(floats, scalar / 4, seed=3)", tf::nn::dropout(floats, scalar / 4, {.seed = 3})),
    CASE("tf.nn.dropout(floats, 0.5, [None, 1, 4])", tf::nn::dropout(floats, 0.5, {.noise_shape = {{-1, 1, 4}}})),
    CASE("tf.nn.dropout(tf.nn.dropout(floats, 0), 0.5)", tf::nn::dropout(tf::nn::dropout(floats, 0), 0.5)),
    CASE("tf.nn.dropout(floats, 1)", tf::nn::dropout(floats, 1)).refused(),
    CASE("tf.nn.dropout(ints, 0.5)", tf::nn::dropout(ints, 0.5)).refused(),
    CASE("tf.nn.experimental.stateless_dropout(floats, 0.3, [1, 2])", tf::nn::stateless_dropout(floats, 0.3, {1, 2})),

    CASE("tf.nn.conv1d(lines, f1, 2, 'SAME')", tf::nn::conv1d(lines, f1, 2, "SAME")),
    CASE("tf.nn.conv1d(lines, f1, [1, 1, 1], 'VALID', dilations=3)",
         tf::nn::conv1d(lines, f1, {1, 1, 1}, "VALID", {.dilations = 3})),
    CASE("first(tf.nn.conv1d(lines, f1, 2, 'SAME'))",
         tf::nn::conv1d(first(lines), f1, {1, 1, 2}, "SAME", {.data_format = "NCW"})),
    CASE("tf.nn.conv1d(images, f1, 1, 'VALID')", tf::nn::conv1d(images, f1, 1, "VALID")),
    CASE("tf.nn.conv1d(mat, f1, 1, 'VALID')", tf::nn::conv1d(mat, f1, 1, "VALID")).refused(),
    CASE("tf.nn.conv2d(images, f2, [2, 1], 'SAME')", tf::nn::conv2d(images, f2, {2, 1}, "SAME")),
    CASE("tf.nn.conv2d(images, f2, 1, 'SAME', dilations=[2, 3])",
         tf::nn::conv2d(images, f2, 1, tf::Padding::same, {.dilations = {2, 3}})),
    CASE("tf.nn.conv2d(images, f2, 2, [[0, 0], [1, 2], [0, 3], [0, 0]])",
         tf::nn::conv2d(images, f2, 2, {{0, 0}, {1, 2}, {0, 3}, {0, 0}})),
    CASE("first(tf.nn.conv2d(images, f2, [1, 2], [[0, 0], [1, 2], [0, 3], [0, 0]]))",
         tf::nn::conv2d(first(images), f2, {1, 1, 1, 2}, {{0, 0}, {0, 0}, {1, 2}, {0, 3}}, {.data_format = "NCHW"})),
    CASE("tf.nn.conv2d(batches, f2, 1, 'VALID')", tf::nn::conv2d(batches, f2, 1, "VALID")),
    CASE("tf.nn.conv2d(images, grouped, 1, 'VALID')", tf::nn::conv2d(images, grouped, 1, "VALID")),
    CASE("tf.nn.conv2d(images[:0], f2, 1, 'VALID')", tf::nn::conv2d(images[tf::slice(0, 0)], f2, 1, "VALID")),
    CASE("tf.nn.conv2d(images, f2, 1, [[1, 0], [0, 0], [0, 0], [0, 0]])",
         tf::nn::conv2d(images, f2, 1, {{1, 0}, {0, 0}, {0, 0}, {0, 0}}))
        .refused(),
    CASE("tf.nn.conv2d(images, f2, [1, 1, 1], 'SAME')", tf::nn::conv2d(images, f2, {1, 1, 1}, "SAME")).refused(),
    CASE("tf.nn.atrous_conv2d(images, f2, 2, 'SAME')", tf::nn::atrous_conv2d(images, f2, 2, "SAME")),
    CASE("tf.nn.conv3d(volumes, f3, [1, 2, 1, 2, 1], 'SAME')", tf::nn::conv3d(volumes, f3, {2, 1, 2}, "SAME")),
    CASE("first(tf.nn.conv3d(volumes, f3, [1] * 5, 'VALID'))",
         tf::nn::conv3d(first(volumes), f3, 1, "VALID", {.data_format = "NCDHW"})),
    CASE("tf.nn.conv3d(volumes, dilate(f3, [2, 2, 3]), [1, 2, 1, 3, 1], 'SAME')",
         tf::nn::conv3d(volumes, f3, {2, 1, 3}, "SAME", {.dilations = {2, 2, 3}})),
    CASE("tf.nn.conv3d(tf.pad(volumes, [[0, 0], [1, 0], [0, 2], [1, 1], [0, 0]]), f3, [1, 2, 2, 2, 1], 'VALID')",
         tf::nn::conv3d(volumes, f3, 2, {{0, 0}, {1, 0}, {0, 2}, {1, 1}, {0, 0}})),
    CASE("tf.nn.convolution(volumes, f3, dilations=2)", tf::nn::convolution(volumes, f3, {.dilations = 2})),
    CASE("tf.nn.convolution(lines, f1, 2, 'SAME')", tf::nn::convolution(lines, f1, {.strides = 2, .padding = "SAME"})),
    CASE("tf.nn.depthwise_conv2d(images, f2, [1, 2, 2, 1], 'SAME')", tf::nn::depthwise_conv2d(images, f2, 2, "SAME")),
    CASE("tf.nn.depthwise_conv2d(images, f2, [1] * 4, 'SAME', dilations=[2, 3])",
         tf::nn::depthwise_conv2d(images, f2, 1, "SAME", {.dilations = {2, 3}})),
    CASE("first(tf.nn.depthwise_conv2d(images, f2, [1] * 4, [[0, 0], [1, 2], [3, 0], [0, 0]], dilations=[2, 2]))",
         tf::nn::depthwise_conv2d(first(images), f2, 1, {{0, 0}, {0, 0}, {1, 2}, {3, 0}}, {"NCHW", 2})),
    CASE("tf.nn.separable_conv2d(images, f2, pointwise, [1, 2, 2, 1], 'VALID')",
         tf::nn::separable_conv2d(images, f2, pointwise, 2, "VALID")),

    CASE("tf.nn.conv1d_transpose(lines, back1, [2, 18, 4], 2)", tf::nn::conv1d_transpose(lines, back1, {2, 18, 4}, 2)),
    CASE("tf.nn.conv2d_transpose(images, back2, [2, 13, 16, 2], 2, 'VALID')",
         tf::nn::conv2d_transpose(images, back2, {tf::shape(images)[0], 13, 16, 2}, 2, {.padding = "VALID"})),
    CASE("first(tf.nn.conv2d_transpose(images, back2, [2, 11, 8, 2], [2, 1]))",
         tf::nn::conv2d_transpose(first(images), back2, {2, 2, 11, 8}, {2, 1}, {.data_format = "NCHW"})),
    CASE("tf.nn.conv2d_transpose(images, back2, [2, 6, 8, 2], 1, [[0, 0], [2, 0], [0, 1], [0, 0]])",
         tf::nn::conv2d_transpose(images, back2, {2, 6, 8, 2}, 1, {.padding = {{0, 0}, {2, 0}, {0, 1}, {0, 0}}})),
    CASE("tf.nn.conv2d_transpose(images, dilate(back2, [2, 3]), [2, 6, 8, 2], 1)",
         tf::nn::conv2d_transpose(images, back2, {2, 6, 8, 2}, 1, {.dilations = {2, 3}})),
    CASE("tf.nn.conv2d_transpose(images, back2, [2, 7, 8, 2], 1)",
         tf::nn::conv2d_transpose(images, back2, {2, 7, 8, 2}, 1))
        .refused(),
    CASE("tf.nn.conv3d_transpose(volumes, back3, [2, 10, 11, 14, 1], 2)",
         tf::nn::conv3d_transpose(volumes, back3, {2, 10, 11, 14, 1}, 2)),
    CASE("tf.nn.conv_transpose(volumes, dilate(back3, [2] * 3), [2, 7, 10, 9, 1], 1, 'VALID')",
         tf::nn::conv_transpose(volumes, back3, {2, 7, 10, 9, 1}, 1, {.padding = "VALID", .dilations = 2})),

    CASE("tf.nn.max_pool(images, [1, 3, 2, 1], 2, 'SAME')", tf::nn::max_pool(images, {1, 3, 2, 1}, 2, "SAME")),
    CASE("tf.nn.max_pool(images, [1, 1, 1, 3], [1, 1, 1, 3], 'VALID')",
         tf::nn::max_pool(images, {1, 1, 1, 3}, {1, 1, 1, 3}, "VALID")),
    CASE("tf.nn.max_pool1d(lines, 3, 2, 'VALID')", tf::nn::max_pool1d(lines, 3, 2, "VALID")),
    CASE("tf.nn.max_pool2d(-images, 3, 2, [[0, 0], [1, 2], [0, 1], [0, 0]])",
         tf::nn::max_pool2d(-images, 3, 2, {{0, 0}, {1, 2}, {0, 1}, {0, 0}})),
    CASE("first(tf.nn.max_pool2d(images, 2, 2, 'VALID'))",
         tf::nn::max_pool2d(first(images), 2, 2, "VALID", {.data_format = "NCHW"})),
    CASE("tf.nn.max_pool3d(volumes, 2, [1, 2, 3], 'SAME')", tf::nn::max_pool3d(volumes, 2, {1, 2, 3}, "SAME")),
    CASE("tf.nn.avg_pool(volumes, 3, 2, 'SAME')", tf::nn::avg_pool(volumes, 3, 2, "SAME")),
    CASE("first(tf.nn.avg_pool1d(lines, 4, 2, 'SAME'))",
         tf::nn::avg_pool1d(first(lines), 4, 2, "SAME", {.data_format = "NCW"})),
    CASE("tf.nn.avg_pool2d(images, [2, 3], 2, 'SAME')", tf::nn::avg_pool2d(images, {2, 3}, 2, "SAME")),
    CASE("tf.nn.avg_pool3d(volumes, 2, 2, 'VALID')", tf::nn::avg_pool3d(volumes, 2, 2, "VALID")),
    CASE("tf.nn.avg_pool(mat, 2, 2, 'VALID')", tf::nn::avg_pool(mat, 2, 2, "VALID")).refused(),
    CASE("tf.nn.pool(images, [2, 3], 'MAX', dilations=[3, 2])",
         tf::nn::pool(images, {2, 3}, "MAX", {.dilations = {3, 2}})),
    CASE("tf.nn.pool(lines, [3], 'AVG', dilations=[2])", tf::nn::pool(lines, 3, "AVG", {.dilations = 2})),
    CASE("tf.nn.pool(lines, [3], 'AVG', padding='SAME', dilations=[2])",
         tf::nn::pool(lines, 3, "AVG", {.padding = "SAME", .dilations = 2}))
        .refused(),
    CASE("tf.nn.max_pool_with_argmax(images, 2, 2, 'SAME', include_batch_in_index=True)",
         tf::nn::max_pool_with_argmax(images, 2, 2, "SAME", {.include_batch_in_index = true})),
    CASE("tf.nn.dilation2d(images, f2[..., 0], [1, 1, 2, 1], 'SAME', 'NHWC', [1, 2, 1, 1])",
         tf::nn::dilation2d(images, f2(tf::ellipsis, 0), {1, 2}, "SAME", {.dilations = {2, 1}})),
    CASE("tf.nn.erosion2d(images, f2[..., 0], [1] * 4, 'VALID', 'NHWC', [1] * 4)",
         tf::nn::erosion2d(images, f2(tf::ellipsis, 0), 1, "VALID")),
    CASE("tf.nn.depth_to_space(f2, 2)", tf::nn::depth_to_space(f2, 2)),
    CASE("first(tf.nn.space_to_depth(images, 2))", tf::nn::space_to_depth(first(images), 2, {.data_format = "NCHW"})),

    CASE("tf.nn.moments(floats, [0, -1])", tf::nn::moments(floats, {0, -1})),
    CASE("tf.nn.moments(halves, [1], keepdims=True)", tf::nn::moments(halves, 1, {.keepdims = true})),
    CASE("tf.nn.moments(empty, [0])", tf::nn::moments(empty, 0)),
    CASE("tf.nn.weighted_moments(floats, [-2], positives[0])", tf::nn::weighted_moments(floats, -2, positives[0])),
    CASE("tf.nn.batch_normalization(floats, vec, positives, vec2, mat, 1e-3)",
         tf::nn::batch_normalization(floats, vec, positives, vec2, mat, 1e-3)),
    CASE("tf.nn.batch_normalization(halves, vec, positives, None, None, 0.1)",
         tf::nn::batch_normalization(halves, vec, positives, {}, {}, 0.1)),
    CASE("tf.nn.local_response_normalization(images, 1, 2, 0.5, 0.75)",
         tf::nn::local_response_normalization(images, {1, 2, 0.5, 0.75})),
    CASE("tf.compat.v1.nn.fused_batch_norm(images, channel, -channel)",
         tf::v1::nn::fused_batch_norm(images, channel, -channel)),
    CASE("tf.compat.v1.nn.fused_batch_norm(first(images), channel, channel, channel, abs(channel), 0.1, 'NCHW', "
         "False)[0]",
         tf::v1::nn::fused_batch_norm(first(images), channel, channel, {channel, tf::abs(channel), 0.1, "NCHW", false})
             .y),
    CASE(
        "tf.compat.v1.nn.fused_batch_norm(images, channel, channel, channel, abs(channel), exponential_avg_factor=0.1)",
        tf::v1::nn::fused_batch_norm(images, channel, channel,
                                     {.mean = channel, .variance = tf::abs(channel), .exponential_avg_factor = 0.1})),
    CASE("tf.compat.v1.nn.fused_batch_norm(images, channel, channel, is_training=False)",
         tf::v1::nn::fused_batch_norm(images, channel, channel, {.is_training = false}))
        .refused(),

    CASE("tf.nn.softmax_cross_entropy_with_logits(fractions, floats)",
         tf::nn::softmax_cross_entropy_with_logits(fractions, floats)),
    CASE("tf.nn.softmax_cross_entropy_with_logits(fractions, halves, 1)",
         tf::nn::softmax_cross_entropy_with_logits(fractions, halves, {.axis = 1})),
    CASE("tf.nn.sparse_softmax_cross_entropy_with_logits(classes, floats)",
         tf::nn::sparse_softmax_cross_entropy_with_logits(classes, floats)),
    CASE("tf.nn.sparse_softmax_cross_entropy_with_logits(int_scalar, vec)",
         tf::nn::sparse_softmax_cross_entropy_with_logits(int_scalar, vec)),
    CASE("tf.nn.sparse_softmax_cross_entropy_with_logits(classes + 1, floats)",
         tf::nn::sparse_softmax_cross_entropy_with_logits(classes + 1, floats))
        .refused(),
    CASE("tf.nn.sigmoid_cross_entropy_with_logits(fractions, 30 * floats)",
         tf::nn::sigmoid_cross_entropy_with_logits(fractions, 30 * floats)),
    CASE("tf.nn.sigmoid_cross_entropy_with_logits(vec, floats)", tf::nn::sigmoid_cross_entropy_with_logits(vec, floats))
        .refused(),
    CASE("tf.nn.weighted_cross_entropy_with_logits(fractions, 9 * floats, 2.5)",
         tf::nn::weighted_cross_entropy_with_logits(fractions, 9 * floats, 2.5)),
    CASE("tf.nn.l2_loss(floats), tf.nn.l2_loss(empty)", std::pair(tf::nn::l2_loss(floats), tf::nn::l2_loss(empty))),
    CASE("tf.nn.log_poisson_loss(positives, floats)", tf::nn::log_poisson_loss(positives, floats)),
    CASE("tf.nn.log_poisson_loss(positives, floats, True)", tf::nn::log_poisson_loss(positives, floats, {true})),

    CASE("tf.nn.ctc_loss(labels, steps, tf.constant([3, 2]), tf.constant([6, 4]))",
         tf::nn::ctc_loss(labels, steps, {3, 2}, {6, 4})),
    CASE("tf.nn.ctc_loss(tf.sparse.from_dense(labels % 3), tf.transpose(steps, [1, 0, 2]), None, [6, 3], False, "
         "blank_index=-1)",
         tf::nn::ctc_loss(tf::sparse::from_dense(labels % 3), tf::transpose(steps, {.perm = {1, 0, 2}}), {6, 3},
                          {false, -1})),
    CASE("tf.nn.ctc_loss(labels, steps, tf.constant([1, 0]), tf.constant([6, 4]))",
         tf::nn::ctc_loss(labels, steps, {1, 0}, {6, 4})),
    CASE("tf.nn.ctc_greedy_decoder(steps, [6, 5])", tf::nn::ctc_greedy_decoder(steps, {6, 5})),
    CASE("tf.nn.ctc_greedy_decoder(steps, [6, 5], False, 0)", tf::nn::ctc_greedy_decoder(steps, {6, 5}, {false, 0})),
    CASE("tf.nn.ctc_beam_search_decoder(steps, [6, 5], 10, 2)",
         tf::nn::ctc_beam_search_decoder(steps, {6, 5}, {10, 2})),

    CASE("tf.nn.embedding_lookup(mat2, classes)", tf::nn::embedding_lookup(mat2, classes)),
    CASE("tf.nn.embedding_lookup(mat2, empty_ints)", tf::nn::embedding_lookup(mat2, empty_ints)),
    CASE("tf.nn.embedding_lookup(steps, classes, 1.2)", tf::nn::embedding_lookup(steps, classes, {.max_norm = 1.2})),
    CASE("tf.nn.embedding_lookup(mat, classes)", tf::nn::embedding_lookup(mat, classes)).refused(),
    CASE("tf.nn.embedding_lookup_sparse(mat2, tf.sparse.from_dense(classes), None)",
         tf::nn::embedding_lookup_sparse(mat2, tf::sparse::from_dense(classes), tf::none)),
    CASE("tf.nn.embedding_lookup_sparse(steps, tf.sparse.from_dense(classes), tf.sparse.from_dense(classes / 2), "
         "'sqrtn', 1.0)",
         tf::nn::embedding_lookup_sparse(steps, tf::sparse::from_dense(classes), tf::sparse::from_dense(classes / 2),
                                         {"sqrtn", 1.0})),
};

}  // namespace cases
