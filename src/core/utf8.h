#pragma once

#include <utf8_validity.h>

#include <string_view>

#include "tfcpp/core/error.h"

namespace tfcpp {

/// A message with other bytes in a text field can be written, but no reader parses it.
inline void require_utf8(std::string_view text, std::string_view what) {
  if (!utf8_range::IsStructurallyValid(text)) throw InvalidArgumentError("expected ", what, " to be UTF-8 text");
}

}  // namespace tfcpp
