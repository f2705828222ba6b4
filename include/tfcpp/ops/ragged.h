#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfcpp/ops/ragged_tensor.h"

/// `tf.ragged`, and the functions of `tf` that Python also applies to ragged tensors.
namespace tfcpp::ragged {

/// Nested braces or vectors of numbers or strings, of any lengths.
struct NestedList {
  using Leaf = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

  NestedList(std::initializer_list<NestedList> list) : items(list) {}
  template <class T>
  NestedList(const std::vector<T>& list) : items(list.begin(), list.end()) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  NestedList(T number)
      : leaf(static_cast<std::conditional_t<std::same_as<T, bool>, bool,
                                            std::conditional_t<std::integral<T>, std::int64_t, double>>>(number)) {}
  NestedList(const char* text) : leaf(std::string(text)) {}
  NestedList(const std::string& text) : leaf(text) {}

  Leaf leaf;
  std::vector<NestedList> items;
};

struct ConstantOptions {
  DType dtype = invalid;
  /// Unset, every axis but the first is ragged.
  std::optional<int> ragged_rank{};
  DType row_splits_dtype = int64;
};
RaggedTensor constant(const NestedList& pylist, const ConstantOptions& options = {});

struct RangeOptions {
  Operand deltas = 1;
  /// Unset, it is the widest of the arguments' dtypes.
  DType dtype = invalid;
  DType row_splits_dtype = int64;
};
/// A row for each start and limit.
RaggedTensor range(const Operand& limits);
RaggedTensor range(const Operand& starts, const Operand& limits, const RangeOptions& options = {});

/// Applies `op`, which must keep the length of the first axis, to the flat values.
template <class Op>
RaggedTensor map_flat_values(Op op, const RaggedTensor& input) {
  return input.with_flat_values(op(input.flat_values()));
}

/// The rows `indices` of `params`. Either may be ragged.
RaggedTensor gather(const RaggedOrDense& params, const RaggedOrDense& indices);
/// Drops items of the mask's last axis, and keeps the axes before it.
RaggedTensor boolean_mask(const RaggedOrDense& data, const RaggedOrDense& mask);
RaggedTensor expand_dims(const RaggedOrDense& input, int axis);
RaggedTensor concat(const std::vector<RaggedOrDense>& values, int axis);

struct StackOptions {
  int axis = 0;
};
/// The values may differ in length.
RaggedTensor stack(const std::vector<RaggedOrDense>& values, const StackOptions& options = {});

struct ReduceOptions {
  Axes axis{};
  bool keepdims = false;
};
RaggedTensor reduce_sum(const RaggedTensor& input, const ReduceOptions& options = {});
RaggedTensor reduce_prod(const RaggedTensor& input, const ReduceOptions& options = {});
RaggedTensor reduce_min(const RaggedTensor& input, const ReduceOptions& options = {});
RaggedTensor reduce_max(const RaggedTensor& input, const ReduceOptions& options = {});
RaggedTensor reduce_mean(const RaggedTensor& input, const ReduceOptions& options = {});

}  // namespace tfcpp::ragged
