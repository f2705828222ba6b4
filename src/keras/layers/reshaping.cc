#include "tfcpp/keras/layers/reshaping.h"

#include <algorithm>

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace layers {
namespace {

/// Gives each sample the shape `target`, of which one size may be -1.
Tensor reshape_samples(const Tensor& x, std::vector<std::int64_t> target) {
  const std::int64_t count = x.shape()[slice(1, none)].num_elements();
  if (const auto free = std::ranges::find(target, -1); free != target.end() && count >= 0) {
    *free = 1;
    *free = count / std::max<std::int64_t>(1, Shape(target).num_elements());
  }
  const Shape sample = target;
  if (count >= 0 && sample.num_elements() != count)
    throw InvalidArgumentError("the ", count, " elements of a sample do not fit the target shape");
  // A constant shape, where only the batch size is left to find.
  if (count > 0) {
    target.insert(target.begin(), -1);
    return tfcpp::reshape(x, target);
  }
  const Tensor result = tfcpp::reshape(x, Sizes{size_of_axis(x, 0), cast(Tensor::copy_of(target), int32)});
  result.set_shape(Shape{x.shape()[0]}.concatenate(sample));
  return result;
}

}  // namespace

Flatten::Flatten(const FlattenOptions& options) : Layer(layer_setup(options)), order_(options.data_format) {
  set_input_spec(InputSpec{.min_ndim = 1});
}

Tensor Flatten::call(const Tensor& inputs, const CallOptions& /*options*/) {
  if (order_ == ChannelOrder::channels_last || rank_of(inputs.shape()) < 3) return reshape_samples(inputs, {-1});
  std::vector<std::int64_t> order = other_axes(inputs.shape(), {1});
  order.push_back(1);
  return reshape_samples(transpose(inputs, {.perm = order}), {-1});
}

Reshape::Reshape(const std::vector<std::int64_t>& target_shape, const LayerOptions& options)
    : Layer(layer_setup(options, "target_shape", target_shape)), target_(target_shape) {
  if (std::ranges::count(target_, -1) > 1 || std::ranges::any_of(target_, [](auto size) { return size < -1; }))
    throw InvalidArgumentError("Reshape: expected sizes, of which one may be -1, got ", detail::join(target_));
  set_input_spec(InputSpec{.min_ndim = 1});
}

Tensor Reshape::call(const Tensor& inputs, const CallOptions& /*options*/) { return reshape_samples(inputs, target_); }

Permute::Permute(const std::vector<std::int64_t>& dims, const LayerOptions& options)
    : Layer(layer_setup(options, "dims", dims)), order_(dims) {
  order_.insert(order_.begin(), 0);
  const int rank = static_cast<int>(order_.size());
  if (!std::ranges::is_permutation(order_, std::views::iota(0, rank)))
    throw InvalidArgumentError("Permute: expected an order of the axes 1 to ", rank - 1, ", got ", detail::join(dims));
  set_input_spec(InputSpec{.ndim = rank});
}

Tensor Permute::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return transpose(inputs, {.perm = order_});
}

RepeatVector::RepeatVector(std::int64_t n, const LayerOptions& options)
    : Layer(layer_setup(options, "n", n)), n_(require_positive(n, "RepeatVector's n")) {
  set_input_spec(InputSpec{.ndim = 2});
}

Tensor RepeatVector::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return tile(expand_dims(inputs, 1), {1, n_, 1});
}

Handle<Flatten> flatten(const FlattenOptions& options) { return make<Flatten>(options); }
Handle<Reshape> reshape(const std::vector<std::int64_t>& target_shape, const LayerOptions& options) {
  return make<Reshape>(target_shape, options);
}
Handle<Permute> permute(const std::vector<std::int64_t>& dims, const LayerOptions& options) {
  return make<Permute>(dims, options);
}
Handle<RepeatVector> repeat_vector(std::int64_t n, const LayerOptions& options) {
  return make<RepeatVector>(n, options);
}

}  // namespace layers

ClassList reshaping_classes() {
  return {builtin<layers::flatten>(), builtin<layers::reshape>("target_shape"), builtin<layers::permute>("dims"),
          builtin<layers::repeat_vector>("n")};
}

}  // namespace tfcpp::keras
