#include "tfcpp/ops/array.h"

#include "core/thread_state.h"
#include "ops/arguments.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

Tensor one_or_zero(bool one, DType dtype) {
  return (dtype == bool_            ? Literal(one)
          : dtype == string && !one ? Literal("")
                                    : Literal(one ? 1 : 0))
      .to_tensor(dtype);
}

Tensor filled_with(bool one, const Sizes& shape, DType dtype, const std::string& name) {
  return fill(shape, one_or_zero(one, dtype == invalid ? float32 : dtype), {name});
}

/// Shape rules read sizes only if all are constant. This tells `result` of those that are.
Tensor with_sizes(Tensor result, const Sizes& sizes) {
  if (!result.shape().is_fully_defined()) result.set_shape(static_sizes(sizes.tensor()));
  return result;
}

}  // namespace

Tensor detail::constant_from(const Tensor& values, const ConstantOptions& options) {
  Tensor value = values;
  if (options.dtype != invalid && options.dtype != value.dtype()) {
    if (!is_integer(value.dtype()) && is_integer(options.dtype)) {
      throw InvalidArgumentError("constant: cannot convert ", value.dtype(), " values to ", options.dtype,
                                 ". Use tf::cast");
    }
    const Scope eager = eager_scope();
    value = cast(value, options.dtype);
  }
  if (options.shape && options.shape->num_elements() == value.size()) {
    value = Tensor(value.dtype(), *options.shape, value.buffer());
  } else if (options.shape && value.size() == 1) {
    const Scope eager = eager_scope();
    value = fill(*options.shape, Tensor(value.dtype(), {}, value.buffer()));
  } else if (options.shape) {
    throw InvalidArgumentError("constant: cannot make shape ", *options.shape, " from ", value.size(), " values");
  }
  return executing_eagerly() ? value : raw_ops::Const(value, value.dtype(), {options.name});
}

Tensor constant(const Literal& value, const ConstantOptions& options) {
  return detail::constant_from(value.to_tensor(options.dtype), options);
}

Tensor convert_to_tensor(const Operand& value, const ConvertOptions& options) {
  Tensor tensor;
  try {
    tensor = value.to_tensor(options.dtype == invalid ? options.dtype_hint : options.dtype);
  } catch (const InvalidArgumentError&) {
    tensor = value.to_tensor(options.dtype);  // Without the hint.
  }
  if (options.dtype != invalid && tensor.dtype() != options.dtype)
    throw InvalidArgumentError("convert_to_tensor: expected ", options.dtype, ", got ", tensor.dtype(),
                               ". Use tf::cast");
  return tensor.is_symbolic() || !is_plain(tensor.dtype()) ? tensor
                                                           : detail::constant_from(tensor, {.name = options.name});
}

Tensor zeros(const Sizes& shape, const DTypeOptions& options) {
  return filled_with(false, shape, options.dtype, options.name);
}
Tensor ones(const Sizes& shape, const DTypeOptions& options) {
  return filled_with(true, shape, options.dtype, options.name);
}

Tensor zeros_like(const Tensor& input, const DTypeOptions& options) {
  if (input.dtype() == variant && options.dtype == invalid) return raw_ops::ZerosLike(input, {options.name});
  return filled_with(false, sizes_of(input), options.dtype == invalid ? input.dtype() : options.dtype, options.name);
}

Tensor ones_like(const Tensor& input, const DTypeOptions& options) {
  return filled_with(true, sizes_of(input), options.dtype == invalid ? input.dtype() : options.dtype, options.name);
}

Tensor fill(const Sizes& dims, const Operand& value, const NameOptions& options) {
  return with_sizes(raw_ops::Fill(dims.tensor(), value.to_tensor(), options), dims);
}

Tensor range(const Operand& limit, const RangeOptions& options) { return range(0, limit, options); }

Tensor range(const Operand& start, const Operand& limit, const RangeOptions& options) {
  const DType dtype = options.dtype == invalid ? widest_dtype({start, limit, options.delta}) : options.dtype;
  const auto convert = [&](const Operand& bound) { return cast(bound.to_tensor(dtype), dtype); };
  return raw_ops::Range(convert(start), convert(limit), convert(options.delta), {options.name});
}

Tensor linspace(const Operand& start, const Operand& stop, const Operand& num, const AxisOptions& options) {
  const DType given = Operand::common_dtype(start, stop);
  const Tensor count = as_int32(num);
  const Tensor distance = expand_dims(stop.to_tensor(given) - start.to_tensor(given), options.axis);
  const Tensor step = distance / cast(maximum(count - 1, 1), given);
  const auto expanded = [&](const Operand& end) {
    const Tensor whole = broadcast_to(end.to_tensor(given), sizes_of(squeeze(distance, {.axis = options.axis})));
    return cast(expand_dims(whole, options.axis), step.dtype());
  };
  const Tensor later_axes = ones({rank(step) - 1 - positive_axis(step, options.axis)}, {int32});
  const Tensor position = reshape(range(count), {count, later_axes});
  // The ends are exact.
  const Tensor first = expanded(start);
  const Tensor rest = where(position == count - 1, expanded(stop), first + step * cast(position, step.dtype()));
  return where(position == 0, first, rest, {options.name});
}

Tensor one_hot(const Tensor& indices, const Operand& depth, const OneHotOptions& options) {
  DType dtype = options.dtype;
  if (dtype == invalid && options.on_value && options.off_value)
    dtype = Operand::common_dtype(*options.on_value, *options.off_value);
  if (dtype == invalid) dtype = options.on_value.value_or(options.off_value.value_or(0.0)).to_tensor().dtype();
  const auto value = [&](const std::optional<Operand>& given, bool on) {
    return given ? convert_to_tensor(*given, {.dtype = dtype}) : one_or_zero(on, dtype);
  };
  return raw_ops::OneHot(indices, as_int32(depth), value(options.on_value, true), value(options.off_value, false),
                         {.axis = options.axis, .name = options.name});
}

Tensor shape(const Tensor& input, const ShapeOptions& options) {
  return raw_ops::Shape(input, {options.out_type, options.name});
}
std::vector<Tensor> shape_n(const std::vector<Tensor>& input, const ShapeOptions& options) {
  return raw_ops::ShapeN(input, {options.out_type, options.name});
}
Tensor size(const Tensor& input, const ShapeOptions& options) {
  return raw_ops::Size(input, {options.out_type, options.name});
}
Tensor rank(const Tensor& input, const NameOptions& options) { return raw_ops::Rank(input, options); }
Tensor identity(const Tensor& input, const NameOptions& options) { return raw_ops::Identity(input, options); }
std::vector<Tensor> identity_n(const std::vector<Tensor>& input, const NameOptions& options) {
  return raw_ops::IdentityN(input, options);
}
Tensor broadcast_dynamic_shape(const Sizes& shape_x, const Sizes& shape_y, const NameOptions& options) {
  return raw_ops::BroadcastArgs(shape_x.tensor(), shape_y.tensor(), options);
}

Tensor ensure_shape(const Tensor& x, const Shape& shape, const NameOptions& options) {
  if (!x.shape().is_compatible_with(shape))
    throw InvalidArgumentError("ensure_shape: expected shape ", shape, ", got ", x.shape());
  return x.shape().is_fully_defined() ? identity(x, options) : raw_ops::EnsureShape(x, shape, options);
}

Tensor stop_gradient(const Tensor& input, const NameOptions& options) { return raw_ops::StopGradient(input, options); }
Tensor reshape(const Tensor& tensor, const Sizes& shape, const NameOptions& options) {
  return with_sizes(raw_ops::Reshape(tensor, shape.tensor(), options), shape);
}
Tensor expand_dims(const Tensor& input, int axis, const NameOptions& options) {
  return raw_ops::ExpandDims(input, index_scalar(axis), options);
}
Tensor broadcast_to(const Tensor& input, const Sizes& shape, const NameOptions& options) {
  return with_sizes(raw_ops::BroadcastTo(input, shape.tensor(), options), shape);
}
Tensor tile(const Tensor& input, const Sizes& multiples, const NameOptions& options) {
  return raw_ops::Tile(input, multiples.tensor(), options);
}

Tensor concat(const std::vector<Tensor>& values, int axis, const NameOptions& options) {
  return values.size() == 1 ? identity(values[0], options) : raw_ops::ConcatV2(values, index_scalar(axis), options);
}

Tensor where(const Tensor& condition, const Operand& x, const Operand& y, const NameOptions& options) {
  const DType dtype = Operand::common_dtype(x, y);
  return raw_ops::SelectV2(condition, x.to_tensor(dtype), y.to_tensor(dtype), options);
}

Tensor where(const Tensor& condition) { return raw_ops::Where(condition); }

Tensor squeeze(const Tensor& input, const SqueezeOptions& options) {
  return raw_ops::Squeeze(input, {options.axis.list(), options.name});
}

Tensor transpose(const Tensor& a, const TransposeOptions& options) {
  const Tensor perm = options.perm.given() ? index_vector(options.perm.list()) : reversed_axes(a);
  return (options.conjugate && is_complex(a.dtype()) ? raw_ops::ConjugateTranspose : raw_ops::Transpose)(
      a, perm, {options.name});
}

Tensor stack(const std::vector<Tensor>& values, const AxisOptions& options) {
  return raw_ops::Pack(values, {options.axis, options.name});
}

std::vector<Tensor> unstack(const Tensor& value, const UnstackOptions& options) {
  const std::int64_t count = options.num ? *options.num : value.shape()[options.axis];
  if (count < 0)
    throw InvalidArgumentError("unstack: the size of axis ", options.axis, " is unknown in shape ", value.shape(),
                               ". Give num");
  if (value.shape().has_rank() && value.shape()[options.axis] >= 0 && value.shape()[options.axis] != count)
    throw InvalidArgumentError("unstack: expected axis ", options.axis, " of ", value.shape(), " to have size ", count);
  if (count == 0) return {};
  return raw_ops::Unpack(value, count, {options.axis, options.name});
}

Tensor gather(const Tensor& params, const Operand& indices, const GatherOptions& options) {
  return raw_ops::GatherV2(params, indices.to_tensor(), index_scalar(options.axis.value_or(options.batch_dims)),
                           {.batch_dims = options.batch_dims, .name = options.name});
}

}  // namespace tfcpp
