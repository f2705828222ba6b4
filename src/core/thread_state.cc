#include "core/thread_state.h"

#include <pthread.h>

#include "core/device_name.h"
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
  current = new ThreadState();
  current->backend = backend;
  pthread_setspecific(key, current);
  return *current;
}

}  // namespace

ThreadState& thread_state() { return current != nullptr ? *current : make_thread_state(); }

Scope eager_scope() { return scoped_set(thread_state().context, {}); }

bool ThreadState::runs_natively() const { return backend == Backend::native && is_host_device(device); }

Scope device(std::string_view name) {
  return scoped_set(thread_state().device,
                    name.empty() ? std::string() : merge_device_names(thread_state().device, name));
}

Scope use_backend(Backend backend) { return scoped_set(thread_state().backend, backend); }

}  // namespace tfcpp
