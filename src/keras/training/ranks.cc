#include "keras/training/ranks.h"

#include "tfcpp/distribute/distribute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

constinit thread_local const Variable* current_share = nullptr;

Scope with_share(const Variable* share) {
  return Scope([outer = std::exchange(current_share, share)] { current_share = outer; });
}

std::vector<Variable> metric_state(const Model& model) {
  std::vector<Variable> state;
  for (const Handle<Metric>& metric : model.metrics())
    std::ranges::copy(metric->variables(), std::back_inserter(state));
  return state;
}

/// The weights that no optimizer trains, such as a batch norm's moving mean.
std::vector<Variable> statistics(const Model& model) {
  std::vector<Variable> weights = model.weights();
  std::erase_if(weights, [](const Variable& weight) { return weight.trainable() || !is_floating(weight.dtype()); });
  return weights;
}

}  // namespace

Scope sharing_gradients(const Variable& share) { return with_share(&share); }

void with_shared_gradients(const std::vector<Gradient>& gradients,
                           const std::function<void(const std::vector<Gradient>&)>& step) {
  if (current_share == nullptr) {
    step(gradients);
    return;
  }
  std::vector<Tensor> dense;
  dense.reserve(gradients.size());
  for (const Gradient& gradient : gradients) dense.push_back(gradient.defined() ? gradient.to_dense() : Tensor());
  dense = distribute::all_reduce(dense, {.weight = current_share->value()});
  const Scope summed = with_share(nullptr);
  step({dense.begin(), dense.end()});
}

void follow_chief(const Model& model) {
  std::vector<Variable> state = Trainer::of(model).training_state();
  std::erase_if(state, [](const Variable& variable) { return !is_plain(variable.dtype()); });
  distribute::broadcast(state);
}

StepLogs step_together(const Model& model, double share, const std::function<StepLogs()>& step) {
  const std::vector<Variable> averaged = statistics(model);
  std::map<const void*, Tensor> before;
  for (const auto& list : {averaged, metric_state(model)}) {
    for (const Variable& variable : list) before[variable.handle().id()] = variable;
  }
  StepLogs figures = step();

  // Changes travel rather than values, so that what did not change stays exactly as it was.
  std::vector<Variable> state = averaged;
  std::ranges::copy(metric_state(model), std::back_inserter(state));
  std::vector<Tensor> changes;
  for (const Variable& variable : state) {
    Tensor& old = before[variable.handle().id()];
    if (!old.defined()) old = zeros_like(variable);  // The step has built this metric.
    changes.push_back(cast(variable - old, float64) * (changes.size() < averaged.size() ? share : 1));
  }
  for (const auto& [name, figure] : figures) changes.push_back(cast(figure, float64) * share);
  changes = distribute::all_reduce(changes, {.weight = constant(share > 0 ? 1 : 0)});

  auto change = changes.begin();
  for (const Variable& variable : state)
    variable.assign(before.at(variable.handle().id()) + cast(*change++, variable.dtype()));
  for (auto& [name, figure] : figures) figure = *change++;
  return figures;
}

bool on_any_rank(bool flag) {
  return distribute::size() == 1 ? flag : distribute::all_reduce(constant(flag ? 1 : 0)).item<std::int32_t>() > 0;
}

}  // namespace tfcpp::keras
