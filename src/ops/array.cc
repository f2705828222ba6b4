#include "tfcpp/ops/array.h"

#include "core/thread_state.h"
#include "ops/arguments.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

Tensor filled_with(bool one, const Sizes& shape, DType dtype, const std::string& name) {
  if (dtype == invalid) dtype = float32;
  const Literal value = dtype == bool_ ? Literal(one) : dtype == string && !one ? Literal("") : Literal(one ? 1 : 0);
  return raw_ops::Fill(shape.tensor(), value.to_tensor(dtype), {name});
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
  return raw_ops::Fill(dims.tensor(), value.to_tensor(), options);
}

Tensor range(const Operand& limit) { return range(0, limit); }

Tensor range(const Operand& start, const Operand& limit, const RangeOptions& options) {
  const auto bounds = {start, limit, options.delta};
  DType dtype = options.dtype;
  for (const DType widest : {float64, float32, int64, int32}) {
    if (dtype == invalid &&
        std::ranges::any_of(bounds, [&](const Operand& bound) { return bound.to_tensor().dtype() == widest; }))
      dtype = widest;
  }
  const auto convert = [&](const Operand& bound) { return cast(bound.to_tensor(dtype), dtype); };
  return raw_ops::Range(convert(start), convert(limit), convert(options.delta), {options.name});
}

Tensor one_hot(const Tensor& indices, std::int64_t depth, const OneHotOptions& options) {
  return raw_ops::OneHot(indices, Literal(depth).to_tensor(int32), options.on_value.to_tensor(options.dtype),
                         options.off_value.to_tensor(options.dtype), {.axis = options.axis, .name = options.name});
}

Tensor shape(const Tensor& input, const ShapeOptions& options) {
  return raw_ops::Shape(input, {options.out_type, options.name});
}
Tensor size(const Tensor& input, const ShapeOptions& options) {
  return raw_ops::Size(input, {options.out_type, options.name});
}
Tensor rank(const Tensor& input, const NameOptions& options) { return raw_ops::Rank(input, options); }
Tensor identity(const Tensor& input, const NameOptions& options) { return raw_ops::Identity(input, options); }
Tensor stop_gradient(const Tensor& input, const NameOptions& options) { return raw_ops::StopGradient(input, options); }
Tensor reshape(const Tensor& tensor, const Sizes& shape, const NameOptions& options) {
  return raw_ops::Reshape(tensor, shape.tensor(), options);
}
Tensor expand_dims(const Tensor& input, int axis, const NameOptions& options) {
  return raw_ops::ExpandDims(input, index_scalar(axis), options);
}
Tensor broadcast_to(const Tensor& input, const Sizes& shape, const NameOptions& options) {
  return raw_ops::BroadcastTo(input, shape.tensor(), options);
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

Tensor squeeze(const Tensor& input, const SqueezeOptions& options) {
  return raw_ops::Squeeze(input, {options.axis.list(), options.name});
}

Tensor transpose(const Tensor& a, const TransposeOptions& options) {
  const Tensor perm = options.perm.given() ? index_vector(options.perm.list()) : rank(a) - 1 - all_axes(a);
  return (options.conjugate && is_complex(a.dtype()) ? raw_ops::ConjugateTranspose : raw_ops::Transpose)(
      a, perm, {options.name});
}

Tensor stack(const std::vector<Tensor>& values, const AxisOptions& options) {
  return raw_ops::Pack(values, {options.axis, options.name});
}

std::vector<Tensor> unstack(const Tensor& value, const AxisOptions& options) {
  const std::int64_t count = value.shape()[options.axis];
  if (count < 0)
    throw InvalidArgumentError("unstack: the size of axis ", options.axis, " is unknown in shape ", value.shape());
  return raw_ops::Unpack(value, count, {options.axis, options.name});
}

Tensor gather(const Tensor& params, const Operand& indices, const AxisOptions& options) {
  return raw_ops::GatherV2(params, indices.to_tensor(), index_scalar(options.axis), {.name = options.name});
}

}  // namespace tfcpp
