#include "tfcpp/ops/indexing.h"

#include "ops/arguments.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

template <class RawOptions, class Options>
RawOptions with_policy(const Options& options) {
  const BadIndices policy = options.bad_indices_policy;
  return {policy == BadIndices::by_device ? "" : policy.name(), options.name};
}

template <class Options>
Tensor scatter_into(Tensor (*op)(const Tensor&, const Tensor&, const Tensor&, const Options&), const Tensor& tensor,
                    const Operand& indices, const Operand& updates, const ScatterOptions& options) {
  return op(tensor, indices.to_tensor(), updates.to_tensor(tensor.dtype()), with_policy<Options>(options));
}

/// `indices` with each one's own position in the batch before its coordinates.
Tensor with_batch_coordinates(const Tensor& params, const Tensor& indices, int batch_dims) {
  const int rank = known_rank(indices, "gather_nd");
  const Index batch = slice(none, batch_dims);
  if (batch_dims < 0 || batch_dims >= rank || !params.shape()[batch].is_compatible_with(indices.shape()[batch])) {
    throw InvalidArgumentError("gather_nd: params of shape ", params.shape(), " and indices of shape ", indices.shape(),
                               " do not share ", batch_dims, " batch axes");
  }
  const Sizes column{shape(indices)[slice(none, -1)], 1};
  std::vector<Tensor> columns;
  for (int axis = 0; axis < batch_dims; ++axis) {
    const Tensor count = size_along(params, axis);
    const Tensor positions =
        reshape(range(count, {.dtype = indices.dtype()}), {count, ones({rank - axis - 1}, {int32})});
    columns.push_back(broadcast_to(positions, column));
  }
  columns.push_back(indices);
  return concat(columns, -1);
}

}  // namespace

Tensor slice(const Tensor& input, const Sizes& begin, const Sizes& size, const NameOptions& options) {
  const DType dtype = size.tensor().dtype() == int64 ? int64 : begin.tensor().dtype();
  return raw_ops::Slice(input, cast(begin.tensor(), dtype), cast(size.tensor(), dtype), options);
}

Tensor strided_slice(const Tensor& input, const Sizes& begin, const Sizes& end, const StridedSliceOptions& options) {
  const Tensor strides = options.strides ? options.strides->tensor() : ones_like(begin.tensor());
  return raw_ops::StridedSlice(input, cast(begin.tensor(), int64), cast(end.tensor(), int64), cast(strides, int64),
                               {options.begin_mask, options.end_mask, options.ellipsis_mask, options.new_axis_mask,
                                options.shrink_axis_mask, options.name});
}

Tensor boolean_mask(const Tensor& tensor, const Operand& mask, const AxisOptions& options) {
  const Tensor flags = mask.to_tensor();
  const int first = options.axis < 0 ? tensor.shape().axis_index(options.axis) : options.axis;
  const int last = first + known_rank(flags, "boolean_mask");
  if (first == last || !tensor.shape()[slice(first, last)].is_compatible_with(flags.shape())) {
    throw InvalidArgumentError("boolean_mask: expected a mask that matches shape ", tensor.shape(), " from axis ",
                               first, ", got shape ", flags.shape());
  }
  // The mask's own size makes a mismatch an error when it shows only at run time.
  const Tensor sizes = shape(tensor);
  const Tensor rows = reshape(tensor, {sizes[slice(none, first)], size(flags), sizes[slice(last, none)]});
  return gather(rows, squeeze(where(reshape(flags, {-1})), {.axis = 1}), {.axis = first, .name = options.name});
}

Tensor gather_nd(const Tensor& params, const Operand& indices, const GatherNdOptions& options) {
  const Tensor given = indices.to_tensor();
  const Tensor coordinates =
      options.batch_dims == 0 ? given : with_batch_coordinates(params, given, options.batch_dims);
  return raw_ops::GatherNd(params, coordinates, with_policy<raw_ops::GatherNdOptions>(options));
}

Tensor scatter_nd(const Operand& indices, const Operand& updates, const Sizes& shape, const ScatterOptions& options) {
  const Tensor coordinates = indices.to_tensor();
  return raw_ops::ScatterNd(coordinates, updates.to_tensor(), cast(shape.tensor(), coordinates.dtype()),
                            with_policy<raw_ops::ScatterNdOptions>(options));
}

Tensor tensor_scatter_nd_update(const Tensor& tensor, const Operand& indices, const Operand& updates,
                                const ScatterOptions& options) {
  return scatter_into(raw_ops::TensorScatterUpdate, tensor, indices, updates, options);
}
Tensor tensor_scatter_nd_add(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options) {
  return scatter_into(raw_ops::TensorScatterAdd, tensor, indices, updates, options);
}
Tensor tensor_scatter_nd_sub(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options) {
  return scatter_into(raw_ops::TensorScatterSub, tensor, indices, updates, options);
}
Tensor tensor_scatter_nd_min(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options) {
  return scatter_into(raw_ops::TensorScatterMin, tensor, indices, updates, options);
}
Tensor tensor_scatter_nd_max(const Tensor& tensor, const Operand& indices, const Operand& updates,
                             const ScatterOptions& options) {
  return scatter_into(raw_ops::TensorScatterMax, tensor, indices, updates, options);
}

std::vector<Tensor> dynamic_partition(const Tensor& data, const Operand& partitions, int num_partitions,
                                      const NameOptions& options) {
  return raw_ops::DynamicPartition(data, as_int32(partitions), num_partitions, options);
}

Tensor dynamic_stitch(const std::vector<Tensor>& indices, const std::vector<Tensor>& data, const NameOptions& options) {
  return raw_ops::DynamicStitch(indices, data, options);
}

Tensor unravel_index(const Operand& indices, const Sizes& dims, const NameOptions& options) {
  const Tensor positions = indices.to_tensor();
  return raw_ops::UnravelIndex(positions, cast(dims.tensor(), positions.dtype()), options);
}

Tensor sequence_mask(const Operand& lengths, const SequenceMaskOptions& options) {
  const Tensor ends = cast(lengths, int64);
  const Tensor width = options.maxlen ? cast(*options.maxlen, int64) : maximum(reduce_max(ends), 0);
  return cast(less(range(width), expand_dims(ends, -1), {options.name}), options.dtype);
}

}  // namespace tfcpp
