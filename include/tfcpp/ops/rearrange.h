#pragma once

#include "tfcpp/ops/array.h"

/// Ops that move, repeat or surround elements.
namespace tfcpp {

namespace detail {
std::vector<Tensor> split_evenly(const Tensor& value, std::int64_t num, const AxisOptions& options);
}

/// `num` equal parts.
template <std::integral T>
std::vector<Tensor> split(const Tensor& value, T num, const AxisOptions& options = {}) {
  return detail::split_evenly(value, num, options);
}

struct SplitOptions {
  int axis = 0;
  /// The number of parts, where the shape of `size_splits` does not tell.
  std::optional<std::int64_t> num{};
  std::string name{};
};
/// Parts of the given sizes, of which one may be -1.
std::vector<Tensor> split(const Tensor& value, const Sizes& size_splits, const SplitOptions& options = {});

struct PadModeSet {
  enum Value : std::uint8_t { constant, reflect, symmetric };
  static constexpr std::array<std::string_view, 3> names{"CONSTANT", "REFLECT", "SYMMETRIC"};
  static constexpr std::string_view what = "mode";
};
using PadMode = Choice<PadModeSet>;

struct PadOptions {
  PadMode mode = PadMode::constant;
  /// Unset, it is zero, false or the empty string.
  std::optional<Operand> constant_values{};
  std::string name{};
};
/// `paddings` has a row `{before, after}` for each axis.
Tensor pad(const Tensor& tensor, const Operand& paddings, const PadOptions& options = {});

Tensor reverse(const Tensor& tensor, const Axes& axis, const NameOptions& options = {});
Tensor roll(const Tensor& input, const Operand& shift, const Operand& axis, const NameOptions& options = {});

struct ReverseSequenceOptions {
  int seq_axis = 1;
  int batch_axis = 0;
  std::string name{};
};
/// Reverses the first `seq_lengths[i]` steps of each sequence `i`.
Tensor reverse_sequence(const Tensor& input, const Operand& seq_lengths, const ReverseSequenceOptions& options = {});

struct RepeatOptions {
  /// Unset, the input is flattened.
  std::optional<int> axis{};
  std::string name{};
};
/// `repeats` is one count for all slices, or one for each.
Tensor repeat(const Tensor& input, const Operand& repeats, const RepeatOptions& options = {});

struct IndexingSet {
  enum Value : std::uint8_t { xy, ij };
  static constexpr std::array<std::string_view, 2> names{"xy", "ij"};
  static constexpr std::string_view what = "indexing";
};

struct MeshgridOptions {
  Choice<IndexingSet> indexing = IndexingSet::xy;
  std::string name{};
};
std::vector<Tensor> meshgrid(const std::vector<Tensor>& vectors, const MeshgridOptions& options = {});

Tensor space_to_batch(const Tensor& input, const Sizes& block_shape, const Operand& paddings,
                      const NameOptions& options = {});
/// One number as `block_shape` stands for a square block.
Tensor batch_to_space(const Tensor& input, const Operand& block_shape, const Operand& crops,
                      const NameOptions& options = {});

struct SpaceToBatchPaddingsOptions {
  Operand base_paddings = 0;
  std::string name{};
};
struct PaddingsAndCrops {
  Tensor paddings;
  Tensor crops;
};
/// The least paddings with which the blocks divide the input, and the crops that undo the addition.
PaddingsAndCrops required_space_to_batch_paddings(const Sizes& input_shape, const Sizes& block_shape,
                                                  const SpaceToBatchPaddingsOptions& options = {});

}  // namespace tfcpp
