#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "tfcpp/ops/array.h"

namespace tfcpp::signal {

// These transform the last one, two or three axes of a complex tensor.
Tensor fft(const Tensor& input, const NameOptions& options = {});
Tensor fft2d(const Tensor& input, const NameOptions& options = {});
Tensor fft3d(const Tensor& input, const NameOptions& options = {});
Tensor ifft(const Tensor& input, const NameOptions& options = {});
Tensor ifft2d(const Tensor& input, const NameOptions& options = {});
Tensor ifft3d(const Tensor& input, const NameOptions& options = {});

struct RealFftOptions {
  /// The real signal's length along each transformed axis. The input is cut or padded to suit.
  std::optional<Sizes> fft_length{};
  std::string name{};
};
// A real signal of length n has n / 2 + 1 frequencies along the last axis.
Tensor rfft(const Tensor& input, const RealFftOptions& options = {});
Tensor rfft2d(const Tensor& input, const RealFftOptions& options = {});
Tensor rfft3d(const Tensor& input, const RealFftOptions& options = {});
Tensor irfft(const Tensor& input, const RealFftOptions& options = {});
Tensor irfft2d(const Tensor& input, const RealFftOptions& options = {});
Tensor irfft3d(const Tensor& input, const RealFftOptions& options = {});

struct ShiftOptions {
  Axes axes{};
  std::string name{};
};
/// Moves the zero frequency to the middle.
Tensor fftshift(const Tensor& x, const ShiftOptions& options = {});
Tensor ifftshift(const Tensor& x, const ShiftOptions& options = {});

struct DctNormSet {
  enum Value : std::uint8_t { ortho };
  static constexpr std::array<std::string_view, 1> names{"ortho"};
  static constexpr std::string_view what = "norm";
};
using DctNorm = Choice<DctNormSet>;

struct DctOptions {
  int type = 2;
  /// The length that the input is cut or padded to.
  std::optional<std::int64_t> n{};
  std::optional<DctNorm> norm{};
  std::string name{};
};
/// The cosine transform of the last axis.
Tensor dct(const Tensor& input, const DctOptions& options = {});
/// Without a norm, the result is not scaled back.
Tensor idct(const Tensor& input, const DctOptions& options = {});

struct CosineWindowOptions {
  bool periodic = true;
  DType dtype = float32;
  std::string name{};
};
Tensor hann_window(std::int64_t window_length, const CosineWindowOptions& options = {});
Tensor hamming_window(std::int64_t window_length, const CosineWindowOptions& options = {});
Tensor vorbis_window(std::int64_t window_length, const DTypeOptions& options = {});

struct KaiserWindowOptions {
  double beta = 12;
  DType dtype = float32;
  std::string name{};
};
Tensor kaiser_window(std::int64_t window_length, const KaiserWindowOptions& options = {});
Tensor kaiser_bessel_derived_window(std::int64_t window_length, const KaiserWindowOptions& options = {});

/// One of the window functions, a callable that takes a length and a dtype, or `tf::none` for no window.
class WindowFn {
 public:
  WindowFn(std::nullopt_t) {}
  template <class Options>
  WindowFn(Tensor (*window)(std::int64_t, const Options&))
      : make_([window](std::int64_t length, DType dtype) { return window(length, {.dtype = dtype}); }) {}
  template <std::invocable<std::int64_t, DType> F>
  WindowFn(F make) : make_(std::move(make)) {}

  Tensor operator()(std::int64_t length, DType dtype) const;

 private:
  std::function<Tensor(std::int64_t, DType)> make_;
};

struct FrameOptions {
  bool pad_end = false;
  Operand pad_value = 0;
  int axis = -1;
  std::string name{};
};
/// Replaces an axis by two: the frames, and the samples of each.
Tensor frame(const Tensor& signal, std::int64_t frame_length, std::int64_t frame_step,
             const FrameOptions& options = {});
/// Sums the frames in the last two axes, each `frame_step` later than the one before.
Tensor overlap_and_add(const Tensor& signal, std::int64_t frame_step, const NameOptions& options = {});

struct StftOptions {
  /// Unset, it is the least power of two that holds a frame.
  std::optional<std::int64_t> fft_length{};
  WindowFn window_fn = hann_window;
  bool pad_end = false;
  std::string name{};
};
Tensor stft(const Tensor& signals, std::int64_t frame_length, std::int64_t frame_step, const StftOptions& options = {});

struct InverseStftOptions {
  std::optional<std::int64_t> fft_length{};
  WindowFn window_fn = hann_window;
  std::string name{};
};
Tensor inverse_stft(const Tensor& stfts, std::int64_t frame_length, std::int64_t frame_step,
                    const InverseStftOptions& options = {});

struct InverseWindowOptions {
  WindowFn forward_window_fn = hann_window;
};
/// The window with which `inverse_stft` restores the signal.
WindowFn inverse_stft_window_fn(std::int64_t frame_step, const InverseWindowOptions& options = {});

struct MelOptions {
  std::int64_t num_mel_bins = 20;
  std::int64_t num_spectrogram_bins = 129;
  double sample_rate = 8000;
  double lower_edge_hertz = 125;
  double upper_edge_hertz = 3800;
  DType dtype = float32;
  std::string name{};
};
/// A spectrogram times this matrix is a mel spectrogram.
Tensor linear_to_mel_weight_matrix(const MelOptions& options = {});
Tensor mfccs_from_log_mel_spectrograms(const Tensor& log_mel_spectrograms, const NameOptions& options = {});

}  // namespace tfcpp::signal
