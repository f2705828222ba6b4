#include "engine/tensor_list.h"

namespace tfcpp::engine {

/// Holds index 0. Index `i` above that is in child `(i - 1) % kFanOut`, as `(i - 1) / kFanOut`.
struct SparseTensors::Node {
  Tensor value;
  std::array<SparseTensors, kFanOut> children;
};

Tensor SparseTensors::at(std::int64_t index) const {
  if (!root_) return {};
  return index == 0 ? root_->value : root_->children[(index - 1) % kFanOut].at((index - 1) / kFanOut);
}

SparseTensors SparseTensors::with(std::int64_t index, const Tensor& value) const {
  const auto node = root_ ? std::make_shared<Node>(*root_) : std::make_shared<Node>();
  if (index == 0) {
    node->value = value;
  } else {
    SparseTensors& child = node->children[(index - 1) % kFanOut];
    child = child.with((index - 1) / kFanOut, value);
  }
  SparseTensors changed;
  changed.root_ = node;
  return changed;
}

SparseTensors SparseTensors::merged(const SparseTensors& other,
                                    const std::function<Tensor(const Tensor&, const Tensor&)>& combine) const {
  if (!root_ || !other.root_) return root_ ? *this : other;
  const Tensor& a = root_->value;
  const Tensor& b = other.root_->value;
  const auto node = std::make_shared<Node>();
  node->value = !a.defined() ? b : !b.defined() ? a : combine(a, b);
  for (int i = 0; i < kFanOut; ++i) node->children[i] = root_->children[i].merged(other.root_->children[i], combine);
  SparseTensors both;
  both.root_ = node;
  return both;
}

Tensor TensorList::at(std::int64_t index, const Shape& asked_shape) const {
  if (Tensor item = items.at(index); item.defined()) return item;
  const Tensor like = zero_like.at(index);
  if (dtype == variant) return like.defined() && of(like) != nullptr ? of(like)->zeros_like().tensor() : Tensor();
  if (!element_shape.is_compatible_with(asked_shape)) return {};
  const Shape shape = like.defined() ? like.shape() : element_shape.merge_with(asked_shape);
  if (!shape.is_fully_defined() || !is_plain(dtype)) return {};
  Tensor zeros = Tensor::uninitialized(dtype, shape);
  std::ranges::fill(zeros.mutable_bytes(), std::byte{});
  return zeros;
}

TensorList TensorList::zeros_like() const {
  TensorList zeros(dtype, element_shape, length);
  zeros.zero_like = items.merged(zero_like, [](const Tensor& item, const Tensor&) { return item; });
  return zeros;
}

}  // namespace tfcpp::engine
