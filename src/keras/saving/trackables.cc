// Where each part of a layer goes in a checkpoint: under the attributes that Python's objects have.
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

}  // namespace tfcpp::keras
