// The C++ half of test_keras_files.py. It takes the name of a scenario and its arguments, and prints any error.
#include <filesystem>
#include <iostream>

#include "tfcpp/keras/functional.h"
#include "tfcpp/keras/layers/dense.h"
#include "tfcpp/keras/layers/lambda.h"
#include "tfcpp/keras/ops.h"
#include "tfcpp/keras/saving.h"
#include "tfcpp/keras/sequential.h"
#include "tfcpp/load/layers.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;
namespace ops = keras::ops;

namespace {

using Arguments = std::vector<std::string>;

/// Has a weight of each awkward dtype.
struct Gain : keras::Layer {
  void build(const tf::Shape& shape) override {
    gain = add_weight({shape[-1]});
    for (const tf::DType dtype : {tf::bool_, tf::float16, tf::bfloat16, tf::int8, tf::uint8})
      add_weight({2}, {.initializer = "zeros", .dtype = dtype, .trainable = false});
  }
  tf::Tensor call(const tf::Tensor& x, const keras::CallOptions& /*options*/) override { return x * gain.value(); }

  std::optional<tf::Variable> gain;
};

struct Net : keras::Model {
  tf::Tensor call(const tf::Tensor& x, const keras::CallOptions& /*options*/) override { return head(scale(x)); }

  keras::Handle<Gain> scale = register_layer("scale", keras::make<Gain>());
  keras::Handle<layers::Dense> head = register_layer("head", layers::dense(2));
};

void predict(const keras::Handle<keras::Model>& model, const std::string& output = "y.npy") {
  tf::np::save(output, model(tf::np::load("x.npy")));
}

void again(const Arguments& given) {
  keras::register_class<Gain>("tests>Gain");
  keras::register_class<Net>("tests>Net");
  keras::register_lambda("twice", [](const auto& x) { return x * 2; });
  keras::register_lambda("mix", [](const keras::Tensors& x, const keras::Config& arguments) {
    return x[0] + x[1] * arguments["share"].as_double();
  });
  const auto model = keras::load_model(given.at(0), {.safe_mode = false});
  if (std::filesystem::exists("x.npy")) predict(model);
  model->save("again.keras");
}

void load_weights(const Arguments& given) {
  const auto model = keras::load_model(given.at(0));
  model->load_weights(given.at(1), {.skip_mismatch = given.size() > 2, .by_name = given.size() > 3});
  model->save("again.keras");
}

void operations(const Arguments& /*given*/) {
  const keras::KerasTensor x = keras::input({4, 6});
  keras::KerasTensor h = layers::dense(6)(x);
  h = h + layers::dense(6, {.activation = "tanh"})(h) * 0.5;
  h = ops::where(h > 0, -h, ops::square(h) / 3) - tf::constant({1.0, 2.0, 3.0, 4.0, 5.0, 6.0});
  h = layers::lambda([](const tf::Tensor& t) { return t * 2; }, {.name = "twice"})(h);
  const keras::KerasTensors halves = ops::split(ops::pad(h, {{0, 0}, {1, 1}, {0, 0}}), 2, {-1});
  h = ops::matmul(ops::softmax(halves[0]), ops::transpose(halves[1], {0, 2, 1}));
  const keras::KerasTensor rows = ops::reshape(h(tf::all, tf::slice(1, tf::none, 2), tf::ellipsis), {-1, 18});
  const auto model = keras::model(x, ops::concatenate({ops::mean(h, {.axis = 1}), ops::clip(rows, -2, -1)}, {1}));
  predict(model);
  model->save("again.keras");
}

/// Takes one step of training with `base` under a fixed head.
void fine_tune(const keras::Handle<keras::Layer>& base) {
  const auto model = keras::sequential({keras::input({4}), base, layers::dense(1, {.kernel_initializer = "ones"})});
  predict(model, "before.npy");
  model->compile({"sgd", "mse"});
  model->fit(tf::np::load("x.npy"), tf::np::load("target.npy"), {.verbose = 0, .shuffle = false});
  predict(model);
  model->save("again.keras");
}

void tfsm(const Arguments& given) {
  fine_tune(layers::tfsm_layer(given.at(0), {.call_endpoint = given.at(1), .call_training_endpoint = given.at(2)}));
}

void hub(const Arguments& given) { fine_tune(tf::hub::keras_layer(given.at(0), {.trainable = given.size() > 1})); }

void hub_signature(const Arguments& given) {
  fine_tune(tf::hub::keras_layer(given.at(0), {.signature = "serving_default", .output_key = "output_0"}));
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(const Arguments&)> scenarios{
      {"again", again}, {"load_weights", load_weights},  {"operations", operations}, {"tfsm", tfsm},
      {"hub", hub},     {"hub_signature", hub_signature}};
  try {
    scenarios.at(argv[1])({argv + 2, argv + argc});
  } catch (const tf::Error& error) {
    std::cout << error.what();
  }
}
