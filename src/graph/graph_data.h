#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/op_view.h"

namespace tfcpp::graph {

class GraphData;

/// One output of a node. A symbolic `Tensor` points at it, and keeps its graph alive.
struct Output : detail::TensorData {
  int index = 0;
  Tensor constant;                     // Its value, if that is known without running the graph.
  std::optional<TensorSpec> variable;  // For a variable's handle, the variable's shape and dtype.

  Tensor tensor();
  InputView view() const { return {&spec, constant.defined() ? &constant : nullptr, variable ? &*variable : nullptr}; }
};

/// The output behind a symbolic tensor.
Output& output_of(const Tensor& symbolic);

struct Node {
  GraphData* graph = nullptr;
  int id = 0;  // Its position in the graph.
  std::string name;
  const OpDef* op = nullptr;
  Attrs attrs;  // Complete.
  std::string device;
  std::vector<Output*> inputs;
  std::vector<Output> outputs;

  bool is(std::string_view type) const { return op->name == type; }
};

/// A tensor from outside a function, and the placeholder that stands for it inside.
struct Capture {
  Tensor outer;
  Output* inner;
};

/// A list of nodes, in the order in which they were added.
class GraphData : public std::enable_shared_from_this<GraphData> {
 public:
  /// Checks the op against its schema and works out its outputs. An eager input becomes a constant or a capture.
  Node& add_node(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, std::string_view name,
                 const std::string& device);
  Output& add_placeholder(const TensorSpec& spec, std::string_view name);

  /// This graph's output for `tensor`.
  Output& resolve(const Tensor& tensor);

  const std::deque<Node>& nodes() const { return nodes_; }
  const std::vector<Capture>& captures() const { return captures_; }

  /// The arguments of the call that is being traced, from which a variable's initial value may be computed.
  std::unordered_map<const Output*, Tensor> traced_arguments;
  int variables_created = 0;

 private:
  std::string unique_name(std::string_view wanted);

  std::deque<Node> nodes_;
  std::unordered_map<std::string, int> name_uses_;
  std::vector<Capture> captures_;
  std::unordered_map<const void*, Output*> resolved_;  // By `Tensor::id`. A constant or a capture holds each tensor.
};

/// The nodes that `roots` need, themselves included, in the graph's order.
std::vector<const Node*> with_ancestors(std::vector<const Node*> roots);

}  // namespace tfcpp::graph
