#include "core/checksum.h"

#include <nmmintrin.h>

#include <cstring>

namespace tfcpp {
namespace {

/// Takes whole words from the front of `bytes`.
[[gnu::target("sse4.2")]] absl::crc32c_t crc_of_words(std::string_view& bytes) {
  std::uint64_t state = UINT32_MAX;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    state = _mm_crc32_u64(state, word);
  }
  return absl::crc32c_t{~static_cast<std::uint32_t>(state)};
}

}  // namespace

absl::crc32c_t compute_crc(std::string_view bytes) {
  const absl::crc32c_t crc = __builtin_cpu_supports("sse4.2") ? crc_of_words(bytes) : absl::crc32c_t{0};
  return absl::ExtendCrc32c(crc, bytes);
}

}  // namespace tfcpp
