#pragma once

#include <dlfcn.h>

#include <cstdlib>

namespace tfcpp::testing {

/// Null until tfcpp has opened it.
inline void* opened_libtensorflow() {
  const char* chosen = std::getenv("TFCPP_TENSORFLOW_LIBRARY");
  return dlopen(chosen != nullptr ? chosen : "libtensorflow.so.2", RTLD_LAZY | RTLD_NOLOAD);
}

}  // namespace tfcpp::testing

using tfcpp::testing::opened_libtensorflow;
