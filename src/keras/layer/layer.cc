// A layer's identity, and the layers inside it.
#include "tfcpp/keras/layer.h"

#include <algorithm>
#include <set>

#include "keras/config/convert.h"
#include "keras/layer/state.h"
#include "keras/support/naming.h"

namespace tfcpp::keras {
namespace {

const std::string& checked_name(const std::string& name) {
  if (name.find('/') == std::string::npos) return name;  // NOLINT(bugprone-return-const-ref-from-parameter)
  throw InvalidArgumentError("Expected a layer's name to have no '/', got '", name, "'");
}

void visit_new(const Layer& layer, const std::function<void(const Layer&)>& visit, std::set<const Layer*>& seen) {
  if (!seen.insert(&layer).second) return;
  visit(layer);
  for (const Layer::Child& child : layer.children()) visit_new(*child.layer, visit, seen);
}

}  // namespace

void for_each_layer(const Layer& layer, const std::function<void(const Layer&)>& visit) {
  std::set<const Layer*> seen;
  visit_new(layer, visit, seen);
}

Layer::Layer(const LayerOptions& options) : Layer(LayerSetup(options, {}, {})) {}

Layer::Layer(const LayerSetup& setup) : Configurable(setup.arguments), state_(std::make_unique<State>()) {
  checked_name(setup.options.name);
  state_->options = setup.options;
  if (setup.activity_regularizer) state_->activity_regularizer = setup.activity_regularizer->resolve();
}

Layer::~Layer() { forget_weights(state_->weights); }

const std::string& Layer::name() const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->options.name.empty()) state_->options.name = automatic_name(to_snake_case(class_name()));
  return state_->options.name;
}

const DTypePolicy& Layer::dtype_policy() const { return state_->options.dtype; }

bool Layer::trainable() const { return state_->options.trainable; }

void Layer::set_trainable(bool trainable) {
  state_->options.trainable = trainable;
  for (const Child& child : children()) child.layer->set_trainable(trainable);
}

void LayerAccess::set_own_trainable(Layer& layer, bool trainable) { layer.state_->options.trainable = trainable; }

const std::vector<Layer::Child>& Layer::children() const { return state_->children; }

void Layer::add_child(const Child& child) {
  const auto clashes = [&](const Child& other) {
    return !(child.listed && other.listed) && other.attribute == child.attribute;
  };
  if (child.attribute.empty() || child.attribute.find('/') != std::string::npos ||
      std::ranges::any_of(children(), clashes))
    throw InvalidArgumentError("register_layer: expected an unused attribute without '/', got '", child.attribute, "'");
  for_each_layer(*child.layer, [&](const Layer& inner) {
    if (&inner == this) throw InvalidArgumentError("Layer '", name(), "' cannot be inside itself");
  });
  if (!trainable()) child.layer->set_trainable(false);
  state_->children.push_back(child);
  restore_late();
}

Config Layer::get_config() const {
  Config config = Configurable::get_config();
  config.set("name", name());
  config.set("trainable", trainable());
  config.set("dtype", dtype_policy().name());
  return config;
}

void LayerAccess::adopt_options(Layer& layer, const Config& config) {
  LayerOptions& options = layer.state_->options;
  if (config["name"].is_text()) options.name = checked_name(config["name"].as_string());
  if (!config["dtype"].is_null()) options.dtype = from_config<DTypePolicy>(config["dtype"]);
  if (config["trainable"] == false) layer.set_trainable(false);
}

void Layer::load_assets(const Assets& /*assets*/) {}

}  // namespace tfcpp::keras
