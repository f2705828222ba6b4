// A model as a SavedModel for inference.
#include <algorithm>
#include <cctype>

#include "keras/support/naming.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/keras/model.h"
#include "tfcpp/keras/saving.h"
#include "tfcpp/saving/saved_model.h"

namespace tfcpp::keras {
namespace {

using saved_model::NamedFunction;

/// Weights under their paths, without the optimizer that the model would bring along.
class Weights : public Trackable {
 public:
  Weights(const std::vector<Variable>& weights, bool trainable) : trainable_(trainable) {
    UniqueNames names;
    for (const Variable& weight : weights) children_.push_back({names.next(weight_info(weight).path), weight});
  }

  std::vector<TrackedChild> trackable_children() const override { return children_; }
  bool trainable() const override { return trainable_; }

 private:
  std::vector<TrackedChild> children_;
  bool trainable_;
};

std::string as_identifier(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c > 'z' || std::isalnum(c) == 0; }, '_');
  return name.empty() || std::isdigit(name[0]) != 0 ? '_' + name : name;
}

std::vector<std::string> names_of_inputs(const Model& model) {
  const TensorSpecs specs = model.input_specs();
  std::vector<std::string> names = specs.keys();
  try {
    if (names.empty()) names = model.inputs().map([](const KerasTensor& x) { return x.layer()->name(); }).items();
  } catch (const FailedPreconditionError&) {  // It has no keras::input.
    while (names.size() < specs.size()) names.push_back(detail::concat("args_", names.size()));
  }
  UniqueNames unique;
  for (std::string& name : names) name = unique.next(as_identifier(name));
  return names;
}

NamedFunction traced(Model& model, const TensorSpecs& specs) {
  std::vector<std::string> output_names;
  const auto body = [&](const std::vector<Tensor>& inputs) {
    const Tensors outputs = model.call_all(Tensors::like(specs, inputs), {.training = false});
    output_names = outputs.keys();
    return outputs.items();
  };
  const ConcreteFunction function(body, specs.items(), "serve");
  return {function, names_of_inputs(model), output_names};
}

}  // namespace

NamedFunction serving_function(Model& model) {
  if (!model.built()) {
    throw FailedPreconditionError("Model '", model.name(),
                                  "' has no known inputs. Start it with keras::input, or call it once");
  }
  const TensorSpecs specs = model.input_specs();
  try {
    return traced(model, specs.map([](const TensorSpec& spec) {
      return TensorSpec{spec.shape.rank() > 0 ? spec.shape.with_dim(0, -1) : spec.shape, spec.dtype};
    }));
  } catch (const InvalidArgumentError&) {  // A stateful layer needs its own batch size.
    return traced(model, specs);
  }
}

void Model::export_saved_model(const std::string& folder) const {
  const NamedFunction signature = serving_function(const_cast<Model&>(*this));
  NamedFunction serve = signature;
  const TensorSpecs specs = input_specs();
  if (specs.size() > 1 || specs.is_dict())
    serve.arguments = specs.is_dict() ? NamedFunction::Arguments::one_dict : NamedFunction::Arguments::one_list;
  const Tracked root = Tracked::dict({{"_trained", std::make_shared<Weights>(trainable_weights(), true)},
                                      {"_frozen", std::make_shared<Weights>(non_trainable_weights(), false)},
                                      {"non_trainable_variables", non_trainable_weights(), true}});
  if (!distribute::is_chief()) return;
  saved_model::save(root, folder, {{{"serve", signature}, {"serving_default", signature}}, {{"serve", serve}}});
}

}  // namespace tfcpp::keras
