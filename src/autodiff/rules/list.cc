// The gradient of a list is a list of its elements' gradients, and likewise that of an optional.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

using namespace raw_ops;

Tensor any_shape() { return index_scalar(-1); }
Tensor element_sizes(const Tensor& element) {
  return element.dtype() == variant ? any_shape() : sizes_of(element).tensor();
}
Tensor row_sizes(const Tensor& rows) { return sizes_of(rows).tensor()[slice(1, none)]; }

/// `list` cut to the length of the op's first input, which the op may have made longer.
Tensor as_long_as_input(S s, const Tensor& list) { return TensorListResize(list, TensorListLength(s.in(0))); }

Tensor other_items_gradient(S s) {
  const Tensor list = TensorListSetItem(s.grad(), s.in(1), zeros_like(s.in(2)));
  return s.attr<bool>("resize_if_index_out_of_bounds") ? as_long_as_input(s, list) : list;
}

TensorListPopBackOutputs pop_gradient(S s) {
  return TensorListPopBack(s.grad(), element_sizes(s.in(1)), s.in(1).dtype());
}

Tensor scattered_rows_gradient(S s) { return TensorListGather(s.grad(), s.in(1), row_sizes(s.in(0)), s.in(0).dtype()); }
Tensor concat_gradient(S s) { return TensorListSplit(s.grad(), any_shape(), s.out(1)); }
Tensor split_gradient(S s) {
  return TensorListConcatV2(s.grad(), joined({-1, row_sizes(s.in(0))}), s.in(2), s.in(0).dtype()).tensor;
}

std::vector<Tensor> optional_gradients(S s) {
  std::vector<tfcpp::Shape> shapes;
  std::ranges::transform(s.op.inputs, std::back_inserter(shapes), &Tensor::shape);
  return OptionalGetValue(s.grad(), s.attr<std::vector<DType>>("Toutput_types"), shapes);
}

}  // namespace

Rules list_rules() {
  // clang-format off
  return {
      {"TensorListFromTensor", {{[](S s) { return TensorListStack(s.grad(), row_sizes(s.in(0)), s.in(0).dtype()); }}}},
      {"TensorListStack", {{[](S s) { return TensorListFromTensor(s.grad(), any_shape()); }}}},
      {"TensorListGetItem", {{[](S s) { return TensorListSetItem(zeros_like(s.in(0)), s.in(1), s.grad()); }}}},
      {"TensorListSetItem", {{
          other_items_gradient,
          nullptr,
          [](S s) { return TensorListGetItem(s.grad(), s.in(1), element_sizes(s.in(2)), s.in(2).dtype()); }}}},
      {"TensorListGather", {{[](S s) {
          return TensorListFromTensor(UnsortedSegmentSum(s.grad(), s.in(1), TensorListLength(s.in(0))), any_shape()); }}}},
      {"TensorListScatterIntoExistingList", {{
          [](S s) { return as_long_as_input(s, TensorListScatterIntoExistingList(s.grad(), zeros_like(s.in(1)), s.in(2))); },
          [](S s) { return TensorListGather(s.grad(), s.in(2), row_sizes(s.in(1)), s.in(1).dtype()); }}}},
      {"TensorListPushBack", {{[](S s) { return pop_gradient(s).output_handle; },
                               [](S s) { return pop_gradient(s).tensor; }}}},
      {"TensorListPopBack", {{[](S s) { return TensorListPushBack(s.grad(0), s.grad(1)); }}}},
      {"TensorListResize", {{[](S s) { return as_long_as_input(s, s.grad()); }}}},
      {"TensorListScatter", {{scattered_rows_gradient}}},
      {"TensorListScatterV2", {{scattered_rows_gradient}}},
      {"TensorListConcat", {{concat_gradient}}},
      {"TensorListConcatV2", {{concat_gradient}}},
      {"TensorListSplit", {{split_gradient}}},

      {"OptionalFromValue", jointly(optional_gradients)},
      {"OptionalGetValue", {{[](S s) { return OptionalFromValue(s.grads()); }}}},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
