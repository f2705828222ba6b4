#pragma once

#include <string>

#include "tfcpp/load/model.h"

namespace tfcpp::cli {

/// What every command is told about its model.
struct ModelArguments {
  std::string path;
  LoadOptions options;
  std::string signature;  ///< Empty means the default one.

  LoadedModel load() const { return tfcpp::load(path, options); }
  Signature signature_of(const LoadedModel& model) const;
};

bool has_default_signature(const LoadedModel& model);

}  // namespace tfcpp::cli
