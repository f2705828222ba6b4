#pragma once

#include "runtime/c_api.h"
#include "tfcpp/core/attr.h"

namespace tfcpp::proto {
class ConfigProto;
}

namespace tfcpp::runtime {

/// The settings that the eager context and every session share.
proto::ConfigProto base_config();

/// The process's eager context, made at the first call.
TFE_Context* context();

/// Makes the functions among `attrs` known to the context, for as long as they live.
void register_functions(const Attrs& attrs);

}  // namespace tfcpp::runtime
