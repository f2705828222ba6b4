// keras_objectives FOLDER: runs the losses and metrics of cases.json on arrays.npz, and writes results.npz and
// answers.json. See test_keras_objectives.py.
#include <iostream>

#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/metric.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/math.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
using keras::Config;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;
using Tensors = std::vector<tf::Tensor>;
using Step = std::function<Tensors(const Tensors&)>;

/// A case's arrays by their roles, as the list that a traced function takes.
class Inputs {
 public:
  Inputs(const Config& given, const Arrays& arrays) : roles_(given["inputs"].keys()) {
    for (const Config& name : given["inputs"].items()) all_.push_back(arrays.at(name.as_string()));
  }

  tf::Tensor find(const Tensors& list, std::string_view role) const {
    const auto found = std::ranges::find(roles_, role);
    return found == roles_.end() ? tf::Tensor() : list.at(found - roles_.begin());
  }
  Tensors rows(const tf::Index& which) const {
    Tensors part = all_;
    for (tf::Tensor& x : part) x = x.rank() == 0 ? x : x[which];
    return part;
  }
  /// `step` itself, or traced.
  Step run(const std::string& way, const Step& step) const {
    if (way == "eager") return step;
    std::vector<tf::TensorSpec> signature;
    signature.reserve(all_.size());
    for (const tf::Tensor& x : all_)
      signature.push_back({x.rank() == 0 ? x.shape() : x.shape().with_dim(0, -1), x.dtype()});
    if (way == "traced") signature.clear();
    return tf::function([step](const Tensors& list) { return step(list); }, {.input_signature = signature});
  }

 private:
  std::vector<std::string> roles_;
  Tensors all_;
};

template <class T>
keras::Handle<T> load(const Config& saved) {
  return saved.is_text() ? T::get(saved.as_string()) : keras::deserialize<T>(saved);
}

/// The value, and the gradient of its sum.
Tensors run_loss(const Config& given, const Inputs& inputs, const std::string& way) {
  const auto loss = load<keras::Loss>(given["saved"]);
  const keras::ActivationFunction activation = given["activation"].as_string();
  return inputs.run(way, [&](const Tensors& list) {
    const tf::Tensor source = inputs.find(list, "y_pred");
    tf::GradientTape tape;
    tape.watch(source);
    const tf::Tensor y_pred = keras::with_mask(activation(source), inputs.find(list, "mask"));
    const tf::Tensor value = loss(inputs.find(list, "y_true"), y_pred, inputs.find(list, "weights"));
    return Tensors{value, tape.gradient(tf::reduce_sum(value), source)};
  })(inputs.rows(tf::all));
}

/// The result after each of two batches, and after a reset and the second again. Then the variables.
Tensors run_metric(const Config& given, const Inputs& inputs, const std::string& way) {
  const auto metric = load<keras::Metric>(given["saved"]);
  const Step update = inputs.run(way, [&](const Tensors& list) {
    const tf::Tensor y_pred = keras::with_mask(inputs.find(list, "y_pred"), inputs.find(list, "mask"));
    const tf::Tensor y_true = inputs.find(list, "y_true");
    const tf::Tensor weights = inputs.find(list, "weights");
    if (y_true.defined()) return Tensors{metric(y_true, y_pred, weights)};
    return Tensors{dynamic_cast<keras::metrics::Reduce&>(*metric)(y_pred, weights)};
  });
  const Tensors rest = inputs.rows(tf::slice(7, tf::none));
  Tensors results{update(inputs.rows(tf::slice(0, 7)))[0], update(rest)[0]};
  metric->reset_state();
  results.push_back(update(rest)[0]);
  results.insert(results.end(), metric->variables().begin(), metric->variables().end());
  return results;
}

template <class T>
Config describe(const Config& saved) {
  const auto object = load<T>(saved);
  Config answer = Config::dict({{"name", object->name()}});
  if (!saved.is_text()) answer.set("saved", keras::serialize(*object));
  return answer;
}

Config run_case(const std::string& id, const Config& given, const Arrays& arrays, Arrays& results) try {
  const bool is_loss = given["kind"] == "loss";
  for (const std::string way : {"eager", "traced", "any_batch"}) {
    const Tensors values = (is_loss ? run_loss : run_metric)(given, Inputs(given, arrays), way);
    for (std::size_t i = 0; i < values.size(); ++i) results[tf::detail::concat(id, '.', way, '.', i)] = values[i];
  }
  return is_loss ? describe<keras::Loss>(given["saved"]) : describe<keras::Metric>(given["saved"]);
} catch (const tf::Error& error) {
  return Config::dict({{"error", error.what()}});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string folder = std::vector<std::string>(argv, argv + argc).at(1);
  const Config cases = Config::parse(tf::detail::read_file(folder + "/cases.json"));
  const Arrays arrays = tf::np::load_npz(folder + "/arrays.npz");
  Arrays results;
  Config answers = Config::dict();
  for (const std::string& id : cases.keys()) answers.set(id, run_case(id, cases[id], arrays, results));
  tf::np::savez(folder + "/results.npz", results);
  tf::detail::replace_file(folder + "/answers.json", answers.to_json());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
