#include "core/modules.h"

#include <dlfcn.h>

#include <filesystem>

#include "tfcpp/core/error.h"

namespace tfcpp {

void* function_of_module(std::string_view module, const char* function, std::string_view needed_by) {
  static const char in_this_library = 0;
  Dl_info own{};
  dladdr(&in_this_library, &own);
  const auto path = std::filesystem::path(own.dli_fname).replace_filename(detail::concat("libtfcpp_", module, ".so"));
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (void* found = library != nullptr ? dlsym(library, function) : nullptr) return found;
  throw FailedPreconditionError(std::string(needed_by), " needs tfcpp's module '", module,
                                "', which could not be opened: ", dlerror());
}

}  // namespace tfcpp
