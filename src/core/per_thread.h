#pragma once

#include <pthread.h>

namespace tfcpp {

/// The calling thread's own `T`. Unlike a `thread_local`, it stays usable in the destructors of static and thread-local
/// objects, because a POSIX key's destructor runs after those of every `thread_local`, and never before static ones.
template <class T>
class PerThread {
 public:
  static T& get() { return current_ != nullptr ? *current_ : make(); }

 private:
  [[gnu::noinline]] static T& make() {
    static const pthread_key_t key = [] {
      pthread_key_t made{};
      pthread_key_create(&made, [](void* object) {
        current_ = nullptr;
        delete static_cast<T*>(object);
      });
      return made;
    }();
    current_ = new T();
    pthread_setspecific(key, current_);
    return *current_;
  }

  static inline constinit thread_local T* current_ = nullptr;
};

}  // namespace tfcpp
