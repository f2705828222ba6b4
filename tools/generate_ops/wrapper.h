#pragma once

#include <string>

#include "core/op_def.h"

namespace tfcpp::generate {

/// The C++ for one raw op.
struct Wrapper {
  std::string declaration;
  std::string definition;
};

Wrapper wrapper_for(const OpDef& op);

/// `bytes` as a C++ string literal.
std::string string_literal(std::string_view bytes);

}  // namespace tfcpp::generate
