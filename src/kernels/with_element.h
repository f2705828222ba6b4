#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace tfcpp::kernels {

inline bool is_element_size(std::size_t size) { return size <= 16 && std::has_single_bit(size); }

/// Calls `body` with a type of `size` bytes, which is an element or a pixel of three.
template <class Body>
void with_element(std::size_t size, Body body) {
  switch (size) {
    case 1:
      body(std::uint8_t{});
      break;
    case 2:
      body(std::uint16_t{});
      break;
    case 3:
      body(std::array<std::uint8_t, 3>{});
      break;
    case 4:
      body(std::uint32_t{});
      break;
    case 8:
      body(std::uint64_t{});
      break;
    case 12:
      body(std::array<std::uint32_t, 3>{});
      break;
    default:
      body(std::array<std::uint64_t, 2>{});
  }
}

}  // namespace tfcpp::kernels
