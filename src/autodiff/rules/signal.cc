// Fourier transforms over the last one, two or three axes.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

constexpr std::array<const char*, 4> kSuffixes{"", "", "2D", "3D"};

/// Runs the transform `type` of as many axes as the step's.
template <int Rank>
Tensor transformed(S s, const std::string& type, const std::vector<Tensor>& inputs, const Attrs& attrs = {}) {
  return sibling(s, type + kSuffixes[Rank], inputs, attrs);
}

/// `x` divided or multiplied by this undoes a transform's scaling.
template <int Rank>
Tensor points(const Tensor& x, DType dtype) {
  return cast(cast(reduce_prod(sizes(x, int64)[slice(-Rank, none)]), float64), dtype);
}

/// `x` cut or padded with zeros at the end of each axis, as a real transform treats its input.
Tensor fitted(const Tensor& x, const Tensor& shape) {
  const Tensor start = zeros_like(shape);
  return raw::Slice(raw::Pad(x, stack({start, maximum(shape - sizes(x), 0)}, {.axis = 1})), start, shape);
}

template <int Rank>
Tensor forward_gradient(S s) {
  return transformed<Rank>(s, "IFFT", {s.grad()}) * points<Rank>(s.out(), s.out().dtype());
}

template <int Rank>
Tensor inverse_gradient(S s) {
  return transformed<Rank>(s, "FFT", {s.grad()}) / points<Rank>(s.out(), s.out().dtype());
}

/// The frequencies that the op leaves out have no gradient.
template <int Rank>
Tensor real_forward_gradient(S s) {
  const Tensor spectrum = fitted(s.grad(), joined({between(sizes(s.out()), 0, -Rank), s.in(1)}));
  const Tensor signal = real_part(transformed<Rank>(s, "IFFT", {spectrum}));
  return fitted(signal * points<Rank>(spectrum, signal.dtype()), sizes(s.in(0)));
}

/// A frequency stands for its mirror image too, unless it is its own.
template <int Rank>
Tensor real_inverse_gradient(S s) {
  const DType dtype = s.in(0).dtype();
  const Tensor length = s.in(1)[-1];
  const Tensor frequency = range(floordiv(length, 2) + 1);
  const Tensor copies = cast(where((frequency == 0) | (2 * frequency == length), 1., 2.), dtype);
  const Tensor spectrum = transformed<Rank>(s, "RFFT", {s.grad(), s.in(1)}, {{"Tcomplex", dtype}});
  return fitted(spectrum * (copies / points<Rank>(s.out(), dtype)), sizes(s.in(0)));
}

template <int Rank>
Rules rules_of() {
  const std::string suffix = kSuffixes[Rank];
  return {{"FFT" + suffix, {{forward_gradient<Rank>}}},
          {"IFFT" + suffix, {{inverse_gradient<Rank>}}},
          {"RFFT" + suffix, {{real_forward_gradient<Rank>}}},
          {"IRFFT" + suffix, {{real_inverse_gradient<Rank>}}}};
}

}  // namespace

Rules signal_rules() {
  Rules table;
  for (const auto rank : {rules_of<1>, rules_of<2>, rules_of<3>}) table.merge(rank());
  return table;
}

}  // namespace tfcpp::autodiff
