// keras_optimizers FROM TO: runs the optimizers and schedules that test_keras_optimizers.py describes in one folder,
// and writes their results and configs to another.
#include <iostream>

#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/keras/optimizer.h"
#include "tfcpp/keras/saving.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/array.h"

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;
using List = std::vector<tf::Tensor>;

/// Returns the optimizer as it is saved after the steps.
keras::Config run_optimizer(const keras::Config& spec, const std::string& folder, bool traced, Arrays& out) {
  const auto model = keras::load_model(folder + "/model.keras");
  const std::vector<tf::Variable> weights = model->trainable_weights();
  const auto optimizer = keras::deserialize<keras::Optimizer>(spec.at("object"));
  if (spec["exclude"].is_text()) optimizer->exclude_from_weight_decay({{weights[0]}, {spec["exclude"].as_string()}});

  const auto step = [&](const List& gradients) {
    List scaled;
    for (const tf::Tensor& gradient : gradients) scaled.push_back(optimizer->scale_loss(gradient));
    optimizer->apply(scaled, weights);
  };
  const auto traced_step = tf::function(step);
  const Arrays given = tf::np::load_npz(folder + "/" + spec.at("gradients").as_string());
  for (std::int64_t i = 0; i < given.at("arr_0").shape()[0]; ++i) {
    List gradients(weights.size());
    for (std::size_t j = 0; j < weights.size(); ++j) gradients[j] = given.at("arr_" + std::to_string(j))[i];
    traced ? traced_step(gradients) : step(gradients);
  }

  List results(weights.begin(), weights.end());
  for (const tf::Variable& state : optimizer->variables()) results.push_back(state);
  optimizer->finalize_variable_values(weights);
  results.insert(results.end(), weights.begin(), weights.end());
  const std::string prefix = spec.at("name").as_string() + (traced ? ":traced:" : ":eager:");
  for (std::size_t i = 0; i < results.size(); ++i) out[prefix + std::to_string(i)] = results[i];
  return keras::serialize(*optimizer);
}

keras::Config run_schedule(const keras::Config& spec, Arrays& out) {
  const auto schedule = keras::deserialize<keras::LearningRateSchedule>(spec.at("object"));
  const auto traced = tf::function([&](const tf::Tensor& step) { return schedule(step); });
  List eager_rates;
  List traced_rates;
  for (const keras::Config& step : spec.at("steps").items()) {
    eager_rates.push_back(schedule(step.as_int()));
    traced_rates.push_back(traced(tf::constant(step.as_int(), {.dtype = tf::int64})));
  }
  out[spec.at("name").as_string() + ":eager:0"] = tf::stack(eager_rates);
  out[spec.at("name").as_string() + ":traced:0"] = tf::stack(traced_rates);
  return keras::serialize(*schedule);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const keras::Config specs = keras::Config::parse(tf::detail::read_file(args.at(0) + "/cases.json"));
  Arrays out;
  keras::Config saved = keras::Config::dict();
  for (const keras::Config& spec : specs.items()) {
    const std::string& name = spec.at("name").as_string();
    tf::detail::explaining("case", name, [&] {
      if (spec.contains("steps")) return saved.set(name, run_schedule(spec, out));
      if (spec["file"].is_text()) {
        const std::string file = '/' + spec["file"].as_string();
        const auto model = keras::load_model(args.at(0) + "/model.keras");
        model->compile({.optimizer = keras::deserialize<keras::Optimizer>(spec.at("object")), .loss = "mse"});
        model->load_weights(args.at(0) + file);
        model->save_weights(args.at(1) + file);
      }
      run_optimizer(spec, args.at(0), false, out);
      return saved.set(name, run_optimizer(spec, args.at(0), true, out));
    });
  }
  tf::np::savez(args.at(1) + "/results.npz", out);
  tf::detail::replace_file(args.at(1) + "/saved.json", saved.to_json());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
