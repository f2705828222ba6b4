#pragma once

#include <string_view>

#include "tfcpp/core/config.h"
#include "tfcpp/core/scope.h"

/// The process's settings, as the back ends read them. A `take_` function fixes its setting for good.
namespace tfcpp::settings {

int take_threads();
config::LogLevel take_log_level();
Backend default_backend();

/// An environment variable's value, or nothing.
std::string_view environment(const char* name);

}  // namespace tfcpp::settings
