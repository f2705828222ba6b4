#pragma once

#include "runtime/c_api.h"
#include "tfcpp/core/attr.h"

namespace tfcpp::runtime {

/// The process's eager context, made at the first call.
TFE_Context* context();

/// Makes the functions among `attrs` known to the context, for as long as they live.
void register_functions(const Attrs& attrs);

}  // namespace tfcpp::runtime
