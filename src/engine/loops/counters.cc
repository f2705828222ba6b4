#include "engine/loops/counters.h"

#include <set>

#include "engine/eager.h"

namespace tfcpp::engine {
namespace {

// Counting is repeated for each plan, and is lost if the loop goes on past this.
constexpr std::int64_t kMostSteps = 16384;

bool is_counter(const TensorSpec& spec) {
  return spec.shape.rank() == 0 && (spec.dtype == int32 || spec.dtype == int64);
}

class Simulation {
 public:
  Simulation(const Ir& ir, const LoopStep& step)
      : ir_(ir), nodes_(step.nodes), carried_(step.carried), stacks_(step.stacks) {}

  /// Adds all that `id` depends on. Returns false if some of that cannot be known yet.
  bool include(ValueId id) {
    if (values_.contains(id)) return true;
    const Value& value = ir_.values[id];
    values_[id] = value.constant;
    if (value.constant.defined()) return true;
    if (stacks_.contains(id)) {
      popped_.push_back(id);
      return is_counter(value.spec);
    }

    if (const auto counter = std::ranges::find(carried_, id, &Carried::current); counter != carried_.end()) {
      values_[id] = ir_.values[counter->initial].constant;
      counters_.push_back(*counter);
      return is_counter(value.spec) && values_[id].defined() && include(counter->next);
    }
    const auto node = std::ranges::find(nodes_, std::vector{id}, &Node::outputs);
    if (node == nodes_.end() || !node->has_role(NativeOp::Role::elementwise) || value.spec.shape.rank() != 0)
      return false;
    included_.insert(std::to_address(node));
    return std::ranges::all_of(node->inputs, [&](ValueId input) { return include(input); });
  }

  std::optional<Counters> run(ValueId verdict, std::span<const ValueId> indices) {
    Counters result;
    for (const ValueId index : indices) result.history[index];
    for (const Carried& counter : counters_) result.history[counter.current];
    for (; result.steps <= kMostSteps && evaluate(result.steps); ++result.steps) {
      if (!values_[verdict].item<bool>()) {
        for (const Carried& counter : counters_) result.last[counter.current] = values_[counter.current];
        return result;
      }
      for (auto& [id, history] : result.history) history.push_back(read_ints(&values_[id]).value()[0]);
      Tensors next;
      for (const Carried& counter : counters_) next.push_back(values_[counter.next]);
      for (std::size_t i = 0; i < next.size(); ++i) values_[counters_[i].current] = next[i];
    }
    return std::nullopt;
  }

 private:
  bool evaluate(std::int64_t step) {
    for (const ValueId id : popped_) {
      // Past the last step, which only the condition sees, any item will do.
      const Tensor& stack = stacks_.at(id);
      const std::size_t bytes = size_of(stack.dtype());
      Tensor item = Tensor::uninitialized(stack.dtype(), {});
      std::ranges::copy(stack.bytes().subspan(std::max<std::int64_t>(stack.size() - 1 - step, 0) * bytes, bytes),
                        item.mutable_bytes().begin());
      values_[id] = item;
    }

    for (const Node* node : included_) {
      Tensors inputs;
      Tensors outputs;
      for (const ValueId input : node->inputs) inputs.push_back(values_[input]);
      if (!node->op->is_compiled_in() || !try_run(*node->op, inputs, node->attrs, outputs)) return false;
      values_[node->outputs[0]] = outputs[0];
    }
    return true;
  }

  const Ir& ir_;
  std::span<const Node> nodes_;
  std::span<const Carried> carried_;
  const std::map<ValueId, Tensor>& stacks_;
  std::vector<ValueId> popped_;
  std::map<ValueId, Tensor> values_;
  std::vector<Carried> counters_;
  std::set<const Node*> included_;  // Their addresses are in their order.
};

}  // namespace

std::optional<Counters> run_counters(const Ir& ir, const LoopStep& step, ValueId verdict,
                                     std::span<const ValueId> indices) {
  Simulation simulation(ir, step);
  const auto is_known_index = [&](ValueId id) { return is_counter(ir.values[id].spec) && simulation.include(id); };
  if (ir.values[verdict].spec != TensorSpec{{}, bool_} || !simulation.include(verdict) ||
      !std::ranges::all_of(indices, is_known_index))
    return std::nullopt;
  // A gradient's loop runs as many steps as another counter has counted.
  for (const Carried& other : step.carried) {
    if (Simulation(ir, step).include(other.current)) simulation.include(other.current);
  }
  return simulation.run(verdict, indices);
}

}  // namespace tfcpp::engine
