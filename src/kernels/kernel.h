#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tfcpp/core/buffer.h"
#include "tfcpp/core/small_vector.h"

namespace tfcpp::kernels {

/// The memory of one run of a kernel. All tensors are dense and row-major.
struct Frame {
  const void* const* inputs;
  void* const* outputs;
  std::byte* scratch;
  const std::byte* const* packed;  // One for each of the kernel's packings.

  template <class T>
  const T* in(std::size_t index) const {
    return static_cast<const T*>(inputs[index]);
  }
  template <class T>
  T* out(std::size_t index = 0) const {
    return static_cast<T*>(outputs[index]);
  }
};

/// An input that a kernel wants in a layout of its own. It is packed again only when its value changes.
struct Packing {
  std::size_t input;
  std::size_t bytes;
  /// Two packings of one value with equal layouts share their memory. Empty if it is never worth sharing.
  std::string layout;
  std::function<void(const void* input, std::byte* packed)> pack;
  /// If it is set, it undoes `pack` exactly, and the kernel never reads the input itself.
  std::function<void(const std::byte* packed, void* input)> unpack{};
};

/// An output that may share its memory with an input.
struct Overwrite {
  std::size_t output = 0;
  std::size_t input = 0;
};

/// Arithmetic, prepared for fixed shapes. It holds no state, so any number of threads may run it.
struct Kernel {
  std::function<void(const Frame&)> run{};
  std::size_t scratch_bytes = 0;

  std::vector<Packing> packings{};
  std::vector<Overwrite> overwrites{};
};

/// Runs a kernel outside any plan, with memory and packings that last for just this call.
void run_once(const Kernel& kernel, const void* const* inputs, void* const* outputs);

/// Part of one dimension.
struct Band {
  std::int64_t begin;
  std::int64_t end;

  std::int64_t size() const { return end - begin; }
};

template <class T>
constexpr T ceil_div(T count, T divisor) {
  return (count + divisor - 1) / divisor;
}

template <class T>
constexpr T rounded_up(T count, T unit) {
  return ceil_div(count, unit) * unit;
}

/// The size of the fewest equal parts of `count` that are at most `most`.
constexpr std::int64_t even_part(std::int64_t count, std::int64_t most) {
  return ceil_div(count, ceil_div(count, most));
}

/// `bytes`, rounded up so that what follows it stays aligned.
constexpr std::size_t aligned(std::size_t bytes) { return rounded_up(bytes, Buffer::alignment); }

}  // namespace tfcpp::kernels
