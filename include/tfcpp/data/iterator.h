#pragma once

#include <iterator>
#include <optional>

#include "tfcpp/data/element.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp::data {

/// A position in a dataset, whatever the C++ type of its elements. Copies share it, and any thread may advance it.
class Iterator {
 public:
  /// Starts a pass. In a `Graph`, the pass starts when `initializer()` is run.
  explicit Iterator(const Dataset& dataset);
  Iterator(Tensor handle, ElementSpec element_spec) : handle_(std::move(handle)), spec_(std::move(element_spec)) {}

  const ElementSpec& element_spec() const { return spec_; }
  /// The tensor that raw ops take.
  const Tensor& handle() const { return handle_; }
  Operation initializer() const;

  /// The next element's tensors, in order. At the end it throws `OutOfRangeError`. It can be traced.
  std::vector<Tensor> get_next_components() const;
  /// The same, eagerly, with nothing at the end.
  std::optional<std::vector<Tensor>> next_components() const;

 private:
  Tensor handle_;
  ElementSpec spec_;
  Operation initializer_;
};

template <class T = Tensor>
class IteratorOf : public Iterator {
 public:
  explicit IteratorOf(Iterator iterator) : Iterator(std::move(iterator)) {}

  /// At the end it throws `OutOfRangeError`. It can be traced.
  T get_next() const { return detail::from_flat<T>(element_spec(), get_next_components()); }
  std::optional<T> get_next_as_optional() const {
    const auto components = next_components();
    return components ? std::optional<T>(detail::from_flat<T>(element_spec(), *components)) : std::nullopt;
  }
};

/// What a range-based `for` walks with.
template <class T>
class Cursor {
 public:
  using value_type = T;
  using difference_type = std::ptrdiff_t;

  explicit Cursor(IteratorOf<T> iterator) : iterator_(std::move(iterator)) { ++*this; }

  const T& operator*() const { return element_.value(); }
  Cursor& operator++() {
    element_ = iterator_.get_next_as_optional();
    return *this;
  }
  void operator++(int) { ++*this; }
  bool operator==(std::default_sentinel_t /*end*/) const { return !element_; }

 private:
  IteratorOf<T> iterator_;
  std::optional<T> element_;
};

}  // namespace tfcpp::data
