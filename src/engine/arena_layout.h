#pragma once

#include <algorithm>
#include <map>

#include "kernels/kernel.h"

namespace tfcpp::engine {

/// Lays blocks out in one piece of memory, reusing what has been freed.
///
/// Blocks that take turns in one place share their middle, not their start. Threads divide every tensor evenly, so
/// each then keeps writing the same side of that place, and does not have to take its cache lines from another core.
class ArenaLayout {
 public:
  /// Returns the block's number.
  std::size_t allocate(std::size_t bytes) {
    bytes = kernels::aligned(bytes);
    std::size_t place = places_.size();
    // The smallest that fits, or else the largest. A much smaller block would only keep a large one out.
    auto chosen = free_.lower_bound(bytes);
    if (chosen != free_.begin() && (chosen == free_.end() || chosen->first > kMostWaste * bytes)) --chosen;
    if (chosen == free_.end() || chosen->first > kMostWaste * bytes)
      places_.push_back({});
    else
      place = free_.extract(chosen).mapped();
    places_[place].bytes = std::max(places_[place].bytes, bytes);
    blocks_.push_back({place, bytes});
    return blocks_.size() - 1;
  }

  void free(std::size_t block) { free_.emplace(places_[blocks_[block].place].bytes, blocks_[block].place); }

  /// Ends the allocations, and returns the size of the arena.
  std::size_t finish() {
    std::size_t size = 0;
    for (Place& place : places_) place.start = std::exchange(size, size + place.bytes);
    return size;
  }

  std::size_t offset(std::size_t block) const {
    const Place& place = places_[blocks_[block].place];
    return place.start + kernels::aligned((place.bytes - blocks_[block].bytes) / 2);
  }

 private:
  static constexpr std::size_t kMostWaste = 16;

  struct Place {
    std::size_t start = 0;
    std::size_t bytes = 0;
  };
  struct Block {
    std::size_t place;
    std::size_t bytes;
  };

  std::vector<Place> places_;
  std::vector<Block> blocks_;
  std::multimap<std::size_t, std::size_t> free_;  // Places by their sizes.
};

}  // namespace tfcpp::engine
