#include "engine/widen.h"

#include <map>
#include <set>

#include "core/device_name.h"
#include "core/schema.h"
#include "engine/native_op.h"

namespace tfcpp::engine {
namespace {

class Widener {
 public:
  explicit Widener(Program& program) : program_(program) {}

  void widen() {
    for (Program::Op& op : std::exchange(program_.ops, {})) {
      if (op.body) op.body = std::make_shared<Program>(widen_bfloat16(*op.body));
      if (can_widen(op))
        add_wide(std::move(op));
      else
        add_as_it_is(std::move(op));
    }
    for (const ValueId output : program_.outputs) narrow(output);
  }

 private:
  DType dtype(ValueId id) const { return program_.values[id].spec.dtype; }
  bool is_narrow(ValueId id) const { return dtype(id) == bfloat16; }

  /// A variable keeps its dtype, and random numbers depend on theirs.
  bool can_widen(const Program::Op& op) const {
    const auto narrow_one = [&](ValueId id) { return is_narrow(id); };
    const NativeOp* native = is_host_device(op.device) ? find_native(*op.def) : nullptr;
    if (native == nullptr || native->role() == NativeOp::Role::variable) return false;
    return std::ranges::any_of(op.inputs, narrow_one) ||
           (op.def->name == "Cast" && dtype(op.inputs[0]) != float32 && narrow_one(op.outputs[0]));
  }

  ValueId add_wide_value(ValueId narrow_id) {
    program_.values.push_back({{program_.values[narrow_id].spec.shape, float32}, {}});
    return wide_[narrow_id] = static_cast<ValueId>(program_.values.size()) - 1;
  }

  void add_cast(ValueId from, ValueId to) {
    const OpDef& cast = schema::get("Cast");
    program_.ops.push_back({&cast, cast.complete_attrs(DTypes{dtype(from)}, {{"DstT", dtype(to)}}), "", {from}, {to}});
  }

  ValueId wide(ValueId id) {
    if (is_narrow(id) && !wide_.contains(id)) add_cast(id, add_wide_value(id));
    return is_narrow(id) ? wide_.at(id) : id;
  }

  void narrow(ValueId id) {
    if (only_wide_.erase(id) > 0) add_cast(wide_.at(id), id);
  }

  void add_as_it_is(Program::Op op) {
    for (const ValueId input : op.inputs) narrow(input);
    program_.ops.push_back(std::move(op));
  }

  void add_wide(Program::Op op) {
    for (ValueId& input : op.inputs) input = wide(input);
    const std::vector<ValueId> outputs = op.outputs;
    for (ValueId& output : op.outputs) {
      if (!is_narrow(output)) continue;
      only_wide_.insert(output);
      output = add_wide_value(output);
    }
    for (const auto& [name, value] : Attrs(op.attrs)) {
      if (const auto* type = value.get_if<DType>(); type != nullptr && *type == bfloat16) op.attrs.set(name, float32);
      if (const auto* types = value.get_if<std::vector<DType>>()) {
        std::vector<DType> widened = *types;
        std::ranges::replace(widened, bfloat16, float32);
        op.attrs.set(name, widened);
      }
    }
    op.is_coarse = true;
    const bool is_cast = op.def->name == "Cast";
    program_.ops.push_back(std::move(op));
    // A cast to bfloat16 asks for the rounding.
    if (is_cast && is_narrow(outputs[0])) {
      narrow(outputs[0]);
      wide_.erase(outputs[0]);
    }
  }

  Program& program_;
  std::map<ValueId, ValueId> wide_;
  std::set<ValueId> only_wide_;  // What nothing has computed in bfloat16 yet.
};

}  // namespace

Program widen_bfloat16(Program program) {
  if (std::ranges::any_of(program.values, [](const Program::Value& value) { return value.spec.dtype == bfloat16; }))
    Widener(program).widen();
  return program;
}

}  // namespace tfcpp::engine
