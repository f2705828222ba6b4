#include "core/op_view.h"

#include "core/variable_storage.h"

namespace tfcpp {

InputViews view_inputs(std::span<const Tensor> inputs) {
  InputViews views;
  for (const Tensor& input : inputs) {
    const VariableStorage* variable = VariableStorage::of(input);
    views.push_back({&input.spec(), &input, variable != nullptr ? &variable->spec() : nullptr});
  }
  return views;
}

std::optional<Dims> read_ints(const Tensor* value) {
  if (value == nullptr) return std::nullopt;
  const auto widen = [](auto values) { return Dims(values.begin(), values.end()); };
  if (value->dtype() == int32) return widen(value->values<std::int32_t>());
  if (value->dtype() == int64) return widen(value->values<std::int64_t>());
  return std::nullopt;
}

}  // namespace tfcpp
