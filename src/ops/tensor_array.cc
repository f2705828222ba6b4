#include "tfcpp/ops/tensor_array.h"

#include "ops/arguments.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

Tensor as_index(const Operand& index) {
  const Tensor given = index.to_tensor(int32);
  if (!is_integer(given.dtype()))
    throw InvalidArgumentError("TensorArray: expected an index or a size to be an integer, got ", given.dtype());
  return cast(given, int32);
}

TensorSpec row_of(const Tensor& rows) {
  if (rows.rank() == 0) throw InvalidArgumentError("TensorArray: expected a tensor with rows, got a scalar");
  return {rows.rank() < 0 ? Shape::unknown() : Shape(Dims(rows.shape().begin() + 1, rows.shape().end())), rows.dtype()};
}

}  // namespace

TensorArray::TensorArray(DType dtype, const TensorArrayOptions& options)
    : dtype_(dtype),
      dynamic_size_(options.dynamic_size),
      infer_shape_(options.infer_shape),
      element_shape_(options.element_shape) {
  const Tensor size = as_index(options.size);
  if (const auto known = static_ints(size); known && known->size() == 1 && !dynamic_size_) static_size_ = (*known)[0];
  flow_ = raw_ops::TensorListReserve(partial_shape(element_shape_), size, dtype);
}

TensorArray TensorArray::holding(const TensorSpec& element) const {
  if (element.dtype != dtype_ || !element.shape.is_compatible_with(element_shape_)) {
    throw InvalidArgumentError("TensorArray: expected elements of ", TensorSpec{element_shape_, dtype_}, ", got ",
                               element);
  }
  TensorArray next = *this;
  if (infer_shape_) next.element_shape_ = element_shape_.merge_with(element.shape);
  return next;
}

TensorArray TensorArray::write(const Operand& index, const Operand& value) const {
  const Tensor item = value.to_tensor(dtype_);
  TensorArray next = holding(item.spec());
  next.flow_ =
      raw_ops::TensorListSetItem(flow_, as_index(index), item, {.resize_if_index_out_of_bounds = dynamic_size_});
  return next;
}

TensorArray TensorArray::unstack(const Tensor& value) const {
  TensorArray next = holding(row_of(value));
  next.static_size_ = dynamic_size_ || value.rank() < 0 ? -1 : value.shape()[0];
  next.flow_ = raw_ops::TensorListFromTensor(value, partial_shape(next.element_shape_));
  return next;
}

TensorArray TensorArray::scatter(const Operand& indices, const Tensor& value) const {
  TensorArray next = holding(row_of(value));
  next.static_size_ = -1;  // A scatter makes the list as long as its indices need.
  next.flow_ = raw_ops::TensorListScatterIntoExistingList(flow_, value, as_index(indices));
  return next;
}

Tensor TensorArray::with_static_shape(const Tensor& elements, std::optional<std::int64_t> count) const {
  if (!element_shape_.has_rank()) return elements;
  elements.set_shape(count ? Shape{*count}.concatenate(element_shape_) : element_shape_);
  return elements;
}

Tensor TensorArray::read(const Operand& index) const {
  return with_static_shape(raw_ops::TensorListGetItem(flow_, as_index(index), partial_shape(element_shape_), dtype_),
                           std::nullopt);
}

Tensor TensorArray::stack() const {
  return with_static_shape(
      raw_ops::TensorListStack(flow_, partial_shape(element_shape_), dtype_, {.num_elements = static_size_}),
      static_size_);
}

Tensor TensorArray::gather(const Operand& indices) const {
  const Tensor list = as_index(indices);
  return with_static_shape(raw_ops::TensorListGather(flow_, list, partial_shape(element_shape_), dtype_),
                           list.rank() == 1 ? list.shape()[0] : -1);
}

Tensor TensorArray::size() const { return raw_ops::TensorListLength(flow_); }

void TensorArray::generalize(const TensorArray& other) {
  dynamic_size_ = dynamic_size_ || other.dynamic_size_;
  infer_shape_ = infer_shape_ && other.infer_shape_;
  element_shape_ = common_shape(element_shape_, other.element_shape_);
  if (static_size_ != other.static_size_) static_size_ = -1;
}

}  // namespace tfcpp
