#include "tfcpp/keras/layers/merge.h"

#include <algorithm>
#include <numeric>

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "tfcpp/ops/linalg.h"

namespace tfcpp::keras {
namespace layers {
namespace {

using Combine = Tensor (*)(const Operand&, const Operand&, const NameOptions&);

Tensor fold(const std::vector<Tensor>& terms, Combine combine) {
  return std::accumulate(terms.begin() + 1, terms.end(), terms[0],
                         [&](const Tensor& a, const Tensor& b) { return combine(a, b, {}); });
}

/// The steps that any of `inputs` keeps. Undefined if one has no mask.
Tensor joint_mask(const Tensors& inputs) {
  const Tensors masks = inputs.map(mask_of);
  return std::ranges::all_of(masks, &Tensor::defined) ? fold(masks.items(), logical_or) : Tensor();
}

/// `x` at the steps that its mask keeps, and `other` at the rest.
Tensor or_else(const Tensor& x, const Operand& other) {
  return mask_of(x).defined() ? where(expand_dims(mask_of(x), -1), x, other) : x;
}

/// `pick` returns one of its operands, so a masked step can be replaced by the other's.
Tensor pick_unmasked(const std::vector<Tensor>& inputs, Combine pick) {
  return std::accumulate(inputs.begin() + 1, inputs.end(), inputs[0], [&](const Tensor& best, const Tensor& next) {
    const Tensor rival = or_else(next, best);
    return with_mask(pick(or_else(best, rival), rival, {}), joint_mask({best, next}));
  });
}

}  // namespace

Tensors Merge::convert_inputs(const Tensors& inputs) const {
  if (inputs.empty() || (!inputs.is_list() && !inputs.is_dict()))
    throw InvalidArgumentError("expected a list of tensors, such as {a, b}");
  Tensors converted = Layer::convert_inputs(inputs);
  const auto differs = [&](const Tensor& x) { return x.dtype() != converted[0].dtype(); };
  if (std::ranges::none_of(converted, differs)) return converted;
  return converted.map([&](const Tensor& x) { return with_mask(cast(x, compute_dtype()), mask_of(x)); });
}

Tensors ElementwiseMerge::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  const int rank = std::ranges::max(inputs, {}, &Tensor::rank).rank();
  std::vector<Tensor> terms = inputs.items();
  for (Tensor& term : terms) {
    while (term.rank() > 0 && term.rank() < rank) term = expand_dims(term, 1);
  }
  return merge(terms);
}

std::vector<Tensor> ElementwiseMerge::compute_mask(const Tensors& inputs) const { return {joint_mask(inputs)}; }

Tensor Add::merge(const std::vector<Tensor>& inputs) const { return fold(inputs, math::add); }
Tensor Average::merge(const std::vector<Tensor>& inputs) const { return fold(inputs, math::add) / std::ssize(inputs); }
Tensor Maximum::merge(const std::vector<Tensor>& inputs) const { return pick_unmasked(inputs, math::maximum); }
Tensor Minimum::merge(const std::vector<Tensor>& inputs) const { return pick_unmasked(inputs, math::minimum); }

Tensor Subtract::merge(const std::vector<Tensor>& inputs) const {
  if (inputs.size() != 2) throw InvalidArgumentError("expected 2 inputs, got ", inputs.size());
  return inputs[0] - inputs[1];
}

Tensor Multiply::merge(const std::vector<Tensor>& inputs) const {
  const Tensors factors = Tensors(inputs).map([](const Tensor& x) { return or_else(x, 1); });
  return or_else(with_mask(fold(factors.items(), math::multiply), joint_mask(inputs)), 0);
}

Concatenate::Concatenate(const ConcatenateOptions& options) : Merge(layer_setup(options)), axis_(options.axis) {}

Tensors Concatenate::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  return concat(inputs.items(), axis_);
}

std::vector<Tensor> Concatenate::compute_mask(const Tensors& inputs) const {
  if (std::ranges::none_of(inputs.map(mask_of), &Tensor::defined)) return {};
  const Tensors columns = inputs.map([](const Tensor& x) {
    const Tensor mask = mask_of(x);
    if (!mask.defined()) return ones(fill_sizes(x.shape().with_dim(-1, 1), x), {.dtype = dtype_of<bool>});
    return mask.rank() < x.rank() ? expand_dims(mask, -1) : reduce_any(mask, {-1, true});
  });
  return {reduce_any(concat(columns.items(), axis_), {.axis = -1})};
}

Dot::Dot(const Axes& axes, const DotOptions& options)
    : Merge(layer_setup(options, "axes", axes)), axes_(axes.list()), normalize_(options.normalize) {
  if (axes_.empty() || axes_.size() > 2) throw InvalidArgumentError("Dot: expected 1 or 2 axes, got ", axes_.size());
  set_input_spec({InputSpec{.min_ndim = 2}, InputSpec{.min_ndim = 2}});
}

Tensors Dot::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  std::vector<Tensor> operands = inputs.items();
  std::array<std::string, 2> labels;
  std::string result = "y";  // The batch. The axis that is summed is z.
  for (const int side : {0, 1}) {
    Tensor& operand = operands[side];
    labels[side] = "y" + axis_labels(side == 0 ? 'a' : 'A', rank_of(operand.shape()) - 2);
    result += labels[side].substr(1);
    const int axis = operand.shape().axis_index(side == 0 ? axes_.front() : axes_.back());
    if (axis == 0) throw InvalidArgumentError("expected axes other than 0, which is the batch");
    labels[side].insert(axis, "z");
    if (normalize_) operand = l2_normalize(operand, {axis, backend::epsilon() * backend::epsilon()});
  }
  const Tensor product = einsum(detail::concat(labels[0], ',', labels[1], "->", result), operands);
  return result.size() == 1 ? expand_dims(product, 1) : product;
}

Handle<Add> add(const LayerOptions& options) { return make<Add>(options); }
Handle<Subtract> subtract(const LayerOptions& options) { return make<Subtract>(options); }
Handle<Average> average(const LayerOptions& options) { return make<Average>(options); }
Handle<Multiply> multiply(const LayerOptions& options) { return make<Multiply>(options); }
Handle<Maximum> maximum(const LayerOptions& options) { return make<Maximum>(options); }
Handle<Minimum> minimum(const LayerOptions& options) { return make<Minimum>(options); }
Handle<Concatenate> concatenate(const ConcatenateOptions& options) { return make<Concatenate>(options); }
Handle<Dot> dot(const Axes& axes, const DotOptions& options) { return make<Dot>(axes, options); }

}  // namespace layers

ClassList merge_classes() {
  return {builtin<layers::add>(),       builtin<layers::subtract>(),   builtin<layers::average>(),
          builtin<layers::multiply>(),  builtin<layers::maximum>(),    builtin<layers::minimum>(),
          builtin<layers::dot>("axes"), builtin<layers::concatenate>()};
}

}  // namespace tfcpp::keras
