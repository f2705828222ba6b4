// The operators and subscripts that core/ declares.
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

using Binary = Tensor (*)(const Tensor&, const Tensor&, const NameOptions&);

Tensor logical_or_bitwise(Binary logical, Binary bitwise, const Operand& a, const Operand& b) {
  const DType dtype = Operand::common_dtype(a, b);
  return (dtype == bool_ ? logical : bitwise)(a.to_tensor(dtype), b.to_tensor(dtype), {});
}

Tensor logical_xor(const Tensor& a, const Tensor& b, const NameOptions& options) { return not_equal(a, b, options); }

}  // namespace

Tensor operator+(const Operand& a, const Operand& b) { return add(a, b); }
Tensor operator-(const Operand& a, const Operand& b) { return subtract(a, b); }
Tensor operator*(const Operand& a, const Operand& b) {
  return Operand::common_dtype(a, b) == bool_ ? logical_and(a, b) : multiply(a, b);
}
Tensor operator/(const Operand& a, const Operand& b) { return divide(a, b); }
Tensor operator%(const Operand& a, const Operand& b) { return floormod(a, b); }
Tensor operator<(const Operand& a, const Operand& b) { return less(a, b); }
Tensor operator<=(const Operand& a, const Operand& b) { return less_equal(a, b); }
Tensor operator>(const Operand& a, const Operand& b) { return greater(a, b); }
Tensor operator>=(const Operand& a, const Operand& b) { return greater_equal(a, b); }
Tensor operator==(const Operand& a, const Operand& b) { return equal(a, b); }
Tensor operator!=(const Operand& a, const Operand& b) { return not_equal(a, b); }
Tensor operator&(const Operand& a, const Operand& b) {
  return logical_or_bitwise(raw_ops::LogicalAnd, raw_ops::BitwiseAnd, a, b);
}
Tensor operator|(const Operand& a, const Operand& b) {
  return logical_or_bitwise(raw_ops::LogicalOr, raw_ops::BitwiseOr, a, b);
}
Tensor operator^(const Operand& a, const Operand& b) {
  return logical_or_bitwise(logical_xor, raw_ops::BitwiseXor, a, b);
}
Tensor operator~(const Tensor& x) { return x.dtype() == bool_ ? logical_not(x) : raw_ops::Invert(x); }
Tensor operator-(const Tensor& x) { return negative(x); }

Tensor Tensor::subscript(const std::vector<Index>& indices) const {
  constexpr std::size_t kMaskBits = 31;
  if (indices.size() > kMaskBits)
    throw InvalidArgumentError("A subscript has at most ", kMaskBits, " parts, got ", indices.size());
  Dims begin;
  Dims end;
  Dims strides;
  raw_ops::StridedSliceOptions masks;
  for (const Index& index : indices) {
    const std::int64_t bit = std::int64_t{1} << begin.size();
    const bool position = index.kind == Index::Kind::position;
    begin.push_back(index.start.value_or(0));
    end.push_back(position ? std::min(begin.back(), INT64_MAX - 1) + 1 : index.stop.value_or(0));
    strides.push_back(index.step);
    if (position) masks.shrink_axis_mask |= bit;
    if (index.kind == Index::Kind::new_axis) masks.new_axis_mask |= bit;
    if (index.kind == Index::Kind::ellipsis) masks.ellipsis_mask |= bit;
    if (index.kind == Index::Kind::range && !index.start) masks.begin_mask |= bit;
    if (index.kind == Index::Kind::range && !index.stop) masks.end_mask |= bit;
  }
  return raw_ops::StridedSlice(*this, copy_of(begin), copy_of(end), copy_of(strides), masks);
}

}  // namespace tfcpp
