#pragma once

#include "autodiff/rule.h"
#include "ops/arguments.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

/// The words that rules are written in. All of them work on tensors of unknown shape.
namespace tfcpp::autodiff {

namespace raw = raw_ops;
using Ints = std::vector<std::int64_t>;

inline Rule broadcasting(std::vector<Formula> formulas) {
  return {.formulas = std::move(formulas), .broadcasts = true};
}
inline Rule repeating(std::vector<Formula> formulas) { return {.formulas = std::move(formulas), .repeats = true}; }
inline Rule jointly(std::vector<Tensor> (*joint)(S)) { return {.joint = joint}; }
/// Both tables as one, with those of the first marked as holomorphic.
Rules holomorphic_and(Rules holomorphic, Rules others);

inline Tensor same(S s) { return s.grad(); }
/// For an input that the result does depend on, but by no known formula. It throws.
Tensor unknown_derivative(S s);

/// Runs another op with those of the step's attributes that it has too, and with `more`.
std::vector<Tensor> siblings(S s, std::string_view type, const std::vector<Tensor>& inputs, const Attrs& more = {});
inline Tensor sibling(S s, std::string_view type, const std::vector<Tensor>& inputs, const Attrs& more = {}) {
  return siblings(s, type, inputs, more)[0];
}
/// The step's own op, with `first` in place of its first input.
Tensor again(S s, const Tensor& first);
/// For an op that is its own adjoint in its first input.
inline Tensor likewise(S s) { return again(s, s.grad()); }
/// The gradients of the step's inputs, from differentiating `equivalent`, which computes its leading outputs.
std::vector<Tensor> differentiate(S s, std::vector<Tensor> (*equivalent)(S));
template <std::vector<Tensor> (*Equivalent)(S)>
Rule composed() {
  return jointly([](S s) { return differentiate(s, Equivalent); });
}

/// The shape of a tensor, or of a handle's variable.
Tensor sizes(const Tensor& x, DType dtype = int32);
/// One dimension, as an int32 scalar.
Tensor dim(const Tensor& x, int axis);
/// Scalars and vectors of integers, end to end, as int32.
Tensor joined(const std::vector<Operand>& parts);
/// `vector[begin:end]`.
Tensor between(const Tensor& vector, const Operand& begin, const Operand& end);
/// Axes of `x`, counted from the front.
Tensor from_front(const Tensor& axes, const Tensor& x);
Tensor shaped_like(const Tensor& x, const Tensor& like);
/// `x` with axes of size 1 after its own, up to the rank of `like`.
Tensor aligned_in_front(const Tensor& x, const Tensor& like);
/// Sums `gradient` down to the shape of `input`, which was broadcast to its shape.
Tensor unbroadcast(const Tensor& gradient, const Tensor& input);
/// The flat position of each element of `x`, as int64.
Tensor element_numbers(const Tensor& x);
/// A tensor like `input`, with each element of `gradient` added at a flat position. A negative one is dropped.
Tensor added_at(const Tensor& gradient, const Tensor& positions, const Tensor& input);
/// The gradient of `params` in a gather along `axis`, which counts from the front.
Tensor ungather(const Tensor& gradient, const Tensor& params, const Tensor& indices, const Tensor& axis,
                const Tensor& batch_dims);

/// For an op that has no 16-bit kernel.
inline Tensor widened(const Tensor& x) { return size_of(x.dtype()) < 4 ? cast(x, float32) : x; }

// These leave real tensors as they are.
Tensor conjugated(const Tensor& x);
Tensor real_part(const Tensor& x);
/// The real part, in the dtype of `x`.
inline Tensor without_imaginary(const Tensor& x) { return cast(real_part(x), x.dtype()); }
Tensor imaginary_part(const Tensor& x);
Tensor complex_from(const Tensor& real, const Tensor& imaginary);

/// A matrix product, which may take either factor's conjugate transpose.
Tensor times(const Tensor& a, const Tensor& b, bool adjoint_a = false, bool adjoint_b = false);

}  // namespace tfcpp::autodiff
