#include "tfcpp/keras/model.h"

#include "keras/layer/state.h"
#include "keras/training/trainer.h"

namespace tfcpp::keras {

Model::Model(const LayerOptions& options) : Layer(options), trainer_(std::make_unique<Trainer>(*this)) {}
Model::~Model() = default;

void Model::build(const Shape& input_shape) {
  // Inside its own call, its layers are about to build themselves.
  if (call_path(*this).empty()) compute_output_spec(TensorSpec{input_shape, compute_dtype()});
}

void Model::compile(const CompileOptions& options) {
  trainer_->compile(options);
  restore_late();
}

bool Model::compiled() const { return trainer_->compiled(); }
Handle<Optimizer> Model::optimizer() const { return trainer_->settings().optimizer; }
Explanation Model::explain() const { return trainer_->explain(); }
void Model::forget_traces() { trainer_->forget_traces(); }

std::vector<Handle<Layer>> Model::layers() const {
  std::vector<Handle<Layer>> layers;
  for (const Child& child : children()) {
    if (std::ranges::find(layers, child.layer) == layers.end()) layers.push_back(child.layer);
  }
  return layers;
}

Handle<Layer> Model::get_layer(const std::string& name) const {
  std::vector<std::string> names;
  for (const Handle<Layer>& layer : layers()) {
    if (layer->name() == name) return layer;
    names.push_back(layer->name());
  }
  throw NotFoundError("Model '", this->name(), "' has no layer '", name, "'. Its layers are ", detail::join(names));
}

}  // namespace tfcpp::keras
