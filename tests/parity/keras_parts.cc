// keras_parts FROM TO: applies initializers and layers to the arrays of one .npz file,
// and writes the results to another. test_keras_parts.py has the same cases under the same names.
#include <iostream>

#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;
template <class T>
using Cases = std::map<std::string, keras::Handle<T>>;

void run_initializers(Arrays& out) {
  namespace initializers = keras::initializers;
  const Cases<keras::Initializer> cases{
      {"constant", initializers::constant(0.3)},
      {"random_normal", initializers::random_normal({.mean = 1, .stddev = 0.5, .seed = -5})},
      {"random_uniform", initializers::random_uniform({.minval = -1, .maxval = 2, .seed = 5'000'000'000})},
      {"variance_scaling", initializers::variance_scaling({3, "fan_out", "untruncated_normal", 5})},
      {"glorot_normal", initializers::glorot_normal({.seed = 5})},
      {"glorot_uniform", initializers::glorot_uniform({.seed = 5})},
      {"he_normal", initializers::he_normal({.seed = 5})},
      {"he_uniform", initializers::he_uniform({.seed = 5})},
      {"lecun_normal", initializers::lecun_normal({.seed = 5})},
      {"lecun_uniform", initializers::lecun_uniform({.seed = 5})},
  };
  for (const auto& [name, initializer] : cases) {
    out["kernel_" + name] = initializer(tf::Shape{3, 2, 4, 5});
    out["vector_" + name] = initializer(tf::Shape{7});
  }
}

void run_layers(const Arrays& in, Arrays& out) {
  namespace layers = keras::layers;
  const auto seeded = keras::initializers::random_normal({.stddev = 0.3, .seed = 3});
  Cases<keras::Layer> cases{
      {"dense", layers::dense(4, {.use_bias = false, .kernel_initializer = seeded})},
      {"conv", layers::conv2d(4, {2, 3},
                              {.strides = {2, 1},
                               .padding = "same",
                               .activation = "tanh",
                               .kernel_initializer = seeded,
                               .bias_initializer = "ones"})},
      {"pool", layers::max_pooling2d({3, 2})},
      {"pool_same", layers::max_pooling2d(3, {.strides = 2, .padding = "same"})},
      {"average", layers::global_average_pooling2d({.keepdims = true})},
      {"flatten", layers::flatten()},
      {"rescaling", layers::rescaling(0.3, {.offset = -1})},
      {"dropout", layers::dropout(0.3, {.seed = 11})},
  };
  for (const char* name : {"linear", "relu", "relu6", "tanh", "sigmoid", "softmax", "softplus", "softsign", "silu",
                           "swish", "exponential", "log_softmax"})
    cases.emplace(name, layers::activation(name));
  for (const auto& [name, layer] : cases) {
    const auto traced = tf::function([&](const tf::Tensor& x) { return layer(x, {.training = true}); });
    const tf::Tensor& images = in.at("images");
    out["layer_" + name] = tf::stack({layer(images, {.training = true}), traced(images), traced(images)});
  }
  out["add"] = layers::add()({in.at("images"), in.at("images")(tf::all, 0, 0)});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const Arrays in = tf::np::load_npz(args.at(0));
  Arrays out;
  run_initializers(out);
  run_layers(in, out);
  tf::np::savez(args.at(1), out);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
