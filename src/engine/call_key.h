#pragma once

#include <array>
#include <cstring>

#include "engine/native_op.h"

namespace tfcpp::engine {

/// All that a native op's shape rule and kernel can depend on in one eager call. It is quick to make, since it is
/// made for every call.
class CallKey {
 public:
  CallKey() = default;
  CallKey(const OpDef& op, const NativeOp& native, std::span<const Tensor> inputs, const Attrs& attrs);

  /// Whether an input's values are part of the key, as those of an axis or a shape are.
  static bool holds_values(const NativeOp& native, std::size_t index, const Tensor& input);

  /// False if the call is too large or too odd for a key.
  bool is_valid() const { return size_ <= words_.size(); }
  std::size_t hash() const { return hash_ >> 32U; }

  friend bool operator==(const CallKey& a, const CallKey& b) {
    return a.hash_ == b.hash_ && a.size_ == b.size_ &&
           std::equal(a.words_.begin(), a.words_.begin() + a.size_, b.words_.begin());
  }

 private:
  void add(std::uint64_t word);
  void add_bytes(const void* data, std::size_t size);
  void add_attr(const AttrValue& value);

  std::array<std::uint64_t, 64> words_;
  std::size_t size_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace tfcpp::engine
