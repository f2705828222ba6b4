#pragma once

#include <cstdint>
#include <iosfwd>
#include <vector>

#include "tfcpp/core/dtype.h"
#include "tfcpp/core/index.h"
#include "tfcpp/core/small_vector.h"

namespace tfcpp {

using Dims = SmallVector<std::int64_t, 6>;

/// A tensor's dimensions. In a graph, -1 is an unknown dimension, and the rank may be unknown too.
class Shape {
 public:
  static constexpr int max_rank = 254;

  /// A scalar's shape.
  Shape() = default;
  Shape(std::initializer_list<std::int64_t> dims) : Shape(Dims(dims)) {}
  Shape(const std::vector<std::int64_t>& dims) : Shape(Dims(dims.begin(), dims.end())) {}
  Shape(Dims dims);
  static Shape unknown();

  bool has_rank() const { return has_rank_; }
  /// The number of dimensions, or -1 if it is unknown.
  int rank() const { return has_rank_ ? static_cast<int>(dims_.size()) : -1; }
  /// One dimension. A negative `axis` counts from the end.
  std::int64_t operator[](std::int64_t axis) const;
  /// Some of the dimensions: `shape[tf::slice(1, tf::none)]`.
  Shape operator[](const Index& range) const;
  const Dims& dims() const { return dims_; }
  /// The dimensions. The rank must be known.
  std::vector<std::int64_t> as_list() const;
  const std::int64_t* begin() const { return dims_.begin(); }
  const std::int64_t* end() const { return dims_.end(); }

  bool is_fully_defined() const { return elements_ >= 0; }
  /// The product of the dimensions, or -1 if one is unknown.
  std::int64_t num_elements() const { return elements_; }
  /// Whether one tensor could have both shapes.
  bool is_compatible_with(const Shape& other) const;
  /// All that either shape knows. They must be compatible.
  Shape merge_with(const Shape& other) const;
  /// This shape with one dimension replaced.
  Shape with_dim(std::int64_t axis, std::int64_t size) const;
  /// This shape's dimensions, and then those of `other`.
  Shape concatenate(const Shape& other) const;
  // Each gives this shape, if it can have such a rank, and otherwise throws.
  Shape with_rank(int rank) const;
  Shape with_rank_at_least(int rank) const;
  Shape with_rank_at_most(int rank) const;
  void assert_has_rank(int rank) const { with_rank(rank); }
  /// `axis` counted from the front, after a range check.
  int axis_index(std::int64_t axis) const;

  friend bool operator==(const Shape& a, const Shape& b) { return a.has_rank_ == b.has_rank_ && a.dims_ == b.dims_; }

 private:
  Dims dims_;
  std::int64_t elements_ = 1;
  bool has_rank_ = true;
};

/// Prints as Python does: `(2, None)`.
std::ostream& operator<<(std::ostream& out, const Shape& shape);

/// The shape that `a` and `b` broadcast to.
Shape broadcast_static_shape(const Shape& a, const Shape& b);

/// A tensor's shape and dtype, without its values.
struct TensorSpec {
  Shape shape{};
  DType dtype = float32;

  friend bool operator==(const TensorSpec&, const TensorSpec&) = default;
};

std::ostream& operator<<(std::ostream& out, const TensorSpec& spec);

}  // namespace tfcpp
