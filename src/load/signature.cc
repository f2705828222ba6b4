#include "load/model_data.h"

namespace tfcpp {
namespace {

using Inputs = SmallVector<Tensor, 4>;

std::string describe(const NamedSpecs& specs) {
  const auto item = [](const auto& entry) { return detail::concat('\'', entry.first, "' (", entry.second, ')'); };
  return specs.empty() ? "none" : detail::join(std::views::transform(specs, item));
}

template <class... Parts>
[[noreturn]] void fail(const Signature::Data& signature, const Parts&... parts) {
  throw InvalidArgumentError("Signature '", signature.key, "' ", parts...);
}

void check_input(const Signature::Data& signature, const NamedSpecs::value_type& input, const Tensor& value) {
  const auto& [key, spec] = input;
  if (!value.defined()) fail(signature, "got an undefined tensor for its input '", key, "'");
  if (value.dtype() != spec.dtype)
    fail(signature, "expected its input '", key, "' to be ", spec.dtype, ", got ", value.dtype(),
         ". Convert it with tf::cast");
  if (value.shape().is_compatible_with(spec.shape)) return;
  const bool lacks_batch =
      spec.shape.rank() > 0 && value.shape().is_compatible_with(Dims(spec.shape.begin() + 1, spec.shape.end()));
  fail(signature, "expected its input '", key, "' to have shape ", spec.shape, ", got ", value.shape(),
       lacks_batch ? ". Add the batch axis, as with x[tf::newaxis]" : "");
}

/// The input that a key names. "x" and "x:0" are the same.
NamedSpecs::const_iterator find_input(const Signature::Data& signature, const std::string& key) {
  auto found = signature.inputs.find(key);
  if (found == signature.inputs.end())
    found = signature.inputs.find(key.ends_with(":0") ? key.substr(0, key.size() - 2) : key + ":0");
  if (found == signature.inputs.end())
    fail(signature, "has no input '", key, "'. Its inputs are: ", describe(signature.inputs));
  return found;
}

NamedTensors named(const Signature::Data& signature, std::vector<Tensor> results) {
  NamedTensors outputs;
  for (const auto& [key, spec] : signature.outputs)
    outputs.emplace_hint(outputs.end(), key, std::move(results[outputs.size()]));
  return outputs;
}

std::vector<Tensor> run_on_one(const Signature::Data& signature, const Tensor& input) {
  if (signature.inputs.size() == 1) {
    check_input(signature, *signature.inputs.begin(), input);
    return signature.route->run({&input, 1});
  }
  Inputs inputs(signature.defaults.begin(), signature.defaults.end());
  if (std::ranges::count(inputs, false, &Tensor::defined) != 1)
    fail(signature, "does not take one input, so pass them by key. Its inputs are: ", describe(signature.inputs));
  const auto position = std::ranges::find(inputs, false, &Tensor::defined) - inputs.begin();
  check_input(signature, *std::next(signature.inputs.begin(), position), input);
  inputs[position] = input;
  return signature.route->run(inputs);
}

}  // namespace

NamedTensors Signature::operator()(const NamedTensors& inputs) const {
  Inputs ordered(data_->inputs.size(), Tensor());
  for (const auto& [key, value] : inputs) {
    const auto input = find_input(*data_, key);
    check_input(*data_, *input, value);
    if (std::exchange(ordered[std::distance(data_->inputs.begin(), input)], value).defined())
      fail(*data_, "got its input '", input->first, "' twice");
  }
  auto input = data_->inputs.begin();
  for (std::size_t i = 0; i < ordered.size(); ++i, ++input) {
    if (!ordered[i].defined()) ordered[i] = data_->defaults[i];
    if (!ordered[i].defined())
      fail(*data_, "needs the input '", input->first, "'. Its inputs are: ", describe(data_->inputs));
  }
  return named(*data_, data_->route->run(ordered));
}

NamedTensors Signature::call(const Tensor& input) const { return named(*data_, run_on_one(*data_, input)); }

Tensor Signature::operator()(const Tensor& input) const {
  if (data_->outputs.size() != 1)
    fail(*data_,
         "does not have one output, so use call(x) or pass inputs by key. Its outputs are: ", describe(data_->outputs));
  return std::move(run_on_one(*data_, input)[0]);
}

const std::string& Signature::key() const { return data_->key; }
const NamedSpecs& Signature::inputs() const { return data_->inputs; }
const NamedSpecs& Signature::outputs() const { return data_->outputs; }
std::vector<OpUse> Signature::ops() const { return data_->route->ops(); }
Explanation Signature::explain() const { return data_->route->explain(); }

}  // namespace tfcpp
