#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <variant>

#include "graph/node.h"
#include "tfcpp/core/scope.h"

namespace tfcpp {
class GraphElement;
}

namespace tfcpp::graph {

/// The GraphDef version of the libtensorflow that the op schema came from.
inline constexpr int kProducerVersion = 2129;

/// Each item of the attribute `_class` is this and the name of a node.
inline constexpr std::string_view kColocationPrefix = "loc:@";

/// The scopes that one thread has open on one graph.
struct Frame {
  std::string name_scope;
  std::string device;
  std::vector<Node*> control_inputs;
  std::vector<std::string> colocation;
  /// While side effects are being put in order, the last of them.
  std::shared_ptr<Node*> last_effect;
};

/// A tensor from outside a function, and the placeholder that stands for it inside.
struct Capture {
  Tensor outer;
  Output* inner;
};

/// What a function's graph has only while it is traced. It refers to the graphs around it, which may come to own it.
struct Tracing {
  std::shared_ptr<GraphData> parent;
  /// Whether a float from outside is captured even if it is a constant, so that a gradient can reach it.
  bool captures_floats = false;
  std::vector<Capture> captures;
  /// The arguments of the call that is being traced, from which a variable's initial value may be computed.
  std::unordered_map<const Output*, Tensor> arguments;
  int variables_created = 0;
};

/// An operation, or one of its outputs.
struct Element {
  Node* node;
  Output* output;  // Null for the operation itself.
};

/// A list of nodes, in the order in which they were added. Nothing in it holds a symbolic `Tensor` of its own.
class GraphData : public std::enable_shared_from_this<GraphData> {
 public:
  using Item = std::variant<Output*, Node*, std::string, std::int64_t, float>;

  /// Every function here takes it. Hold it to read nodes or the public fields.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() const { return std::unique_lock(mutex_); }

  /// Adds an op under the calling thread's scopes. An input from outside becomes a constant or a capture.
  Node& add_op(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, std::string_view name,
               const std::string& device);
  /// Checks a node against its schema, works out its outputs, and adds it as it is. Its name must be free.
  Node& add_node(NodeSpec spec);
  Output& add_placeholder(const TensorSpec& spec, std::string_view name);
  /// Removes the nodes from number `count` on, to which nothing else refers.
  void truncate(std::size_t count);

  void set_input(Node& node, std::size_t index, Output& input);
  void add_control_input(Node& node, Node& input);
  /// Gives a node more inputs and new attributes, and with them more outputs.
  void extend(Node& node, std::span<Output* const> more_inputs, const Attrs& attrs);
  /// Counts the changes that can make a session's prepared runs wrong. Adding nodes is not one.
  std::atomic<std::uint64_t> edits = 0;

  /// This graph's output for `tensor`.
  Output& resolve(const Tensor& tensor);
  Node* find(std::string_view name) const;
  /// Throws unless it is a part of this graph.
  Element find_element(const GraphElement& element) const;
  const std::deque<Node>& nodes() const { return nodes_; }
  Node& node(std::size_t id) { return nodes_[id]; }

  /// `name` within the thread's name scope, made unique.
  std::string unique_name(std::string_view name);
  /// `name` itself if it is unused, and otherwise with a suffix.
  std::string unused_name(std::string_view name);

  Frame frame() const;
  /// Makes `frame` the calling thread's until the scope ends.
  Scope push_frame(Frame frame);

  /// The graph that is not a function's, among this one and those around it. Null if ops outside are eager.
  GraphData* enclosing_graph();

  std::optional<Tracing> tracing;
  std::map<std::string, std::vector<Item>> collections;
  std::optional<std::int64_t> seed;
  std::int64_t random_ops = 0;
  int producer = kProducerVersion;
  /// If not, a shape that no native rule gives is unknown, and adding a node never opens libtensorflow.
  bool asks_tensorflow_for_shapes = true;

 private:
  const Frame* current_frame() const;
  Output& capture(const Tensor& tensor);

  mutable std::recursive_mutex mutex_;
  std::deque<Node> nodes_;
  std::unordered_map<std::string_view, Node*> by_name_;
  std::unordered_map<std::string, int> name_uses_;
  std::unordered_map<std::thread::id, Frame> frames_;
  std::unordered_map<const void*, Output*> resolved_;  // By `Tensor::id`. A constant or a capture holds each tensor.
};

}  // namespace tfcpp::graph
