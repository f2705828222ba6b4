// load_model MODEL STEP...: loads a model, and does each step with it in turn. Arrays come and go as .npz files.
//   call SIGNATURE IN OUT      An input with an empty name is passed without a key.
//   gradient SIGNATURE IN OUT  Of the outputs' sum of squares, by "eager/VARIABLE" and by "traced/VARIABLE".
//   freeze SIGNATURE FILE
//   explain SIGNATURE          Prints its plans.
//   assign IN
//   variables OUT
//   reload                     From memory, which is then wiped.
#include <deque>
#include <iostream>

#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/load/model.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/math.h"

namespace tf = tfcpp;
namespace fs = std::filesystem;

namespace {

tf::LoadedModel load_from_memory(const fs::path& folder) {
  std::deque<std::string> contents;
  tf::ModelFiles files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const std::string& content = contents.emplace_back(tf::detail::read_file(entry.path()));
    files[entry.path().lexically_relative(folder)] = std::as_bytes(std::span(content));
  }
  const tf::LoadedModel model = tf::load(files);
  for (std::string& content : contents) std::ranges::fill(content, 0);
  return model;
}

tf::NamedTensors call(const tf::Signature& signature, const tf::NamedTensors& inputs) {
  return inputs.contains("") ? signature.call(inputs.at("")) : signature(inputs);
}

tf::NamedTensors gradients(const tf::LoadedModel& model, const tf::Signature& signature,
                           const tf::NamedTensors& inputs) {
  const std::vector<tf::Variable> variables = model.trainable_variables();
  const auto differentiate = [&](const std::vector<tf::Tensor>& /*arguments*/) {
    tf::GradientTape tape;
    const tf::Tensor loss = tf::reduce_sum(tf::square(call(signature, inputs).begin()->second));
    return tape.gradient(loss, variables);
  };
  const std::vector<tf::Tensor> eager = differentiate({});
  const std::vector<tf::Tensor> traced = tf::ConcreteFunction(differentiate, {})({});
  tf::NamedTensors named;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    named["eager/" + variables[i].name()] = eager[i];
    named["traced/" + variables[i].name()] = traced[i];
  }
  return named;
}

}  // namespace

int main(int argc, char** argv) try {
  std::deque<std::string> words(argv + 1, argv + argc);
  const auto next = [&] {
    const std::string word = words.at(0);
    words.pop_front();
    return word;
  };
  const std::string path = next();
  tf::LoadedModel model = tf::load(path);
  while (!words.empty()) {
    const std::string step = next();
    if (step == "reload") {
      model = load_from_memory(path);
    } else if (step == "assign") {
      for (const auto& [name, value] : tf::np::load_npz(next())) model.variable(name).assign(value);
    } else if (step == "variables") {
      tf::NamedTensors values;
      for (const tf::Variable& variable : model.variables()) values[variable.name()] = variable.value();
      tf::np::savez(next(), values);
    } else if (const tf::Signature signature = model.signature(next()); step == "freeze") {
      tf::detail::replace_file(next(), signature.freeze().to_bytes());
    } else if (step == "explain") {
      std::cout << signature.explain();
    } else {
      const tf::NamedTensors inputs = tf::np::load_npz(next());
      tf::np::savez(next(), step == "call" ? call(signature, inputs) : gradients(model, signature, inputs));
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
