#include "engine/loops/plan_loop.h"

#include "engine/decline.h"
#include "engine/ir_builder.h"
#include "engine/loops/counted_loop.h"
#include "engine/loops/known_lists.h"

namespace tfcpp::engine {
namespace {

using Ids = std::vector<ValueId>;

Tensor table_of(const std::vector<std::int64_t>& history, DType dtype) {
  return dtype == int64 ? Tensor::copy_of(history)
                        : Tensor::copy_of(std::vector<std::int32_t>(history.begin(), history.end()));
}

/// Builds one step in the outer IR. What is the same in every step stays there, and lists become sequences.
class LoopPlanner {
 public:
  LoopPlanner(Ir& ir, const Node& node, RunOp run_op) : ir_(ir), node_(node), run_op_(run_op), results_(node.inputs) {}

  Ids plan(const Program& condition, const Program& body) {
    count_steps(build_step(condition, body));
    for (const Node& node : step_) place(node);
    for (std::size_t i = 0; i < carried_.size(); ++i) {
      if (const auto last = counters_.last.find(carried_[i].current); last != counters_.last.end())
        results_[positions_[i]] = ir_.add({last->second.spec(), last->second});
      else if (!list_results_.contains(i))
        results_[positions_[i]] =
            loop_.states.emplace_back(carried_[i], ir_.add({ir_.values[carried_[i].current].spec})).result;
    }
    hoist_products(ir_, loop_);
    sink_products(ir_, loop_);
    add_scan(ir_, std::move(loop_), node_);
    for (const auto& [index, make_list] : list_results_) results_[positions_[index]] = make_list();
    return results_;
  }

 private:
  static bool is_indexing(const Node& node) {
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
    require(body.inputs.size() == node_.inputs.size() && body.outputs.size() == body.inputs.size());
    Ids arguments = node_.inputs;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (body.outputs[i] == body.inputs[i]) continue;
      const Value& initial = ir_.values[arguments[i]];
      require(is_plain(initial.spec.dtype) || initial.list);
      Value current{initial.spec};
      if (initial.list)
        current.list = {.length = initial.list->length,
                        .element = known_element(ir_, *initial.list),
                        .repeated = initial.list->repeated};
      loop_.varying.insert(arguments[i] = ir_.add(current));
    }
    const std::size_t first_node = ir_.nodes.size();
    const Ids verdict = call(condition, arguments);
    const Ids next = call(body, arguments);
    require(verdict.size() == 1);
    step_.assign(std::make_move_iterator(ir_.nodes.begin() + first_node), std::make_move_iterator(ir_.nodes.end()));
    ir_.nodes.resize(first_node);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] == node_.inputs[i]) continue;
      require(ir_.values[next[i]].spec == ir_.values[arguments[i]].spec);
      carried_.push_back({node_.inputs[i], arguments[i], next[i]});
      positions_.push_back(i);
    }
    return verdict[0];
  }

  void count_steps(ValueId verdict) {
    Ids indices;
    std::map<ValueId, Tensor> stacks;
    for (const Node& node : step_) {
      if (is_indexing(node)) indices.push_back(node.inputs[1]);
      if (node.label != "TensorListPopBack") continue;
      const ValueId rows = initial_list(carrier(node.inputs[0], node.outputs[0])).rows;
      if (rows != kNone && ir_.values[rows].constant.defined()) stacks[node.outputs[1]] = ir_.values[rows].constant;
    }
    const auto counters = run_counters(ir_, {step_, carried_, stacks}, verdict, indices);
    require(counters && counters->steps > 0);
    counters_ = counters.value();
    loop_.steps = counters_.steps;
    for (const auto& [id, last] : counters_.last) loop_.sources.push_back({history_of(id), id, in_turn(loop_.steps)});
  }

  ValueId history_of(ValueId counter) {
    const Tensor table = table_of(counters_.history.at(counter), ir_.values[counter].spec.dtype);
    return ir_.add({table.spec(), table});
  }

  /// The number of the loop variable that goes from `current` to `next`.
  std::size_t carrier(ValueId current, ValueId next) const {
    const auto found = std::ranges::find(carried_, current, &Carried::current);
    require(found != carried_.end() && found->next == next && ir_.values[current].list.has_value());
    return found - carried_.begin();
  }
  KnownList initial_list(std::size_t index) const { return ir_.values[carried_[index].initial].list.value(); }

  void place(Node node) {
    const bool varies = std::ranges::any_of(node.inputs, [&](ValueId input) { return loop_.varies(ir_, input); });
    if (!varies && !is_indexing(node)) {
      require(!node.has_role(NativeOp::Role::variable) || node.is("ReadVariableOp"));
      ir_.nodes.push_back(std::move(node));
      return;
    }
    loop_.varying.insert(node.outputs.begin(), node.outputs.end());
    if (node.kind == Node::Kind::native) {
      require(!node.has_role(NativeOp::Role::variable));
      loop_.inside.push_back(std::move(node));
      return;
    }
    require(!node.inputs.empty() && ir_.values[node.inputs[0]].list.has_value());
    if (node.label == "TensorListGetItem") {
      get(node);
    } else if (node.label == "TensorListSetItem") {
      set(node);
    } else if (node.label == "TensorListPushBack") {
      push(node);
    } else if (node.label == "TensorListPopBack") {
      pop(node);
    } else {
      require(node.label == "AddN" && node.inputs.size() == 2);
      accumulate(node);
    }
  }

  const ScanOp::Rows& rows_of(const Node& indexing) const {
    const ScanOp::Rows& rows = counters_.history.at(indexing.inputs[1]);
    require(std::ranges::min(rows) >= 0 && std::ranges::max(rows) < ir_.values[indexing.inputs[0]].list.value().length);
    return rows;
  }

  void get(const Node& node) {
    ValueId list = node.inputs[0];
    // A list that the loop changes still holds its first item where a step reads just before writing.
    if (const auto changing = std::ranges::find(carried_, list, &Carried::current); changing != carried_.end()) {
      const auto writer = std::ranges::find(step_, Ids{changing->next}, &Node::outputs);
      require(writer != step_.end() && is_indexing(*writer) && rows_of(*writer) == rows_of(node) &&
              is_permutation(rows_of(node), ir_.values[list].list.value().length));
      list = changing->initial;
    }
    const ValueId rows = ir_.values[list].list.value().rows;
    require(rows != kNone && !loop_.varies(ir_, rows));
    loop_.sources.push_back({rows, node.outputs[0], rows_of(node)});
  }

  /// Every item must be written, so that what the list held before does not matter.
  void fill_list(std::size_t index, ValueId item, const ScanOp::Rows& rows) {
    const KnownList list = initial_list(index);
    require(std::ssize(std::set(rows.begin(), rows.end())) == list.length);
    list_results_[index] = [=, this, all = loop_.add_target(ir_, item, list.length, rows)] {
      return add_list_of_rows(ir_, all, list.element.shape);
    };
  }

  void set(const Node& node) {
    if (ir_.values[node.inputs[0]].list.value().is_zeros)
      single_items_[node.outputs[0]] = {node.inputs[2], rows_of(node)};
    else
      fill_list(carrier(node.inputs[0], node.outputs[0]), node.inputs[2], rows_of(node));
  }

  /// The gradient of reading a list adds, in each step, a list of zeros and one item.
  void accumulate(const Node& node) {
    const std::size_t side = single_items_.contains(node.inputs[0]) ? 0 : 1;
    require(single_items_.contains(node.inputs[side]));
    const auto& [item, rows] = single_items_.at(node.inputs[side]);
    const std::size_t index = carrier(node.inputs[1 - side], node.outputs[0]);
    require(initial_list(index).is_zeros && is_permutation(rows, initial_list(index).length));
    fill_list(index, item, rows);
  }

  void push(const Node& node) {
    const std::size_t index = carrier(node.inputs[0], node.outputs[0]);
    const ValueId item = node.inputs[1];
    require(initial_list(index).length == 0);
    const ValueId all = counters_.history.contains(item)
                            ? history_of(item)
                            : loop_.add_target(ir_, item, loop_.steps, in_turn(loop_.steps));
    list_results_[index] = [=, this, repeated = loop_.varies(ir_, item) ? kNone : item] {
      const ValueId list = add_list_of_rows(ir_, all, initial_list(index).element.shape);
      ir_.values[list].list.value().repeated = repeated;
      return list;
    };
  }

  void pop(const Node& node) {
    const std::size_t index = carrier(node.inputs[0], node.outputs[0]);
    const KnownList list = initial_list(index);
    require(list.length == loop_.steps && list.rows != kNone);
    ScanOp::Rows rows = in_turn(loop_.steps);
    std::ranges::reverse(rows);
    loop_.sources.push_back({list.rows, node.outputs[1], std::move(rows)});
    list_results_[index] = [=, this] { return add_emptied_list(ir_, carried_[index].initial); };
  }

  Ir& ir_;
  const Node& node_;
  RunOp run_op_;
  Ids results_;

  std::vector<Node> step_;
  std::vector<Carried> carried_;
  std::vector<std::size_t> positions_;  // Of each of those among the loop's variables.
  Counters counters_;

  CountedLoop loop_;
  std::map<ValueId, std::pair<ValueId, ScanOp::Rows>> single_items_;  // Lists of zeros with one item set.
  std::map<std::size_t, std::function<ValueId()>> list_results_;      // What adds each carried list, after the loop.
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
