#include "keras/config/builtin.h"
#include "tfcpp/keras/random.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::keras {
namespace {

class LayerScale : public Layer {
 public:
  LayerScale(double initial, std::int64_t size, const LayerOptions& options)
      : Layer(layer_setup(options, "init_values", initial, "projection_dim", size)), initial_(initial), size_(size) {}

 private:
  void build(const Shape& /*input_shape*/) override {
    gamma_ = add_weight({size_}, {.initializer = initializers::constant(initial_), .name = "gamma"});
  }
  Tensor call(const Tensor& inputs, const CallOptions& /*options*/) override { return inputs * read(gamma_.value()); }

  double initial_;
  std::int64_t size_;
  std::optional<Variable> gamma_;
};

/// Drops whole samples.
class StochasticDepth : public Layer {
 public:
  StochasticDepth(double rate, const LayerOptions& options)
      : Layer(layer_setup(options, "drop_path_rate", rate)), kept_(1 - rate) {}

 private:
  Tensor call(const Tensor& inputs, const CallOptions& options) override {
    if (!options.training) return inputs;
    Tensor draws = random::stateless_uniform({shape(inputs)[0]}, seeds_.next());
    while (draws.rank() < inputs.rank()) draws = expand_dims(draws, -1);
    return inputs / kept_ * cast(floor(draws + kept_), inputs.dtype());
  }

  double kept_;
  SeedGenerator seeds_;
};

class CustomScaleLayer : public Layer {
 public:
  CustomScaleLayer(double scale, const LayerOptions& options)
      : Layer(layer_setup(options, "scale", scale)), scale_(scale) {}

 private:
  Tensors call_list(const Tensors& inputs, const CallOptions& /*options*/) override {
    return inputs[0] + inputs[1] * scale_;
  }

  double scale_;
};

Handle<LayerScale> layer_scale(double initial, std::int64_t size, const LayerOptions& options) {
  return make<LayerScale>(initial, size, options);
}
template <class T>
Handle<T> from_number(double number, const LayerOptions& options) {
  return make<T>(number, options);
}

}  // namespace

ClassList application_classes() {
  return {builtin<layer_scale>("init_values", "projection_dim"),
          builtin<from_number<StochasticDepth>>("drop_path_rate"), builtin<from_number<CustomScaleLayer>>("scale")};
}

}  // namespace tfcpp::keras
