#include "engine/plan_loop.h"

#include <set>

#include "engine/decline.h"
#include "engine/ir_builder.h"
#include "engine/known_lists.h"
#include "engine/loop_counters.h"
#include "engine/ops/shape_rules.h"
#include "engine/passes/passes.h"
#include "engine/scan_op.h"

namespace tfcpp::engine {
namespace {

using Ids = std::vector<ValueId>;

/// A tensor of which each step reads or writes one row.
struct Sequence {
  ValueId all;
  ValueId row;
  ScanOp::Rows rows;
};

/// Builds one step in the outer IR, then sorts its nodes into those that run once, before the loop, and the body.
class LoopPlanner {
 public:
  LoopPlanner(Ir& ir, const Node& loop, RunOp run_op) : ir_(ir), loop_(loop), run_op_(run_op), results_(loop.inputs) {}

  Ids plan(const Program& condition, const Program& body) {
    const ValueId verdict = build_step(condition, body);
    Ids indices;
    for (const Node& node : step_) {
      if (is_list_access(node)) indices.push_back(node.inputs[1]);
    }
    const auto counters = run_counters(ir_, step_, carried_, verdict, indices);
    require(counters && counters->steps > 0);
    counters_ = counters.value();

    for (const auto& [id, last] : counters_.last) {
      const auto& history = counters_.history.at(id);
      const Tensor table = last.dtype() == int64
                               ? Tensor::copy_of(history)
                               : Tensor::copy_of(std::vector<std::int32_t>(history.begin(), history.end()));
      ScanOp::Rows in_turn(history.size());
      std::iota(in_turn.begin(), in_turn.end(), 0);
      sources_.push_back({ir_.add({table.spec(), table}), id, std::move(in_turn)});
    }
    for (Node& node : step_) place(std::move(node));
    add_scan();
    return results_;
  }

 private:
  static bool is_list_access(const Node& node) {
    return node.label == "TensorListGetItem" || node.label == "TensorListSetItem";
  }

  Ids call(const Program& function, const Ids& arguments) {
    require(function.inputs.size() == arguments.size());
    IrBuilder builder(ir_, function, run_op_);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const TensorSpec& declared = function.values[function.inputs[i]].spec;
      require(declared.dtype == ir_.values[arguments[i]].spec.dtype &&
              declared.shape.is_compatible_with(ir_.shape(arguments[i])));
      builder.bind(function.inputs[i], arguments[i]);
    }
    for (const Program::Op& op : function.ops) require(builder.add(op) == IrBuilder::Outcome::added);
    Ids results;
    for (const ValueId output : function.outputs) results.push_back(builder.id_of(output));
    return results;
  }

  /// Returns the condition's result.
  ValueId build_step(const Program& condition, const Program& body) {
    require(body.inputs.size() == loop_.inputs.size() && body.outputs.size() == body.inputs.size());
    Ids arguments = loop_.inputs;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (body.outputs[i] == body.inputs[i]) continue;
      const Value& initial = ir_.values[arguments[i]];
      require(is_plain(initial.spec.dtype) || initial.list);
      Value current{initial.spec};
      if (initial.list) current.list = {initial.list->length, initial.list->element};
      varying_.insert(arguments[i] = ir_.add(current));
    }
    const std::size_t first_node = ir_.nodes.size();
    const Ids verdict = call(condition, arguments);
    const Ids next = call(body, arguments);
    require(verdict.size() == 1);
    step_.assign(std::make_move_iterator(ir_.nodes.begin() + first_node), std::make_move_iterator(ir_.nodes.end()));
    ir_.nodes.resize(first_node);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] == loop_.inputs[i]) continue;
      require(ir_.values[next[i]].spec == ir_.values[arguments[i]].spec);
      carried_.push_back({loop_.inputs[i], arguments[i], next[i]});
      positions_.push_back(i);
    }
    return verdict[0];
  }

  bool varies(ValueId id) const { return varying_.contains(ir_.storage(id)); }

  void place(Node node) {
    if (is_list_access(node)) {
      add_sequence(node);
    } else if (std::ranges::none_of(node.inputs, [&](ValueId input) { return varies(input); })) {
      require(!node.has_role(NativeOp::Role::variable) || node.is("ReadVariableOp"));
      ir_.nodes.push_back(std::move(node));
      return;
    } else if (!try_hoist_product(node)) {
      require(node.kind == Node::Kind::native && !node.has_role(NativeOp::Role::variable));
      inside_.push_back(node);
    }
    varying_.insert(node.outputs.begin(), node.outputs.end());
  }

  void add_sequence(const Node& access) {
    require(ir_.values[access.inputs[0]].list.has_value());
    const KnownList list = ir_.values[access.inputs[0]].list.value();
    const ScanOp::Rows& rows = counters_.history.at(access.inputs[1]);
    require(std::ranges::min(rows) >= 0 && std::ranges::max(rows) < list.length);
    if (access.label == "TensorListGetItem") {
      require(list.rows != kNone && !varies(list.rows));
      sources_.push_back({list.rows, access.outputs[0], rows});
      return;
    }
    // Every item must be written, so that what the list held before does not matter.
    const auto carried = std::ranges::find(carried_, access.inputs[0], &Carried::current);
    const TensorSpec item = ir_.values[access.inputs[2]].spec;
    require(carried != carried_.end() && carried->next == access.outputs[0] && is_plain(item.dtype) &&
            std::ssize(std::set(rows.begin(), rows.end())) == list.length);
    targets_.push_back({ir_.add({{splice(item.shape, 0, 0, {list.length}), item.dtype}}), access.inputs[2], rows});
    target_lists_.push_back(positions_[carried - carried_.begin()]);
  }

  /// Multiplies all rows of a source by the weights at once, as for the input of a recurrent layer.
  bool try_hoist_product(const Node& node) {
    if (dynamic_cast<const ProductOp*>(node.native.get()) == nullptr || varies(node.inputs[1])) return false;
    const auto source = std::ranges::find(sources_, ir_.storage(node.inputs[0]), &Sequence::row);
    const auto split = node.native->split_rows({*node.op, node.attrs, ir_.views(node.inputs)}, ir_.specs(node.outputs));
    if (source == sources_.end() || !split || split->summed || split->inputs != RowSplit::Flags{true, false})
      return false;
    const std::int64_t length = ir_.shape(source->all)[0];
    const auto stacked = [&](ValueId row) { return ir_.shape(row).with_dim(0, length * ir_.shape(row)[0]); };
    Node product = node;
    product.inputs[0] = ir_.reshaped(source->all, stacked(node.inputs[0]));
    product.outputs[0] = ir_.add({{stacked(node.outputs[0]), float32}});
    const ValueId all = ir_.reshaped(product.outputs[0], splice(ir_.shape(node.outputs[0]), 0, 0, {length}));
    sources_.push_back({all, node.outputs[0], source->rows});
    ir_.nodes.push_back(std::move(product));
    return true;
  }

  /// The body's name for a value of the step. One that it does not have yet becomes an invariant.
  ValueId in_body(ValueId id) {
    if (const auto found = body_ids_.find(id); found != body_ids_.end()) return found->second;
    const Value& value = ir_.values[id];
    require(is_plain(value.spec.dtype));
    if (varies(id)) {
      const ValueId viewed = value.view_of == kNone ? kNone : in_body(value.view_of);
      return body_ids_[id] = body_.add({.spec = value.spec, .view_of = viewed});
    }
    invariants_.push_back(id);
    return body_ids_[id] = body_.add({.spec = value.spec, .constant = value.constant, .steady = true});
  }

  void add_scan() {
    std::vector<Carried> states;
    Node scan{.label = "Scan", .op = loop_.op};
    for (std::size_t i = 0; i < carried_.size(); ++i) {
      if (const auto last = counters_.last.find(carried_[i].current); last != counters_.last.end()) {
        results_[positions_[i]] = ir_.add({last->second.spec(), last->second});
      } else if (std::ranges::count(target_lists_, positions_[i]) == 0) {
        states.push_back(carried_[i]);
        results_[positions_[i]] = scan.outputs.emplace_back(ir_.add({ir_.values[carried_[i].current].spec}));
        body_.outputs.push_back(in_body(carried_[i].next));
      }
    }
    ScanOp::Layout layout{.steps = counters_.steps, .states = states.size()};
    for (const Sequence& target : targets_) {
      body_.outputs.push_back(in_body(target.row));
      scan.outputs.push_back(target.all);
      layout.targets.push_back(target.rows);
    }
    for (Node& node : inside_) {
      for (ValueId& id : node.inputs) id = in_body(id);
      for (ValueId& id : node.outputs) id = in_body(id);
    }
    body_.nodes = std::move(inside_);

    const auto add_input = [&](ValueId outer, ValueId inner) {
      scan.inputs.push_back(outer);
      body_.inputs.push_back(in_body(inner));
    };
    layout.invariants = invariants_.size();
    for (const ValueId invariant : invariants_) add_input(invariant, invariant);
    for (const Carried& state : states) add_input(state.initial, state.current);
    for (const Sequence& source : sources_) {
      if (!body_ids_.contains(source.row)) continue;
      add_input(source.all, source.row);
      layout.sources.push_back(source.rows);
    }
    scan.native = std::make_shared<ScanOp>(optimize_body(std::move(body_)), std::move(layout));
    ir_.nodes.push_back(std::move(scan));

    for (std::size_t i = 0; i < targets_.size(); ++i) {
      ValueId& list = results_[target_lists_[i]];
      list = add_list_of_rows(ir_, targets_[i].all, ir_.values[list].list.value().element.shape);
    }
  }

  Ir& ir_;
  const Node& loop_;
  RunOp run_op_;
  Ids results_;

  std::vector<Node> step_;
  std::vector<Carried> carried_;
  std::vector<std::size_t> positions_;  // Of each of those among the loop's variables.
  std::set<ValueId> varying_;
  Counters counters_;

  std::vector<Node> inside_;
  std::vector<Sequence> sources_;
  std::vector<Sequence> targets_;
  std::vector<std::size_t> target_lists_;  // Their positions among the loop's variables.
  Ids invariants_;
  Ir body_;
  std::map<ValueId, ValueId> body_ids_;
};

}  // namespace

std::optional<Ids> plan_loop(Ir& ir, const Node& loop, const Program& condition, const Program& body, RunOp run_op) {
  const std::size_t values = ir.values.size();
  const std::size_t nodes = ir.nodes.size();
  try {
    return LoopPlanner(ir, loop, run_op).plan(condition, body);
  } catch (const Decline&) {
    ir.values.resize(values);
    ir.nodes.resize(nodes);
    return std::nullopt;
  }
}

}  // namespace tfcpp::engine
