#include "saving/object_graph.h"

#include "core/text_format.h"

namespace tfcpp::saving {
namespace {

/// In a path, a slash parts names, and a single dot starts a word of the format's own.
std::string escaped(const std::string& name) {
  std::string text;
  for (const char c : name) text += c == '.' ? ".." : c == '/' ? ".S" : std::string{c};
  return text;
}

}  // namespace

VariableStorage& storage_of(const Variable& variable) {
  if (VariableStorage* storage = VariableStorage::of(variable.handle())) return *storage;
  throw InvalidArgumentError("Expected an eager variable, but '", variable.name(),
                             "' belongs to a Graph. Save those with v1::train::Saver");
}

ObjectGraph::ObjectGraph(const Tracked& root) : nodes_{{root, ""}}, numbers_{{identity_of(root), 0}} {
  for (std::size_t parent = 0; parent < nodes_.size(); ++parent) {
    const std::vector<TrackedChild> children = children_of(nodes_[parent].value);
    check_names(children);
    for (const TrackedChild& child : children) {
      const auto [number, is_new] = numbers_.emplace(identity_of(child.value), nodes_.size());
      if (is_new) nodes_.push_back({child.value, (parent > 0 ? nodes_[parent].path + '/' : "") + escaped(child.name)});
      proto::ObjectReference& reference = *nodes_[parent].children.Add();
      reference.set_node_id(number->second);
      reference.set_local_name(child.name);
    }
  }
}

std::optional<int> ObjectGraph::find(const void* identity) const {
  const auto found = numbers_.find(identity);
  return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
}

std::map<std::string, Tensor> ObjectGraph::tensors() const {
  std::map<std::string, Tensor> tensors;
  proto::TrackableObjectGraph message;
  for (const Node& node : nodes_) {
    auto& object = *message.add_nodes();
    *object.mutable_children() = node.children;
    const auto* variable = get_if<Variable>(node.value);
    if (variable == nullptr) continue;
    auto& attribute = *object.add_attributes();
    attribute.set_name(kValueAttribute);
    attribute.set_full_name(variable->name());
    attribute.set_checkpoint_key(node.key());
    tensors.emplace(node.key(), storage_of(*variable).read());
  }
  tensors.emplace(kObjectGraphKey, Literal(to_bytes(message, "object graph")).to_tensor());
  return tensors;
}

}  // namespace tfcpp::saving
