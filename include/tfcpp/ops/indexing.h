#pragma once

#include "tfcpp/ops/array.h"

/// Taking parts of a tensor, and putting them in place.
namespace tfcpp {

/// One end of a slice: a number, a scalar tensor, or `none`.
struct SliceBound {
  template <std::convertible_to<Index::Bound> T>
  SliceBound(const T& bound) : fixed(bound) {}
  SliceBound(Tensor bound) : fixed(0), computed(std::move(bound)) {}

  Index::Bound fixed;
  Tensor computed;
};
/// Python's `start:stop:step`, where a tensor gives one end or both.
template <std::convertible_to<SliceBound> Start, std::convertible_to<SliceBound> Stop>
  requires std::same_as<Start, Tensor> || std::same_as<Stop, Tensor>
TensorIndex slice(const Start& start, const Stop& stop, std::int64_t step = 1) {
  const SliceBound from = start;
  const SliceBound to = stop;
  return {Index(Index::Kind::range, from.fixed, to.fixed, step), from.computed, to.computed};
}

/// A size of -1 takes the rest of its axis.
Tensor slice(const Tensor& input, const Sizes& begin, const Sizes& size, const NameOptions& options = {});

struct StridedSliceOptions {
  std::optional<Sizes> strides{};
  int begin_mask = 0;
  int end_mask = 0;
  int ellipsis_mask = 0;
  int new_axis_mask = 0;
  int shrink_axis_mask = 0;
  std::string name{};
};
Tensor strided_slice(const Tensor& input, const Sizes& begin, const Sizes& end,
                     const StridedSliceOptions& options = {});

/// The slices where `mask`, which covers the axes from `axis` on, is true.
Tensor boolean_mask(const Tensor& tensor, const Operand& mask, const AxisOptions& options = {});

struct BadIndicesSet {
  enum Value : std::uint8_t { by_device, error, ignore };
  static constexpr std::array<std::string_view, 3> names{"DEFAULT", "ERROR", "IGNORE"};
  static constexpr std::string_view what = "bad_indices_policy";
};
/// What an index out of range does. By default it is an error on a CPU.
using BadIndices = Choice<BadIndicesSet>;

struct GatherNdOptions {
  int batch_dims = 0;
  BadIndices bad_indices_policy = BadIndices::by_device;
  std::string name{};
};
/// The last axis of `indices` holds coordinates in `params`.
Tensor gather_nd(const Tensor& params, const Operand& indices, const GatherNdOptions& options = {});

struct ScatterOptions {
  BadIndices bad_indices_policy = BadIndices::by_device;
  std::string name{};
};
/// Adds `updates` to zeros.
Tensor scatter_nd(const Operand& indices, const Operand& updates, const Sizes& shape,
                  const ScatterOptions& options = {});
Tensor tensor_scatter_nd_update(const Tensor& tensor, const Operand& indices, const Operand& updates,
                                const ScatterOptions& options = {});
Tensor tensor_scatter_nd_add(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options = {});
Tensor tensor_scatter_nd_sub(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options = {});
Tensor tensor_scatter_nd_min(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options = {});
Tensor tensor_scatter_nd_max(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options = {});

std::vector<Tensor> dynamic_partition(const Tensor& data, const Operand& partitions, int num_partitions,
                                      const NameOptions& options = {});
Tensor dynamic_stitch(const std::vector<Tensor>& indices, const std::vector<Tensor>& data,
                      const NameOptions& options = {});

/// The coordinates of flat positions, with a row for each axis.
Tensor unravel_index(const Operand& indices, const Sizes& dims, const NameOptions& options = {});

struct SequenceMaskOptions {
  /// Unset, it is the largest length.
  std::optional<Operand> maxlen{};
  DType dtype = bool_;
  std::string name{};
};
/// Along a new last axis, true for the first `lengths` places.
Tensor sequence_mask(const Operand& lengths, const SequenceMaskOptions& options = {});

}  // namespace tfcpp
