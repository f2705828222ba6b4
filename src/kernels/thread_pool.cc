#include "kernels/thread_pool.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "core/immortal.h"
#include "core/settings.h"
#include "kernels/cpu.h"

namespace tfcpp::kernels {
namespace {

// Long enough to span the gap between two steps of a plan, and short enough not to slow libtensorflow's threads.
constexpr auto kSpinTime = std::chrono::microseconds(250);

/// Spins until `ready()`, or gives up.
template <class Ready>
bool spin_until(Ready ready) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  for (int spins = 1; !ready(); ++spins) {
    if (spins % 64 == 0 && std::chrono::steady_clock::now() > deadline) return false;
    _mm_pause();
  }
  return true;
}

class ThreadPool {
 public:
  ThreadPool() {
    for (int i = 1; i < settings::take_threads(); ++i) std::thread([this] { serve(); }).detach();
  }

  /// Returns false, having done nothing, if the pool is in use.
  bool try_run(int count, const std::function<void(int)>& task) {
    if (in_use_.exchange(true, std::memory_order_acquire)) return false;
    task_ = &task;
    count_ = count;
    unfinished_.store(count, std::memory_order_relaxed);
    // The caller keeps task 0, so that each part of a tensor tends to stay in one core's cache.
    unclaimed_.store(count - 1);
    if (sleepers_.load() > 0) unclaimed_.notify_all();
    run_task(0);
    run_unclaimed();
    const auto finished = [&] { return unfinished_.load(std::memory_order_acquire) == 0; };
    while (!spin_until(finished)) std::this_thread::yield();

    const std::exception_ptr failure = std::exchange(failure_, nullptr);
    failed_.clear();
    in_use_.store(false, std::memory_order_release);
    if (failure) std::rethrow_exception(failure);
    return true;
  }

 private:
  [[noreturn]] void serve() {
    pthread_setname_np(pthread_self(), "tfcpp");
    const FlushDenormals flush;
    while (true) {
      if (!spin_until([&] { return unclaimed_.load(std::memory_order_relaxed) > 0; })) {
        ++sleepers_;
        unclaimed_.wait(0);
        --sleepers_;
      }
      run_unclaimed();
    }
  }

  void run_unclaimed() {
    // A claim keeps the call open, so only then may its fields be read.
    for (int left = unclaimed_.load(); left > 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      run_task(count_ - left);
      left = unclaimed_.load();
    }
  }

  void run_task(int index) {
    try {
      (*task_)(index);
    } catch (...) {
      if (!failed_.test_and_set()) failure_ = std::current_exception();
    }
    unfinished_.fetch_sub(1, std::memory_order_release);
  }

  alignas(64) std::atomic<int> unclaimed_ = 0;
  const std::function<void(int)>* task_ = nullptr;
  int count_ = 0;
  alignas(64) std::atomic<int> unfinished_ = 0;
  alignas(64) std::atomic<int> sleepers_ = 0;
  std::atomic<bool> in_use_ = false;
  std::atomic_flag failed_;
  std::exception_ptr failure_;
};

}  // namespace

void parallel_for(int count, const std::function<void(int)>& task) {
  if (count > 1) {
    static const Immortal<ThreadPool> pool;
    if (pool->try_run(count, task)) return;
  }
  for (int i = 0; i < count; ++i) task(i);
}

}  // namespace tfcpp::kernels
