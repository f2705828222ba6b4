#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/op_view.h"
#include "core/variable_storage.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp::graph {

class GraphData;
struct Output;

/// What makes a handle's node a `Variable`.
struct DeclaredVariable {
  TensorSpec spec;
  VariableTraits traits;
  Output* snapshot;
  Output* initial_value;  // These two are null if an imported variable has none.
  Node* initializer;
};

/// One output of a node. A symbolic `Tensor` points at it, and keeps its graph alive.
struct Output : detail::TensorData {
  int index = 0;
  bool feedable = true;
  Tensor constant;                     // Its value, if that is known without running the graph.
  std::optional<TensorSpec> variable;  // For a variable's handle, the variable's shape and dtype.
  std::unique_ptr<const DeclaredVariable> declared;
  std::vector<Node*> consumers;

  Tensor tensor();
  /// "node:index".
  std::string name() const;
  /// The argument of the op's schema that it belongs to, and its position in that.
  std::pair<const ArgDef*, std::size_t> argument() const;
  InputView view() const { return {&spec, constant.defined() ? &constant : nullptr, variable ? &*variable : nullptr}; }
};

/// The output behind a tensor. It is an error if the tensor is eager.
Output& output_of(const Tensor& symbolic);

/// What is known of a tensor, eager or symbolic.
InputView view_of(const Tensor& tensor);

/// All that says what a node does.
struct NodeSpec {
  const OpDef* op = nullptr;
  std::string name{};
  Attrs attrs{};
  std::string device{};
  std::vector<Output*> inputs{};
  std::vector<Node*> control_inputs{};

  bool is(std::string_view type) const { return op->name == type; }
};

/// A node of a graph. Its attributes are complete.
struct Node : NodeSpec {
  GraphData* graph = nullptr;
  int id = 0;     // Its position in the graph.
  int edits = 0;  // How often it has been changed.
  bool fetchable = true;
  std::deque<Output> outputs{};  // A gradient may add to them.
  std::vector<Node*> control_outputs{};

  Operation operation();
};

/// The nodes that `roots` need, themselves included. Each comes after its inputs, and otherwise in the graph's order.
/// The walk does not pass an output for which `is_given` holds.
std::vector<const Node*> with_ancestors(std::vector<const Node*> roots,
                                        const std::function<bool(const Output*)>& is_given = {});

}  // namespace tfcpp::graph
