#include "autodiff/formulas.h"

#include "autodiff/backward.h"
#include "core/schema.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp::autodiff {
namespace {

bool is_implied(const OpDef& op, const std::string& attr) {
  return std::ranges::any_of(op.inputs,
                             [&](const ArgDef& arg) { return attr == arg.type_attr || attr == arg.number_attr; });
}

}  // namespace

Rules holomorphic_and(Rules holomorphic, Rules others) {
  for (auto& [op, rule] : holomorphic) rule.holomorphic = true;
  holomorphic.merge(others);
  return holomorphic;
}

Tensor unknown_derivative(S s) {
  throw UnimplementedError("Op ", s.type(), " has no gradient for its input '", s.op.op->inputs[s.wanted].name,
                           "'. Pass that input through tf::stop_gradient");
}

std::vector<Tensor> siblings(S s, std::string_view type, const std::vector<Tensor>& inputs, const Attrs& more) {
  const OpDef& op = schema::get(type);
  Attrs attrs;
  for (const auto& [name, value] : s.attrs) {
    if (op.find_attr(name) != nullptr && !is_implied(op, name)) attrs.set(name, value);
  }
  for (const auto& [name, value] : more) attrs.set(name, value);
  return execute(type, inputs, attrs);
}

Tensor again(S s, const Tensor& first) {
  std::vector<Tensor> inputs(s.op.inputs.begin(), s.op.inputs.end());
  inputs[0] = first;
  return sibling(s, s.type(), inputs);
}

std::vector<Tensor> differentiate(S s, std::vector<Tensor> (*equivalent)(S)) {
  const auto tape = Tape::start(false);
  const Scope finishing([&] { tape->finish(); });
  RecordedOp op = s.op;
  for (Tensor& input : op.inputs) {
    const bool needed = s.is_needed(input);
    input = identity(input);  // Each has its own gradient, even if one tensor was passed twice.
    if (needed) tape->watch(input);
  }
  std::vector<Target> targets;
  const std::vector<Tensor> outputs = equivalent({op, s.attrs, {}, s.is_needed});
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (s.has_grad(i)) targets.push_back({outputs[i], s.grad(i)});
  }
  return to_dense(
      backward(*tape, targets, std::vector(op.inputs.begin(), op.inputs.end()), UnconnectedGradients::none));
}

Tensor sizes(const Tensor& x, DType dtype) {
  const Shape known = gradient_spec(x).shape;
  if (known.is_fully_defined()) return dtype == int64 ? Tensor::copy_of(known.dims()) : index_vector(known.dims());
  return x.dtype() == resource ? raw::VariableShape(x, {.out_type = dtype}) : shape(x, {.out_type = dtype});
}

Tensor dim(const Tensor& x, int axis) {
  const Shape known = gradient_spec(x).shape;
  return known.has_rank() && known[axis] >= 0 ? Literal(known[axis]).to_tensor(int32) : sizes(x)[axis];
}

Tensor joined(const std::vector<Operand>& parts) {
  std::vector<Tensor> vectors;
  vectors.reserve(parts.size());
  for (const Operand& part : parts) {
    const Tensor values = cast(part, int32);
    vectors.push_back(values.rank() == 1 ? values : reshape(values, {-1}));
  }
  return concat(vectors, 0);
}

Tensor between(const Tensor& vector, const Operand& begin, const Operand& end) {
  return raw::StridedSlice(vector, joined({begin}), joined({end}), joined({1}));
}

Tensor from_front(const Tensor& axes, const Tensor& x) {
  const Tensor given = cast(axes, int32);
  return where(given < 0, given + size(sizes(x)), given);
}

Tensor shaped_like(const Tensor& x, const Tensor& like) { return reshape(x, sizes(like)); }

Tensor aligned_in_front(const Tensor& x, const Tensor& like) {
  return reshape(x, joined({sizes(x), fill(joined({rank(like) - rank(x)}), 1)}));
}

Tensor unbroadcast(const Tensor& gradient, const Tensor& input) {
  const Shape& from = gradient.shape();
  const Shape& to = input.shape();
  if (to.rank() == 0) return from.rank() == 0 ? gradient : reduce_sum(gradient);
  if (!from.has_rank() || !to.is_fully_defined()) {
    const Tensor axes = raw::BroadcastGradientArgs(shape(input), shape(gradient)).r0;
    return reshape(raw::Sum(gradient, axes), shape(input));
  }
  if (from == to) return gradient;
  Ints axes;
  for (int axis = 0; axis < from.rank(); ++axis) {
    const int aligned = axis - (from.rank() - to.rank());
    if (aligned < 0 || to[aligned] == 1) axes.push_back(axis);
  }
  return reshape(reduce_sum(gradient, {.axis = axes}), to);
}

Tensor element_numbers(const Tensor& x) { return shaped_like(range(size(x, {.out_type = int64})), x); }

Tensor added_at(const Tensor& gradient, const Tensor& positions, const Tensor& input) {
  return shaped_like(raw::UnsortedSegmentSum(gradient, positions, size(input, {.out_type = int64})), input);
}

Tensor ungather(const Tensor& gradient, const Tensor& params, const Tensor& indices, const Tensor& axis,
                const Tensor& batch_dims) {
  const auto count = [](const Tensor& x, const Operand& begin, const Operand& end) {
    return reduce_prod(between(sizes(x), begin, end));
  };
  const Tensor batches = count(params, 0, batch_dims);
  const Tensor outer = count(params, batch_dims, axis);
  const Tensor rows = count(params, axis, axis + 1);
  const Tensor inner = count(params, axis + 1, Shape::max_rank);
  const Tensor picks = count(indices, batch_dims, Shape::max_rank);
  // Each batch has its own range of segments.
  const Tensor ids = reshape(cast(indices, int32), joined({batches, picks})) + expand_dims(range(batches) * rows, 1);
  const TransposeOptions swap{.perm = {0, 2, 1, 3}};
  const Tensor picked = transpose(reshape(gradient, joined({batches, outer, picks, inner})), swap);
  const Tensor summed = raw::UnsortedSegmentSum(picked, ids, batches * rows);
  return shaped_like(transpose(reshape(summed, joined({batches, rows, outer, inner})), swap), params);
}

Tensor conjugated(const Tensor& x) { return is_complex(x.dtype()) ? raw::Conj(x) : x; }
Tensor real_part(const Tensor& x) { return is_complex(x.dtype()) ? raw::Real(x, {.Tout = real_dtype(x.dtype())}) : x; }
Tensor imaginary_part(const Tensor& x) { return raw::Imag(x, {.Tout = real_dtype(x.dtype())}); }
Tensor complex_from(const Tensor& real, const Tensor& imaginary) {
  return raw::Complex(real, imaginary, {.Tout = real.dtype() == float32 ? complex64 : complex128});
}

Tensor times(const Tensor& a, const Tensor& b, bool adjoint_a, bool adjoint_b) {
  if (is_complex(a.dtype())) return raw::BatchMatMulV2(a, b, {.adj_x = adjoint_a, .adj_y = adjoint_b});
  return matmul(a, b, {.transpose_a = adjoint_a, .transpose_b = adjoint_b});
}

}  // namespace tfcpp::autodiff
