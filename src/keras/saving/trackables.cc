// Where each part of a layer or an optimizer goes in a checkpoint: under the attributes that Python's objects have.
#include <set>

#include "keras/layer/state.h"
#include "tfcpp/keras/functional.h"
#include "tfcpp/keras/sequential.h"

namespace tfcpp::keras {
namespace {

/// Python keeps these behind a property in some layers and not in others, so they get both names.
bool may_be_private(const std::string& weight) { return weight == "kernel" || weight == "embeddings"; }

TrackedChild listed_layers(const Layer& owner, const std::string& attribute, std::vector<Tracked> layers) {
  if (const auto* graph = dynamic_cast<const Functional*>(&owner))
    return {"_operations", std::vector<Tracked>(graph->operations().begin(), graph->operations().end())};
  if (dynamic_cast<const Sequential*>(&owner) == nullptr) return {attribute, layers};
  layers.insert(layers.begin(), Tracked::dict({}));  // Its input.
  return {"_functional", Tracked::dict({{"_operations", layers}})};
}

/// "velocity" is in "_velocities".
std::string list_of_slots(const std::string& slot) {
  return '_' + (slot.ends_with('y') ? slot.substr(0, slot.size() - 1) + "ies" : slot + 's');
}

}  // namespace

std::vector<TrackedChild> Layer::trackable_children() const {
  std::vector<TrackedChild> tracked;
  std::set<std::string> taken;
  const auto add = [&](const std::string& wanted, const Tracked& value) {
    std::string name = wanted;
    for (int copy = 1; !taken.insert(name).second; ++copy) name = detail::concat(wanted, '_', copy);
    tracked.push_back({name, value});
  };
  std::map<std::string, std::vector<Tracked>> lists;
  for (const Child& child : children()) {
    if (child.listed)
      lists[child.attribute].emplace_back(child.layer);
    else
      add(child.attribute, child.layer);
  }
  for (const auto& [attribute, layers] : lists) {
    const TrackedChild list = listed_layers(*this, attribute, layers);
    add(list.name, list.value);
  }
  for (const Variable& weight : LayerAccess::weights_as_added(*this)) {
    if (may_be_private(weight.name())) add('_' + weight.name(), weight);
    add(weight.name(), weight);
  }
  if (const auto* model = dynamic_cast<const Model*>(this); model != nullptr && model->compiled())
    add("optimizer", model->optimizer());
  return tracked;
}

std::vector<TrackedChild> Optimizer::trackable_children() const {
  std::vector<TrackedChild> tracked{{"_variables", variables(), true},
                                    {"_trainable_variables", known_variables_, true},
                                    {"_iterations", iterations_},
                                    {"_learning_rate", learning_rate_}};
  // A slot keeps its place in these lists when the optimizer meets more variables, as it does not in `variables`.
  for (const auto& group : slot_groups_) {
    for (const std::string& slot : group) {
      std::vector<Variable> list;
      list.reserve(known_variables_.size());
      for (const Variable& variable : known_variables_) list.push_back(slots_.at(variable.handle().id()).at(slot));
      tracked.push_back({list_of_slots(slot), list});
    }
  }
  return tracked;
}

}  // namespace tfcpp::keras
