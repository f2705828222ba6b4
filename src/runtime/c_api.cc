#include "runtime/c_api.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "core/settings.h"
#include "runtime/callback.h"
#include "tfcpp/core/error.h"

namespace tfcpp::runtime {
namespace {

constinit std::atomic<bool> exiting = false;

template <class Function>
void look_up(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw FailedPreconditionError("The library opened as libtensorflow has no function ", name);
}

CApi open_library(std::string_view needed_by) {
  const auto level = static_cast<int>(settings::take_log_level());
  // libtensorflow takes these two settings from the environment alone. Its oneDNN ops treat NaN differently from its
  // plain ones, and abort on some bad shapes.
  setenv("TF_CPP_MIN_LOG_LEVEL", std::to_string(level).c_str(), 1);
  setenv("TF_ENABLE_ONEDNN_OPTS", "0", 0);

  const std::string chosen(settings::environment("TFCPP_TENSORFLOW_LIBRARY"));
  void* library =
      dlopen(chosen.empty() ? "libtensorflow.so.2" : chosen.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) {
    throw FailedPreconditionError(std::string(needed_by),
                                  " needs libtensorflow, which could not be opened: ", dlerror(),
                                  ". Set TFCPP_TENSORFLOW_LIBRARY to its path");
  }
  // A few messages come straight from Abseil, past TensorFlow's own level.
  if (void* set_level = dlsym(library, "_ZN4absl12lts_2025051214SetMinLogLevelENS0_18LogSeverityAtLeastE")) {
    reinterpret_cast<void (*)(int)>(set_level)(level);
  }

  CApi functions;
#define TFCPP_LOOK_UP(name) look_up(library, #name, functions.name);
  TFCPP_C_API(TFCPP_LOOK_UP)
  TFCPP_LOOK_UP(TFE_NewTensorHandle)
#undef TFCPP_LOOK_UP
  // Registered after the library's static objects, so it runs before their destructors.
  std::atexit([] { exiting = true; });
  return functions;
}

}  // namespace

const CApi& api(std::string_view needed_by) {
  if (is_exiting())
    throw FailedPreconditionError(std::string(needed_by),
                                  " needs libtensorflow, which has shut down because the process is exiting");
  static const CApi functions = open_library(needed_by);
  return functions;
}

bool is_exiting() { return exiting.load(std::memory_order_relaxed); }

void abandon(const void* handle) {
  struct Link {
    const void* handle;
    const Link* previous;
  };
  static constinit std::atomic<const Link*> last = nullptr;
  if (auto* link = new (std::nothrow) Link{handle, nullptr}) link->previous = last.exchange(link);
}

void Status::check(std::string_view subject) const {
  if (ok()) return;
  std::string_view text = message();
  rethrow_callback_exception(text);
  // An eager failure starts with the name of a wrapper that the user never made.
  if (const auto end = text.find("}} "); text.starts_with("{{") && end != std::string_view::npos)
    text.remove_prefix(end + 3);
  throw_error(static_cast<StatusCode>(api().TF_GetCode(*this)), detail::concat(subject, ": ", text));
}

}  // namespace tfcpp::runtime
