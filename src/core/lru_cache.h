#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tfcpp {

/// A bounded map that forgets what was used least recently. Any thread may use it.
template <class T>
class LruCache {
 public:
  explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

  /// Raises the bound to at least `capacity`.
  void reserve(std::size_t capacity) {
    const std::scoped_lock lock(mutex_);
    capacity_ = std::max(capacity_, capacity);
  }

  std::shared_ptr<T> find(std::string_view key) {
    const std::scoped_lock lock(mutex_);
    if (!entries_.empty() && entries_.front().key == key) return entries_.front().value;
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  /// Keeps the present value, if there is one.
  void insert(std::string_view key, std::shared_ptr<T> value) {
    std::list<Entry> evicted;  // Destroyed after the lock is released.
    const std::scoped_lock lock(mutex_);
    if (index_.contains(key)) return;
    entries_.push_front({std::string(key), std::move(value)});
    index_.emplace(entries_.front().key, entries_.begin());
    if (entries_.size() > capacity_) {
      index_.erase(entries_.back().key);
      evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
    }
  }

  /// `make` runs without the lock, so two threads may both run it.
  template <class Make>
  std::shared_ptr<T> find_or_make(std::string_view key, Make make) {
    if (auto found = find(key)) return found;
    std::shared_ptr<T> made = make();
    insert(key, made);
    return made;
  }

  /// Most recently used first.
  std::vector<std::shared_ptr<T>> values() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<T>> values;
    for (const Entry& entry : entries_) values.push_back(entry.value);
    return values;
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<T> value;
  };

  std::size_t capacity_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;
  std::unordered_map<std::string_view, typename std::list<Entry>::iterator> index_;
};

}  // namespace tfcpp
