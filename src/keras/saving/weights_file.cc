// Where each part of a model goes in a `.weights.h5` file.
#include <algorithm>
#include <iostream>

#include "keras/saving/weights_layout.h"
#include "keras/support/assignments.h"
#include "keras/support/naming.h"
#include "tfcpp/core/file.h"
#include "tfcpp/keras/layers/lookup.h"

namespace tfcpp::keras {
namespace {

/// Python's private attributes come last.
std::string sort_key(const Layer::Child& child) {
  return child.attribute.starts_with('_') ? "~" + child.attribute : child.attribute;
}

void require_built(const Model& model, const char* method) {
  if (model.built()) return;
  throw FailedPreconditionError(std::string(method), ": model '", model.name(),
                                "' has no weights yet. Start it with keras::input, or call it once");
}

/// Whether `saved_name` is the automatic name of another kind of optimizer, whose state may yet have the same shapes.
bool is_another_kind(const std::string& saved_name, const Optimizer& optimizer) {
  try {
    return Optimizer::get(saved_name.substr(0, saved_name.find_last_not_of("_0123456789") + 1))->class_name() !=
           optimizer.class_name();
  } catch (const InvalidArgumentError&) {
    return false;
  }
}

/// As in Python, state that does not fit is passed over with a warning: the weights are still of use.
void add_optimizer_state(Assignments& assignments, const Model& model, const StoredObject& saved) {
  const Handle<Optimizer> optimizer = model.optimizer();
  const std::string context = "optimizer '" + optimizer->name() + "' keeps its state, as that of '" + saved.name + "'";
  try {
    if (is_another_kind(saved.name, *optimizer)) throw InvalidArgumentError(context, " is of another kind");
    if (saved.values.size() > optimizer->variables().size()) optimizer->build(model.trainable_weights());
    assignments.add(optimizer->variables(), saved.values, context + " does not fit");
  } catch (const InvalidArgumentError& error) {
    std::cerr << "load_weights: " << error.what() << '\n';
  }
}

}  // namespace

void Layout::place(Layer& layer, const std::string& path) {
  if (!placed_.insert(&layer).second) return;
  layers[path] = &layer;
  std::vector<Layer::Child> children = layer.children();
  if (const auto* model = dynamic_cast<const Model*>(&layer)) {
    if (model->compiled()) optimizer_owners_[path + "optimizer/"] = model;
    std::erase_if(children, [](const Layer::Child& child) { return child.attribute == "layers"; });
    for (const Handle<Layer>& inner : model->layers()) children.push_back({"layers", inner, true});
  }
  std::ranges::stable_sort(children, {}, sort_key);
  std::map<std::string, UniqueNames> lists;
  for (const auto& [attribute, inner, listed] : children) {
    const std::string item = listed ? lists[attribute].next(to_snake_case(inner->class_name())) + "/" : "";
    place(*inner, detail::concat(path, attribute, '/', item));
  }
}

Store Layout::store() const {
  const auto stored = [](const std::string& name, const std::vector<Variable>& variables) {
    return StoredObject{name, {variables.begin(), variables.end()}};
  };
  Store store;
  for (const auto& [path, layer] : layers) {
    store[path] = stored(layer->name(), layer->own_weights());
    if (const auto* lookup = dynamic_cast<layers::VocabularyLayer*>(layer))
      store[path].idf_weights = lookup->idf_weights();
  }
  for (const auto& [path, model] : optimizer_owners_) {
    const Handle<Optimizer> optimizer = model->optimizer();
    store[path] = stored(optimizer->name(), optimizer->variables());
    // Python looks for a second copy of the state of the optimizers inside another.
    UniqueNames names;
    for (const Handle<Optimizer>& inner : optimizer->inner_optimizers()) {
      const std::string place = optimizer->class_name() == "MultiOptimizer"
                                    ? "optimizers/" + names.next(to_snake_case(inner->class_name()))
                                    : "inner_optimizer";
      store[path + place + '/'] = stored(inner->name(), inner->variables());
    }
  }
  return store;
}

void Layout::load(const Hdf5Source& file) const {
  std::vector<std::string> paths;
  std::ranges::copy(std::views::keys(layers), std::back_inserter(paths));
  std::ranges::copy(std::views::keys(optimizer_owners_), std::back_inserter(paths));
  Store store = read_store(file, paths);
  if (!store.contains("/")) {
    throw InvalidArgumentError("load_weights: '", file.path,
                               "' is HDF5, but not in Keras 3's layout. Write it again with Keras 3's save_weights");
  }

  Assignments assignments;
  for (const auto& [path, layer] : layers) {
    assignments.add(layer->own_weights(), store[path].values,
                    detail::concat("load_weights: '", file.path, "' is from a different model. At ", path,
                                   ", for layer '", layer->name(), "'"));
  }
  for (const auto& [path, model] : optimizer_owners_) {
    if (store.contains(path)) add_optimizer_state(assignments, *model, store[path]);
  }
  for (const auto& [path, layer] : layers) {
    auto* lookup = dynamic_cast<layers::VocabularyLayer*>(layer);
    if (lookup != nullptr && store[path].idf_weights.defined()) lookup->restore_idf_weights(store[path].idf_weights);
  }
  assignments.commit();
}

void Model::save_weights(const std::string& filepath) const {
  if (!filepath.ends_with(".weights.h5"))
    throw InvalidArgumentError("save_weights: expected a name that ends in .weights.h5, got '", filepath, "'");
  require_built(*this, "save_weights");
  detail::replace_file(filepath, hdf5_image(Layout(*this).store()));
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the model computes.
void Model::load_weights(const std::string& filepath, const LoadWeightsOptions& options) {
  if (options.skip_mismatch || options.by_name) throw UnimplementedError("load_weights takes no options yet");
  require_built(*this, "load_weights");
  Layout(*this).load({filepath});
}

}  // namespace tfcpp::keras
