#include "load/model_data.h"

namespace tfcpp {
namespace {

const Signature::Data& default_signature(const LoadedModel::Data& model) {
  if (const Signature::Data* found = model.default_signature) return *found;
  if (model.signatures.empty()) {
    throw FailedPreconditionError(
        "The model has no signatures. Save it with signatures=..., or name its graph's tensors in prune");
  }
  throw InvalidArgumentError(
      "The model has no signature 'serving_default', so choose one with signature(key). It has: ",
      detail::join(std::views::keys(model.signatures)));
}

/// It does not keep the model alive, which saves threads from sharing a reference count.
Signature borrowed(const Signature::Data& data) { return Signature({std::shared_ptr<void>(), &data}); }

}  // namespace

NamedTensors LoadedModel::operator()(const NamedTensors& inputs) const {
  return borrowed(default_signature(*data_))(inputs);
}
Tensor LoadedModel::operator()(const Tensor& input) const { return borrowed(default_signature(*data_))(input); }

Signature LoadedModel::signature() const { return Signature({data_, &default_signature(*data_)}); }
Signature LoadedModel::signature(const std::string& key) const { return Signature({data_, &data_->signature(key)}); }

std::vector<std::string> LoadedModel::signature_keys() const {
  const auto keys = std::views::keys(data_->signatures);
  return {keys.begin(), keys.end()};
}

Signature LoadedModel::prune(const std::vector<std::string>& feeds, const std::vector<std::string>& fetches) const {
  if (fetches.empty()) throw InvalidArgumentError("prune: expected at least one tensor to fetch");
  loading::StoredSignature stored;
  for (const std::string& feed : feeds) stored.inputs[feed] = {feed};
  for (const std::string& fetch : fetches) stored.outputs[fetch] = {fetch};
  const auto owner = std::make_shared<std::pair<LoadedModel, Signature::Data>>(*this, data_->prune(stored));
  return Signature({owner, &owner->second});
}

const std::string& LoadedModel::format() const { return data_->format; }
std::vector<Variable> LoadedModel::variables() const { return data_->listed_variables(false); }
std::vector<Variable> LoadedModel::trainable_variables() const { return data_->listed_variables(true); }
Variable LoadedModel::variable(const std::string& name) const { return data_->variable(name); }
std::int64_t LoadedModel::parameter_count() const { return data_->parameter_count(); }

}  // namespace tfcpp
