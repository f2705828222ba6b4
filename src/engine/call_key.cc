#include "engine/call_key.h"

#include <bit>

namespace tfcpp::engine {

CallKey::CallKey(const OpDef& op, const NativeOp& native, std::span<const Tensor> inputs, const Attrs& attrs) {
  add(static_cast<std::uint64_t>(op.index) << 32U | inputs.size());
  for (std::size_t i = 0; i < inputs.size() && is_valid(); ++i) {
    const auto& [shape, dtype] = inputs[i].spec();
    add(static_cast<std::uint64_t>(dtype) << 32U | shape.dims().size());
    for (const std::int64_t dim : shape) add(dim);
    if (holds_values(native, i, inputs[i]))
      add_bytes(inputs[i].buffer().data(), shape.num_elements() * (dtype == int32 ? 4 : 8));
  }
  for (const auto& [name, value] : attrs) {
    add_bytes(name.data(), name.size());
    add_attr(value);
  }
}

bool CallKey::holds_values(const NativeOp& native, std::size_t index, const Tensor& input) {
  constexpr std::int64_t kMostValues = 16;
  return (input.dtype() == int32 || input.dtype() == int64) && input.size() <= kMostValues && !native.is_data(index);
}

void CallKey::add(std::uint64_t word) {
  constexpr std::uint64_t kOddMixer = 0x9e3779b97f4a7c15;
  if (size_ < words_.size()) words_[size_] = word;
  ++size_;
  hash_ = (hash_ + word) * kOddMixer;
}

void CallKey::add_bytes(const void* data, std::size_t size) {
  add(size);
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  for (; size >= sizeof(std::uint64_t) && is_valid(); size -= sizeof(std::uint64_t), bytes += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    add(word);
  }
  std::uint64_t rest = 0;
  for (std::size_t i = 0; i < size % sizeof(std::uint64_t); ++i) rest = rest << 8U | bytes[i];
  add(rest);
}

void CallKey::add_attr(const AttrValue& value) {
  add(value.variant().index());
  if (const auto* flag = value.get_if<bool>())
    add(*flag);
  else if (const auto* number = value.get_if<std::int64_t>())
    add(*number);
  else if (const auto* real = value.get_if<float>())
    add(std::bit_cast<std::uint32_t>(*real));
  else if (const auto* dtype = value.get_if<DType>())
    add(static_cast<std::uint64_t>(*dtype));
  else if (const auto* text = value.get_if<std::string>())
    add_bytes(text->data(), text->size());
  else if (const auto* numbers = value.get_if<std::vector<std::int64_t>>())
    add_bytes(numbers->data(), numbers->size() * sizeof(std::int64_t));
  else
    size_ += words_.size();
}

}  // namespace tfcpp::engine
