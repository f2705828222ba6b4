// Runs one op in libtensorflow's eager context.
#include <map>

#include "core/proto_convert.h"
#include "core/schema.h"
#include "core/variable_storage.h"
#include "runtime/context.h"
#include "runtime/guards.h"
#include "runtime/runtime.h"
#include "runtime/tensor_bridge.h"

namespace tfcpp::runtime {
namespace {

// The name under which a resource is nobody else's, and is freed with its last handle.
constexpr const char* kAnonymousName = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

using Handles = SmallVector<TFE_TensorHandle*, 4>;

std::vector<OwnedHandle> run(const OpDef& def, const Handles& inputs, const Attrs& attrs, const std::string& device) {
  const CApi& tf = api();
  const Status status;
  const OwnedOp op(tf.TFE_NewOp(context(), def.name.c_str(), status));
  status.check(def.name);
  if (!device.empty()) {
    tf.TFE_OpSetDevice(op.get(), device.c_str(), status);
    status.check(def.name);
  }
  for (const auto& [name, value] : attrs) {
    const std::string bytes = to_proto(value).SerializeAsString();
    tf.TFE_OpSetAttrValueProto(op.get(), name.c_str(), bytes.data(), bytes.size(), status);
    status.check(def.name);
  }
  for (TFE_TensorHandle* input : inputs) {
    tf.TFE_OpAddInput(op.get(), input, status);
    status.check(def.name);
  }
  Handles results(def.output_types(attrs).size(), nullptr);
  int count = static_cast<int>(results.size());
  tf.TFE_Execute(op.get(), results.data(), &count, status);
  status.check(def.name);
  return {results.begin(), results.end()};
}

/// Our variables, lent to libtensorflow for one op. It never writes our memory, so values are carried both ways.
class LentVariables {
 public:
  explicit LentVariables(std::span<const Tensor> inputs) {
    for (const Tensor& input : inputs) {
      if (VariableStorage* variable = VariableStorage::of(input)) loans_[variable];
    }
    for (auto& [variable, loan] : loans_) {
      // Held until the value is back, so that the op is atomic. The map gives every thread the same order.
      loan.lock = std::unique_lock(variable->mutex());
      const auto& [shape, dtype] = variable->spec();
      // No shape and no name: each distinct set of attributes stays in libtensorflow's kernel cache for ever.
      const Attrs attrs{{"dtype", dtype}, {"shape", Shape::unknown()}, {"shared_name", kAnonymousName}};
      loan.handle = std::move(run(schema::get("VarHandleOp"), {}, attrs, "")[0]);
      loan.value = Tensor(dtype, shape, variable->buffer());
      run(schema::get("AssignVariableOp"), {loan.handle.get(), to_handle(loan.value).get()}, {{"dtype", dtype}}, "");
    }
  }

  TFE_TensorHandle* handle_of(VariableStorage* variable) const { return loans_.at(variable).handle.get(); }

  void take_back() {
    for (auto& [variable, loan] : loans_) {
      auto read = run(schema::get("ReadVariableOp"), {loan.handle.get()}, {{"dtype", loan.value.dtype()}}, "");
      const Tensor value = from_handle(std::move(read[0]), {&loan.value, 1});
      variable->check_assignable(value.spec());
      if (value.buffer().data() != loan.value.buffer().data()) variable->replace(value.buffer());
    }
  }

 private:
  struct Loan {
    std::unique_lock<std::mutex> lock;
    OwnedHandle handle;
    Tensor value;
  };
  std::map<VariableStorage*, Loan> loans_;
};

}  // namespace

Tensors execute(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, const std::string& device) {
  const Visit visit("Op " + op.name);
  check_safe_to_execute({op, attrs, view_inputs(inputs)});
  register_functions(attrs);

  LentVariables variables(inputs);
  std::vector<OwnedHandle> lent;
  Handles handles;
  for (Tensor input : inputs) {
    // These ops alone write their first input, which a user may hold.
    if (handles.empty() && op.name.starts_with("Inplace") && is_plain(input.dtype())) input.mutable_bytes();
    if (VariableStorage* variable = VariableStorage::of(input))
      handles.push_back(variables.handle_of(variable));
    else if (const auto* foreign = input.buffer().object<ForeignObject>())
      handles.push_back(foreign->handle.get());
    else
      handles.push_back(lent.emplace_back(to_handle(input)).get());
  }
  std::vector<OwnedHandle> results = run(op, handles, attrs, device);
  variables.take_back();

  Tensors outputs;
  for (OwnedHandle& result : results) outputs.push_back(from_handle(std::move(result), inputs));
  return outputs;
}

}  // namespace tfcpp::runtime
