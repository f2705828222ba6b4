#include "tfcpp/keras/layers/rescaling.h"

#include <algorithm>

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace layers {
namespace {

Tensor constant_of(const Operand& value, DType dtype) {
  const Scope eager = init_scope();
  return cast(value.to_tensor(float64), dtype);
}

/// Even those that were given have their shape only once the layer is built.
void require_statistics(const Normalization& layer) {
  if (layer.built()) return;
  throw FailedPreconditionError("Normalization '", layer.name(), "' has no statistics yet. Call adapt, or the layer");
}

/// The moments of all batches so far, in float64, so that their number costs no precision.
struct RunningMoments {
  void add(const Tensor& batch, const std::vector<std::int64_t>& axes) {
    const auto size = static_cast<double>(select_axes(batch.shape(), axes).num_elements());
    if (size == 0) return;
    const nn::Moments fresh = nn::moments(cast(batch, float64), axes);
    count += size;
    const double share = size / count;
    const Tensor shift = fresh.mean - mean;
    variance = (1 - share) * (variance + share * square(shift)) + share * fresh.variance;
    mean += share * shift;
  }

  double count = 0;
  Tensor mean = constant_of(0, float64);
  Tensor variance = mean;
};

}  // namespace

Rescaling::Rescaling(const Operand& scale, const RescalingOptions& options)
    : Layer(layer_setup(options, "scale", scale)), scale_(constant_of(scale, compute_dtype())) {
  support_masking();
  const Tensor offset = constant_of(options.offset, float64);
  if (offset.rank() > 0 || offset.item<double>() != 0) offset_ = constant_of(offset, compute_dtype());
}

Tensor Rescaling::call(const Tensor& inputs, const CallOptions& /*options*/) {
  Tensor scale = scale_;
  if (scale.rank() > 0 && backend::image_data_format() == ChannelOrder::channels_first) {
    while (scale.rank() < 3) scale = expand_dims(scale, -1);
  }
  const Tensor scaled = cast(inputs, compute_dtype()) * scale;
  return offset_.defined() ? scaled + offset_ : scaled;
}

Normalization::Normalization(const NormalizationOptions& options)
    : Layer(layer_setup(options)), axes_(options.axis.list()), invert_(options.invert) {
  support_masking();
  const bool has_mean = options.mean.to_tensor().defined();
  if (has_mean != options.variance.to_tensor().defined())
    throw InvalidArgumentError("Normalization: expected both a mean and a variance, or neither");
  if (has_mean) given_ = {constant_of(options.mean, dtype()), constant_of(options.variance, dtype())};
}

void Normalization::build(const Shape& input_shape) {
  const std::vector<std::int64_t> in_order = other_axes(input_shape, other_axes(input_shape, axes_));
  const Shape sizes = select_axes(input_shape, in_order);
  if (!sizes.is_fully_defined()) throw InvalidArgumentError("expected the sizes of its axes to be known, got ", sizes);
  for (Tensor& values : given_) values = broadcast_to(values, sizes);
  if (given_.empty()) {
    add_weight(sizes, {.initializer = "zeros", .trainable = false, .name = "mean"});
    add_weight(sizes, {.initializer = "ones", .trainable = false, .name = "variance"});
    // Python keeps this in files, and never counts with it.
    add_weight({}, {.initializer = "zeros", .dtype = int64, .trainable = false, .name = "count"});
  }
  axes_ = in_order;
  InputSpec spec;
  for (std::int64_t& axis : axes_) {
    // As its statistics broadcast, a sample without a batch axis works too.
    axis -= input_shape.rank();
    spec.axes[static_cast<int>(axis)] = input_shape[axis];
  }
  set_input_spec(spec);
}

Tensor Normalization::statistic(std::size_t index) const {
  return given_.empty() ? read(own_weights().at(index)) : cast(given_[index], compute_dtype());
}

Tensor Normalization::mean() const {
  require_statistics(*this);
  return statistic(0);
}

Tensor Normalization::variance() const {
  require_statistics(*this);
  return statistic(1);
}

Tensor Normalization::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor x = cast(inputs, compute_dtype());
  const Tensor centre = along_axes(statistic(0), x.shape(), axes_);
  const Tensor spread = math::maximum(sqrt(along_axes(statistic(1), x.shape(), axes_)), backend::epsilon());
  return invert_ ? centre + x * spread : (x - centre) / spread;
}

void Normalization::adapt_to(const std::function<Tensor()>& next_batch) {
  if (!given_.empty())
    throw FailedPreconditionError("Normalization '", name(), "' was given a mean and a variance, so it cannot adapt");
  RunningMoments moments;
  Shape checked = Shape::unknown();
  for (Tensor batch = next_batch(); batch.defined(); batch = next_batch()) {
    const std::vector<std::int64_t> reduced = other_axes(batch.shape(), axes_);
    const Shape shape = !reduced.empty() && reduced[0] == 0 ? batch.shape().with_dim(0, -1) : batch.shape();
    // This builds the layer, or else checks the batch against it.
    if (std::exchange(checked, shape) != shape) compute_output_shape(shape);
    moments.add(batch, reduced);
  }
  if (moments.count == 0) throw InvalidArgumentError("Normalization '", name(), "': expected samples to adapt to");
  const std::vector<Variable> adapted = own_weights();
  adapted[0].assign(cast(moments.mean, dtype()));
  adapted[1].assign(cast(moments.variance, dtype()));
}

void Normalization::adapt(const Tensor& data) {
  adapt_to([rest = data]() mutable { return std::exchange(rest, {}); });
}

void Normalization::adapt(const tfcpp::data::Dataset& data) {
  using Spec = tfcpp::data::ElementSpec;
  const Spec& element = data.element_spec();
  const Spec& features = element.kind == Spec::Kind::tuple ? element[0] : element;
  if (features.kind != Spec::Kind::tensor)
    throw InvalidArgumentError("Normalization: expected tensors, or tuples that start with one, got ", element);
  if (data.cardinality().item<std::int64_t>() == tfcpp::data::INFINITE_CARDINALITY)
    throw InvalidArgumentError("Normalization: expected a dataset that ends. Use take");
  constexpr int kBatchSize = 128;
  const tfcpp::data::Iterator batches(features.shape.rank() == 1 && !axes_.empty() ? data.batch(kBatchSize) : data);
  adapt_to([&] { return batches.next_components().value_or(std::vector<Tensor>(1))[0]; });
}

Handle<Rescaling> rescaling(const Operand& scale, const RescalingOptions& options) {
  return make<Rescaling>(scale, options);
}
Handle<Normalization> normalization(const NormalizationOptions& options) { return make<Normalization>(options); }

}  // namespace layers

ClassList rescaling_classes() { return {builtin<layers::rescaling>("scale"), builtin<layers::normalization>()}; }

}  // namespace tfcpp::keras
