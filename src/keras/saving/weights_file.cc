// Where each part of a model goes in a `.weights.h5` file.
#include <algorithm>
#include <iostream>

#include "keras/preprocessing/vocabulary.h"
#include "keras/saving/weights_layout.h"
#include "keras/support/naming.h"
#include "tfcpp/keras/layers/conv_lstm.h"
#include "tfcpp/keras/layers/lookup.h"
#include "tfcpp/keras/layers/recurrent.h"

namespace tfcpp::keras {
namespace {

constexpr const char* kIdfWeights = "idf_weights";

/// Python's private attributes come last.
std::string sort_key(const Layer::Child& child) {
  return child.attribute.starts_with('_') ? "~" + child.attribute : child.attribute;
}

template <class... Classes>
bool is_one_of(const Layer& layer) {
  return (... || (dynamic_cast<const Classes*>(&layer) != nullptr));
}

/// Python's built-in recurrent layers have their cell's activation as a property, which it meets before the cell.
void add_cell_activation(const Layer& layer, std::vector<Layer::Child>& children) {
  if (!is_one_of<layers::LSTM, layers::GRU, layers::SimpleRNN, layers::ConvLSTM>(layer)) return;
  for (const Layer::Child& child : dynamic_cast<const layers::RNN&>(layer).cell()->children()) {
    if (child.attribute == "activation") children.push_back(child);
  }
}

/// Whether `saved_name` is the automatic name of another kind of optimizer, whose state may yet have the same shapes.
bool is_another_kind(const std::string& saved_name, const Optimizer& optimizer) {
  try {
    return Optimizer::get(saved_name.substr(0, saved_name.find_last_not_of("_0123456789") + 1))->class_name() !=
           optimizer.class_name();
  } catch (const Error&) {
    return false;
  }
}

/// As in Python, state that does not fit is passed over with a warning: the weights are still of use.
void add_optimizer_state(Assignments& assignments, const Model& model, const StoredObject& saved, bool is_own_file) {
  const Handle<Optimizer> optimizer = model.optimizer();
  const std::string context = "optimizer '" + optimizer->name() + "' keeps its state, as that of '" + saved.name + "'";
  if (!is_own_file && is_another_kind(saved.name, *optimizer)) {
    std::cerr << "load_weights: " << context << " is of another kind\n";
    return;
  }
  if (saved.values.size() > optimizer->variables().size()) optimizer->build(model.trainable_weights());
  add_or_warn(assignments, optimizer->variables(), saved.values, context + " does not fit", true);
}

void store_optimizer(Store& store, const std::string& path, const Optimizer& optimizer) {
  const std::vector<Variable> variables = optimizer.variables();
  store[path] = {optimizer.name(), {variables.begin(), variables.end()}};
  // Python stores the state of those inside it a second time.
  UniqueNames names;
  for (const Handle<Optimizer>& inner : optimizer.inner_optimizers()) {
    const std::string place = optimizer.class_name() == "LossScaleOptimizer"
                                  ? "inner_optimizer"
                                  : "optimizers/" + names.next(to_snake_case(inner->class_name()));
    store_optimizer(store, detail::concat(path, place, '/'), *inner);
  }
}

}  // namespace

void add_or_warn(Assignments& assignments, const std::vector<Variable>& variables, const std::vector<Tensor>& values,
                 const std::string& context, bool is_optional) {
  try {
    assignments.add(variables, values, context);
  } catch (const InvalidArgumentError& error) {
    if (!is_optional) throw;
    std::cerr << "Passed over: " << error.what() << '\n';
  }
}

void Layout::place(Layer& layer, const std::string& path) {
  if (!placed_.insert(&layer).second) return;
  layers[path] = &layer;
  std::vector<Layer::Child> children = layer.children();
  add_cell_activation(layer, children);
  if (const auto* model = dynamic_cast<const Model*>(&layer)) {
    if (model->compiled()) optimizer_owners_[path + "optimizer/"] = model;
    std::erase_if(children, [](const Layer::Child& child) { return child.attribute == "layers"; });
    for (const Handle<Layer>& inner : model->layers()) children.push_back({"layers", inner, true});
  }
  std::ranges::stable_sort(children, {}, sort_key);
  std::map<std::string, UniqueNames> lists;
  std::vector<std::string> paths;
  for (const auto& [attribute, inner, listed] : children) {
    const std::string item = listed ? lists[attribute].next(to_snake_case(inner->class_name())) + "/" : "";
    paths.push_back(detail::concat(path, attribute, '/', item));
  }
  if (own_file_ != nullptr && layer.class_name() == "Functional") follow_names(children, paths);
  for (std::size_t i = 0; i < children.size(); ++i) place(*children[i].layer, paths[i]);
}

// The order of a graph's layers comes from its shape, and its writer may have found another.
void Layout::follow_names(const std::vector<Layer::Child>& children, std::vector<std::string>& paths) const {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < children.size(); ++i) places[children[i].layer->name()] = i;
  for (std::size_t i = 0; i < children.size(); ++i) {
    // Each swap settles one layer for good.
    for (auto owner = places.end();
         (owner = places.find(own_file_->text(paths[i] + "vars", "name"))) != places.end();) {
      const std::size_t rightful = owner->second;
      places.erase(owner);
      std::swap(paths[i], paths[rightful]);
    }
  }
}

Store Layout::store() const {
  Store store;
  for (const auto& [path, layer] : layers) {
    const std::vector<Variable> weights = layer->own_weights();
    store[path] = {layer->name(), {weights.begin(), weights.end()}};
    if (const auto* lookup = dynamic_cast<layers::VocabularyLayer*>(layer); lookup && lookup->idf_weights().defined())
      store[path].named[kIdfWeights] = lookup->idf_weights();
  }
  for (const auto& [path, model] : optimizer_owners_) store_optimizer(store, path, *model->optimizer());
  return store;
}

void Layout::load(const Hdf5File& file, bool skip_mismatch) const {
  if (!file.has("vars"))
    throw InvalidArgumentError("'", file.path(), "' is HDF5, but has no weights in the layout of Keras 2 or 3");
  Assignments assignments;
  for (const auto& [path, layer] : layers) {
    const std::string context =
        detail::concat("'", file.path(), "' is from a different model. At ", path, ", for layer '", layer->name(), "'",
                       layer->built() || !layer->own_weights().empty() ? "" : ", which has not been called");
    add_or_warn(assignments, layer->own_weights(), file.stored(path).values, context, skip_mismatch);
  }
  for (const auto& [path, model] : optimizer_owners_) {
    if (file.has(path + "vars")) add_optimizer_state(assignments, *model, file.stored(path), own_file_ != nullptr);
  }
  std::vector<std::pair<layers::VocabularyLayer*, Tensor>> idf_weights;
  for (const auto& [path, layer] : layers) {
    auto* lookup = dynamic_cast<layers::VocabularyLayer*>(layer);
    const std::string array = detail::concat(path, "vars/", kIdfWeights);
    if (lookup != nullptr && file.has(array))
      idf_weights.emplace_back(lookup, layers::VocabularyAccess::of(*lookup)->checked_idf_weights(file.array(array)));
  }
  assignments.commit();
  for (const auto& [lookup, weights] : idf_weights) lookup->restore_idf_weights(weights);
}

}  // namespace tfcpp::keras
