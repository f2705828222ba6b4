#include "cli/model_arguments.h"

#include <algorithm>

namespace tfcpp::cli {

bool has_default_signature(const LoadedModel& model) {
  const std::vector<std::string> keys = model.signature_keys();
  return keys.size() == 1 || std::ranges::count(keys, "serving_default") == 1;
}

Signature ModelArguments::signature_of(const LoadedModel& model) const {
  if (!signature.empty()) return model.signature(signature);
  if (has_default_signature(model)) return model.signature();
  const std::vector<std::string> keys = model.signature_keys();
  if (keys.empty())
    throw FailedPreconditionError("The model has no signatures. Save it with one, or run its tensors with --fetch");
  throw InvalidArgumentError("The model has no default signature. Choose one with --signature: ", detail::join(keys));
}

}  // namespace tfcpp::cli
