#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// Who makes and who uses each value's memory, as the IR was when this was made. Nodes are known by position.
class Dataflow {
 public:
  explicit Dataflow(const Ir& ir) : ir_(ir), entries_(ir.values.size()) {
    for (int i = 0; i < std::ssize(ir.nodes); ++i) {
      for (const ValueId output : ir.nodes[i].outputs) entries_[output].producer = i;
      for (const ValueId input : ir.nodes[i].inputs) add_use(input, i);
    }
    for (const ValueId output : ir.outputs) add_use(output, kNone);
  }

  /// The node whose output is `id` itself, and not a view of it. Null if there is none.
  const Node* producer(ValueId id) const {
    return id >= std::ssize(entries_) || entries_[id].producer == kNone ? nullptr : &ir_.nodes[entries_[id].producer];
  }
  int use_count(ValueId id) const { return entries_[ir_.storage(id)].uses; }
  /// `kNone` unless there is just one use, and that by a node.
  int sole_user(ValueId id) const { return use_count(id) == 1 ? entries_[ir_.storage(id)].last_user : kNone; }

 private:
  struct Entry {
    int producer = kNone;
    int uses = 0;
    int last_user = kNone;
  };

  void add_use(ValueId id, int user) {
    Entry& entry = entries_[ir_.storage(id)];
    ++entry.uses;
    entry.last_user = user;
  }

  const Ir& ir_;
  std::vector<Entry> entries_;
};

inline bool is_addition(const Node& node) { return node.is("AddV2") || node.is("Add") || node.is("BiasAdd"); }

/// Whether `operand` broadcasts to `shape` as one number for each of the last `count` elements.
inline bool is_per_channel(const Shape& operand, const Shape& shape, std::int64_t count) {
  if (operand.num_elements() != count) return false;
  std::int64_t covered = 1;
  for (int axis = -1; covered < count; --axis) {
    if (operand[axis] != shape[axis]) return false;
    covered *= shape[axis];
  }
  return true;
}

}  // namespace tfcpp::engine
