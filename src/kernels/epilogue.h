#pragma once

#include <limits>

#include "kernels/kernel.h"

namespace tfcpp::kernels {

/// An epilogue with its memory: `clamp(sum * scale + bias + residual)`. Any pointer may be null.
struct Finish {
  const float* scale = nullptr;  // These two have a number for each channel.
  const float* bias = nullptr;
  const float* residual = nullptr;
  float lowest = -std::numeric_limits<float>::infinity();
  float highest = std::numeric_limits<float>::infinity();

  /// The same, for the part of the result that starts `channel` channels and `offset` elements further on.
  Finish from(std::int64_t channel, std::int64_t offset) const {
    const auto moved = [](const float* values, std::int64_t by) { return values != nullptr ? values + by : nullptr; };
    return {moved(scale, channel), moved(bias, channel), moved(residual, offset), lowest, highest};
  }
};

/// What a product or a convolution does to each sum before it leaves the registers.
struct Epilogue {
  /// Positions among the kernel's inputs. 0, which is always a factor, means that there is none.
  std::size_t scale = 0;
  std::size_t bias = 0;
  std::size_t residual = 0;
  float lowest = Finish().lowest;
  float highest = Finish().highest;

  Finish in(const Frame& frame) const {
    const auto find = [&](std::size_t input) { return input != 0 ? frame.in<float>(input) : nullptr; };
    return {find(scale), find(bias), find(residual), lowest, highest};
  }

  /// Lets the result replace the residual, for a kernel that writes each element once.
  std::vector<Overwrite> overwrites() const {
    return residual != 0 ? std::vector{Overwrite{0, residual}} : std::vector<Overwrite>();
  }
};

/// How a plan wants a product or a convolution done. Its inputs are the data, the weights, then the epilogue's.
struct ProductOptions {
  Epilogue epilogue{};
  /// Whether the weights will be used again unchanged, so that it pays to keep them in a better layout.
  bool steady_weights = false;
  int threads = 1;
  /// Whether the factors may be rounded to bfloat16, which the processor can multiply.
  bool is_coarse = false;
};

}  // namespace tfcpp::kernels
