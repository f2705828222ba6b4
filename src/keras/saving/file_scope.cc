#include "keras/saving/file_scope.h"

#include <algorithm>
#include <set>

#include "keras/config/convert.h"
#include "keras/layer/state.h"
#include "keras/saving/groups.h"
#include "tfcpp/keras/model.h"

namespace tfcpp::keras {
namespace {

/// Says that a shared layer has its mark in every place, as it does in our own files.
constexpr const char* kAlwaysMarked = "always_marked";

Config build_config(const TensorSpecs& inputs) {
  Config config =
      Config::dict({{"input_shape", write_group(inputs, [](const auto& x) { return to_config(x.shape); })}});
  // Python writes no dtypes, and passes over these.
  if (!std::ranges::all_of(inputs, [](const TensorSpec& spec) { return is_floating(spec.dtype); }))
    config.set("input_dtypes", inputs.map([](const TensorSpec& spec) { return to_config(spec.dtype); }).items());
  return config;
}

bool is_shape(const Config& part) {
  return part.is_list() &&
         std::ranges::all_of(part.items(), [](const Config& size) { return size.is_null() || size.is_number(); });
}

/// Python often fails to mark the first of a shared layer's places, which is then known by this.
std::string description_of(const Config& saved) {
  return Config::list({saved["class_name"], saved["config"]["name"]}).to_json();
}

/// An input whose dtype the file does not give has `guess`.
TensorSpecs input_specs(const Config& config, DType guess) {
  const auto dtypes = from_config<std::optional<std::vector<DType>>>(config["input_dtypes"]);
  std::size_t next = 0;
  const auto read = [&](const Config& shape) {
    const std::size_t i = next++;
    return TensorSpec{from_config<Shape>(shape), dtypes && i < dtypes->size() ? (*dtypes)[i] : guess};
  };
  // The shapes of several arguments are in their order.
  return read_group<TensorSpec>(
      config.contains("shapes_dict") ? Config(config["shapes_dict"].items()) : config.at("input_shape"), is_shape,
      read);
}

}  // namespace

FileScope::FileScope(const Layer& model) {
  std::set<const Layer*> seen;
  for_each_layer(model, [&](const Layer& owner) {
    for (const Layer::Child& child : owner.children()) {
      if (!seen.insert(&*child.layer).second) marks_.emplace(&*child.layer, marks_.size() + 1);
    }
  });
}

void FileScope::annotate(const Configurable& object, Config& saved) {
  const auto* layer = dynamic_cast<const Layer*>(&object);
  if (layer == nullptr) return;
  // Python builds a model's own layers as it connects them, but not a PReLU that is another layer's activation.
  if ((saved["module"].is_null() || saved["class_name"] == "PReLU") && layer->built() && layer->input_names().empty())
    saved.set("build_config", build_config(layer->input_specs()));
  if (current == nullptr || !current->marks_.contains(layer)) return;
  saved.set("shared_object_id", current->marks_[layer]);
  saved.set(kAlwaysMarked, true);
}

std::shared_ptr<Configurable> FileScope::find_shared(const Config& saved) {
  if (current == nullptr || !saved.contains("shared_object_id")) return nullptr;
  auto found = current->shared_.find(saved["shared_object_id"].to_json());
  if (found == current->shared_.end() && !saved.contains(kAlwaysMarked))
    found = current->shared_.find(description_of(saved));
  return found == current->shared_.end() ? nullptr : found->second;
}

void FileScope::record(const std::shared_ptr<Configurable>& object, const Config& saved) {
  const auto layer = std::dynamic_pointer_cast<Layer>(object);
  if (current == nullptr || layer == nullptr) return;
  const Config& mark = saved["shared_object_id"];
  current->shared_[mark.is_null() ? description_of(saved) : mark.to_json()] = layer;
  const Config& shapes = saved["build_config"];
  if (!layer->built() && (shapes.contains("shapes_dict") || !shapes["input_shape"].is_null()))
    current->unbuilt_.emplace_back(layer, shapes);
}

void FileScope::build_rest() const {
  for (const auto& [layer, shapes] : std::views::reverse(unbuilt_)) {
    // A layer that a wrapper drives, such as a cell, has weights without a call of its own.
    const bool is_model = dynamic_cast<const Model*>(&*layer) != nullptr;
    if (layer->built() || (!is_model && !layer->weights().empty())) continue;
    std::string failure;
    for (const DType guess : {layer->compute_dtype(), int32, string}) {
      try {
        if (!layer->built()) layer->compute_output_spec(input_specs(shapes, guess));
      } catch (const Error& error) {
        if (failure.empty()) failure = error.what();
      }
    }
    // Any other layer is reported if the file has weights for it.
    if (!layer->built() && is_model) throw InvalidArgumentError("cannot build a model for ", shapes, ": ", failure);
  }
}

}  // namespace tfcpp::keras
