#pragma once

#include "engine/program.h"

namespace tfcpp::engine {

/// Has the native ops on bfloat16 compute in float32, with no rounding between one and the next. Products still take
/// bfloat16 factors.
Program widen_bfloat16(Program program);

}  // namespace tfcpp::engine
