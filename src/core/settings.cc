#include "core/settings.h"

#include <absl/strings/numbers.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "tfcpp/core/devices.h"
#include "tfcpp/core/error.h"

namespace tfcpp {
namespace {

constexpr int kMaxThreads = 1024;

/// A value that may be changed until its first use.
template <class T>
class Setting {
 public:
  constexpr explicit Setting(T (*make_default)()) : make_default_(make_default) {}

  T get(bool take) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = make_default_();
    taken_ = taken_ || take;
    return *value_;
  }

  void set(T value, const char* too_late) {
    const std::scoped_lock lock(mutex_);
    if (taken_ && value_ != value) throw FailedPreconditionError(too_late);
    value_ = value;
  }

 private:
  T (*make_default_)();
  std::mutex mutex_;
  std::optional<T> value_;
  bool taken_ = false;
};

int default_threads() {
  const std::string_view text = settings::environment("TFCPP_THREADS");
  int count = 0;
  if (text.empty()) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }
  if (!absl::SimpleAtoi(text, &count) || count < 1 || count > kMaxThreads) {
    throw InvalidArgumentError("TFCPP_THREADS must be a number from 1 to ", kMaxThreads, ", got '", text, "'");
  }
  return count;
}

config::LogLevel default_log_level() {
  int level = 0;
  if (!absl::SimpleAtoi(settings::environment("TF_CPP_MIN_LOG_LEVEL"), &level)) return config::LogLevel::silent;
  return static_cast<config::LogLevel>(std::clamp(level, 0, 3));
}

constinit Setting<int> thread_count(default_threads);
constinit Setting<config::LogLevel> log_level(default_log_level);
constinit std::atomic<bool> logs_placement = false;

}  // namespace

std::string version() { return TFCPP_VERSION; }

void config::set_threads(int count) {
  if (count < 1 || count > kMaxThreads)
    throw InvalidArgumentError("set_threads: expected 1 to ", kMaxThreads, ", got ", count);
  thread_count.set(count, "set_threads: the threads are already in use. Set their number before the first computation");
}

int config::threads() { return thread_count.get(false); }

void config::set_log_level(LogLevel level) {
  log_level.set(level, "set_log_level: libtensorflow is already open. Set the level before the first computation");
}

void debugging::set_log_device_placement(bool enabled) { logs_placement = enabled; }
bool debugging::get_log_device_placement() { return logs_placement; }

int settings::take_threads() {
  static const int count = thread_count.get(true);
  return count;
}

config::LogLevel settings::take_log_level() { return log_level.get(true); }

Backend settings::default_backend() {
  const std::string_view name = environment("TFCPP_ENGINE");
  if (name.empty() || name == "native") return Backend::native;
  if (name == "tensorflow") return Backend::tensorflow;
  throw InvalidArgumentError("TFCPP_ENGINE must be 'native' or 'tensorflow', got '", name, "'");
}

std::string_view settings::environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace tfcpp
