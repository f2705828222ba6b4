// Fourier and cosine transforms.
#include <numbers>

#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/ops/complex.h"
#include "tfcpp/ops/rearrange.h"
#include "tfcpp/ops/signal.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::signal {
namespace {

/// Runs an op between a real signal and its spectrum, in either direction, over the last `axes` axes.
template <class Op>
Tensor real_transform(Op op, int axes, bool inverse, Tensor x, const RealFftOptions& options) {
  const char* function = inverse ? "irfft" : "rfft";
  const DType real = real_dtype(x.dtype());
  if (is_complex(x.dtype()) != inverse || (real != float32 && real != float64))
    throw InvalidArgumentError(function, ": expected ", inverse ? "complex64 or complex128" : "float32 or float64",
                               ", got ", x.dtype());
  Lengths lengths;  // The kernels abort on a length of zero.
  if (options.fft_length) {
    known_rank(x, function, axes);
    lengths = unpack_lengths(options.fft_length->tensor());
    if (std::ssize(lengths) != axes)
      throw InvalidArgumentError(function, ": expected ", axes, " numbers in fft_length, got ", lengths.size());
    for (int axis = -axes; axis < 0; ++axis) {
      Length& length = lengths[axes + axis];
      length = at_least(1, length, "Expected a positive fft_length");
      const Length needed = inverse && axis == -1 ? length / 2 + 1 : length;
      x = pad_axes(x, axis, {0}, {max(needed - length_of(x, axis), 0)});
    }
  } else {
    for (int axis = -axes; axis < 0; ++axis) lengths.push_back(length_of(x, axis));
    if (inverse)
      lengths.back() = 2 * (at_least(2, lengths.back(), "irfft: expected two frequencies, or an fft_length") - 1);
  }
  return op(x, pack_lengths(lengths), {inverse ? real : complex_dtype(real), options.name});
}

Tensor shift(const Tensor& x, int direction, const ShiftOptions& options) {
  const Tensor axes = options.axes.given() ? index_vector(options.axes.list()) : all_axes(x);
  const Tensor halves = floordiv(gather(shape(x), where(axes < 0, axes + rank(x), axes)), 2);
  return roll(x, halves * direction, axes, {options.name});
}

/// exp(i pi k `sign` / 2n) for k below n: the shift by half a sample that turns a Fourier into a cosine transform.
Tensor half_sample_shift(const Length& n, int sign, DType dtype) {
  const Tensor angles = range(n.as(dtype)) * (sign * std::numbers::pi / 2) / n.as(dtype);
  return complex(cos(angles), sin(angles));
}

/// 1 / sqrt(2n), but with the first of the n divided by sqrt(`first`).
Tensor orthonormal_weights(const Length& n, double first, DType dtype) {
  const Tensor doubled = 2 * n.as(dtype);
  return rsqrt(where(range(n.tensor()) == 0, doubled * first, doubled));
}

Tensor dct2(const Tensor& x, const Length& n) {
  const Tensor spectrum = fit_axis(rfft(x, {pack_lengths({2 * n})}), -1, n);
  return 2 * real(spectrum * half_sample_shift(n, -1, x.dtype()));
}

Tensor dct3(const Tensor& x, const Length& n) {
  const Tensor spectrum =
      cast(x * (2 * n).as(x.dtype()), complex_dtype(x.dtype())) * half_sample_shift(n, 1, x.dtype());
  return fit_axis(irfft(spectrum, {pack_lengths({2 * n})}), -1, n);
}

Tensor cosine_transform(const Tensor& input, int type, const DctOptions& options) {
  known_rank(input, "dct", 1);
  if (type < 1 || type > 4) throw InvalidArgumentError("dct: expected type 1, 2, 3 or 4, got ", type);
  if (type == 1 && options.norm) throw InvalidArgumentError("dct: type 1 has no norm");
  const Length n = at_least(type == 1 ? 2 : 1, options.n ? *options.n : length_of(input, -1),
                            "dct: expected a length of at least 1, or of 2 for type 1");
  const Tensor x = options.n ? fit_axis(input, -1, n) : input;
  const auto normed = [&](const Tensor& y, double first) {
    return options.norm ? y * orthonormal_weights(n, first, x.dtype()) : y;
  };
  if (type == 1) return real(rfft(concat({x, x(ellipsis, slice(-2, 0, -1))}, -1)));
  if (type == 2) return normed(dct2(x, n), 2);
  if (type == 3) return dct3(normed(x, 0.5), n);
  return normed(dct2(x, 2 * n)(ellipsis, slice(1, none, 2)), 1);
}

}  // namespace

Tensor fft(const Tensor& input, const NameOptions& options) { return raw_ops::FFT(input, options); }
Tensor fft2d(const Tensor& input, const NameOptions& options) { return raw_ops::FFT2D(input, options); }
Tensor fft3d(const Tensor& input, const NameOptions& options) { return raw_ops::FFT3D(input, options); }
Tensor ifft(const Tensor& input, const NameOptions& options) { return raw_ops::IFFT(input, options); }
Tensor ifft2d(const Tensor& input, const NameOptions& options) { return raw_ops::IFFT2D(input, options); }
Tensor ifft3d(const Tensor& input, const NameOptions& options) { return raw_ops::IFFT3D(input, options); }

Tensor rfft(const Tensor& input, const RealFftOptions& options) {
  return real_transform(raw_ops::RFFT, 1, false, input, options);
}
Tensor rfft2d(const Tensor& input, const RealFftOptions& options) {
  return real_transform(raw_ops::RFFT2D, 2, false, input, options);
}
Tensor rfft3d(const Tensor& input, const RealFftOptions& options) {
  return real_transform(raw_ops::RFFT3D, 3, false, input, options);
}
Tensor irfft(const Tensor& input, const RealFftOptions& options) {
  return real_transform(raw_ops::IRFFT, 1, true, input, options);
}
Tensor irfft2d(const Tensor& input, const RealFftOptions& options) {
  return real_transform(raw_ops::IRFFT2D, 2, true, input, options);
}
Tensor irfft3d(const Tensor& input, const RealFftOptions& options) {
  return real_transform(raw_ops::IRFFT3D, 3, true, input, options);
}

Tensor fftshift(const Tensor& x, const ShiftOptions& options) { return shift(x, 1, options); }
Tensor ifftshift(const Tensor& x, const ShiftOptions& options) { return shift(x, -1, options); }

Tensor dct(const Tensor& input, const DctOptions& options) {
  return named(cosine_transform(input, options.type, options), options.name);
}

Tensor idct(const Tensor& input, const DctOptions& options) {
  const int type = options.type == 2 ? 3 : options.type == 3 ? 2 : options.type;
  return named(cosine_transform(input, type, options), options.name);
}

Tensor mfccs_from_log_mel_spectrograms(const Tensor& log_mel_spectrograms, const NameOptions& options) {
  const Tensor cepstrum = dct(log_mel_spectrograms);
  return multiply(cepstrum, rsqrt((2 * length_of(log_mel_spectrograms, -1)).as(cepstrum.dtype())), options);
}

}  // namespace tfcpp::signal
