#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace tfcpp {

/// A static object that is never destroyed, so that users' own statics and threads may outlive it in any order.
template <class T>
class Immortal {
 public:
  template <class... Args>
  explicit Immortal(Args&&... args) : object_(new (storage_.data()) T(std::forward<Args>(args)...)) {}

  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  alignas(T) std::array<std::byte, sizeof(T)> storage_{};
  T* object_;
};

}  // namespace tfcpp
