// The gradient of a list is a list of its elements' gradients.
#include "autodiff/rule.h"
#include "ops/arguments.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::autodiff {
namespace {

using namespace raw_ops;
using S = const Step&;

Tensor any_shape() { return index_scalar(-1); }
Tensor element_sizes(const Tensor& element) {
  return element.dtype() == variant ? any_shape() : sizes_of(element).tensor();
}
Tensor row_sizes(const Tensor& rows) { return sizes_of(rows).tensor()[slice(1, none)]; }

/// `list` cut to the length of the op's first input, which the op may have made longer.
Tensor as_long_as_input(S s, const Tensor& list) { return TensorListResize(list, TensorListLength(s.in(0))); }

TensorListPopBackOutputs pop_gradient(S s) {
  return TensorListPopBack(s.grad(), element_sizes(s.in(1)), s.in(1).dtype());
}

}  // namespace

Rules list_rules() {
  // clang-format off
  Rules table{
      {"TensorListFromTensor", {{[](S s) { return TensorListStack(s.grad(), row_sizes(s.in(0)), s.in(0).dtype()); }}}},
      {"TensorListStack", {{[](S s) { return TensorListFromTensor(s.grad(), any_shape()); }}}},
      {"TensorListGetItem", {{[](S s) { return TensorListSetItem(zeros_like(s.in(0)), s.in(1), s.grad()); }}}},
      {"TensorListSetItem", {{
          [](S s) { return as_long_as_input(s, TensorListSetItem(s.grad(), s.in(1), zeros_like(s.in(2)))); },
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
  };
  // clang-format on
  for (auto& [op, rule] : table) rule.handles_complex = true;
  return table;
}

}  // namespace tfcpp::autodiff
