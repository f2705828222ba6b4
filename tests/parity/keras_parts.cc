// keras_parts FROM TO: applies layers to the arrays of one .npz file,
// and writes the results to another. test_keras_parts.py has the same cases under the same names.
#include <iostream>

#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;

void run_layers(const Arrays& in, Arrays& out) {
  namespace layers = keras::layers;
  const auto seeded = keras::initializers::random_normal({.stddev = 0.3, .seed = 3});
  const std::map<std::string, keras::Handle<keras::Layer>> cases{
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
  run_layers(in, out);
  tf::np::savez(args.at(1), out);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
