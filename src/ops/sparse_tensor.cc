#include "tfcpp/ops/sparse_tensor.h"

#include <ostream>

#include "ops/arguments.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

Tensor as_int64(const Operand& operand) {
  const Tensor tensor = operand.to_tensor(int64);
  if (!is_integer(tensor.dtype()))
    throw InvalidArgumentError("SparseTensor: expected integer indices and dense_shape, got ", tensor.dtype());
  return cast(tensor, int64);
}

std::int64_t vector_size(const Tensor& vector) { return vector.rank() == 1 ? vector.shape()[0] : -1; }

}  // namespace

SparseTensor::SparseTensor(const Operand& indices, const Operand& values, const Operand& dense_shape)
    : indices_(as_int64(indices)), values_(values.to_tensor()), dense_shape_(as_int64(dense_shape)) {
  if (!values_.shape().is_compatible_with({-1}) || !dense_shape_.shape().is_compatible_with({-1}) ||
      !indices_.shape().is_compatible_with({vector_size(values_), vector_size(dense_shape_)})) {
    throw InvalidArgumentError("SparseTensor: expected indices, values and dense_shape of shapes (N, rank), (N,) and ",
                               "(rank,), got ", indices_.shape(), ", ", values_.shape(), " and ", dense_shape_.shape());
  }
}

Shape SparseTensor::shape() const {
  if (const auto dims = static_ints(dense_shape_)) return *dims;
  const std::int64_t rank = std::max(vector_size(dense_shape_), indices_.rank() == 2 ? indices_.shape()[1] : -1);
  return rank < 0 ? Shape::unknown() : Shape(Dims(rank, -1));
}

SparseTensor operator*(const SparseTensor& a, const Operand& b) {
  return a.with_values(raw_ops::SparseDenseCwiseMul(a.indices(), a.values(), a.dense_shape(), b.to_tensor(a.dtype())));
}

SparseTensor operator/(const SparseTensor& a, const Operand& b) {
  const Tensor divisor = b.to_tensor(a.dtype());
  const bool integers = is_integer(a.dtype()) && divisor.dtype() == a.dtype();
  const auto real = [&](const Tensor& x) { return integers ? x / 1 : x; };
  return a.with_values(raw_ops::SparseDenseCwiseDiv(a.indices(), real(a.values()), a.dense_shape(), real(divisor)));
}

std::ostream& operator<<(std::ostream& out, const SparseTensor& tensor) {
  return out << "SparseTensor(indices=" << tensor.indices() << ", values=" << tensor.values()
             << ", dense_shape=" << tensor.dense_shape() << ')';
}

}  // namespace tfcpp
