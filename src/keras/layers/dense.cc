#include "tfcpp/keras/layers/dense.h"

#include "keras/config/builtin.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace layers {

void KernelLayer::resolve_options() {
  kernel_options_.initializer = kernel_options_.initializer.resolve();
  bias_options_.initializer = bias_options_.initializer.resolve();
  if (const auto& layer = activation_.layer()) register_layer("activation", *layer);
}

void KernelLayer::add_kernel(const Shape& shape, const Axes& input_axes, const Axes& output_axes) {
  WeightOptions options = kernel_options_;
  const Handle<Initializer> initializer = options.initializer.resolve();
  if (const auto* scaling = dynamic_cast<const initializers::VarianceScaling*>(&*initializer))
    options.initializer = scaling->with_default_axes(input_axes, output_axes);
  kernel_ = add_weight(shape, options);
}

const Variable& KernelLayer::kernel() const {
  if (!kernel_) throw FailedPreconditionError("Layer '", name(), "' has no kernel until it is built");
  return *kernel_;
}

const Variable& KernelLayer::bias() const {
  if (!bias_) throw FailedPreconditionError("Layer '", name(), "' is not built, or uses no bias");
  return *bias_;
}

Tensor KernelLayer::finish(const Tensor& product) const {
  if (!bias_) return activation_(product);
  return activation_(bias_->shape().rank() == 1 ? nn::bias_add(product, read(*bias_)) : product + read(*bias_));
}

Dense::Dense(std::int64_t units, const DenseOptions& options)
    : KernelLayer(layer_setup(options, "units", units), options),
      units_(require_positive(units, "Dense's units")),
      use_bias_(options.use_bias) {
  support_masking();
  set_input_spec(InputSpec{.min_ndim = 2});
}

void Dense::build(const Shape& input_shape) {
  add_kernel({input_shape[-1], units_});
  if (use_bias_) add_bias({units_});
  set_input_spec(InputSpec{.min_ndim = 2, .axes = {{-1, input_shape[-1]}}});
}

Tensor Dense::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return finish(matmul(cast(inputs, compute_dtype()), read(kernel())));
}

Handle<Dense> dense(std::int64_t units, const DenseOptions& options) { return make<Dense>(units, options); }

}  // namespace layers

ClassList dense_classes() { return {builtin<layers::dense>("units")}; }

}  // namespace tfcpp::keras
