#include "lite/litert.h"

#include <dlfcn.h>

#include "core/settings.h"
#include "tfcpp/core/error.h"

namespace tfcpp::lite::litert {
namespace {

constexpr const char* kAdvice =
    ". Run `pip install ai-edge-litert`, and set TFCPP_LITERT_LIBRARY to the path of its ai_edge_litert/libLiteRt.so";

template <class Function>
void look_up(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw FailedPreconditionError("LiteRT has no ", name, ". It must be 2.4 or newer", kAdvice);
}

Handle make_environment(const Api& functions) {
  constexpr int kInteger = 2;
  constexpr int kAcceleratorsTag = 24;
  constexpr int kLeastSeverityTag = 25;
  constexpr int kCpu = 1;
  constexpr int kInfo = 1;
  constexpr int kSilent = 4;
  const bool is_quiet = settings::take_log_level() != config::LogLevel::info;
  const std::array options{IntegerOption{kLeastSeverityTag, kInteger, is_quiet ? kSilent : kInfo},
                           IntegerOption{kAcceleratorsTag, kInteger, kCpu}};
  return get<Handle>(functions.CreateEnvironment, static_cast<int>(options.size()), options.data());
}

Api open_library() {
  const std::string chosen(settings::environment("TFCPP_LITERT_LIBRARY"));
  void* library = dlopen(chosen.empty() ? "libLiteRt.so" : chosen.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) {
    throw FailedPreconditionError(
        "A TensorFlow Lite model needs Google's LiteRT, which could not be opened: ", dlerror(), kAdvice);
  }
  Status (*get_version)(const char**) = nullptr;
  look_up(library, "LiteRtGetRuntimeAbiVersion", get_version);
  if (const std::string version = get<const char*>(get_version); !version.starts_with("1."))
    throw FailedPreconditionError("Expected LiteRT to have ABI version 1, as its release 2.4 does, got ", version);
  Api functions;
#define TFCPP_LOOK_UP(name, ...) look_up(library, "LiteRt" #name, functions.name);
  TFCPP_LITERT_CALLS(TFCPP_LOOK_UP)
#undef TFCPP_LOOK_UP
#define TFCPP_LOOK_UP(name) look_up(library, "LiteRt" #name, functions.name);
  TFCPP_LITERT_DESTRUCTORS(TFCPP_LOOK_UP)
#undef TFCPP_LOOK_UP
  functions.environment = make_environment(functions);
  return functions;
}

}  // namespace

const Api& api() {
  static const Api functions = open_library();
  return functions;
}

void check(Status status) {
  if (status != 0) throw InvalidArgumentError("LiteRT failed with status ", status);
}

}  // namespace tfcpp::lite::litert
