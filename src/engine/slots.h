#pragma once

#include "engine/schedule.h"

namespace tfcpp::engine {

// Versions that no variable has.
inline constexpr std::uint64_t kUnknownVersion = 0;
inline constexpr std::uint64_t kConstantVersion = UINT64_MAX;

/// What each slot of a schedule holds during a run.
struct Slots {
  explicit Slots(const Schedule& schedule)
      : buffers(schedule.slot_count), addresses(schedule.slot_count), versions(schedule.slot_count) {
    for (const auto& [slot, buffer] : schedule.constants) keep(slot, buffer, kConstantVersion);
  }

  /// Fills a slot that stays filled from run to run.
  void keep(int slot, Buffer buffer, std::uint64_t version) {
    addresses[slot] = static_cast<std::byte*>(buffer.data());
    versions[slot] = version;
    buffers[slot] = std::move(buffer);
  }

  /// Fills a slot until `end_run`.
  void fill(int slot, Buffer buffer, std::uint64_t version = kUnknownVersion) {
    keep(slot, std::move(buffer), version);
    filled.push_back(slot);
  }

  /// A buffer that stayed here would stop its owner from being updated in place.
  void end_run() {
    for (const int slot : filled) buffers[slot] = {};
    filled.clear();
  }

  std::vector<Buffer> buffers;
  std::vector<std::byte*> addresses;
  std::vector<std::uint64_t> versions;
  std::vector<int> filled;
};

}  // namespace tfcpp::engine
