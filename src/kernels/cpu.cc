#include "kernels/cpu.h"

#include <hwy/targets.h>
#include <unistd.h>

#include <algorithm>

#include "core/settings.h"
#include "tfcpp/core/error.h"

namespace tfcpp {

void kernels::choose_instruction_set() {
  [[maybe_unused]] static const bool chosen = [] {
    const std::string_view cap = settings::environment("TFCPP_MAX_ISA");
    if (cap.empty()) return true;
    if (cap != "avx2" && cap != "sse2")
      throw InvalidArgumentError("TFCPP_MAX_ISA must be 'avx2' or 'sse2', got '", cap, "'");
    // Highway gives better targets lower bits.
    hwy::DisableTargets((cap == "avx2" ? HWY_AVX2 : HWY_SSE2) - 1);
    return true;
  }();
}

bool kernels::multiplies_bfloat16() {
  return (hwy::SupportedTargets() & HWY_AVX3) != 0 && __builtin_cpu_supports("avx512bf16") != 0;
}

std::size_t kernels::private_cache_bytes() {
  constexpr long kSmallest = 256L * 1024;
  static const std::size_t bytes = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), kSmallest);
  return bytes;
}

std::string config::instruction_set() {
  kernels::choose_instruction_set();
  const std::int64_t supported = hwy::SupportedTargets();
  return (supported & HWY_AVX3) != 0 ? "AVX-512" : (supported & HWY_AVX2) != 0 ? "AVX2" : "SSE2";
}

}  // namespace tfcpp
