#include "core/thread_state.h"

#include "core/device_name.h"
#include "core/per_thread.h"
#include "core/settings.h"

namespace tfcpp {
namespace {

struct NewThreadState : ThreadState {
  NewThreadState() { backend = settings::default_backend(); }
};

}  // namespace

ThreadState& thread_state() { return PerThread<NewThreadState>::get(); }

Scope eager_scope() { return scoped_set(thread_state().context, {}); }

bool ThreadState::runs_natively() const { return backend == Backend::native && is_host_device(device); }

Scope device(std::string_view name) {
  return scoped_set(thread_state().device,
                    name.empty() ? std::string() : merge_device_names(thread_state().device, name));
}

Scope use_backend(Backend backend) { return scoped_set(thread_state().backend, backend); }

}  // namespace tfcpp
