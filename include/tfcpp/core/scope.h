#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

namespace tfcpp {

/// Python's `with` block: a setting of the calling thread that holds until this object is destroyed.
class [[nodiscard]] Scope {
 public:
  explicit Scope(std::function<void()> on_exit) : on_exit_(std::move(on_exit)) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { on_exit_(); }

 private:
  std::function<void()> on_exit_;
};

/// Places ops on a device, such as "/CPU:0" or "/GPU:0".
Scope device(std::string_view name);

enum class Backend : std::uint8_t {
  native,      ///< tfcpp's engine, and libtensorflow for the ops that it lacks.
  tensorflow,  ///< libtensorflow, op by op: the reference.
};

/// Chooses what computes, to compare the two. `TFCPP_ENGINE` sets the default.
Scope use_backend(Backend backend);

}  // namespace tfcpp
