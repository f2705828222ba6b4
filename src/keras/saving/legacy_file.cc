// The weights in Keras 2's layout: for each of a model's layers, a group that lists its arrays.
#include <algorithm>

#include "keras/saving/legacy.h"
#include "keras/saving/weights_layout.h"

namespace tfcpp::keras {
namespace {

constexpr const char* kOwnWeights = "top_level_model_weights";

bool is_from_keras2(const Hdf5File& file) { return !file.text("/", "keras_version").starts_with('3'); }
std::string weights_group(const Hdf5File& file) { return file.has("model_weights") ? "/model_weights/" : "/"; }

/// A long list is split among "names0", "names1" and so on.
std::vector<std::string> names_in(const Hdf5File& file, const std::string& group, const std::string& attribute) {
  std::vector<std::string> names = file.strings(group, attribute);
  for (int part = 0;; ++part) {
    const std::vector<std::string> more = file.strings(group, attribute + std::to_string(part));
    if (more.empty()) return names;
    names.insert(names.end(), more.begin(), more.end());
  }
}

std::vector<Tensor> arrays_in(const Hdf5File& file, const std::string& group) {
  std::vector<Tensor> arrays;
  for (const std::string& name : names_in(file, group, "weight_names"))
    arrays.push_back(file.array(detail::concat(group, '/', name)));
  return arrays;
}

/// A layer's weights in the order of the file, which follows that of the layers in `saved` if there is a config.
struct OrderedWeights {
  OrderedWeights(const Layer& layer, const Config& saved) { add(layer, saved, true); }

  std::vector<Variable> all() const {
    std::vector<Variable> both = trained;
    both.insert(both.end(), others.begin(), others.end());
    return both;
  }

  void add(const Layer& layer, const Config& saved, bool is_trained) {
    if (!seen.insert(&layer).second) return;
    is_trained = is_trained && layer.trainable();
    for (const Variable& weight : layer.own_weights()) {
      if (seen.insert(weight.handle().id()).second)
        (is_trained && weight.trainable() ? trained : others).push_back(weight);
    }
    std::map<std::string, const Layer*> by_name;
    for (const Layer::Child& child : layer.children()) by_name[child.layer->name()] = &*child.layer;
    if (const Config& entries = saved["config"]["layers"]; entries.is_list()) {
      for (const Config& entry : entries.items()) {
        const Config& name = entry["config"]["name"];
        if (name.is_text() && by_name.contains(name.as_string())) add(*by_name[name.as_string()], entry, is_trained);
      }
    }
    for (const Layer::Child& child : layer.children()) add(*child.layer, {}, is_trained);
  }

  std::vector<Variable> trained;
  std::vector<Variable> others;
  std::set<const void*> seen;
};

const Config& entry_of(const Config& model, const std::string& name) {
  const Config& entries = model["config"]["layers"];
  if (!entries.is_list()) return entries;
  const auto found =
      std::ranges::find_if(entries.items(), [&](const Config& e) { return e["config"]["name"] == name; });
  return found == entries.items().end() ? entries[name] : *found;
}

/// The model's layers that have weights, each with the name of its group.
std::vector<std::pair<Handle<Layer>, std::string>> match_layers(const Hdf5File& file, const Model& model,
                                                                bool by_name) {
  const std::string root = weights_group(file);
  std::vector<std::string> names = names_in(file, root, "layer_names");
  std::erase_if(names, [&](const std::string& name) { return names_in(file, root + name, "weight_names").empty(); });
  std::vector<Handle<Layer>> layers = model.layers();
  std::erase_if(layers, [](const Handle<Layer>& layer) { return layer->weights().empty(); });
  if (!by_name && names.size() != layers.size()) {
    throw InvalidArgumentError("'", file.path(), "' is from a different model: expected ", layers.size(),
                               " layers with weights, got ", names.size());
  }
  std::vector<std::pair<Handle<Layer>, std::string>> matches;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const std::string name = by_name ? layers[i]->name() : names[i];
    const auto is_it = [&](std::string stored) {
      std::ranges::replace(stored, '/', '_');
      return stored == name;
    };
    const auto found = by_name ? std::ranges::find_if(names, is_it) : names.begin() + i;
    if (found != names.end()) matches.emplace_back(layers[i], root + *found);
  }
  return matches;
}

/// `saved` is the config that the model was made from, or null.
Assignments layer_weights(const Hdf5File& file, const Model& model, const Config& saved, LoadWeightsOptions options) {
  if (file.text(weights_group(file), "backend") == "theano")
    throw UnimplementedError("'", file.path(), "' is from Theano, whose kernels are flipped. Convert it in Keras 2");
  // A subclassed model's layers have other automatic names here.
  if (saved["config"].contains("input_layers")) options.by_name = true;
  Assignments assignments;
  std::size_t matched = 0;
  for (const auto& [layer, group] : match_layers(file, model, options.by_name)) {
    add_or_warn(assignments, OrderedWeights(*layer, entry_of(saved, layer->name())).all(), arrays_in(file, group),
                detail::concat("'", file.path(), "' is from a different model. For layer '", layer->name(), "'"),
                options.skip_mismatch);
    ++matched;
  }
  if (!saved.is_null() && matched != match_layers(file, model, false).size())
    throw DataLossError("its config and its weights name different layers");
  if (const std::string own = weights_group(file) + kOwnWeights; file.has(own) || !options.by_name) {
    add_or_warn(assignments, model.own_weights(), arrays_in(file, own),
                detail::concat("'", file.path(), "' is from a different model. For the model's own weights"),
                options.skip_mismatch);
  }
  return assignments;
}

/// Keras 2's optimizer state in Keras 3's order, after the count of steps and the learning rate.
std::vector<Tensor> upgrade_slots(std::vector<Tensor> slots, const std::string& kind, bool is_old, std::size_t weights,
                                  std::size_t wanted) {
  // These had slots that their options left unused.
  if ((kind == "SGD" || kind == "Adam") && slots.size() == wanted + weights) slots.resize(wanted);
  const bool pairs = kind.starts_with("Adam") || kind == "Adadelta" || kind == "Ftrl";
  if (!is_old || !pairs || slots.size() < 2 * weights) return slots;
  // Before Keras 2.11, all of one kind of slot came before the next kind.
  std::vector<Tensor> paired = slots;
  for (std::size_t i = 0; i < 2 * weights; ++i) paired[i] = slots[(i / 2) + (i % 2 * weights)];
  return paired;
}

void add_optimizer_state(Assignments& assignments, const Hdf5File& file, const Config& saved, const Model& model) {
  std::vector<Tensor> values = arrays_in(file, "/optimizer_weights");
  Optimizer& optimizer = *model.optimizer();
  if (!values.empty()) optimizer.build(model.trainable_weights());
  std::vector<Variable> variables = optimizer.variables();
  const auto is_slot = [](const Tensor& value) { return value.rank() > 0; };
  if (values.empty() || (!is_from_keras2(file) && std::ranges::none_of(values, is_slot))) return;
  if (is_from_keras2(file)) {
    const auto id = [](const Variable& variable) { return variable.handle().id(); };
    const std::vector<Variable> weights = model.trainable_weights();
    if (!std::ranges::equal(weights, OrderedWeights(model, saved).trained, {}, id, id)) values.resize(1);
    const Tensor steps = is_slot(values[0]) ? optimizer.iterations().value() : values[0];
    if (!is_slot(values[0])) values.erase(values.begin());
    // A rate that is no schedule is a variable here, and only in the config there.
    if (!optimizer.get_config()["learning_rate"].is_dict()) variables.erase(variables.begin() + 1);
    const Config described = Config::parse(file.text("/", "training_config"))["optimizer_config"]["config"];
    values = upgrade_slots(values, optimizer.class_name(), !described.contains("use_ema"), weights.size(),
                           variables.size() - 1);
    values.insert(values.begin(), steps);
  }
  add_or_warn(assignments, variables, values, "the optimizer starts afresh, as its saved state does not fit", true);
}

}  // namespace

Config legacy_config(const Hdf5File& file) {
  const std::string json = file.text("/", "model_config");
  if (json.empty())
    throw InvalidArgumentError("it is HDF5 with no model. If it has weights, build one and call load_weights");
  if (const std::string version = file.text("/", "keras_version"); version.starts_with("1."))
    throw UnimplementedError("it is from Keras ", version, ". Load and save it with Keras 2");
  Config saved = Config::parse(json);
  if (const std::string training = file.text("/", "training_config"); !training.empty())
    saved.set("compile_config", Config::parse(training));
  return upgrade_model(saved, is_from_keras2(file));
}

void restore_legacy(const Hdf5File& file, const Config& saved, const Model& model) {
  Assignments assignments = layer_weights(file, model, saved, {});
  if (model.compiled()) add_optimizer_state(assignments, file, saved, model);
  assignments.commit();
}

bool has_legacy_weights(const Hdf5File& file) { return !names_in(file, weights_group(file), "layer_names").empty(); }

void load_legacy_weights(const Hdf5File& file, const Model& model, const LoadWeightsOptions& options) {
  layer_weights(file, model, {}, options).commit();
}

}  // namespace tfcpp::keras
