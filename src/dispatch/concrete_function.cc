#include "tfcpp/dispatch/concrete_function.h"

#include "dispatch/traced_function.h"

namespace tfcpp {
namespace {

std::vector<TensorSpec> specs_of(std::span<graph::Output* const> outputs) {
  std::vector<TensorSpec> specs;
  for (const graph::Output* output : outputs) specs.push_back(output->spec);
  return specs;
}

}  // namespace

ConcreteFunction::ConcreteFunction(const Body& body, const std::vector<TensorSpec>& input_specs, std::string_view name)
    : traced_(trace(body, input_specs, {}, name).function) {}

std::vector<Tensor> ConcreteFunction::operator()(std::span<const Tensor> arguments) const {
  const auto& parameters = traced_->parameters();
  const std::size_t expected = parameters.size() - captured_inputs().size();
  if (arguments.size() != expected)
    throw InvalidArgumentError(name(), ": expected ", expected, " tensors, got ", arguments.size());
  for (std::size_t i = 0; i < expected; ++i) {
    const TensorSpec& spec = parameters[i]->spec;
    if (arguments[i].dtype() != spec.dtype || !arguments[i].shape().is_compatible_with(spec.shape)) {
      throw InvalidArgumentError(name(), ": expected argument ", i, " to be ", spec, ", got ", arguments[i].spec());
    }
  }
  if (captured_inputs().empty()) return traced_->call(arguments);
  std::vector<Tensor> inputs;
  inputs.reserve(parameters.size());
  inputs.assign(arguments.begin(), arguments.end());
  inputs.insert(inputs.end(), captured_inputs().begin(), captured_inputs().end());
  return traced_->call(inputs);
}

const std::string& ConcreteFunction::name() const { return traced_->name(); }

std::vector<TensorSpec> ConcreteFunction::input_specs() const {
  return specs_of(std::span(traced_->parameters()).first(traced_->parameters().size() - captured_inputs().size()));
}

std::vector<TensorSpec> ConcreteFunction::output_specs() const { return specs_of(traced_->results()); }
const std::vector<Tensor>& ConcreteFunction::captured_inputs() const { return traced_->captured(); }
Explanation ConcreteFunction::explain() const { return traced_->explain(); }
ConcreteFunction::operator FunctionRef() const { return {name(), traced_}; }

}  // namespace tfcpp
