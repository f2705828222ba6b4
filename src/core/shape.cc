#include "tfcpp/core/shape.h"

#include <algorithm>
#include <ostream>

#include "tfcpp/core/error.h"

namespace tfcpp {

Shape::Shape(Dims dims) : dims_(std::move(dims)) {
  if (dims_.size() > max_rank) {
    throw InvalidArgumentError("A shape has at most ", max_rank, " dimensions, got ", dims_.size());
  }
  bool known = true;
  bool empty = false;
  for (const std::int64_t dim : dims_) {
    if (dim < -1) throw InvalidArgumentError("A dimension cannot be ", dim, ", in shape [", detail::join(dims_), "]");
    known = known && dim >= 0;
    empty = empty || dim == 0;
    if (dim > 0 && __builtin_mul_overflow(elements_, dim, &elements_)) {
      throw InvalidArgumentError("Shape [", detail::join(dims_), "] has more than 2^63 elements");
    }
  }
  if (empty) elements_ = 0;
  if (!known) elements_ = -1;
}

Shape Shape::unknown() {
  Shape shape;
  shape.has_rank_ = false;
  shape.elements_ = -1;
  return shape;
}

int Shape::axis_index(std::int64_t axis) const {
  if (!has_rank_ || axis < -rank() || axis >= rank()) {
    throw InvalidArgumentError("Axis ", axis, " is out of range for shape ", *this);
  }
  return static_cast<int>(axis < 0 ? axis + rank() : axis);
}

std::int64_t Shape::operator[](std::int64_t axis) const { return dims_[axis_index(axis)]; }

Shape Shape::operator[](const Index& range) const {
  if (range.kind != Index::Kind::range || range.step == 0)
    throw InvalidArgumentError("Expected a shape's subscript to be an integer, or a slice whose step is not 0");
  if (!has_rank_) return unknown();
  const bool forward = range.step > 0;
  const std::int64_t lowest = forward ? 0 : -1;
  const std::int64_t highest = lowest + rank();
  const auto resolve = [&](Index::Bound bound, std::int64_t open) {
    return bound ? std::clamp(*bound < 0 ? *bound + rank() : *bound, lowest, highest) : open;
  };
  const std::int64_t stop = resolve(range.stop, forward ? highest : lowest);
  const std::int64_t step = std::clamp<std::int64_t>(range.step, -max_rank, max_rank);
  Dims picked;
  for (std::int64_t i = resolve(range.start, forward ? lowest : highest); forward ? i < stop : i > stop; i += step)
    picked.push_back(dims_[i]);
  return picked;
}

std::vector<std::int64_t> Shape::as_list() const {
  if (!has_rank_) throw InvalidArgumentError("A shape of unknown rank has no list of dimensions. Use tf::shape");
  return {begin(), end()};
}

Shape Shape::concatenate(const Shape& other) const {
  if (!has_rank_ || !other.has_rank_) return unknown();
  Dims joined = dims_;
  for (const std::int64_t dim : other) joined.push_back(dim);
  return joined;
}

Shape Shape::with_rank(int rank) const {
  if (has_rank_ ? this->rank() != rank : rank < 0 || rank > max_rank)
    throw InvalidArgumentError("Expected rank ", rank, ", got shape ", *this);
  return has_rank_ ? *this : Shape(Dims(rank, -1));
}

Shape Shape::with_rank_at_least(int rank) const {
  if (has_rank_ && this->rank() < rank)
    throw InvalidArgumentError("Expected rank ", rank, " or more, got shape ", *this);
  return *this;
}

Shape Shape::with_rank_at_most(int rank) const {
  if (has_rank_ && this->rank() > rank)
    throw InvalidArgumentError("Expected rank ", rank, " or less, got shape ", *this);
  return *this;
}

bool Shape::is_compatible_with(const Shape& other) const {
  return !has_rank_ || !other.has_rank_ ||
         std::ranges::equal(dims_, other.dims_, [](auto a, auto b) { return a < 0 || b < 0 || a == b; });
}

Shape Shape::merge_with(const Shape& other) const {
  if (!is_compatible_with(other)) throw InvalidArgumentError("Shapes ", *this, " and ", other, " are not compatible");
  if (!has_rank_) return other;
  Dims merged = dims_;
  for (std::size_t i = 0; i < other.dims_.size(); ++i) merged[i] = std::max(merged[i], other.dims_[i]);
  return merged;
}

Shape Shape::with_dim(std::int64_t axis, std::int64_t size) const {
  Dims changed = dims_;
  changed[axis_index(axis)] = size;
  return changed;
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  if (!shape.has_rank()) return out << "<unknown>";
  out << '(';
  for (int i = 0; i < shape.rank(); ++i)
    out << (i > 0 ? ", " : "") << (shape[i] < 0 ? "None" : std::to_string(shape[i]));
  return out << (shape.rank() == 1 ? ",)" : ")");
}

std::ostream& operator<<(std::ostream& out, const TensorSpec& spec) { return out << spec.dtype << spec.shape; }

Shape broadcast_static_shape(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank()) return Shape::unknown();
  const Dims& shorter = (a.rank() < b.rank() ? a : b).dims();
  Dims result = (a.rank() < b.rank() ? b : a).dims();
  std::int64_t* aligned = result.end() - shorter.size();
  for (const std::int64_t dim : shorter) {
    std::int64_t& other = *aligned++;
    if (other == 1 || (other < 0 && dim != 1)) {
      other = dim;
    } else if (dim != 1 && dim >= 0 && dim != other) {
      throw InvalidArgumentError("Shapes ", a, " and ", b, " cannot be broadcast together");
    }
  }
  return result;
}

}  // namespace tfcpp
