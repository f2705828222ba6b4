#include <array>
#include <set>

#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"

namespace tfcpp::engine {
namespace {

using kernels::Expression;
using kernels::find_loop;
using kernels::LoopEntry;

Shape broadcast_inputs(const OpView& view) {
  Shape shape = view.shape(0);
  try {
    for (std::size_t i = 1; i < view.inputs.size(); ++i) shape = broadcast_static_shape(shape, view.shape(i));
  } catch (const InvalidArgumentError& error) {
    view.fail(error.what());
  }
  return shape;
}

/// An op that is one loop.
class LoopOp : public ElementwiseOp {
 public:
  explicit LoopOp(std::string_view loop_name) {
    for (const LoopEntry& entry : kernels::all_loops()) {
      if (entry.op == loop_name) entries_.push_back(entry);
    }
  }

  std::optional<Specs> infer(const OpView& view) const override {
    // With this set, shapes that do not broadcast give a scalar.
    if (const AttrValue* strict = view.attrs.find("incompatible_shape_error");
        strict != nullptr && !strict->get<bool>())
      return std::nullopt;
    return one_output(broadcast_inputs(view), view.op.output_types(view.attrs)[0]);
  }

  bool supports(const OpView& view) const override { return entry_for(view) != nullptr; }

  int emit(const OpView& view, std::span<const int> terms, Expression& expression) const override {
    const LoopEntry& entry = *entry_for(view);
    return expression.add(entry.loop, entry.output, {terms.begin(), terms.end()});
  }

 protected:
  const LoopEntry* find(DType input, DType output = invalid) const {
    const auto found = std::ranges::find_if(entries_, [&](const LoopEntry& entry) {
      return entry.input == input && (output == invalid || entry.output == output);
    });
    return found == entries_.end() ? nullptr : &*found;
  }

  virtual const LoopEntry* entry_for(const OpView& view) const { return find(view.dtype(view.inputs.size() - 1)); }

 private:
  std::vector<LoopEntry> entries_;
};

/// A loop whose inputs all have one dtype.
class Arithmetic final : public LoopOp {
 public:
  using LoopOp::LoopOp;

  const LoopEntry* single_loop(std::span<const Tensor> inputs) const override {
    return inputs.front().dtype() == inputs.back().dtype() ? find(inputs.front().dtype()) : nullptr;
  }
};

/// A loop that does not broadcast.
class SameShapes : public LoopOp {
 public:
  using LoopOp::LoopOp;

  std::optional<Specs> infer(const OpView& view) const override {
    return one_output(shared_shape(view), view.dtype(0));
  }
};

class AddN final : public SameShapes {
 public:
  AddN() : SameShapes("AddV2") {}

  int emit(const OpView& view, std::span<const int> terms, Expression& expression) const override {
    if (terms.size() == 1)
      return expression.add(find_loop("Identity", view.dtype(0), view.dtype(0)), view.dtype(0), {terms[0]});
    int sum = terms[0];
    for (const int term : terms.subspan(1)) sum = LoopOp::emit(view, std::array{sum, term}, expression);
    return sum;
  }
};

class BiasAdd final : public LoopOp {
 public:
  BiasAdd() : LoopOp("AddV2") {}

  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& value = view.shape(0);
    const Shape& bias = view.shape(1);
    if (view.attr<std::string>("data_format") != "NHWC" || value.rank() < 2 || bias.rank() != 1) return std::nullopt;
    if (!may_equal(value[-1], bias[0]))
      view.fail("expected a bias for each of the ", value[-1], " channels, got ", bias[0]);
    return one_output(value.with_dim(-1, std::max(value[-1], bias[0])), view.dtype(0));
  }
};

class Cast final : public LoopOp {
 public:
  Cast() : LoopOp("Cast") {}

 protected:
  const LoopEntry* entry_for(const OpView& view) const override {
    return view.attr<bool>("Truncate") ? nullptr : find(view.dtype(0), view.attr<DType>("DstT"));
  }
};

/// Repeats one input to the shape that the other lists.
class Broadcast final : public LoopOp {
 public:
  Broadcast(std::size_t value_input, bool scalar_only)
      : LoopOp("Identity"), value_(value_input), scalar_only_(scalar_only) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& from = view.shape(value_);
    const auto to = listed_shape(view, 1 - value_);
    if (!to || (scalar_only_ && from.rank() != 0)) return std::nullopt;
    if (to->has_rank() && from.rank() > to->rank()) return std::nullopt;
    for (int axis = -1; to->has_rank() && axis >= -from.rank(); --axis) {
      if (from[axis] != 1 && !may_equal(from[axis], (*to)[axis])) view.fail("cannot broadcast ", from, " to ", *to);
    }
    return one_output(*to, view.dtype(value_));
  }

  bool is_data(std::size_t input) const override { return input == value_; }

  int emit(const OpView& view, std::span<const int> terms, Expression& expression) const override {
    return LoopOp::emit(view, terms.subspan(value_, 1), expression);
  }

 protected:
  const LoopEntry* entry_for(const OpView& view) const override { return find(view.dtype(value_)); }

 private:
  std::size_t value_;
  bool scalar_only_;
};

}  // namespace

void add_elementwise_ops(Registry& registry) {
  std::set<std::string_view> loops;
  for (const LoopEntry& entry : kernels::all_loops()) loops.insert(entry.op);
  for (const char* only_in_plans : {"Identity", "Silu", "Gelu"}) loops.erase(only_in_plans);
  for (const std::string_view op : loops) registry.add<Arithmetic>(op, op);

  // These replace or add to the plain ones above.
  for (const char* op : {"ReluGrad", "Relu6Grad"}) registry.add<SameShapes>(op, op);
  registry.add<LoopOp>("SelectV2", "SelectV2");
  registry.add<Cast>("Cast");
  registry.add<AddN>("AddN");
  registry.add<BiasAdd>("BiasAdd");
  registry.add<Broadcast>("BroadcastTo", 0, false);
  registry.add<Broadcast>("Fill", 1, true);
}

}  // namespace tfcpp::engine
