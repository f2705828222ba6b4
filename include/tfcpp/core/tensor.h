#pragma once

#include <algorithm>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "tfcpp/core/buffer.h"
#include "tfcpp/core/dtype.h"
#include "tfcpp/core/error.h"
#include "tfcpp/core/index.h"
#include "tfcpp/core/shape.h"

namespace tfcpp {

class Feeds;
struct TensorIndex;
namespace graph {
struct Node;
}

namespace detail {

struct TensorData {
  TensorSpec spec;
  Buffer buffer;
  graph::Node* node = nullptr;  // Set in place of `buffer` when the tensor is symbolic.
};

}  // namespace detail

/// An immutable array, or a graph's promise of one. Copies are cheap and share memory.
class Tensor {
 public:
  /// No tensor, as Python's `None`: the gradient of an unconnected source, for one.
  Tensor() = default;
  /// A tensor over `buffer`, which must be large enough for it.
  Tensor(DType dtype, const Shape& shape, Buffer buffer);
  explicit Tensor(std::shared_ptr<detail::TensorData> data) : data_(std::move(data)) {}

  /// A tensor whose elements are to be written through `mutable_values` or `mutable_bytes`.
  static Tensor uninitialized(DType dtype, const Shape& shape);

  /// A copy of `values`, with their own element type. It is a vector unless `shape` is given.
  template <std::ranges::sized_range Range, Element T = std::ranges::range_value_t<Range>>
  static Tensor copy_of(const Range& values, const std::optional<Shape>& shape = {}) {
    Tensor tensor = uninitialized(dtype_of<T>, shape_for(std::ranges::size(values), shape));
    std::copy(std::ranges::begin(values), std::ranges::end(values), tensor.mutable_values<T>().begin());
    return tensor;
  }

  /// Shares the caller's memory, which must not change until `release` is called. `release` is called once.
  /// Memory that is not aligned to `Buffer::alignment` is copied, and released at once.
  template <class T, std::size_t N>
    requires Element<std::remove_const_t<T>>
  static Tensor borrow(std::span<T, N> values, const Shape& shape, std::function<void()> release = {}) {
    return borrow(dtype_of<std::remove_const_t<T>>, values.data(), values.size(), shape, std::move(release));
  }

  bool defined() const { return data_ != nullptr; }
  /// Whether this is a graph's tensor, which has no values until the graph runs.
  bool is_symbolic() const { return data().node != nullptr; }
  const TensorSpec& spec() const { return data().spec; }
  DType dtype() const { return spec().dtype; }
  const Shape& shape() const { return spec().shape; }
  int rank() const { return shape().rank(); }
  std::int64_t size() const { return shape().num_elements(); }

  /// The elements in row-major order. `T` must match the dtype. The span lasts as long as the tensor.
  template <Element T>
  std::span<const T> values() const& {
    return {static_cast<const T*>(elements(dtype_of<T>)), static_cast<std::size_t>(size())};
  }
  template <Element T>
  std::span<const T> values() const&& = delete;  // The span would dangle: use to_vector.

  /// The elements for writing, copied first if anyone shares them. Finish writing before you copy or use the tensor.
  template <Element T>
  std::span<T> mutable_values() {
    elements(dtype_of<T>);
    return {static_cast<T*>(unshare()), static_cast<std::size_t>(size())};
  }

  template <Element T>
  std::vector<T> to_vector() const {
    const auto view = values<T>();
    return {view.begin(), view.end()};
  }

  /// The only element.
  template <Element T>
  T item() const {
    if (values<T>().size() != 1) throw InvalidArgumentError("item: expected one element, got shape ", shape());
    return values<T>()[0];
  }

  /// One element, by a position on each axis.
  template <Element T>
  T at(std::initializer_list<std::int64_t> position) const {
    const auto view = values<T>();
    return view[offset_of(position)];
  }

  /// The memory of a tensor of plain elements.
  std::span<const std::byte> bytes() const;
  std::span<std::byte> mutable_bytes();
  const Buffer& buffer() const;

  /// Indexes the first axis.
  Tensor operator[](const Index& index) const { return subscript({index}); }
  /// Indexes several axes: `x(tf::all, tf::slice(1, 5), tf::newaxis)`.
  template <std::convertible_to<Index>... Indices>
  Tensor operator()(const Indices&... indices) const {
    return subscript({Index(indices)...});
  }
  Tensor subscript(const std::vector<Index>& indices) const;
  /// The same, where a position or a bound is a scalar tensor. A bool tensor alone is a mask.
  template <std::convertible_to<TensorIndex> T>
    requires(!std::convertible_to<T, Index>)
  Tensor operator[](const T& index) const {
    return subscript_by_tensors({index});
  }
  template <std::convertible_to<TensorIndex>... Indices>
    requires(!(std::convertible_to<Indices, Index> && ...))
  Tensor operator()(const Indices&... indices) const {
    return subscript_by_tensors({indices...});
  }

  /// A symbolic tensor's name in its graph: "operation:index".
  std::string name() const;
  /// Which of its operation's outputs a symbolic tensor is.
  int value_index() const;
  /// The device of a symbolic tensor's operation, which may be unset. An eager tensor's elements are on the CPU.
  std::string device() const;
  /// Adds to what is known of a symbolic tensor's shape. Of an eager tensor it only checks that.
  void set_shape(const Shape& known) const;
  /// An eager tensor as it is, or a symbolic one's value in the default session.
  Tensor eval() const;
  Tensor eval(const Feeds& feeds) const;

  /// The identity that copies share. Tapes follow tensors by it.
  const void* id() const { return data_.get(); }
  const std::shared_ptr<detail::TensorData>& shared_data() const { return data_; }

 private:
  static Tensor borrow(DType dtype, const void* data, std::size_t count, const Shape& shape,
                       std::function<void()> release);
  static Shape shape_for(std::size_t count, const std::optional<Shape>& shape);
  [[noreturn]] static void throw_undefined();

  const detail::TensorData& data() const {
    if (!data_) throw_undefined();
    return *data_;
  }
  const void* elements(DType expected) const;
  std::size_t offset_of(std::initializer_list<std::int64_t> position) const;
  void* unshare();
  Tensor subscript_by_tensors(std::initializer_list<TensorIndex> indices) const;

  std::shared_ptr<detail::TensorData> data_;
};

/// A subscript in which tensors may stand for the position or the bounds. `tf::slice` makes the second kind.
struct TensorIndex {
  TensorIndex(const Index& fixed, Tensor from = {}, Tensor to = {})
      : index(fixed), start(std::move(from)), stop(std::move(to)) {}
  TensorIndex(Tensor position) : index(0), start(std::move(position)) {}
  template <std::integral T>
  TensorIndex(T position) : index(position) {}

  Index index;
  Tensor start;
  Tensor stop;
};

/// The values as NumPy prints them.
std::string to_string(const Tensor& tensor);
/// Prints as Python does: `tf.Tensor([1. 2.], shape=(2,), dtype=float32)`.
std::ostream& operator<<(std::ostream& out, const Tensor& tensor);

}  // namespace tfcpp
