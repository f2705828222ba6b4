#pragma once

#include <optional>

#include "kernels/kernel.h"
#include "tfcpp/core/shape.h"

namespace tfcpp::kernels {

/// An order in which to read a dense tensor: a slice, a transpose or a broadcast of it. Strides count elements.
class StridedView {
 public:
  StridedView() = default;
  StridedView(const Dims& dims, const Dims& strides, std::int64_t offset = 0);
  static StridedView broadcast(const Shape& from, const Shape& to);

  std::int64_t size() const;
  /// After how many elements it starts to repeat itself.
  std::int64_t period() const { return strides_[0] == 0 ? size() / dims_[0] : size(); }

  /// The same view of whole pixels, if it takes three adjacent elements at a time.
  std::optional<StridedView> as_pixels() const;
  /// Where it starts, if its elements are side by side and in order.
  std::optional<std::int64_t> as_block() const;
  /// Whether its lines cut across the source's, so that `read_lines` is much faster than `read`.
  bool is_transposed() const { return std::abs(strides_.back()) > 4 && std::ranges::count(strides_, 1) > 0; }
  /// How many runs of its last axis it has.
  std::int64_t lines() const { return size() / dims_.back(); }

  /// Copies those lines to their places in `out`, in square blocks.
  void read_lines(const void* source, std::size_t element_size, Band lines, void* out) const;
  /// Copies `count` of its elements, from number `first`.
  void read(const void* source, std::size_t element_size, std::int64_t first, std::int64_t count, void* out) const;

 private:
  template <class T>
  void read_as(const T* source, std::int64_t first, std::int64_t count, T* out) const;

  Dims dims_;  // With neighbours merged where they can be, and never empty.
  Dims strides_;
  std::int64_t offset_ = 0;
};

/// Writes one element `count` times.
void repeat(const void* element, std::size_t element_size, std::int64_t count, void* out);

/// The strides of a dense tensor.
Dims dense_strides(const Shape& shape);

}  // namespace tfcpp::kernels
