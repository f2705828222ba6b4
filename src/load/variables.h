#pragma once

#include "load/stored_graph.h"
#include "tfcpp/dispatch/variable.h"

namespace tfcpp::loading {

/// A variable of a model. It is read at first need, since a checkpoint also holds copies and optimizers' slots.
struct StoredVariable {
  std::string name;
  std::string path;  // From the root of a TensorFlow 2 model's objects, such as "encoder/kernel".
  TensorSpec spec;
  bool trainable = false;
  std::function<Tensor()> read{};  // Empty if it starts without a value.
  std::vector<std::string> other_paths{};
  int object = -1;  // Its number among a TensorFlow 2 model's objects.
  bool has_node = false;
  std::optional<Variable> made{};

  const Variable& get();
};

/// A model's variables, and the nodes that stand for them.
class ModelVariables {
 public:
  StoredVariable& add(StoredVariable variable) { return all_.emplace_back(std::move(variable)); }
  void bind(const std::string& node, StoredVariable& variable) {
    by_node_[node] = &variable;
    variable.has_node = true;
  }

  std::deque<StoredVariable>& all() { return all_; }
  /// The variable of a node. One that the checkpoint lacks is added, without a value. Null for a node of another kind,
  /// and for such a variable whose shape is open.
  StoredVariable* of(const StoredNode& node);
  /// Reads what is unread, before its source goes. It leaves out the second copy that Keras 3 saves of each weight.
  void read_rest();
  /// Makes a later failure to read one say that the files have changed. The checksums from the load detect that.
  void leave_rest_on_disk();
  /// By its name, its path, or the end of its name. `preferred` settles a tie, and is listed in errors.
  StoredVariable& find(const std::string& name, const std::vector<StoredVariable*>& preferred);

 private:
  std::deque<StoredVariable> all_;
  std::unordered_map<std::string, StoredVariable*> by_node_;
};

}  // namespace tfcpp::loading
