#include "graph/compute.h"

#include <iostream>

#include "core/device_name.h"
#include "core/schema.h"
#include "core/thread_state.h"
#include "engine/eager.h"
#include "engine/tensor_list.h"
#include "runtime/runtime.h"
#include "tfcpp/core/devices.h"
#include "tfcpp/core/literal.h"

namespace tfcpp::graph {
namespace {

Tensors run_in_tensorflow(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs,
                          const std::string& device = {});

/// The same list, as libtensorflow holds it.
Tensor foreign_list(const engine::TensorList& list) {
  const Tensor shape =
      list.element_shape.has_rank() ? Tensor::copy_of(list.element_shape.dims()) : Literal(-1).to_tensor();
  const auto index = [](std::int64_t value) { return Literal(value).to_tensor(int32); };
  Tensor copy = run_in_tensorflow(schema::get("TensorListReserve"), Tensors{shape, index(list.length)},
                                  {{"element_dtype", list.dtype}})[0];
  for (std::int64_t i = 0; i < list.length; ++i) {
    if (!list.items.at(i).defined() && !list.zero_like.at(i).defined()) continue;
    if (const Tensor item = list.at(i); item.defined())
      copy = run_in_tensorflow(schema::get("TensorListSetItem"), Tensors{copy, index(i), item}, {})[0];
  }
  return copy;
}

Tensors run_in_tensorflow(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs,
                          const std::string& device) {
  Tensors passed(inputs.begin(), inputs.end());
  for (Tensor& input : passed) {
    if (const engine::TensorList* list = engine::TensorList::of(input)) input = foreign_list(*list);
  }
  return runtime::execute(op, passed, op.complete_attrs(inputs, attrs), device);
}

}  // namespace

Tensors compute(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, const std::string& device) {
  Tensors outputs;
  // The engine's own ops, such as an all-reduce, have no other back end.
  const bool native = !op.is_compiled_in() || (is_host_device(device) && thread_state().backend == Backend::native);
  const bool done = native && engine::try_run(op, inputs, attrs, outputs);
  if (debugging::get_log_device_placement()) {
    std::cerr << detail::concat("Executing op ", op.name, done ? " in the engine" : " in libtensorflow",
                                device.empty() ? "" : " on ", device, '\n');
  }
  if (!done) outputs = run_in_tensorflow(op, inputs, attrs, device);
  return outputs;
}

}  // namespace tfcpp::graph
