#include "tfcpp/keras/layer.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <set>
#include <typeinfo>

#include "keras/support/assignments.h"
#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

template <class T, class Item, class Member>
std::vector<T> each(const std::vector<Item>& items, Member member) {
  std::vector<T> results;
  results.reserve(items.size());
  for (const Item& item : items) results.push_back(std::invoke(member, item));
  return results;
}

/// Calls `visit` on `layer`, and then on the layers inside it at any depth.
void walk(const Layer& layer, const std::function<void(const Layer&)>& visit) {
  visit(layer);
  for (const Layer::Child& child : layer.children()) walk(*child.layer, visit);
}

/// The weights in and under `root` that `wanted` accepts, each once.
std::vector<Variable> collect(const Layer& root, bool (*wanted)(const Layer&, const Variable&)) {
  std::vector<Variable> weights;
  std::set<const Layer*> seen;
  walk(root, [&](const Layer& layer) {
    if (!seen.insert(&layer).second) return;
    for (const Variable& weight : layer.own_weights()) {
      if (wanted(layer, weight)) weights.push_back(weight);
    }
  });
  return weights;
}

}  // namespace

struct Layer::State {
  std::recursive_mutex mutex;  // Guards what a first call writes. `build` runs under it and may use the layer.
  std::string name;
  bool trainable = true;
  bool ran_build = false;
  std::optional<TensorSpec> output_spec;
  std::vector<Variable> weights;
  std::vector<Child> children;
};

Layer::Layer(const LayerOptions& options) : state_(std::make_unique<State>()) {
  if (options.name.find('/') != std::string::npos)
    throw InvalidArgumentError("Expected a layer's name to have no '/', got '", options.name, "'");
  state_->name = options.name;
  state_->trainable = options.trainable;
}

Layer::~Layer() = default;

Tensor Layer::operator()(const Tensor& inputs, const CallOptions& options) {
  return (*this)(std::vector{inputs}, options);
}

Tensor Layer::operator()(const std::vector<Tensor>& inputs, const CallOptions& options) {
  const auto specs = each<TensorSpec>(inputs, &Tensor::spec);
  try {
    const auto converted = each<Tensor>(inputs, [this](const Tensor& input) { return convert_input(input); });
    build_once(converted);
    Tensor output = call_list(converted, options);
    const std::scoped_lock lock(state_->mutex);
    if (!state_->output_spec) state_->output_spec = output.spec();
    return output;
  } catch (const Error& error) {
    throw_error(error.code(), detail::concat(class_name(), " '", name(), "', called on ",
                                             detail::join(each<Shape>(specs, &TensorSpec::shape)), ": ", error.what()));
  }
}

KerasTensor Layer::operator()(const KerasTensor& inputs) { return (*this)(std::vector{inputs}); }

KerasTensor Layer::operator()(const std::vector<KerasTensor>& inputs) {
  const auto self = weak_from_this().lock();
  if (!self) {
    throw FailedPreconditionError(class_name(), " '", name(),
                                  "' is not shared, so a model cannot keep it. Construct it with keras::make");
  }
  return {compute_output_spec(each<TensorSpec>(inputs, &KerasTensor::spec)), Handle(self), inputs};
}

TensorSpec Layer::compute_output_spec(const std::vector<TensorSpec>& inputs) {
  const auto body = [this](const std::vector<Tensor>& symbolic) { return std::vector{(*this)(symbolic)}; };
  return ConcreteFunction(body, inputs).output_specs()[0];
}

void Layer::build_once(const std::vector<Tensor>& inputs) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->ran_build) return;
  const auto weights = state_->weights;
  const auto children = state_->children;
  try {
    const Scope eager = init_scope();
    build_list(each<Shape>(inputs, &Tensor::shape));
  } catch (...) {
    // The next call builds again, and must not find half of the weights.
    state_->weights = weights;
    state_->children = children;
    throw;
  }
  state_->ran_build = true;
}

void Layer::build(const Shape& /*input_shape*/) {}
void Layer::build_list(const std::vector<Shape>& input_shapes) {
  if (input_shapes.size() == 1) build(input_shapes[0]);
}

Tensor Layer::call(const Tensor& /*inputs*/, const CallOptions& /*options*/) {
  throw UnimplementedError("it has no computation. Override `call`, or `call_list` to take several inputs");
}
Tensor Layer::call_list(const std::vector<Tensor>& inputs, const CallOptions& options) {
  if (inputs.size() != 1) throw InvalidArgumentError("expected one input, got a list of ", inputs.size());
  return call(inputs[0], options);
}

Tensor Layer::convert_input(const Tensor& input) const {
  return is_floating(input.dtype()) || input.dtype() == uint8 ? cast(input, float32) : input;
}

const std::string& Layer::name() const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->name.empty()) state_->name = automatic_name(to_snake_case(class_name()));
  return state_->name;
}

std::string Layer::class_name() const {
  const char* mangled = typeid(*this).name();
  const std::unique_ptr<char, void (*)(void*)> readable(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                        std::free);
  // What is left without template arguments, after the last scope.
  std::string name;
  int depth = 0;
  for (const char c : std::string_view(readable ? readable.get() : mangled)) {
    if (c == '<') ++depth;
    if (depth == 0) name += c;
    if (c == '>') --depth;
  }
  return name.substr(name.rfind(':') + 1);
}

std::optional<TensorSpec> Layer::output_spec() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->output_spec;
}

void Layer::set_output_spec(const std::optional<TensorSpec>& spec) {
  const std::scoped_lock lock(state_->mutex);
  state_->output_spec = spec;
}

bool Layer::trainable() const { return state_->trainable; }

void Layer::set_trainable(bool trainable) {
  state_->trainable = trainable;
  for (const Child& child : children()) child.layer->set_trainable(trainable);
}

const std::vector<Layer::Child>& Layer::children() const { return state_->children; }

void Layer::add_child(const Child& child) {
  const auto has_attribute = [&](const Child& other) { return other.attribute == child.attribute; };
  if (child.attribute.find('/') != std::string::npos ||
      (!child.attribute.empty() && std::ranges::any_of(children(), has_attribute))) {
    throw InvalidArgumentError("register_layer: expected an unused attribute without '/', got '", child.attribute, "'");
  }
  walk(*child.layer, [&](const Layer& inner) {
    if (&inner == this) throw InvalidArgumentError("Layer '", name(), "' cannot be inside itself");
  });
  if (!trainable()) child.layer->set_trainable(false);
  state_->children.push_back(child);
  restore_late();
}

Variable Layer::add_weight(const Shape& shape, const WeightOptions& options) {
  if (!shape.is_fully_defined()) {
    throw InvalidArgumentError("add_weight: expected every size of '", options.name, "' to be known, got ", shape,
                               ". Give that size in keras::input");
  }
  const Scope eager = init_scope();
  const Tensor value = options.initializer.resolve()(shape, options.dtype);
  if (value.shape() != shape) {
    throw InvalidArgumentError("add_weight: expected the initializer of '", options.name, "' to give shape ", shape,
                               ", got ", value.shape());
  }
  const std::scoped_lock lock(state_->mutex);
  state_->weights.emplace_back(value, VariableOptions{options.trainable, options.name, options.dtype});
  restore_late();
  return state_->weights.back();
}

std::vector<Variable> Layer::weights_as_added() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->weights;
}

std::vector<Variable> Layer::own_weights() const {
  std::vector<Variable> weights = weights_as_added();
  std::ranges::stable_partition(weights, &Variable::trainable);
  return weights;
}

std::vector<Variable> Layer::weights() const {
  return collect(*this, [](const Layer&, const Variable&) { return true; });
}

std::vector<Variable> Layer::trainable_weights() const {
  return collect(*this, [](const Layer& owner, const Variable& w) { return owner.trainable() && w.trainable(); });
}

std::vector<Variable> Layer::non_trainable_weights() const {
  return collect(*this, [](const Layer& owner, const Variable& w) { return !owner.trainable() || !w.trainable(); });
}

std::int64_t Layer::count_params() const { return count_elements(weights()); }

std::vector<Tensor> Layer::get_weights() const { return each<Tensor>(weights(), &Variable::value); }

void Layer::set_weights(const std::vector<Tensor>& values) const {
  Assignments assignments;
  assignments.add(weights(), values, detail::concat("set_weights of '", name(), "'"));
  assignments.commit();
}

}  // namespace tfcpp::keras
