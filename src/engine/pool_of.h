#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace tfcpp::engine {

/// Objects that calls borrow, so that there are only as many as have ever been in use at once.
template <class T>
class PoolOf {
 public:
  struct GiveBack {
    PoolOf* pool;
    void operator()(T* item) const {
      if (T* none = nullptr; pool->nearest_.compare_exchange_strong(none, item)) return;
      const std::scoped_lock lock(pool->mutex_);
      pool->idle_.emplace_back(item);
    }
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  PoolOf() = default;
  PoolOf(const PoolOf&) = delete;
  PoolOf& operator=(const PoolOf&) = delete;
  ~PoolOf() { delete nearest_.load(); }

  /// One that was given back, or else a new one made from `arguments`.
  template <class... Arguments>
  Loan borrow(const Arguments&... arguments) {
    if (T* item = nearest_.exchange(nullptr)) return {item, {this}};
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return {new T(arguments...), {this}};
    Loan loan(idle_.back().release(), {this});
    idle_.pop_back();
    return loan;
  }

 private:
  std::atomic<T*> nearest_ = nullptr;  // An idle one, which a lone caller takes without the lock.
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace tfcpp::engine
