// Work that can be done for all of a loop's steps at once, as one large product in place of many small ones.
#include "engine/loops/counted_loop.h"
#include "engine/ops/shape_rules.h"
#include "engine/passes/dataflow.h"

namespace tfcpp::engine {
namespace {

/// How `node` splits into rows, if just the inputs that vary are split.
std::optional<RowSplit> split_over_steps(const Ir& ir, const CountedLoop& loop, const Node& node) {
  if (node.outputs.size() != 1 || node.may_fail() || node.inputs.empty() || ir.shape(node.inputs[0]).rank() == 0)
    return std::nullopt;
  auto split = ir.split_rows(node);
  for (std::size_t i = 0; split && i < node.inputs.size(); ++i) {
    if ((split->inputs[i] != 0) != loop.varies(ir, node.inputs[i])) return std::nullopt;
  }
  return split;
}

bool is_product_of_rows(const Ir& ir, const CountedLoop& loop, const Node& node) {
  const auto split =
      dynamic_cast<const ProductOp*>(node.native.get()) != nullptr ? split_over_steps(ir, loop, node) : std::nullopt;
  return split && !split->summed && split->inputs[1] == 0;
}

/// The shape of `count` such values, one below the other.
Shape stacked_shape(const Ir& ir, ValueId id, std::int64_t count) {
  return ir.shape(id).with_dim(0, count * ir.shape(id)[0]);
}

class Sinker {
 public:
  Sinker(Ir& ir, CountedLoop& loop) : ir_(ir), loop_(loop), order_(in_turn(loop.steps)) {
    // Rows in the order of the residuals can be used where they are.
    for (const Sequence& source : loop.sources) {
      if (is_floating(ir.values[source.row].spec.dtype) && is_whole(source)) order_ = source.rows;
    }
  }

  void sink() {
    for (std::size_t i = loop_.states.size(); i-- > 0;) try_sink_sum(i);
    for (std::size_t i = loop_.targets.size(); i-- > 0;) try_sink_target(i);
  }

 private:
  bool is_whole(const Sequence& sequence) const { return is_permutation(sequence.rows, ir_.shape(sequence.all)[0]); }

  std::int64_t use_count(ValueId id) const {
    const auto storage = [&](ValueId other) { return ir_.storage(other); };
    std::int64_t count = 0;
    for (const Node& node : loop_.inside) count += std::ranges::count(node.inputs, storage(id), storage);
    for (const CountedLoop::State& state : loop_.states) count += storage(state.next) == storage(id) ? 1 : 0;
    for (const Sequence& target : loop_.targets) count += storage(target.row) == storage(id) ? 1 : 0;
    return count;
  }

  /// The node inside that makes `id`, if that has one use.
  std::optional<Node> private_producer(ValueId id) const {
    const auto node = std::ranges::find(loop_.inside, std::vector{ir_.storage(id)}, &Node::outputs);
    return node != loop_.inside.end() && use_count(id) == 1 ? std::optional(*node) : std::nullopt;
  }

  /// `id` of every step, one below the other.
  ValueId stack(ValueId id) {
    const auto holds = [&](const Sequence& source) {
      return source.row == ir_.storage(id) && source.rows == order_ && is_whole(source);
    };
    const auto source = std::ranges::find_if(loop_.sources, holds);
    const ValueId all =
        source != loop_.sources.end() ? source->all : loop_.add_target(ir_, ir_.storage(id), loop_.steps, order_);
    return ir_.reshaped(all, stacked_shape(ir_, id, loop_.steps));
  }

  /// Has `node` run once, after the loop, and returns its result.
  ValueId move_after(Node node, const Shape& shape) {
    std::erase_if(loop_.inside, [&](const Node& other) { return other.outputs == node.outputs; });
    for (ValueId& input : node.inputs) {
      if (loop_.varies(ir_, input)) input = stack(input);
    }
    node.outputs[0] = ir_.add({{shape, ir_.values[node.outputs[0]].spec.dtype}});
    // What was moved earlier may have asked for this result.
    return loop_.after.insert(loop_.after.begin(), std::move(node))->outputs[0];
  }

  void try_sink_sum(std::size_t index) {
    const CountedLoop::State state = loop_.states[index];
    const auto sum = private_producer(state.next);
    if (!sum || !is_addition(*sum) || use_count(state.current) != 1 ||
        std::ranges::count(sum->inputs, state.current) != 1)
      return;
    const ValueId term = sum->inputs[sum->inputs[0] == state.current ? 1 : 0];
    const auto maker = private_producer(term);
    const auto split = maker ? split_over_steps(ir_, loop_, *maker) : std::nullopt;
    if (!split || !split->summed || ir_.shape(term) != ir_.shape(state.current) || sum->outputs[0] != state.next)
      return;

    loop_.states.erase(loop_.states.begin() + index);
    std::erase_if(loop_.inside, [&](const Node& other) { return other.outputs == sum->outputs; });
    const ValueId total = ir_.reshaped(move_after(*maker, ir_.shape(maker->outputs[0])), ir_.shape(term));
    loop_.after.push_back(native_node(ir_, "AddV2", {state.initial, total}, state.result));
  }

  void try_sink_target(std::size_t index) {
    const Sequence target = loop_.targets[index];
    const auto maker = private_producer(target.row);
    if (!maker || target.rows != order_ || !is_whole(target) || !is_product_of_rows(ir_, loop_, *maker)) return;
    loop_.targets.erase(loop_.targets.begin() + index);
    const ValueId all = move_after(*maker, stacked_shape(ir_, maker->outputs[0], loop_.steps));
    ir_.values[target.all].view_of = all;
  }

  Ir& ir_;
  CountedLoop& loop_;
  ScanOp::Rows order_;  // Where each step's row goes in a stack.
};

}  // namespace

void hoist_products(Ir& ir, CountedLoop& loop) {
  for (Node& node : std::exchange(loop.inside, {})) {
    const auto source = is_product_of_rows(ir, loop, node)
                            ? std::ranges::find(loop.sources, ir.storage(node.inputs[0]), &Sequence::row)
                            : loop.sources.end();
    if (source == loop.sources.end()) {
      loop.inside.push_back(std::move(node));
      continue;
    }
    const std::int64_t length = ir.shape(source->all)[0];
    const ValueId row = node.outputs[0];
    node.inputs[0] = ir.reshaped(source->all, stacked_shape(ir, node.inputs[0], length));
    node.outputs[0] = ir.add({{stacked_shape(ir, row, length), float32}});
    loop.sources.push_back({ir.reshaped(node.outputs[0], splice(ir.shape(row), 0, 0, {length})), row, source->rows});
    ir.nodes.push_back(std::move(node));
  }
}

void sink_products(Ir& ir, CountedLoop& loop) { Sinker(ir, loop).sink(); }

}  // namespace tfcpp::engine
