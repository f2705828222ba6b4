#include "tfcpp/core/tensor.h"

#include <cstring>

namespace tfcpp {
namespace {

void require_fully_defined(const Shape& shape) {
  if (!shape.is_fully_defined()) throw InvalidArgumentError("A tensor with values needs a full shape, got ", shape);
}

/// The integer type in which a quantised type's elements are read.
DType readable_as(DType dtype) {
  switch (dtype) {
    case qint8:
    case int4:
      return int8;
    case quint8:
    case uint4:
      return uint8;
    case qint16:
      return int16;
    case quint16:
      return uint16;
    case qint32:
      return int32;
    default:
      return dtype;
  }
}

Tensor copy_elements(DType dtype, const Shape& shape, const void* source) {
  Tensor copy = Tensor::uninitialized(dtype, shape);
  if (dtype == string) {
    std::copy_n(static_cast<const std::string*>(source), copy.size(), static_cast<std::string*>(copy.buffer().data()));
  } else if (copy.size() > 0) {
    std::memcpy(copy.buffer().data(), source, copy.bytes().size());
  }
  return copy;
}

}  // namespace

Tensor::Tensor(DType dtype, const Shape& shape, Buffer buffer)
    : data_(std::make_shared_for_overwrite<detail::TensorData>()) {
  require_fully_defined(shape);
  data_->spec.shape = shape;
  data_->spec.dtype = dtype;
  data_->buffer = std::move(buffer);
}

Tensor Tensor::uninitialized(DType dtype, const Shape& shape) {
  require_fully_defined(shape);
  return {dtype, shape, Buffer::allocate(dtype, shape.num_elements())};
}

Tensor Tensor::borrow(DType dtype, const void* data, std::size_t count, const Shape& shape,
                      std::function<void()> release) {
  std::shared_ptr<const void> owner(data, [release = std::move(release)](const void*) {
    if (release) release();
  });
  shape_for(count, shape);
  const bool aligned = data != nullptr && reinterpret_cast<std::uintptr_t>(data) % Buffer::alignment == 0;
  return aligned ? Tensor(dtype, shape, Buffer::borrow(data, std::move(owner))) : copy_elements(dtype, shape, data);
}

Shape Tensor::shape_for(std::size_t count, const std::optional<Shape>& shape) {
  const auto elements = static_cast<std::int64_t>(count);
  if (shape && shape->num_elements() != elements) {
    throw InvalidArgumentError("Cannot make a tensor of shape ", *shape, " from ", count, " values");
  }
  return shape.value_or(Shape{elements});
}

void Tensor::throw_undefined() {
  throw InvalidArgumentError(
      "The tensor is undefined: it was never assigned, or is the gradient of an unconnected source");
}

const Buffer& Tensor::buffer() const {
  if (is_symbolic()) {
    throw FailedPreconditionError(
        "A symbolic tensor (", spec(),
        ") has no values. Return it from the traced function, or run its graph, and read the result");
  }
  return data_->buffer;
}

const void* Tensor::elements(DType expected) const {
  if (readable_as(dtype()) != expected) {
    throw InvalidArgumentError("Cannot read a tensor of dtype ", dtype(), " as ", expected,
                               ". Convert it with tf::cast first");
  }
  return buffer().data();
}

std::size_t Tensor::offset_of(std::initializer_list<std::int64_t> position) const {
  if (std::ssize(position) != rank()) {
    throw InvalidArgumentError("at: expected ", rank(), " indices for shape ", shape(), ", got ", position.size());
  }
  std::int64_t offset = 0;
  const std::int64_t* dim = shape().begin();
  for (const std::int64_t index : position) {
    if (index < -*dim || index >= *dim) {
      throw InvalidArgumentError("at: [", detail::join(position), "] is out of range for shape ", shape());
    }
    offset = offset * *dim + (index < 0 ? index + *dim : index);
    ++dim;
  }
  return offset;
}

std::span<const std::byte> Tensor::bytes() const {
  if (!is_plain(dtype())) throw InvalidArgumentError("A tensor of dtype ", dtype(), " is not plain bytes");
  return {static_cast<const std::byte*>(buffer().data()), size() * size_of(dtype())};
}

std::span<std::byte> Tensor::mutable_bytes() {
  const std::size_t count = bytes().size();
  return {static_cast<std::byte*>(unshare()), count};
}

void* Tensor::unshare() {
  if (data_.use_count() > 1 || !buffer().is_exclusive()) *this = copy_elements(dtype(), shape(), buffer().data());
  return buffer().data();
}

}  // namespace tfcpp
