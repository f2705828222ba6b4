#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfcpp/load/model.h"

namespace tfcpp::cli {

/// One value from the command line, before it is fitted to an input.
struct GivenInput {
  std::optional<std::string> key{};
  std::string origin{};  ///< The file, for errors.
  Tensor array{};
  std::string image{};  ///< The file's bytes, if there is no array.

  Tensor fitted_to(const TensorSpec& input) const;
};

/// Reads `[KEY=]FILE`. An archive may give several values. `inputs` tells a key from a file's name with "=" in it.
std::vector<GivenInput> read_input(const std::string& argument, const NamedSpecs& inputs);

}  // namespace tfcpp::cli
