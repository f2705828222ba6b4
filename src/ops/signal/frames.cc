// Cutting a signal into frames and back, and the short-time Fourier transform on that.
#include <bit>
#include <numeric>

#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/ops/signal.h"

namespace tfcpp::signal {
namespace {

void check_frames(std::int64_t frame_length, std::int64_t frame_step) {
  if (frame_length < 1 || frame_step < 1)
    throw InvalidArgumentError("Expected a positive frame_length and frame_step, got ", frame_length, " and ",
                               frame_step);
}

Sizes fft_length_for(std::int64_t frame_length, std::optional<std::int64_t> given) {
  return std::vector{given.value_or(std::bit_ceil<std::uint64_t>(frame_length))};
}

}  // namespace

Tensor WindowFn::operator()(std::int64_t length, DType dtype) const {
  return make_ ? make_(length, dtype) : ones({length}, {.dtype = dtype});
}

Tensor frame(const Tensor& signal, std::int64_t frame_length, std::int64_t frame_step, const FrameOptions& options) {
  check_frames(frame_length, frame_step);
  known_rank(signal, "frame", 1);
  const int axis = signal.shape().axis_index(options.axis);
  const Length samples = length_of(signal, axis);
  const Length frames =
      options.pad_end ? divide_up(samples, frame_step) : max((samples - frame_length) / frame_step + 1, 0);
  const Length used = max((frames - 1) * frame_step + frame_length, 0);
  const Tensor padded = options.pad_end ? pad_axes(signal, axis, {0}, {max(used - samples, 0)},
                                                   options.pad_value.to_tensor(signal.dtype()))
                                        : signal;

  // Frames are gathered in the longest pieces that they all start and end between.
  const std::int64_t piece = std::gcd(frame_length, frame_step);
  const Length pieces = length_of(padded, axis) / piece;
  const Tensor cut = reshape_axes(fit_axis(padded, axis, pieces * piece), axis, 1, {pieces, piece});
  const Tensor wanted =
      expand_dims(range(frames.tensor()) * (frame_step / piece), 1) + range(Length(frame_length / piece).tensor());
  return named(reshape_axes(gather(cut, wanted, {.axis = axis}), axis, 3, {frames, frame_length}), options.name);
}

Tensor overlap_and_add(const Tensor& signal, std::int64_t frame_step, const NameOptions& options) {
  check_frames(1, frame_step);
  known_rank(signal, "overlap_and_add", 2);
  const Length frames = length_of(signal, -2);
  const Length frame_length = length_of(signal, -1);
  const Length hops = divide_up(frame_length, frame_step);

  // Row h holds hop h of every frame. Reading the rows back one hop shorter delays each by one more than the last.
  const Length padded = frames + hops;
  Tensor rows = pad_axes(signal, -2, {0, 0}, {hops, hops * frame_step - frame_length});
  rows = move_axis(reshape_axes(rows, -1, 1, {hops, frame_step}), -2, -3);
  const Length row_length = (padded - 1) * frame_step;
  rows = fit_axis(reshape_axes(rows, -3, 3, {hops * padded * frame_step}), -1, hops * row_length);
  const Tensor sum = reduce_sum(reshape_axes(rows, -1, 1, {hops, row_length}), {.axis = -2});
  return named(fit_axis(sum, -1, max((frames - 1) * frame_step + frame_length, 0)), options.name);
}

Tensor stft(const Tensor& signals, std::int64_t frame_length, std::int64_t frame_step, const StftOptions& options) {
  const Tensor frames = frame(signals, frame_length, frame_step, {.pad_end = options.pad_end});
  return rfft(frames * options.window_fn(frame_length, signals.dtype()),
              {fft_length_for(frame_length, options.fft_length), options.name});
}

Tensor inverse_stft(const Tensor& stfts, std::int64_t frame_length, std::int64_t frame_step,
                    const InverseStftOptions& options) {
  check_frames(frame_length, frame_step);
  const Tensor frames = fit_axis(irfft(stfts, {fft_length_for(frame_length, options.fft_length)}), -1, frame_length);
  return overlap_and_add(frames * options.window_fn(frame_length, frames.dtype()), frame_step, {options.name});
}

WindowFn inverse_stft_window_fn(std::int64_t frame_step, const InverseWindowOptions& options) {
  return [frame_step, forward = options.forward_window_fn](std::int64_t frame_length, DType dtype) {
    const Tensor window = forward(frame_length, dtype);
    // The energy that the overlapping windows give each position in a step.
    const Tensor energy = reduce_sum(frame(square(window), frame_step, frame_step, {.pad_end = true}), {.axis = 0});
    return window / gather(energy, range(Length(frame_length).tensor()) % frame_step);
  };
}

}  // namespace tfcpp::signal
