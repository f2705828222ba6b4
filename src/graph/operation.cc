#include "tfcpp/graph/operation.h"

#include <ostream>

#include "graph/export.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace {

using graph::Node;
using graph::Output;

/// Each of them once, in the graph's order unless `keep_order`.
std::vector<Operation> operations(std::vector<Node*> nodes, bool keep_order = false) {
  if (!keep_order) std::ranges::sort(nodes, {}, &Node::id);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  std::vector<Operation> result(nodes.size());
  std::ranges::transform(nodes, result.begin(), &Node::operation);
  return result;
}

void check_no_cycle(const Node& node, const Node& new_input) {
  if (new_input.op->name.ends_with("NextIteration")) return;
  const auto is_back_edge = [](const Output* input) { return input->node->op->name.ends_with("NextIteration"); };
  if (std::ranges::count(graph::with_ancestors({&new_input}, is_back_edge), &node) > 0) {
    throw InvalidArgumentError("'", new_input.name, "' depends on '", node.name,
                               "', so making it an input would form a cycle");
  }
}

/// Forgets the values that were worked out from a node's old inputs.
void forget_constants(Node& changed) {
  for (std::vector<Node*> stale{&changed}; !stale.empty();) {
    Node* node = stale.back();
    stale.pop_back();
    for (Output& output : node->outputs) {
      if (std::exchange(output.constant, {}).defined())
        stale.insert(stale.end(), output.consumers.begin(), output.consumers.end());
    }
  }
}

}  // namespace

Operation::Operation(const Tensor& output) : Operation(graph::output_of(output).node->operation()) {}

Node& Operation::node() const {
  if (!node_) throw InvalidArgumentError("The operation is undefined: it was never assigned, or its op ran eagerly");
  return *node_;
}

const std::string& Operation::name() const { return node().name; }
const std::string& Operation::type() const { return node().op->name; }
const std::string& Operation::device() const { return node().device; }
Graph Operation::graph() const { return Graph(node().graph->shared_from_this()); }

std::vector<Tensor> Operation::inputs() const {
  const auto locked = node().graph->lock();
  std::vector<Tensor> tensors(node().inputs.size());
  std::ranges::transform(node().inputs, tensors.begin(), &Output::tensor);
  return tensors;
}

std::vector<Tensor> Operation::outputs() const {
  const auto locked = node().graph->lock();
  std::vector<Tensor> tensors(node().outputs.size());
  std::ranges::transform(node().outputs, tensors.begin(), &Output::tensor);
  return tensors;
}

Tensor Operation::output(int index) const { return graph().get_tensor_by_name(name() + ':' + std::to_string(index)); }

std::vector<Operation> Operation::control_inputs() const {
  const auto locked = node().graph->lock();
  return operations(node().control_inputs, true);
}

std::vector<Operation> Operation::control_outputs() const {
  const auto locked = node().graph->lock();
  return operations(node().control_outputs);
}

std::vector<std::string> Operation::colocation_groups() const {
  const Attrs all_attrs = attrs();
  const AttrValue* attr = all_attrs.find("_class");
  std::vector<std::string> groups;
  if (const auto* listed = attr != nullptr ? attr->get_if<std::vector<std::string>>() : nullptr) {
    for (const std::string& group : *listed) {
      if (group.starts_with(graph::kColocationPrefix)) groups.push_back(group.substr(graph::kColocationPrefix.size()));
    }
  }
  return groups.empty() ? std::vector{name()} : groups;
}

Attrs Operation::attrs() const {
  const auto locked = node().graph->lock();
  return node().attrs;
}

NodeDef Operation::node_def() const {
  const auto locked = node().graph->lock();
  return graph::describe_node(node());
}

void Operation::update_input(int index, const Tensor& tensor) const {
  graph::GraphData& data = *node().graph;
  const auto locked = data.lock();
  if (index < 0 || index >= std::ssize(node().inputs))
    throw OutOfRangeError("'", name(), "' has ", node().inputs.size(), " inputs, so none numbered ", index);
  const TensorSpec& old = node().inputs[index]->spec;
  if (tensor.dtype() != old.dtype || !tensor.shape().is_compatible_with(old.shape)) {
    throw InvalidArgumentError("Expected input ", index, " of '", name(), "' to stay ", old, ", got ", tensor.spec());
  }
  Output& input = data.resolve(tensor);
  check_no_cycle(node(), *input.node);
  data.set_input(node(), index, input);
  forget_constants(node());
}

void Operation::add_control_input(const Operation& operation) const {
  graph::GraphData& data = *node().graph;
  const auto locked = data.lock();
  Node& input = *data.find_element(operation).node;
  check_no_cycle(node(), input);
  data.add_control_input(node(), input);
}

std::ostream& operator<<(std::ostream& out, const Operation& operation) {
  if (!operation.defined()) return out << "None";
  return out << "<tf.Operation '" << operation.name() << "' type=" << operation.type() << '>';
}

std::vector<Operation> consumers(const Tensor& tensor) {
  const Output& output = graph::output_of(tensor);
  const auto locked = output.node->graph->lock();
  return operations(output.consumers);
}

std::string Tensor::name() const { return graph::output_of(*this).name(); }
int Tensor::value_index() const { return graph::output_of(*this).index; }

std::string Tensor::device() const {
  return is_symbolic() ? Operation(*this).device() : "/job:localhost/replica:0/task:0/device:CPU:0";
}

void Tensor::set_shape(const Shape& known) const {
  const Shape merged = shape().merge_with(known);
  if (merged == shape()) return;
  graph::GraphData& data = *data_->node->graph;
  const auto locked = data.lock();
  data_->spec.shape = merged;
  ++data.edits;
}

}  // namespace tfcpp
