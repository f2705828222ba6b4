#pragma once

#include <string_view>

namespace tfcpp {

/// A function of `libtfcpp_MODULE.so`, which lies beside this library and keeps a large dependency out of it.
void* function_of_module(std::string_view module, const char* function, std::string_view needed_by);

}  // namespace tfcpp
