#pragma once

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

/// Sorting, ranking and searching.
namespace tfcpp {

struct DirectionSet {
  enum Value : std::uint8_t { ascending, descending };
  static constexpr std::array<std::string_view, 2> names{"ASCENDING", "DESCENDING"};
  static constexpr std::string_view what = "direction";
};
using Direction = Choice<DirectionSet>;

struct SortOptions {
  int axis = -1;
  Direction direction = Direction::ascending;
  std::string name{};
};
Tensor sort(const Tensor& values, const SortOptions& options = {});
/// It is always stable: equal values keep their order.
Tensor argsort(const Tensor& values, const SortOptions& options = {});

struct SideSet {
  enum Value : std::uint8_t { left, right };
  static constexpr std::array<std::string_view, 2> names{"left", "right"};
  static constexpr std::string_view what = "side";
};
using Side = Choice<SideSet>;

struct SearchSortedOptions {
  Side side = Side::left;
  DType out_type = int32;
  std::string name{};
};
/// Where each value would go in its row of `sorted_sequence`.
Tensor searchsorted(const Tensor& sorted_sequence, const Operand& values, const SearchSortedOptions& options = {});

struct UniqueOptions {
  DType out_idx = int32;
  std::string name{};
};
/// The distinct elements in order of first appearance, and the place of each element among them.
struct Unique {
  Tensor y;
  Tensor idx;
};
struct UniqueWithCounts {
  Tensor y;
  Tensor idx;
  Tensor count;
};
Unique unique(const Tensor& x, const UniqueOptions& options = {});
UniqueWithCounts unique_with_counts(const Tensor& x, const UniqueOptions& options = {});

inline namespace math {

struct TopKOptions {
  Operand k = 1;
  bool sorted = true;
  DType index_type = int32;
  std::string name{};
};
struct TopK {
  Tensor values;
  Tensor indices;
};
/// The largest elements along the last axis.
TopK top_k(const Tensor& input, const TopKOptions& options = {});
/// Whether each row's target is among its `k` best predictions.
Tensor in_top_k(const Tensor& targets, const Tensor& predictions, const Operand& k, const NameOptions& options = {});
Tensor invert_permutation(const Operand& x, const NameOptions& options = {});

}  // namespace math
}  // namespace tfcpp
