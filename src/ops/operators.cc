// The operators and subscripts that core/ declares.
#include "tfcpp/ops/bitwise.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

using Binary = Tensor (*)(const Operand&, const Operand&, const NameOptions&);

Tensor logical_or_bitwise(Binary logical, Binary on_bits, const Operand& a, const Operand& b) {
  return (Operand::common_dtype(a, b) == bool_ ? logical : on_bits)(a, b, {});
}

struct SliceArguments {
  Dims begin;
  Dims end;
  Dims strides;
  raw_ops::StridedSliceOptions masks;
};

SliceArguments slice_arguments(const std::vector<Index>& indices) {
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
  return {begin, end, strides, masks};
}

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
  return logical_or_bitwise(logical_and, bitwise::bitwise_and, a, b);
}
Tensor operator|(const Operand& a, const Operand& b) {
  return logical_or_bitwise(logical_or, bitwise::bitwise_or, a, b);
}
Tensor operator^(const Operand& a, const Operand& b) {
  return logical_or_bitwise(logical_xor, bitwise::bitwise_xor, a, b);
}
Tensor operator~(const Tensor& x) { return x.dtype() == bool_ ? logical_not(x) : bitwise::invert(x); }
Tensor operator-(const Tensor& x) { return negative(x); }

Tensor Tensor::subscript(const std::vector<Index>& indices) const {
  const auto [begin, end, strides, masks] = slice_arguments(indices);
  return raw_ops::StridedSlice(*this, copy_of(begin), copy_of(end), copy_of(strides), masks);
}

Tensor Tensor::subscript_by_tensors(std::initializer_list<TensorIndex> indices) const {
  const TensorIndex& first = *indices.begin();
  if (indices.size() == 1 && first.index.kind == Index::Kind::position && first.start.dtype() == bool_)
    return boolean_mask(*this, first.start);
  std::vector<Index> fixed;
  fixed.reserve(indices.size());
  for (const TensorIndex& part : indices) fixed.push_back(part.index);
  const auto [begin, end, strides, masks] = slice_arguments(fixed);
  const auto bound = [](const Tensor& given, std::int64_t otherwise) {
    if (!given.defined()) return Literal(otherwise).to_tensor();
    if (!is_integer(given.dtype()) || given.rank() > 0) {
      throw InvalidArgumentError("Expected a subscript to be a scalar integer, or one bool mask, got ", given.spec(),
                                 ". Use tf::gather to take several positions");
    }
    return cast(given, int64);
  };
  std::vector<Tensor> starts;
  std::vector<Tensor> stops;
  for (const TensorIndex& part : indices) {
    starts.push_back(bound(part.start, begin[stops.size()]));
    stops.push_back(part.index.kind == Index::Kind::position ? starts.back() + 1 : bound(part.stop, end[stops.size()]));
  }
  return raw_ops::StridedSlice(*this, stack(starts), stack(stops), copy_of(strides), masks);
}

}  // namespace tfcpp
