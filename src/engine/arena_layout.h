#pragma once

#include <map>

#include "kernels/kernel.h"

namespace tfcpp::engine {

/// Gives out offsets in one block of memory, reusing what has been freed.
class ArenaLayout {
 public:
  std::size_t allocate(std::size_t bytes) {
    bytes = kernels::aligned(std::max<std::size_t>(bytes, 1));
    std::size_t offset = 0;
    for (const auto& [start, length] : taken_) {
      if (start - offset >= bytes) break;
      offset = start + length;
    }
    taken_[offset] = bytes;
    size_ = std::max(size_, offset + bytes);
    return offset;
  }

  void free(std::size_t offset) { taken_.erase(offset); }
  std::size_t size() const { return size_; }

 private:
  std::map<std::size_t, std::size_t> taken_;  // Lengths by offset.
  std::size_t size_ = 0;
};

}  // namespace tfcpp::engine
