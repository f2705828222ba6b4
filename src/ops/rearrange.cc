#include "tfcpp/ops/rearrange.h"

#include "ops/arguments.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/ops/debugging.h"
#include "tfcpp/ops/sort.h"
#include "tfcpp/ops/statistics.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

/// The slice that each place of a repeated axis comes from.
Tensor repeated_positions(const Tensor& count, const Tensor& repeats) {
  if (repeats.rank() == 0) return floordiv(range(count * repeats), repeats);
  const Tensor each = broadcast_to(repeats, {count});
  const auto known = static_ints(repeats);
  const bool is_sound = known && std::ranges::all_of(*known, [](std::int64_t times) { return times >= 0; });
  const Scope checked =
      is_sound ? Scope([] {})
               : control_dependencies({debugging::assert_non_negative(each, {.message = "repeat: expected counts"})});
  return searchsorted(cumsum(each), range(reduce_sum(each)), {.side = Side::right});
}

}  // namespace

std::vector<Tensor> detail::split_evenly(const Tensor& value, std::int64_t num, const AxisOptions& options) {
  return raw_ops::Split(index_scalar(options.axis), value, num, {options.name});
}

std::vector<Tensor> split(const Tensor& value, const Sizes& size_splits, const SplitOptions& options) {
  const Tensor& sizes = size_splits.tensor();
  const std::int64_t num = options.num.value_or(sizes.size());
  if (sizes.rank() == 0 || num < 0)
    throw InvalidArgumentError("split: expected a vector of sizes whose length is known or given as num, got shape ",
                               sizes.shape());
  return raw_ops::SplitV(value, sizes, index_scalar(options.axis), num, {options.name});
}

Tensor pad(const Tensor& tensor, const Operand& paddings, const PadOptions& options) {
  const Tensor amounts = paddings.to_tensor();
  if (options.mode != PadMode::constant)
    return raw_ops::MirrorPad(tensor, amounts, options.mode.name(), {options.name});
  if (!options.constant_values) return raw_ops::Pad(tensor, amounts, {options.name});
  return raw_ops::PadV2(tensor, amounts, options.constant_values->to_tensor(tensor.dtype()), {options.name});
}

Tensor reverse(const Tensor& tensor, const Axes& axis, const NameOptions& options) {
  return raw_ops::ReverseV2(tensor, index_vector(axis.list()), options);
}

Tensor roll(const Tensor& input, const Operand& shift, const Operand& axis, const NameOptions& options) {
  return raw_ops::Roll(input, shift.to_tensor(), axis.to_tensor(), options);
}

Tensor reverse_sequence(const Tensor& input, const Operand& seq_lengths, const ReverseSequenceOptions& options) {
  return raw_ops::ReverseSequence(input, seq_lengths.to_tensor(), options.seq_axis, {options.batch_axis, options.name});
}

Tensor repeat(const Tensor& input, const Operand& repeats, const RepeatOptions& options) {
  const Tensor slices = options.axis && input.rank() != 0 ? input : reshape(input, {-1});
  const int axis = options.axis.value_or(0);
  return gather(slices, repeated_positions(size_along(slices, axis), as_int32(repeats)),
                {.axis = axis, .name = options.name});
}

std::vector<Tensor> meshgrid(const std::vector<Tensor>& vectors, const MeshgridOptions& options) {
  const bool swapped = options.indexing == IndexingSet::xy && vectors.size() > 1;
  const auto axis_of = [&](std::size_t i) { return swapped && i < 2 ? 1 - i : i; };
  std::vector<Tensor> sizes(vectors.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) sizes[axis_of(i)] = size(vectors[i]);
  std::vector<Tensor> grids(vectors.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    const Tensor later_axes = ones({std::ssize(vectors) - 1 - static_cast<std::int64_t>(axis_of(i))}, {int32});
    grids[i] = broadcast_to(reshape(vectors[i], {sizes[axis_of(i)], later_axes}), stack(sizes), {options.name});
  }
  return grids;
}

Tensor space_to_batch(const Tensor& input, const Sizes& block_shape, const Operand& paddings,
                      const NameOptions& options) {
  return raw_ops::SpaceToBatchND(input, block_shape.tensor(), paddings.to_tensor(), options);
}

Tensor batch_to_space(const Tensor& input, const Operand& block_shape, const Operand& crops,
                      const NameOptions& options) {
  const Tensor block = block_shape.to_tensor();
  return raw_ops::BatchToSpaceND(input, block.rank() == 0 ? stack({block, block}) : block, crops.to_tensor(), options);
}

PaddingsAndCrops required_space_to_batch_paddings(const Sizes& input_shape, const Sizes& block_shape,
                                                  const SpaceToBatchPaddingsOptions& options) {
  const Tensor sizes = as_int32(input_shape.tensor());
  const Tensor base = broadcast_to(as_int32(options.base_paddings), {size(sizes), 2});
  const Tensor missing = -(sizes + reduce_sum(base, {.axis = 1})) % as_int32(block_shape.tensor());
  const Tensor crops = stack({zeros_like(missing), missing}, {.axis = 1});
  return {add(base, crops, {options.name}), crops};
}

}  // namespace tfcpp
