#include "engine/loops/counted_loop.h"

#include "engine/decline.h"
#include "engine/ops/shape_rules.h"

namespace tfcpp::engine {
namespace {

/// Gives the step's values names in an IR of its own.
class Body {
 public:
  Body(const Ir& outer, const CountedLoop& loop) : outer_(outer), loop_(loop) {}

  /// A value from outside that it does not have yet becomes an invariant.
  ValueId operator[](ValueId id) {
    if (const auto found = ids_.find(id); found != ids_.end()) return found->second;
    const Value& value = outer_.values[id];
    require(is_plain(value.spec.dtype));
    if (loop_.varies(outer_, id)) {
      const ValueId viewed = value.view_of == kNone ? kNone : (*this)[value.view_of];
      return ids_[id] = ir.add({.spec = value.spec, .view_of = viewed});
    }
    invariants.push_back(id);
    return ids_[id] = ir.add({.spec = value.spec, .constant = value.constant, .steady = true});
  }

  Ir ir;
  std::vector<ValueId> invariants;

 private:
  const Ir& outer_;
  const CountedLoop& loop_;
  std::map<ValueId, ValueId> ids_;
};

}  // namespace

ScanOp::Rows in_turn(std::int64_t steps) {
  ScanOp::Rows rows(steps);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

bool is_permutation(const ScanOp::Rows& rows, std::int64_t length) {
  return std::ssize(rows) == length && std::ssize(std::set(rows.begin(), rows.end())) == length;
}

ValueId CountedLoop::add_target(Ir& ir, ValueId row, std::int64_t length, const ScanOp::Rows& rows) {
  const auto [shape, dtype] = ir.values[row].spec;
  require(is_plain(dtype));
  const auto is_same = [&](const Sequence& target) { return target.row == row && target.rows == rows; };
  if (const auto known = std::ranges::find_if(targets, is_same); known != targets.end()) return known->all;
  return targets.emplace_back(ir.add({{splice(shape, 0, 0, {length}), dtype}}), row, rows).all;
}

void add_scan(Ir& ir, CountedLoop loop, const Node& original) {
  Body body(ir, loop);
  Node scan{.label = "Scan", .op = original.op};
  ScanOp::Layout layout{.steps = loop.steps, .states = loop.states.size()};
  for (const CountedLoop::State& state : loop.states) {
    body.ir.outputs.push_back(body[state.next]);
    scan.outputs.push_back(state.result);
  }
  for (const Sequence& target : loop.targets) {
    body.ir.outputs.push_back(body[target.row]);
    scan.outputs.push_back(target.all);
    layout.targets.push_back(target.rows);
  }
  for (Node& node : loop.inside) {
    for (ValueId& id : node.inputs) id = body[id];
    for (ValueId& id : node.outputs) id = body[id];
  }
  body.ir.nodes = std::move(loop.inside);

  const auto add_input = [&](ValueId outer, ValueId inner) {
    scan.inputs.push_back(outer);
    body.ir.inputs.push_back(body[inner]);
  };
  layout.invariants = body.invariants.size();
  for (const ValueId invariant : body.invariants) add_input(invariant, invariant);
  for (const CountedLoop::State& state : loop.states) add_input(state.initial, state.current);
  for (const Sequence& source : loop.sources) {
    add_input(source.all, source.row);
    layout.sources.push_back(source.rows);
  }
  scan.native = std::make_shared<ScanOp>(std::move(body.ir), std::move(layout));
  ir.nodes.push_back(std::move(scan));
  std::ranges::move(loop.after, std::back_inserter(ir.nodes));
}

}  // namespace tfcpp::engine
