#include "tfcpp/keras/layers/core.h"

#include "keras/config/builtin.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace layers {

Identity::Identity(const LayerOptions& options) : Identity(layer_setup(options)) {}
Identity::Identity(const LayerSetup& setup) : Layer(setup) { support_masking(); }
Tensors Identity::call_list(const Tensors& inputs, const CallOptions& /*options*/) { return inputs; }

ActivityRegularization::ActivityRegularization(const ActivityRegularizationOptions& options)
    : Identity(LayerSetup({options.trainable, options.dtype, options.name}, arguments(options),
                          regularizers::l1_l2({options.l1, options.l2}))) {}

Masking::Masking(const MaskingOptions& options) : Layer(layer_setup(options)), mask_value_(options.mask_value) {}

Tensor Masking::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor real = is_floating(inputs.dtype()) ? inputs : cast(inputs, float64);
  const Tensor kept = reduce_any(real != mask_value_, {.axis = -1});
  return with_mask(where(expand_dims(kept, -1), inputs, 0), kept);
}

Handle<Identity> identity(const LayerOptions& options) { return make<Identity>(options); }
Handle<ActivityRegularization> activity_regularization(const ActivityRegularizationOptions& options) {
  return make<ActivityRegularization>(options);
}
Handle<Masking> masking(const MaskingOptions& options) { return make<Masking>(options); }

}  // namespace layers

ClassList core_layer_classes() {
  return {builtin<layers::identity>(), builtin<layers::activity_regularization>(), builtin<layers::masking>()};
}

}  // namespace tfcpp::keras
