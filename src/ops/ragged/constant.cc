#include "core/thread_state.h"
#include "ops/ragged/rows.h"
#include "tfcpp/ops/ragged.h"

namespace tfcpp::ragged {
namespace {

using Level = std::vector<const NestedList*>;

template <class T>
bool holds(const NestedList* item) {
  return std::holds_alternative<T>(item->leaf);
}

template <class T>
std::vector<T> leaves_as(const Level& leaves) {
  std::vector<T> values;
  values.reserve(leaves.size());
  const auto add = [&]<class Held>(const Held& held) {
    if constexpr (std::same_as<Held, T> || (std::same_as<Held, std::int64_t> && std::same_as<T, double>))
      values.push_back(static_cast<T>(held));
    else
      throw InvalidArgumentError("ragged::constant: expected all numbers, all strings or all bools");
  };
  for (const NestedList* item : leaves) std::visit(add, item->leaf);
  return values;
}

/// With Python's dtypes: float32, and int32 unless a value needs int64.
Tensor flat_constant(const Level& leaves, const Shape& shape, DType dtype) {
  if (leaves.empty()) return zeros(shape, {.dtype = dtype});
  if (holds<std::string>(leaves[0])) return tfcpp::constant(leaves_as<std::string>(leaves), {dtype, shape});
  if (holds<bool>(leaves[0])) return tfcpp::constant(leaves_as<bool>(leaves), {dtype, shape});
  if (std::ranges::any_of(leaves, holds<double>))
    return tfcpp::constant(leaves_as<double>(leaves), {dtype == invalid ? float32 : dtype, shape});
  const auto integers = leaves_as<std::int64_t>(leaves);
  const auto [least, most] = std::ranges::minmax(integers);
  if (dtype == invalid) dtype = std::in_range<std::int32_t>(least) && std::in_range<std::int32_t>(most) ? int32 : int64;
  Literal({least, most}).to_tensor(dtype);  // Refuses what does not fit.
  return tfcpp::constant(integers, {dtype, shape});
}

}  // namespace

RaggedTensor constant(const NestedList& pylist, const ConstantOptions& options) {
  // The lengths of the lists at each depth.
  std::vector<std::vector<std::int64_t>> lengths;
  Level level{&pylist};
  while (std::ranges::any_of(level, holds<std::monostate>)) {
    if (!std::ranges::all_of(level, holds<std::monostate>))
      throw InvalidArgumentError("ragged::constant: expected all values at one depth of nesting");
    Level next;
    lengths.emplace_back();
    for (const NestedList* list : level) {
      lengths.back().push_back(std::ssize(list->items));
      for (const NestedList& item : list->items) next.push_back(&item);
    }
    level = std::move(next);
  }
  if (lengths.empty()) return RaggedTensor(flat_constant(level, {}, options.dtype));

  const int ragged_rank = options.ragged_rank.value_or(std::max<int>(std::ssize(lengths) - 1, level.empty()));
  if (ragged_rank < 0 || ragged_rank >= (level.empty() ? Shape::max_rank : std::ssize(lengths)))
    throw InvalidArgumentError("ragged::constant: lists of depth ", lengths.size(), " cannot have ragged_rank ",
                               ragged_rank);
  if (ragged_rank >= std::ssize(lengths)) lengths.resize(ragged_rank + 1);

  Dims flat_shape{0};
  for (const std::int64_t length : lengths[ragged_rank]) flat_shape[0] += length;
  for (const auto& inner : std::span(lengths).subspan(ragged_rank + 1)) {
    if (std::ranges::min(inner) != std::ranges::max(inner))
      throw InvalidArgumentError("ragged::constant: expected lists of one length below ragged_rank ", ragged_rank);
    flat_shape.push_back(inner[0]);
  }
  const Scope eager = eager_scope();
  RaggedTensor result(flat_constant(level, flat_shape, options.dtype));
  for (int depth = ragged_rank; depth > 0; --depth) {
    const Tensor row_lengths = tfcpp::constant(lengths[depth], {.dtype = options.row_splits_dtype});
    result = RaggedTensor::from_row_lengths(result, row_lengths, kTrusted);
  }
  return result;
}

}  // namespace tfcpp::ragged
