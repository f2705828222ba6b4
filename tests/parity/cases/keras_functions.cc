// Keras's activations, initializers, regularizers and constraints, and the weights that layers start with or adapt.
#include "support/cases.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/keras/layers/attention.h"
#include "tfcpp/keras/layers/einsum_dense.h"
#include "tfcpp/keras/layers/embedding.h"
#include "tfcpp/keras/layers/rescaling.h"

namespace cases {
namespace {

namespace layers = tf::keras::layers;
using tf::data::Dataset;

std::vector<tf::Tensor> window_kernels() {
  std::vector<tf::Tensor> kernels;
  for (const char* name : {"bartlett", "blackman", "boxcar"})
    kernels.push_back(tf::keras::initializers::stft({"real", name, tf::none})(tf::Shape{7, 1, 2}));
  return kernels;
}

std::vector<tf::Tensor> by_alias() {
  tf::keras::set_random_seed(3);
  const auto draw = [](const char* name) { return tf::keras::Initializer::get(name)(tf::Shape{2, 3}); };
  return {draw("uniform"), draw("normal"), draw("zero"), draw("one")};
}

std::vector<std::vector<tf::Tensor>> first_weights() {
  tf::keras::set_random_seed(3);
  const auto built = [](const auto& layer, const tf::keras::Tensors& inputs) {
    layer(inputs);
    return layer->get_weights();
  };
  return {built(layers::embedding(10, 3), ids),
          built(layers::multi_head_attention(2, 3, {.dropout = 0.1, .use_gate = true}), {floats, floats}),
          built(layers::group_query_attention(3, 4, 2), {floats, floats}),
          built(layers::additive_attention(), {floats, floats}),
          built(layers::einsum_dense("abc,dce->abde", {3, 2, 5}, {.kernel_initializer = "he_normal"}), floats),
          built(layers::embedding(3, 4, {.weights = mat}), ids)};
}

template <class Data>
auto adapted(const layers::NormalizationOptions& options, const Data& data, const tf::Tensor& x) {
  const auto layer = layers::normalization(options);
  layer->adapt(data);
  return std::tuple(layer(x), layer->get_weights());
}

}  // namespace

const std::vector<Case> table{
    CASE("activations.celu(floats)", tf::keras::activations::celu(floats)),
    CASE("activations.elu(floats)", tf::keras::activations::elu(floats)),
    CASE("activations.exponential(floats)", tf::keras::activations::exponential(floats)),
    CASE("activations.gelu(floats)", tf::keras::activations::gelu(floats)),
    CASE("activations.glu(floats)", tf::keras::activations::glu(floats)).static_shapes(),
    CASE("activations.hard_shrink(floats)", tf::keras::activations::hard_shrink(floats)),
    CASE("activations.hard_sigmoid(floats)", tf::keras::activations::hard_sigmoid(floats)),
    CASE("activations.hard_silu(floats)", tf::keras::activations::hard_silu(floats)),
    CASE("activations.hard_swish(floats)", tf::keras::activations::hard_swish(floats)),
    CASE("activations.hard_tanh(floats)", tf::keras::activations::hard_tanh(floats)),
    CASE("activations.leaky_relu(floats)", tf::keras::activations::leaky_relu(floats)),
    CASE("activations.linear(floats)", tf::keras::activations::linear(floats)),
    CASE("activations.log_sigmoid(floats)", tf::keras::activations::log_sigmoid(floats)),
    CASE("activations.log_softmax(floats)", tf::keras::activations::log_softmax(floats)),
    CASE("activations.mish(floats)", tf::keras::activations::mish(floats)),
    CASE("activations.relu(floats)", tf::keras::activations::relu(floats)),
    CASE("activations.relu6(floats)", tf::keras::activations::relu6(floats)),
    CASE("activations.selu(floats)", tf::keras::activations::selu(floats)),
    CASE("activations.sigmoid(floats)", tf::keras::activations::sigmoid(floats)),
    CASE("activations.silu(floats)", tf::keras::activations::silu(floats)),
    CASE("activations.soft_shrink(floats)", tf::keras::activations::soft_shrink(floats)),
    CASE("activations.softmax(floats)", tf::keras::activations::softmax(floats)),
    CASE("activations.softplus(floats)", tf::keras::activations::softplus(floats)),
    CASE("activations.softsign(floats)", tf::keras::activations::softsign(floats)),
    CASE("activations.sparse_plus(floats)", tf::keras::activations::sparse_plus(floats)),
    CASE("activations.sparse_sigmoid(floats)", tf::keras::activations::sparse_sigmoid(floats)),
    CASE("activations.squareplus(floats)", tf::keras::activations::squareplus(floats)),
    CASE("activations.swish(floats)", tf::keras::activations::swish(floats)),
    CASE("activations.tanh(floats)", tf::keras::activations::tanh(floats)),
    CASE("activations.tanh_shrink(floats)", tf::keras::activations::tanh_shrink(floats)),
    CASE("activations.get('mish')(doubles)", tf::keras::activations::get("mish")(doubles)),
    CASE("activations.get('nothing')(floats)", tf::keras::activations::get("nothing")(floats)).refused(),
    CASE("activations.threshold(floats, 0.5, -2.0)", tf::keras::activations::threshold(floats, 0.5, -2)),
    CASE("activations.celu(floats, 0.3)", tf::keras::activations::celu(floats, {.alpha = 0.3})),
    CASE("activations.elu(floats, 0.3)", tf::keras::activations::elu(floats, {.alpha = 0.3})),
    CASE("activations.gelu(floats, True)", tf::keras::activations::gelu(floats, {.approximate = true})),
    CASE("activations.glu(floats, 0)", tf::keras::activations::glu(floats, {.axis = 0})),
    CASE("activations.hard_shrink(floats, 1.5)", tf::keras::activations::hard_shrink(floats, {.threshold = 1.5})),
    CASE("activations.soft_shrink(floats, 1.5)", tf::keras::activations::soft_shrink(floats, {.threshold = 1.5})),
    CASE("activations.leaky_relu(floats, 0.7)", tf::keras::activations::leaky_relu(floats, {.negative_slope = 0.7})),
    CASE("activations.log_softmax(floats, 1)", tf::keras::activations::log_softmax(floats, {.axis = 1})),
    CASE("activations.softmax(floats, 0)", tf::keras::activations::softmax(floats, {.axis = 0})),
    CASE("activations.squareplus(floats, 2)", tf::keras::activations::squareplus(floats, {.b = 2})),
    CASE("activations.relu(floats, 0.1, 2.0, 0.5)", tf::keras::activations::relu(floats, {0.1, 2, 0.5})),
    CASE("activations.relu(floats, 0.1, threshold=-1.0)",
         tf::keras::activations::relu(floats, {.negative_slope = 0.1, .threshold = -1})),
    CASE("activations.relu(floats, max_value=1.0)", tf::keras::activations::relu(floats, {.max_value = 1})),
    CASE("activations.glu(floats, 1)", tf::keras::activations::glu(floats, {.axis = 1})).refused(),
    CASE("activations.sparsemax(fractions)", tf::keras::activations::sparsemax(fractions)),
    CASE("activations.sparsemax(floats, 1)", tf::keras::activations::sparsemax(floats, {.axis = 1})),

    CASE("initializers.Zeros()([3, 2, 4, 5])", tf::keras::initializers::Zeros()({3, 2, 4, 5})),
    CASE("initializers.Ones()([3, 2, 4, 5])", tf::keras::initializers::Ones()({3, 2, 4, 5})),
    CASE("initializers.Constant(0.3)([3, 2, 4, 5])", tf::keras::initializers::Constant(0.3)({3, 2, 4, 5})),
    CASE("initializers.Constant([1, 2.5])([3, 2])", tf::keras::initializers::Constant({1, 2.5})({3, 2})),
    CASE("initializers.Constant(vec)([3, 4])", tf::keras::initializers::Constant(vec)({3, 4})).eager_only(),
    CASE("initializers.Identity(2.0)([3, 4])", tf::keras::initializers::Identity({.gain = 2})({3, 4})),
    CASE("initializers.Identity()([3])", tf::keras::initializers::Identity()({3})).refused(),
    CASE("initializers.RandomNormal(1, 0.5, -5)([3, 2, 4, 5])",
         tf::keras::initializers::RandomNormal({1, 0.5, -5})({3, 2, 4, 5})),
    CASE("initializers.TruncatedNormal(1, 0.5, 5)([3, 2, 4, 5])",
         tf::keras::initializers::TruncatedNormal({1, 0.5, 5})({3, 2, 4, 5})),
    CASE("initializers.RandomUniform(-1, 2, 5_000_000_000)([3, 2, 4, 5])",
         tf::keras::initializers::RandomUniform({-1, 2, 5'000'000'000})({3, 2, 4, 5})),
    CASE("initializers.Orthogonal(2, 5)([3, 2, 4, 5])", tf::keras::initializers::Orthogonal({2, 5})({3, 2, 4, 5})),
    CASE("initializers.Orthogonal(seed=5)([2, 6])", tf::keras::initializers::Orthogonal({.seed = 5})({2, 6})),
    CASE("initializers.VarianceScaling(3, 'fan_out', 'untruncated_normal', 5)([3, 2, 4, 5])",
         tf::keras::initializers::VarianceScaling({3, "fan_out", "untruncated_normal", 5})({3, 2, 4, 5})),
    CASE("initializers.VarianceScaling(3, 'fan_avg', 'normal', 5, [0], [1, -1])([3, 2, 4, 5])",
         tf::keras::initializers::VarianceScaling({3, "fan_avg", "normal", 5, 0, {1, -1}})({3, 2, 4, 5})),
    CASE("initializers.GlorotNormal(5)([3, 2, 4, 5])",
         tf::keras::initializers::GlorotNormal({.seed = 5})({3, 2, 4, 5})),
    CASE("initializers.GlorotUniform(5)([3, 2, 4, 5])",
         tf::keras::initializers::GlorotUniform({.seed = 5})({3, 2, 4, 5})),
    CASE("initializers.HeNormal(5)([3, 2, 4, 5])", tf::keras::initializers::HeNormal({.seed = 5})({3, 2, 4, 5})),
    CASE("initializers.HeUniform(5)([3, 2, 4, 5])", tf::keras::initializers::HeUniform({.seed = 5})({3, 2, 4, 5})),
    CASE("initializers.LecunNormal(5)([3, 2, 4, 5])", tf::keras::initializers::LecunNormal({.seed = 5})({3, 2, 4, 5})),
    CASE("initializers.LecunUniform(5)([3, 2, 4, 5])",
         tf::keras::initializers::LecunUniform({.seed = 5})({3, 2, 4, 5})),
    CASE("initializers.GlorotUniform(5)([7])", tf::keras::initializers::GlorotUniform({.seed = 5})({7})),
    CASE("initializers.STFT(window=np.hanning(6))([6, 1, 4])", tf::keras::initializers::STFT()({6, 1, 4})),
    CASE("initializers.STFT('imag', np.hamming(7)[:-1], 'spectrum')([6, 1, 5])",
         tf::keras::initializers::STFT({"imag", "hamming", "spectrum", true})({6, 1, 5})),
    CASE("initializers.STFT(window=None)([3, 1, 4])", tf::keras::initializers::STFT({.window = tf::none})({3, 1, 4})),
    CASE("[initializers.STFT('real', window(7), None)([7, 1, 2]) for window in (np.bartlett, np.blackman, np.ones)]",
         window_kernels()),
    CASE("seeded(lambda: [initializers.get(name)([2, 3]) for name in ('uniform', 'normal', 'zero', 'one')])",
         by_alias())
        .eager_only(),

    CASE("regularizers.L1()(mat)", tf::keras::regularizers::L1()(mat)),
    CASE("regularizers.L2(0.3)(mat)", tf::keras::regularizers::L2(0.3)(mat)),
    CASE("regularizers.L1L2(0.1, 0.2)(mat)", tf::keras::regularizers::L1L2({0.1, 0.2})(mat)),
    CASE("regularizers.OrthogonalRegularizer()(mat)", tf::keras::regularizers::OrthogonalRegularizer()(mat))
        .static_shapes(),
    CASE("regularizers.OrthogonalRegularizer(0.3, 'columns')(mat)",
         tf::keras::regularizers::OrthogonalRegularizer({0.3, "columns"})(mat))
        .static_shapes(),
    CASE("constraints.NonNeg()(mat)", tf::keras::constraints::NonNeg()(mat)),
    CASE("constraints.MaxNorm()(mat)", tf::keras::constraints::MaxNorm()(mat)),
    CASE("constraints.MaxNorm(1.5, 1)(mat)", tf::keras::constraints::MaxNorm(1.5, {.axis = 1})(mat)),
    CASE("constraints.UnitNorm()(mat)", tf::keras::constraints::UnitNorm()(mat)),
    CASE("constraints.UnitNorm([0, 1])(mat)", tf::keras::constraints::UnitNorm({.axis = {0, 1}})(mat)),
    CASE("constraints.MinMaxNorm()(mat)", tf::keras::constraints::MinMaxNorm()(mat)),
    CASE("constraints.MinMaxNorm(1.5, 2.0, 0.5, 1)(mat)", tf::keras::constraints::MinMaxNorm({1.5, 2, 0.5, 1})(mat)),
    CASE("regularizers.get('l2')(mat)", tf::keras::Regularizer::get("l2")(mat)),

    CASE("seeded(lambda: first_weights(floats, ids, mat))", first_weights()).eager_only(),
    CASE("adapted(layers.Normalization(-1), floats, floats)", adapted({}, floats, floats)).eager_only(),
    CASE("adapted(layers.Normalization((1, 2)), floats, floats)", adapted({.axis = {1, 2}}, floats, floats))
        .eager_only(),
    CASE("adapted(layers.Normalization(None), vec, floats)", adapted({.axis = {}}, vec, floats)).eager_only(),
    CASE("adapted(layers.Normalization(-1), slices((images, images)).unbatch().batch(5), images)",
         adapted({}, Dataset::from_tensor_slices(std::tuple(images, images)).unbatch().batch(5), images))
        .eager_only(),
    CASE("adapted(layers.Normalization(-1), slices(mat), floats)",
         adapted({}, Dataset::from_tensor_slices(mat), floats))
        .eager_only(),
};

}  // namespace cases
