#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/core/scope.h"
#include "tfcpp/graph/element.h"
#include "tfcpp/graph/graph_def.h"

namespace tfcpp {

namespace graph {
class GraphData;
}

/// What a collection holds. A variable is there as its `handle()`.
using CollectionItem = std::variant<Tensor, Operation, std::string, std::int64_t, float>;

/// The names of the collections that TensorFlow itself uses.
struct GraphKeys {
  static constexpr const char* GLOBAL_VARIABLES = "variables";
  static constexpr const char* LOCAL_VARIABLES = "local_variables";
  static constexpr const char* TRAINABLE_VARIABLES = "trainable_variables";
  static constexpr const char* MOVING_AVERAGE_VARIABLES = "moving_average_variables";
  static constexpr const char* GLOBAL_STEP = "global_step";
  static constexpr const char* LOSSES = "losses";
  static constexpr const char* SUMMARIES = "summaries";
  static constexpr const char* TABLE_INITIALIZERS = "table_initializer";
  static constexpr const char* TRAIN_OP = "train_op";
  static constexpr const char* UPDATE_OPS = "update_ops";
};

struct CollectionOptions {
  /// Keeps only the tensors and operations whose names start with this.
  std::string scope{};
};

struct ImportOptions {
  /// Put before each name, with a slash.
  std::string prefix{};
  /// Whether a name or prefix that the graph already has gets a suffix. If not, it is an error.
  bool uniquify_names = true;
  /// Tensors of this graph to use in place of imported ones, by their names in the GraphDef.
  std::map<std::string, Tensor> input_map{};
  /// Operations of this graph to use in place of imported control inputs.
  std::map<std::string, Operation> control_map{};
  /// Every imported operation runs after these.
  std::vector<Operation> control_dependencies{};
  std::vector<std::string> return_outputs{};
  std::vector<std::string> return_operations{};
};

/// It stays valid whatever else is destroyed.
struct ImportResults {
  /// For `return_outputs`. One that `input_map` replaces is the replacement.
  std::vector<Tensor> outputs;
  /// For `return_operations`. These are always the imported operations.
  std::vector<Operation> operations;
  /// The keys of `input_map`, and of `control_map` after a "^", that name nothing in the GraphDef and were not used.
  std::vector<std::string> missing_unused_input_mappings;
  /// Every imported operation, by its name in the GraphDef.
  std::map<std::string, Operation> imported;
};

struct AsGraphDefOptions {
  /// Whether each node lists its static shapes, in `_output_shapes`.
  bool add_shapes = false;
};

/// A dataflow graph. Copies name the same graph, which lives as long as any of its tensors, operations or sessions.
/// Threads may add to it and run it at once. Its scopes belong to the thread that opens them.
class Graph {
 public:
  Graph();
  explicit Graph(std::shared_ptr<graph::GraphData> data) : data_(std::move(data)) {}

  /// The calling thread's ops add nodes to this graph, and compute nothing, until the scope ends.
  Scope as_default() const;
  /// Puts a unique form of `name` before new names. A name that ends in "/" is the whole scope, and "" is none.
  Scope name_scope(std::string_view name) const;
  /// New operations run after these, and after those of enclosing scopes.
  Scope control_dependencies(const GraphElements& control_inputs) const;
  /// Python's `control_dependencies(None)`.
  Scope clear_control_dependencies() const;
  /// Merges with an enclosing device: "/job:worker" around "/CPU:0" is "/job:worker/device:CPU:0". "" is none.
  Scope device(std::string_view name) const;
  Scope colocate_with(const Operation& operation) const;

  std::string get_name_scope() const;
  /// `name` in the present scope, with a suffix if it has been used. It counts as used from now on.
  std::string unique_name(std::string_view name) const;

  /// Adds a node, as `tf::execute` would inside `as_default`.
  Operation create_op(std::string_view type, const std::vector<Tensor>& inputs, const Attrs& attrs = {},
                      const NameOptions& options = {}) const;

  /// In the order in which they were added.
  std::vector<Operation> get_operations() const;
  bool contains(std::string_view operation_name) const;
  Operation get_operation_by_name(std::string_view name) const;
  /// `name` is "operation:index".
  Tensor get_tensor_by_name(std::string_view name) const;
  /// Looks a name up, and checks that anything else belongs to this graph.
  std::variant<Tensor, Operation> as_graph_element(const GraphElement& element) const;

  void add_to_collection(const std::string& name, const CollectionItem& item) const;
  void add_to_collections(const std::vector<std::string>& names, const CollectionItem& item) const;
  std::vector<CollectionItem> get_collection(const std::string& name, const CollectionOptions& options = {}) const;
  /// Replaces a collection, which in Python is done through `get_collection_ref`.
  void set_collection(const std::string& name, const std::vector<CollectionItem>& items) const;
  std::vector<std::string> get_all_collection_keys() const;

  void prevent_feeding(const Tensor& tensor) const;
  void prevent_fetching(const Operation& operation) const;
  bool is_feedable(const Tensor& tensor) const;
  bool is_fetchable(const Operation& operation) const;

  /// The seed of its random ops. Inside `as_default`, `tf::random::set_seed` sets it too.
  std::optional<std::int64_t> seed() const;
  void set_seed(std::int64_t seed) const;

  GraphDef as_graph_def(const AsGraphDefOptions& options = {}) const;
  /// If it fails, the graph gets none of the nodes.
  ImportResults import_graph_def(const GraphDef& graph_def, const ImportOptions& options = {}) const;

  graph::GraphData& data() const { return *data_; }
  bool operator==(const Graph&) const = default;

 private:
  std::shared_ptr<graph::GraphData> data_;
};

/// The graph that the calling thread is building. There is no global one, so it is an error if ops are eager.
Graph get_default_graph();

/// Whether a function, or a branch or a loop's body, is being traced.
bool inside_function();

// These apply to the default graph. While ops are eager, they run in order and have no names, so there is nothing to
// do.
Scope name_scope(std::string_view name);
Scope control_dependencies(const GraphElements& control_inputs);

/// Imports into the default graph.
ImportResults import_graph_def(const GraphDef& graph_def, const ImportOptions& options = {});

/// An operation that runs the side effects of the ops that `body` adds, in the order in which it adds them, as a traced
/// function would. While ops are eager it just calls `body`.
Operation in_program_order(const std::function<void()>& body, const NameOptions& options = {});

}  // namespace tfcpp
