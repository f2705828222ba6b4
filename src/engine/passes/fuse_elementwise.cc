#include <unordered_map>

#include "engine/passes/passes.h"

namespace tfcpp::engine {
namespace {

// Past this, a tile's registers no longer fit in the first-level cache.
constexpr std::size_t kMaxGroupSize = 48;

class Chain final : public FusedOp {
 public:
  explicit Chain(kernels::Expression expression) : expression_(std::move(expression)) {}

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    return build_expression(expression_, view, outputs[0].shape, threads);
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& outputs) const override {
    const Shape& shape = outputs[0].shape;
    RowSplit split;
    for (const InputView& input : view.inputs)
      split.inputs.push_back(input.spec->shape.rank() == shape.rank() && input.spec->shape[0] == shape[0]);
    return split;
  }

 private:
  kernels::Expression expression_;
};

const ElementwiseOp& elementwise(const Node& node) { return static_cast<const ElementwiseOp&>(*node.native); }

/// Nodes that will run as one, at the place of the last of them.
struct Group {
  std::vector<std::size_t> members;
  /// Once a node outside uses one of its results, it cannot move later, and so cannot grow.
  bool closed = false;
};

class Fuser {
 public:
  explicit Fuser(Ir& ir) : ir_(ir), group_of_(ir.values.size(), kNone), escapes_(ir.values.size()) {}

  void fuse() {
    for (std::size_t i = 0; i < ir_.nodes.size(); ++i) visit(i);
    for (const ValueId output : ir_.outputs) escapes_[ir_.storage(output)] = true;

    std::vector<Node> nodes;
    for (std::size_t i = 0; i < ir_.nodes.size(); ++i) {
      Node& node = ir_.nodes[i];
      if (!node.has_role(NativeOp::Role::elementwise))
        nodes.push_back(std::move(node));
      else if (const Group& group = groups_[group_of_[node.outputs[0]]]; group.members.back() == i)
        nodes.push_back(merge(group));
    }
    ir_.nodes = std::move(nodes);
  }

 private:
  void visit(std::size_t index) {
    const Node& node = ir_.nodes[index];
    const int own = node.has_role(NativeOp::Role::elementwise) ? static_cast<int>(groups_.size()) : kNone;
    if (own != kNone) {
      groups_.push_back({{index}});
      // Closing first, so that a group which is also read in another shape is not joined.
      for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        if (!is_same_element(node, i)) use_outside(node.inputs[i]);
      }
      for (const ValueId input : node.inputs) absorb(own, group_of_[input]);
      group_of_[node.outputs[0]] = own;
    }
    for (const ValueId input : node.inputs) {
      if (own == kNone || group_of_[input] != own) use_outside(input);
    }
  }

  bool is_same_element(const Node& node, std::size_t input) const {
    const Value& value = ir_.values[node.inputs[input]];
    return node.native->is_data(input) && value.view_of == kNone &&
           value.spec.shape == ir_.values[node.outputs[0]].spec.shape;
  }

  void use_outside(ValueId value) {
    const ValueId storage = ir_.storage(value);
    escapes_[storage] = true;
    if (group_of_[storage] != kNone) groups_[group_of_[storage]].closed = true;
  }

  void absorb(int into, int from) {
    if (from == kNone || from == into || groups_[from].closed) return;
    std::vector<std::size_t>& members = groups_[into].members;
    if (members.size() + groups_[from].members.size() > kMaxGroupSize) return;
    for (const std::size_t member : std::exchange(groups_[from].members, {})) {
      group_of_[ir_.nodes[member].outputs[0]] = into;
      members.push_back(member);
    }
    std::ranges::sort(members);
  }

  Node merge(const Group& group) const {
    const Node& last = ir_.nodes[group.members.back()];
    Node merged{.op = last.op};
    std::unordered_map<ValueId, int> terms;
    for (const std::size_t member : group.members) {
      const Node& node = ir_.nodes[member];
      for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        const ValueId input = node.inputs[i];
        const bool outside = group_of_[input] != group_of_[last.outputs[0]] && node.native->is_data(i);
        if (outside && terms.emplace(input, merged.inputs.size()).second) merged.inputs.push_back(input);
      }
    }

    kernels::Expression expression;
    expression.input_count = static_cast<int>(merged.inputs.size());
    for (const std::size_t member : group.members) {
      const Node& node = ir_.nodes[member];
      std::vector<int> operands;
      operands.reserve(node.inputs.size());
      for (const ValueId input : node.inputs) operands.push_back(terms.contains(input) ? terms[input] : kNone);
      const ValueId output = node.outputs[0];
      terms[output] = elementwise(node).emit({*node.op, node.attrs, ir_.views(node.inputs)}, operands, expression);
      merged.label += (merged.label.empty() ? "" : "+") + node.label;
      if (!escapes_[output]) continue;
      expression.results.push_back(terms[output]);
      merged.outputs.push_back(output);
    }
    merged.native = std::make_shared<Chain>(std::move(expression));
    return merged;
  }

  Ir& ir_;
  std::vector<Group> groups_;
  std::vector<int> group_of_;  // For each value.
  std::vector<bool> escapes_;  // For each value, whether it is needed in memory.
};

}  // namespace

Ir fuse_elementwise(Ir ir) {
  Fuser(ir).fuse();
  return ir;
}

}  // namespace tfcpp::engine
