#pragma once

#include <functional>
#include <string>

#include "core/op_def.h"

namespace tfcpp::sweep {

/// Makes a call, and returns its error, or nothing if it succeeds. `description` tells it from every other call.
using Attempt = std::function<std::string(const std::string& description, const std::function<void()>& call)>;

/// Whether the op can be tried with made-up arguments, and neither waits for nor reaches anything outside.
bool can_sweep(const OpDef& op);

/// Searches for sound calls of the op, and tries each with one mistake at a time. Returns whether it found one.
bool try_mistakes(const OpDef& op, int seed, const Attempt& attempt);

}  // namespace tfcpp::sweep
