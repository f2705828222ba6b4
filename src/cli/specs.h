#pragma once

#include <nlohmann/json.hpp>

#include "cli/text.h"
#include "tfcpp/load/model.h"

/// How commands report inputs and outputs.
namespace tfcpp::cli {

/// An unknown dimension or rank is null.
inline Json specs_json(const NamedSpecs& specs) {
  Json result = Json::object();
  for (const auto& [key, spec] : specs) {
    Json shape = spec.shape.has_rank() ? Json::array() : Json();
    for (const std::int64_t dim : spec.shape) shape.push_back(dim < 0 ? Json() : Json(dim));
    result[key] = {{"dtype", dtype_name(spec.dtype)}, {"shape", shape}};
  }
  return result;
}

inline void print_specs(const NamedSpecs& inputs, const NamedSpecs& outputs, const std::string& indent = "") {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [role, specs] : {std::pair("input", &inputs), std::pair("output", &outputs)}) {
    for (const auto& [key, spec] : *specs)
      rows.push_back({role, key, detail::concat(spec.dtype), detail::concat(spec.shape)});
  }
  print_table(rows, indent);
}

}  // namespace tfcpp::cli
