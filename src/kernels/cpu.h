#pragma once

#include <xmmintrin.h>

#include <cstddef>

namespace tfcpp::kernels {

/// Applies `TFCPP_MAX_ISA` to Highway. It must come before any kernel is made.
void choose_instruction_set();

/// Whether the kernels can use AVX-512's products of bfloat16 pairs.
bool multiplies_bfloat16();

/// The size of the cache that one core has to itself.
std::size_t private_cache_bytes();

/// Starts to bring memory into the cache.
inline void prefetch(const std::byte* memory, std::size_t bytes) {
  constexpr std::size_t kLine = 64;
  for (std::size_t offset = 0; offset < bytes; offset += kLine) __builtin_prefetch(memory + offset);
}

/// Treats denormal numbers as zero while it lives, as TensorFlow's kernels do.
class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(saved_ | kFlushResultsAndInputs); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushResultsAndInputs = 0x8040;
  unsigned saved_ = _mm_getcsr();
};

}  // namespace tfcpp::kernels
