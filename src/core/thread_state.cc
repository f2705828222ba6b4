#include "core/thread_state.h"

#include <absl/strings/match.h>
#include <pthread.h>

#include "core/settings.h"

namespace tfcpp {
namespace {

constinit thread_local ThreadState* current = nullptr;

// A POSIX key, because its destructor runs after those of every `thread_local`, and never before static ones.
[[gnu::noinline]] ThreadState& make_thread_state() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* state) {
      current = nullptr;
      delete static_cast<ThreadState*>(state);
    });
    return made;
  }();
  const Backend backend = settings::default_backend();
  current = new ThreadState{.context = {}, .device = {}, .backend = backend};
  pthread_setspecific(key, current);
  return *current;
}

}  // namespace

ThreadState& thread_state() { return current != nullptr ? *current : make_thread_state(); }

bool is_host_device(const std::string& device) {
  return device.empty() || absl::EndsWithIgnoreCase(device, "CPU:0") || absl::EndsWithIgnoreCase(device, "CPU");
}

bool ThreadState::runs_natively() const { return backend == Backend::native && is_host_device(device); }

Scope device(std::string_view name) { return scoped_set(thread_state().device, std::string(name)); }

Scope use_backend(Backend backend) { return scoped_set(thread_state().backend, backend); }

}  // namespace tfcpp
