#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <utility>
#include <vector>

namespace tfcpp {

/// A vector that holds its first `N` items without allocating, which is most of the cost of a small op.
template <class T, std::size_t N>
class SmallVector {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) : SmallVector(items.begin(), items.end()) {}
  SmallVector(std::size_t count, const T& item) {
    for (std::size_t i = 0; i < count; ++i) push_back(item);
  }
  template <std::input_iterator It>
  SmallVector(It first, const It& last) {
    for (; first != last; ++first) push_back(static_cast<T>(*first));
  }

  void push_back(T item) {
    if (spilled_.empty() && held_ < N) {
      inline_[held_++] = std::move(item);
      return;
    }
    if (spilled_.empty()) std::move(inline_.begin(), inline_.end(), std::back_inserter(spilled_));
    spilled_.push_back(std::move(item));
  }

  std::size_t size() const { return spilled_.empty() ? held_ : spilled_.size(); }
  bool empty() const { return size() == 0; }
  T* data() { return spilled_.empty() ? inline_.data() : spilled_.data(); }
  const T* data() const { return spilled_.empty() ? inline_.data() : spilled_.data(); }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }
  T& back() { return data()[size() - 1]; }
  const T& back() const { return data()[size() - 1]; }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  std::array<T, N> inline_{};
  std::size_t held_ = 0;
  std::vector<T> spilled_;
};

}  // namespace tfcpp
