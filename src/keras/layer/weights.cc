// A layer's weights.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "keras/layer/state.h"
#include "keras/support/assignments.h"
#include "keras/support/tensors.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

/// By the identity of each weight of a living layer. An optimizer is given variables alone.
struct KnownWeights {
  static KnownWeights& get() {
    static auto& instance = *new KnownWeights;
    return instance;
  }

  std::recursive_mutex mutex;  // Dropping a user's regularizer may drop a layer.
  std::unordered_map<const void*, WeightInfo> infos;
};

/// The weights in and under `root` that `wanted` accepts. It is told whether each is trained.
std::vector<Variable> collect(const Layer& root, bool (*wanted)(bool is_trained)) {
  std::vector<Variable> weights;
  std::unordered_map<const void*, bool> is_trained;
  for_each_layer(root, [&](const Layer& layer) {
    for (const Variable& weight : layer.own_weights()) {
      const auto [entry, is_new] = is_trained.emplace(weight.handle().id(), root.trainable() && weight.trainable());
      entry->second = entry->second && layer.trainable();
      if (is_new) weights.push_back(weight);
    }
  });
  std::erase_if(weights, [&](const Variable& weight) { return !wanted(is_trained[weight.handle().id()]); });
  return weights;
}

}  // namespace

WeightInfo weight_info(const Variable& weight) {
  KnownWeights& known = KnownWeights::get();
  const std::scoped_lock lock(known.mutex);
  const auto found = known.infos.find(weight.handle().id());
  return found == known.infos.end() ? WeightInfo{weight.name()} : found->second;
}

void forget_weights(const std::vector<Variable>& weights) {
  KnownWeights& known = KnownWeights::get();
  const std::scoped_lock lock(known.mutex);
  for (const Variable& weight : weights) std::ignore = known.infos.extract(weight.handle().id());
}

Variable Layer::add_weight(const Shape& shape, const WeightOptions& options) {
  if (!shape.is_fully_defined()) {
    throw InvalidArgumentError("add_weight: expected every size of '", options.name, "' to be known, got ", shape,
                               ". Give that size in keras::input");
  }
  const Scope eager = init_scope();
  const DType type = options.dtype == invalid ? dtype() : options.dtype;
  const Tensor value = options.initializer.resolve()(shape, type);
  if (value.shape() != shape) {
    throw InvalidArgumentError("add_weight: expected the initializer of '", options.name, "' to give shape ", shape,
                               ", got ", value.shape());
  }
  WeightInfo info{call_path(*this) + options.name};
  if (options.regularizer) info.regularizer = options.regularizer->resolve();
  if (options.constraint) info.constraint = options.constraint->resolve();

  const std::scoped_lock lock(state_->mutex);
  Variable weight = state_->weights.emplace_back(value, VariableOptions{options.trainable, options.name, type});
  {
    KnownWeights& known = KnownWeights::get();
    const std::scoped_lock known_lock(known.mutex);
    known.infos.emplace(weight.handle().id(), std::move(info));
  }
  restore_late();
  return weight;
}

Tensor Layer::read(const Variable& weight) const {
  return is_floating(weight.dtype()) ? cast(weight, compute_dtype()) : weight.value();
}

std::vector<Variable> LayerAccess::weights_as_added(const Layer& layer) {
  const std::scoped_lock lock(layer.state_->mutex);
  return layer.state_->weights;
}

void LayerAccess::borrow_weight(Layer& layer, const Variable& weight) {
  const std::scoped_lock lock(layer.state_->mutex);
  layer.state_->borrowed_weights.push_back(weight);
}

void LayerAccess::adopt_weights(Layer& layer, const std::vector<Variable>& variables) {
  const std::scoped_lock lock(layer.state_->mutex);
  std::set<const void*> known;
  for (const Variable& weight : layer.state_->weights) known.insert(weight.handle().id());
  for (const Variable& variable : variables) {
    if (known.insert(variable.handle().id()).second) layer.state_->weights.push_back(variable);
  }
}

std::vector<Variable> Layer::own_weights() const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Variable> weights = state_->borrowed_weights;
  weights.insert(weights.end(), state_->weights.begin(), state_->weights.end());
  std::ranges::stable_partition(weights, &Variable::trainable);
  return weights;
}

std::vector<Variable> Layer::weights() const {
  return collect(*this, [](bool /*is_trained*/) { return true; });
}
std::vector<Variable> Layer::trainable_weights() const {
  return collect(*this, [](bool is_trained) { return is_trained; });
}
std::vector<Variable> Layer::non_trainable_weights() const {
  return collect(*this, [](bool is_trained) { return !is_trained; });
}

std::int64_t Layer::count_params() const { return count_elements(weights()); }

std::vector<Tensor> Layer::get_weights() const {
  const std::vector<Variable> all = weights();
  return {all.begin(), all.end()};
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the layer computes.
void Layer::set_weights(const std::vector<Tensor>& values) {
  Assignments assignments;
  assignments.add(weights(), values, detail::concat("set_weights of '", name(), "'"));
  assignments.commit();
}

}  // namespace tfcpp::keras
