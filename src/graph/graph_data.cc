#include "graph/graph_data.h"

#include <absl/strings/ascii.h>

#include <charconv>

#include "core/device_name.h"
#include "core/schema.h"
#include "graph/infer.h"
#include "tfcpp/graph/element.h"

namespace tfcpp::graph {
namespace {

void check_name(std::string_view name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("_.-/>").find(c) != std::string_view::npos;
  };
  if (name.empty() || !(absl::ascii_isalnum(name[0]) || name[0] == '.') || !std::ranges::all_of(name, allowed)) {
    throw InvalidArgumentError(
        "'", name,
        "' cannot name a node. A name starts with a letter, a digit or '.', and may go on with those and _ - / >");
  }
}

[[noreturn]] void throw_foreign(std::string_view what, const std::string& name) {
  throw InvalidArgumentError(std::string(what), " '", name,
                             "' belongs to another graph. A tensor leaves a traced function only as its result, and a "
                             "graph only through a session");
}

void complete_attrs(NodeSpec& node) {
  DTypes types;
  for (const Output* input : node.inputs) types.push_back(input->spec.dtype);
  node.attrs = node.op->complete_attrs(types, node.attrs);
}

template <class T>
void add_once(std::vector<T>& items, const T& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

}  // namespace

Node& GraphData::add_op(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, std::string_view name,
                        const std::string& device) {
  const auto locked = lock();
  NodeSpec spec{.op = &op, .attrs = attrs, .device = device};
  for (const Tensor& input : inputs) spec.inputs.push_back(&resolve(input));
  spec.name = unique_name(name.empty() ? op.name.substr(op.name.find_first_not_of('_')) : name);
  const Frame* scopes = current_frame();
  if (scopes == nullptr) return add_node(std::move(spec));

  if (!scopes->device.empty()) spec.device = merge_device_names(device, scopes->device);
  if (!scopes->colocation.empty()) spec.attrs.set("_class", scopes->colocation);
  spec.control_inputs = scopes->control_inputs;
  const bool is_ordered = scopes->last_effect && (op.is_stateful || std::ranges::any_of(op.inputs, &ArgDef::is_ref));
  if (is_ordered && *scopes->last_effect != nullptr) add_once(spec.control_inputs, *scopes->last_effect);
  Node& node = add_node(std::move(spec));
  if (is_ordered) *scopes->last_effect = &node;
  return node;
}

Node& GraphData::add_node(NodeSpec spec) {
  const auto locked = lock();
  check_name(spec.name);
  if (by_name_.contains(spec.name)) throw InvalidArgumentError("The graph already has a node named '", spec.name, "'");
  for (const Node* input : spec.control_inputs) {
    if (input->graph != this) throw_foreign("Operation", input->name);
  }
  Node& node = nodes_.emplace_back();
  static_cast<NodeSpec&>(node) = std::move(spec);
  node.graph = this;
  node.id = static_cast<int>(nodes_.size()) - 1;
  try {
    complete_attrs(node);
    infer_outputs(node);
  } catch (const Error& error) {
    const std::string message = detail::concat(error.what(), " (in node '", node.name, "')");
    nodes_.pop_back();
    throw_error(error.code(), message);
  }
  by_name_.emplace(node.name, &node);
  // The node now holds its name. Keeping it in one table only keeps the other small, and large graphs quick to build.
  if (const auto uses = name_uses_.find(node.name); uses != name_uses_.end() && uses->second == 1)
    name_uses_.erase(uses);
  for (Output* input : node.inputs) input->consumers.push_back(&node);
  for (Node* input : node.control_inputs) input->control_outputs.push_back(&node);
  return node;
}

Output& GraphData::add_placeholder(const TensorSpec& spec, std::string_view name) {
  return add_node({&schema::get("Placeholder"), unused_name(name), {{"dtype", spec.dtype}, {"shape", spec.shape}}})
      .outputs[0];
}

void GraphData::truncate(std::size_t count) {
  const auto locked = lock();
  const auto is_removed = [&](const Node* node) { return std::cmp_greater_equal(node->id, count); };
  for (Node& node : nodes_) {
    std::erase_if(node.control_outputs, is_removed);
    for (Output& output : node.outputs) std::erase_if(output.consumers, is_removed);
  }
  std::erase_if(resolved_, [&](const auto& entry) { return is_removed(entry.second->node); });
  if (tracing)
    std::erase_if(tracing->captures, [&](const Capture& capture) { return is_removed(capture.inner->node); });
  for (; nodes_.size() > count; nodes_.pop_back()) {
    by_name_.erase(nodes_.back().name);
    name_uses_.erase(nodes_.back().name);
  }
}

void GraphData::set_input(Node& node, std::size_t index, Output& input) {
  const auto locked = lock();
  std::vector<Node*>& old_consumers = node.inputs[index]->consumers;
  old_consumers.erase(std::ranges::find(old_consumers, &node));
  node.inputs[index] = &input;
  input.consumers.push_back(&node);
  ++node.edits;
  ++edits;
}

void GraphData::add_control_input(Node& node, Node& input) {
  const auto locked = lock();
  add_once(node.control_inputs, &input);
  add_once(input.control_outputs, &node);
  ++node.edits;
  ++edits;
}

void GraphData::extend(Node& node, std::span<Output* const> more_inputs, const Attrs& attrs) {
  const auto locked = lock();
  for (Output* input : more_inputs) {
    node.inputs.push_back(input);
    input->consumers.push_back(&node);
  }
  for (const auto& [name, value] : attrs) node.attrs.set(name, value);
  infer_outputs(node);
  ++node.edits;
  ++edits;
}

Output& GraphData::resolve(const Tensor& tensor) {
  if (tensor.is_symbolic() && output_of(tensor).node->graph == this) return output_of(tensor);
  const auto locked = lock();
  if (const auto found = resolved_.find(tensor.id()); found != resolved_.end()) return *found->second;

  if (tensor.is_symbolic()) {
    const Output& outer = output_of(tensor);
    const GraphData* around = this;
    while (around != nullptr && around != outer.node->graph)
      around = around->tracing ? around->tracing->parent.get() : nullptr;
    if (around == nullptr) throw_foreign("Tensor", outer.name());
    const bool is_copied = outer.node->is("Const") && !(tracing.value().captures_floats && is_floating(tensor.dtype()));
    return is_copied ? resolve(outer.constant) : capture(tensor);
  }
  if (tensor.dtype() == resource || tensor.dtype() == variant) {
    if (tracing) return capture(tensor);
    throw InvalidArgumentError(
        "A variable or other resource that was made eagerly cannot be used in a Graph. Make it inside as_default()");
  }
  if (tracing && tracing->captures_floats && (is_floating(tensor.dtype()) || is_complex(tensor.dtype())))
    return capture(tensor);
  Output& constant =
      add_node({&schema::get("Const"), unique_name("Const"), {{"dtype", tensor.dtype()}, {"value", tensor}}})
          .outputs[0];
  resolved_.emplace(tensor.id(), &constant);
  return constant;
}

Output& GraphData::capture(const Tensor& tensor) {
  Output& inner = add_placeholder(tensor.spec(), "capture");
  if (const TensorSpec* variable = view_of(tensor).variable) inner.variable = *variable;
  tracing.value().captures.push_back({tensor, &inner});
  resolved_.emplace(tensor.id(), &inner);
  return inner;
}

Node* GraphData::find(std::string_view name) const {
  const auto locked = lock();
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

Element GraphData::find_element(const GraphElement& element) const {
  if (const auto* tensor = std::get_if<Tensor>(&element.variant())) {
    Output& output = output_of(*tensor);
    if (output.node->graph != this) throw_foreign("Tensor", output.name());
    return {output.node, &output};
  }
  if (const auto* operation = std::get_if<Operation>(&element.variant())) {
    if (operation->node().graph != this) throw_foreign("Operation", operation->name());
    return {&operation->node(), nullptr};
  }
  const auto locked = lock();
  const std::string_view name = std::get<std::string>(element.variant());
  const std::size_t colon = name.find(':');
  Node* node = find(name.substr(0, colon));
  if (node == nullptr) throw NotFoundError("The graph has no operation named '", name.substr(0, colon), "'");
  if (colon == std::string_view::npos) return {node, nullptr};
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(name.begin() + colon + 1, name.end(), index);
  if (error != std::errc() || end != name.end() || index >= node->outputs.size()) {
    throw NotFoundError("The graph has no tensor named '", name, "': that operation has ", node->outputs.size(),
                        " outputs");
  }
  return {node, &node->outputs[index]};
}

std::string GraphData::unique_name(std::string_view name) {
  if (name.ends_with('/')) return std::string(name.substr(0, name.size() - 1));
  const auto locked = lock();
  const Frame* scopes = current_frame();
  return unused_name(scopes == nullptr || scopes->name_scope.empty() ? std::string(name)
                                                                     : (scopes->name_scope + '/').append(name));
}

std::string GraphData::unused_name(std::string_view name) {
  const auto locked = lock();
  std::string candidate(name);
  const auto [entry, is_new] = name_uses_.try_emplace(candidate, 1);
  if (is_new && !by_name_.contains(name)) return candidate;
  int& uses = entry->second;
  do candidate = std::string(name) + '_' + std::to_string(uses++);
  while (by_name_.contains(candidate) || !name_uses_.try_emplace(candidate, 1).second);
  return candidate;
}

const Frame* GraphData::current_frame() const {
  const auto found = frames_.find(std::this_thread::get_id());
  return found == frames_.end() ? nullptr : &found->second;
}

Frame GraphData::frame() const {
  const auto locked = lock();
  return current_frame() != nullptr ? *current_frame() : Frame();
}

Scope GraphData::push_frame(Frame frame) {
  const auto locked = lock();
  const std::optional<Frame> outer = current_frame() != nullptr ? std::optional(*current_frame()) : std::nullopt;
  frames_[std::this_thread::get_id()] = std::move(frame);
  return Scope([self = shared_from_this(), outer, thread = std::this_thread::get_id()] {
    const auto relocked = self->lock();
    if (outer)
      self->frames_[thread] = *outer;
    else
      self->frames_.erase(thread);
  });
}

GraphData* GraphData::enclosing_graph() {
  if (!tracing) return this;
  return tracing->parent ? tracing->parent->enclosing_graph() : nullptr;
}

}  // namespace tfcpp::graph
