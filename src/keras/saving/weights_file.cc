// Where each part of a model goes in a `.weights.h5` file.
#include <algorithm>
#include <iostream>
#include <set>

#include "keras/saving/h5_store.h"
#include "keras/support/assignments.h"
#include "keras/support/naming.h"
#include "tfcpp/keras/model.h"

namespace tfcpp::keras {
namespace {

/// The paths that Python gives to a model's layers and optimizers. It goes through an object's attributes in
/// alphabetical order, a model's list "layers" among them, and stores each layer where it first meets it.
class Layout {
 public:
  explicit Layout(const Model& model) { place(model, "/"); }

  std::map<std::string, const Layer*> layers;
  std::map<std::string, const Model*> optimizer_owners;

 private:
  void place(const Layer& layer, const std::string& path) {
    if (!placed_.insert(&layer).second) return;
    layers[path] = &layer;
    const auto* model = dynamic_cast<const Model*>(&layer);
    if (model != nullptr && model->compiled()) optimizer_owners[path + "optimizer/"] = model;

    std::vector<Layer::Child> named;
    std::ranges::copy_if(layer.children(), std::back_inserter(named), [](auto& c) { return !c.attribute.empty(); });
    std::ranges::sort(named, {}, sort_key);
    const auto after_list = std::ranges::lower_bound(named, std::string("layers"), {}, sort_key);
    const auto place_named = [&](const Layer::Child& child) { place(*child.layer, path + child.attribute + "/"); };
    std::for_each(named.begin(), after_list, place_named);
    UniqueNames names;
    for (const Layer::Child& child : layer.children()) {
      if (model != nullptr || child.attribute.empty())
        place(*child.layer, path + "layers/" + names.next(to_snake_case(child.layer->class_name())) + "/");
    }
    std::for_each(after_list, named.end(), place_named);
  }

  /// Python's private attributes come last.
  static std::string sort_key(const Layer::Child& child) {
    return child.attribute.starts_with('_') ? "~" + child.attribute : child.attribute;
  }

  std::set<const Layer*> placed_;
};

void require_built(const Model& model, const char* method) {
  if (model.built()) return;
  throw FailedPreconditionError(std::string(method), ": model '", model.name(),
                                "' has no weights yet. Start it with keras::input, or call it once");
}

/// Whether `saved_name` is the automatic name of another kind of optimizer, whose state may yet have the same shapes.
bool is_another_kind(const std::string& saved_name, const Optimizer& optimizer) {
  try {
    return Optimizer::get(saved_name.substr(0, saved_name.find_last_not_of("_0123456789") + 1))->name() !=
           optimizer.name();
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

void Model::save_weights(const std::string& filepath) const {
  if (!filepath.ends_with(".weights.h5"))
    throw InvalidArgumentError("save_weights: expected a name that ends in .weights.h5, got '", filepath, "'");
  require_built(*this, "save_weights");
  const auto stored = [](const std::string& name, const std::vector<Variable>& variables) {
    return StoredObject{name, {variables.begin(), variables.end()}};
  };
  const Layout layout(*this);
  Store store;
  for (const auto& [path, layer] : layout.layers) store[path] = stored(layer->name(), layer->own_weights());
  for (const auto& [path, model] : layout.optimizer_owners)
    store[path] = stored(model->optimizer()->name(), model->optimizer()->variables());
  write_store(filepath, store);
}

void Model::load_weights(const std::string& filepath) const {
  require_built(*this, "load_weights");
  const Layout layout(*this);
  std::vector<std::string> paths;
  std::ranges::copy(std::views::keys(layout.layers), std::back_inserter(paths));
  std::ranges::copy(std::views::keys(layout.optimizer_owners), std::back_inserter(paths));
  Store store = read_store(filepath, paths);
  if (!store.contains("/")) {
    throw InvalidArgumentError("load_weights: '", filepath,
                               "' is HDF5, but not in Keras 3's layout. Write it again with Keras 3's save_weights");
  }

  Assignments assignments;
  for (const auto& [path, layer] : layout.layers) {
    assignments.add(layer->own_weights(), store[path].values,
                    detail::concat("load_weights: '", filepath, "' is from a different model. At ", path,
                                   ", for layer '", layer->name(), "'"));
  }
  for (const auto& [path, model] : layout.optimizer_owners) {
    if (store.contains(path)) add_optimizer_state(assignments, *model, store[path]);
  }
  assignments.commit();
}

}  // namespace tfcpp::keras
