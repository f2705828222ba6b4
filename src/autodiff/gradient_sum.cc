#include "autodiff/gradient_sum.h"

#include "autodiff/formulas.h"

namespace tfcpp {

Tensor IndexedSlices::to_dense() const {
  if (!values.defined() || !indices.defined() || !dense_shape.defined())
    throw InvalidArgumentError("IndexedSlices: expected values, indices and dense_shape, but one is undefined");
  return raw_ops::UnsortedSegmentSum(values, indices, dense_shape[0]);
}

namespace autodiff {
namespace {

IndexedSlices merged(const std::vector<IndexedSlices>& parts) {
  if (parts.size() == 1) return parts[0];
  const bool wide = std::ranges::any_of(parts, [](const auto& part) { return part.indices.dtype() == int64; });
  std::vector<Tensor> values;
  std::vector<Tensor> indices;
  for (const IndexedSlices& part : parts) {
    values.push_back(part.values);
    indices.push_back(cast(part.indices, wide ? int64 : int32));
  }
  return {concat(values, 0), concat(indices, 0), parts[0].dense_shape};
}

}  // namespace

void GradientSum::add(const Gradient& gradient) {
  if (gradient.slices() != nullptr) {
    slices_.push_back(*gradient.slices());
    return;
  }
  const Tensor part = gradient.to_dense();
  dense_ = !dense_.defined() ? part : part.dtype() == variant ? add_n({dense_, part}) : dense_ + part;
}

Gradient GradientSum::total() const {
  if (slices_.empty()) return dense_;
  if (!dense_.defined()) return merged(slices_);
  return dense_ + merged(slices_).to_dense();
}

}  // namespace autodiff
}  // namespace tfcpp
