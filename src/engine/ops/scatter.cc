// Updates of a few rows of a variable. libtensorflow would copy all of it first.
#include <cstring>

#include "core/variable_storage.h"
#include "engine/object_ops.h"
#include "engine/ops/shape_rules.h"
#include "kernels/cpu.h"
#include "kernels/gather.h"
#include "kernels/loops.h"

namespace tfcpp::engine {
namespace {

/// `combine` is the loop that makes a row from its old value and its update, or empty if the update replaces it.
std::optional<Tensors> scatter(const OpView& view, std::string_view combine) {
  VariableStorage* variable = VariableStorage::of(*view.inputs[0].value);
  if (variable == nullptr) return std::nullopt;
  const auto& [shape, dtype] = variable->spec();
  const Tensor& indices = *view.inputs[1].value;
  const Tensor& updates = *view.inputs[2].value;
  const kernels::Loop loop = combine.empty() ? nullptr : kernels::find_loop(combine, dtype, dtype);
  if (!is_plain(dtype) || (loop == nullptr && !combine.empty()) || shape.rank() == 0 || shape.num_elements() == 0 ||
      updates.spec() != TensorSpec{splice(shape, 0, 1, indices.shape().dims()), dtype})
    return std::nullopt;
  const auto row_at = [&](std::int64_t i) { return kernels::index_at(indices.buffer().data(), indices.dtype(), i); };
  for (std::int64_t i = 0; i < indices.size(); ++i) {
    if (row_at(i) < 0 || row_at(i) >= shape[0])
      view.fail("expected indices from 0 to below ", shape[0], ", got ", row_at(i), " at position ", i);
  }

  const std::scoped_lock lock(variable->mutex());
  const std::int64_t length = shape.num_elements() / shape[0];
  const std::size_t row_bytes = length * size_of(dtype);
  const bool in_place = variable->buffer().is_exclusive();
  Buffer result = in_place ? variable->buffer() : Buffer::allocate(dtype, shape.num_elements());
  if (!in_place) std::memcpy(result.data(), variable->buffer().data(), shape[0] * row_bytes);
  const kernels::FlushDenormals flush;
  for (std::int64_t i = 0; i < indices.size(); ++i) {
    std::byte* row = static_cast<std::byte*>(result.data()) + row_at(i) * row_bytes;
    const std::byte* update = updates.bytes().data() + i * row_bytes;
    if (loop != nullptr)
      loop(row, row, update, nullptr, length);
    else
      std::memcpy(row, update, row_bytes);
  }
  variable->replace(std::move(result));
  return Tensors();
}

}  // namespace

ObjectOps scatter_ops() {
  return {{"ResourceScatterUpdate", [](const OpView& view) { return scatter(view, ""); }},
          {"ResourceScatterAdd", [](const OpView& view) { return scatter(view, "AddV2"); }},
          {"ResourceScatterSub", [](const OpView& view) { return scatter(view, "Sub"); }}};
}

}  // namespace tfcpp::engine
