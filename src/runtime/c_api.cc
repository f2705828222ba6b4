#include "runtime/c_api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <new>
#include <thread>

#include "core/settings.h"
#include "runtime/callback.h"
#include "tfcpp/core/error.h"
#include "tfcpp/core/scope.h"

namespace tfcpp::runtime {
namespace {

enum class State : std::uint8_t { running, draining, shut_down, forked };

constinit std::atomic<State> state = State::running;
constinit std::atomic<int> visitors = 0;
constinit thread_local int own_visits = 0;

bool is_main_thread() { return syscall(SYS_gettid) == getpid(); }

bool is_usable() {
  const State now = state;
  return now <= State::draining || (now == State::shut_down && own_visits > 0);
}

[[noreturn]] void refuse(std::string_view needed_by) {
  throw FailedPreconditionError(std::string(needed_by), " needs libtensorflow, which ",
                                state == State::forked
                                    ? "lost its threads in a fork. Fork before its first use, or exec in the child"
                                    : "has shut down because the process is exiting");
}

void enter_and_wait(State next) {
  if (state >= next) return;
  state = next;
  // A visitor may be blocked for good, as on an empty queue, and then does no harm.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (visitors > (own_visits > 0 ? 1 : 0) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

/// libtensorflow makes static objects as it goes, whose destructors would run before any `atexit` handler of ours. The
/// main thread's own objects are destroyed before all of them, and it is usually the one that loads this library.
[[gnu::constructor]] void drain_when_main_exits() {
  static thread_local const Scope draining([] {
    if (is_main_thread()) enter_and_wait(State::draining);
  });
}

template <class Function>
void look_up(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw FailedPreconditionError("The library opened as libtensorflow has no function ", name);
}

/// A program that uses a standard stream has the only live copy of it. An isolated library sees libstdc++'s own.
void revive_streams(void* library) {
  for (const auto& [name, live] : {std::pair("_ZSt4cout", &std::cout), std::pair("_ZSt4cerr", &std::cerr)}) {
    if (void* unused = dlsym(library, name); unused != nullptr && unused != live)
      new (unused) std::ostream(live->rdbuf());
  }
}

CApi open_library(std::string_view needed_by) {
  const auto level = static_cast<int>(settings::take_log_level());
  // libtensorflow takes these two settings from the environment alone. Its oneDNN ops treat NaN differently from its
  // plain ones, and abort on some bad shapes.
  setenv("TF_CPP_MIN_LOG_LEVEL", std::to_string(level).c_str(), 1);
  setenv("TF_ENABLE_ONEDNN_OPTS", "0", 0);

  const std::string chosen(settings::environment("TFCPP_TENSORFLOW_LIBRARY"));
  // Google's wheel has a protobuf of its own, whose calls ours would otherwise take.
  const int isolation = chosen.find("libtensorflow_cc") != std::string::npos ? RTLD_DEEPBIND : 0;
  void* library = dlopen(chosen.empty() ? "libtensorflow.so.2" : chosen.c_str(),
                         RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE | isolation);
  if (library == nullptr) {
    throw FailedPreconditionError(std::string(needed_by),
                                  " needs libtensorflow, which could not be opened: ", dlerror(),
                                  ". Set TFCPP_TENSORFLOW_LIBRARY to its path");
  }
  if (isolation != 0) revive_streams(library);
  // A few messages come straight from Abseil, past TensorFlow's own level. Its symbols carry the date of its release.
  for (const int release : {20230802, 20250127, 20250512, 20250814, 20260107, 20260526}) {
    const std::string name = detail::concat("_ZN4absl12lts_", release, "14SetMinLogLevelENS0_18LogSeverityAtLeastE");
    if (void* set_level = dlsym(library, name.c_str())) reinterpret_cast<void (*)(int)>(set_level)(level);
  }

  CApi functions;
#define TFCPP_LOOK_UP(name) look_up(library, #name, functions.name);
  TFCPP_C_API(TFCPP_LOOK_UP)
  TFCPP_LOOK_UP(TFE_NewTensorHandle)
#undef TFCPP_LOOK_UP
  // Registered after the library's static objects, so it runs before their destructors.
  std::atexit([] { enter_and_wait(State::shut_down); });
  pthread_atfork(nullptr, nullptr, [] { state = State::forked; });
  return functions;
}

}  // namespace

const CApi& api(std::string_view needed_by) {
  if (!is_usable()) refuse(needed_by);
  static const CApi functions = open_library(needed_by);
  return functions;
}

Visit::Visit() {
  // In this order, either the exit sees the visitor or the visitor sees the exit.
  if (own_visits == 0) ++visitors;
  is_admitted_ = is_usable();
  if (is_admitted_)
    ++own_visits;
  else if (own_visits == 0)
    --visitors;
}

Visit::Visit(std::string_view needed_by) : Visit() {
  if (!is_admitted_ || (state == State::draining && own_visits == 1 && !is_main_thread())) refuse(needed_by);
  api(needed_by);
}

Visit::~Visit() {
  if (is_admitted_ && --own_visits == 0) --visitors;
}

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
