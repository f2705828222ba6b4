#include "saving/restoration.h"

#include <deque>
#include <iostream>

#include "core/text_format.h"

namespace tfcpp::saving {

struct Restoration::Plan {
  std::deque<Match> waiting;
  std::deque<Match> waiting_aliases;
  std::unordered_map<VariableStorage*, Tensor> values;
  std::unordered_set<int> used_nodes;
  std::unordered_map<std::shared_ptr<Anchor>, int> positions;
};

Restoration::Restoration(std::string prefix) : prefix_(std::move(prefix)), reader_(prefix_) {
  if (!reader_.has_tensor(kObjectGraphKey)) {
    throw InvalidArgumentError("'", prefix_,
                               "' is a TensorFlow 1 checkpoint, which has names and no objects. Read it with "
                               "train::load_checkpoint or v1::train::Saver");
  }
  parse_bytes(reader_.get_tensor(kObjectGraphKey).item<std::string>(), graph_, "object graph");
  for (const auto& node : graph_.nodes()) {
    auto& children = children_.emplace_back();
    for (const proto::ObjectReference& child : node.children()) {
      if (child.node_id() < 0 || child.node_id() >= graph_.nodes_size())
        throw DataLossError("'", prefix_, "' is corrupt: it lacks the object '", child.local_name(), "'");
      children.emplace(child.local_name(), child.node_id());
    }
  }
  if (children_.empty()) throw DataLossError("'", prefix_, "' is corrupt: it has no root object");
}

Restoration::~Restoration() {
  if (!has_begun_ || expects_partial_) return;
  if (const std::vector<std::string> unused = unused_keys(); !unused.empty()) {
    std::cerr << "Checkpoint: no variable took these values of '" << prefix_ << "': " << some_of(unused)
              << ". If that is intended, call expect_partial on what restore returns\n";
  }
}

void Restoration::restore(const std::vector<Tracked>& roots, int node) {
  Plan plan;
  for (const Tracked& root : roots) plan.waiting.push_back({root, node, false});
  while (!plan.waiting.empty() || !plan.waiting_aliases.empty()) {
    std::deque<Match>& queue = plan.waiting.empty() ? plan.waiting_aliases : plan.waiting;
    add(queue.front(), plan);
    queue.pop_front();
  }
  commit(plan);
}

void Restoration::add(const Match& match, Plan& plan) const {
  if (const auto* variable = get_if<Variable>(match.value)) add_variable(*variable, match, plan);
  if (const auto* object = get_if<Object>(match.value)) {
    // An object that replaces a restored one, as the optimizer of a second `compile` does, keeps its own values.
    const bool is_placed = object->anchor->position().restoration.get() == this || is_used(match.node);
    if (is_placed || !plan.positions.emplace(object->anchor, match.node).second) return;
  }
  for (const TrackedChild& child : children_of(match.value)) {
    const auto stored = children_[match.node].find(child.name);
    if (stored == children_[match.node].end()) continue;
    const bool is_alias = match.is_alias || child.is_alias;
    (is_alias ? plan.waiting_aliases : plan.waiting).push_back({child.value, stored->second, is_alias});
  }
}

void Restoration::add_variable(const Variable& variable, const Match& match, Plan& plan) const {
  VariableStorage& storage = storage_of(variable);
  if (plan.values.contains(&storage) || has_restored(variable)) return;
  if (match.is_alias && (is_used(match.node) || plan.used_nodes.contains(match.node))) return;
  for (const auto& attribute : graph_.nodes(match.node).attributes()) {
    if (attribute.name() != kValueAttribute) continue;
    const std::string& key = attribute.checkpoint_key();
    if (const TensorSpec stored = reader_.get_spec(key); stored != storage.spec()) {
      throw InvalidArgumentError("Checkpoint: variable '", variable.name(), "' has ", storage.spec(), ", but '", key,
                                 "' in '", prefix_, "' has ", stored);
    }
    plan.values.emplace(&storage, reader_.get_tensor(key));
    plan.used_nodes.insert(match.node);
  }
}

void Restoration::commit(const Plan& plan) {
  for (const auto& [storage, value] : plan.values) storage->assign(value);
  for (const auto& [anchor, node] : plan.positions) anchor->set_position({shared_from_this(), node});
  const std::scoped_lock lock(mutex_);
  for (const auto& [storage, value] : plan.values) restored_variables_.insert(storage->id());
  used_nodes_.insert(plan.used_nodes.begin(), plan.used_nodes.end());
  for (const auto& [anchor, node] : plan.positions) {
    if (graph_.nodes(node).attributes().empty()) used_nodes_.insert(node);
  }
  has_begun_ = true;
}

bool Restoration::is_used(int node) const {
  const std::scoped_lock lock(mutex_);
  return used_nodes_.contains(node);
}

bool Restoration::has_restored(const Variable& variable) const {
  const std::scoped_lock lock(mutex_);
  return restored_variables_.contains(storage_of(variable).id());
}

std::vector<std::string> Restoration::unused_keys() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> keys;
  for (int node = 0; node < graph_.nodes_size(); ++node) {
    if (used_nodes_.contains(node)) continue;
    for (const auto& attribute : graph_.nodes(node).attributes()) {
      // Old versions of Keras stored each layer's configuration, which nothing restores.
      if (attribute.name() != "OBJECT_CONFIG_JSON") keys.push_back(attribute.checkpoint_key());
    }
  }
  return keys;
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 10;
  const std::string shown = detail::join(std::views::take(names, kShown));
  return names.size() > kShown ? detail::concat(shown, " and ", names.size() - kShown, " more") : shown;
}

}  // namespace tfcpp::saving
