#include "engine/derived.h"

#include <mutex>
#include <unordered_map>

#include "core/immortal.h"

namespace tfcpp::engine {
namespace {

struct Table {
  std::mutex mutex;
  std::unordered_map<std::string, std::weak_ptr<struct Entry>> entries;
  std::uint64_t next_version = std::uint64_t{1} << 63U;
};

Table& table() {
  static const Immortal<Table> instance;
  return *instance;
}

struct Entry {
  explicit Entry(std::string own_key) : key(std::move(own_key)) {}
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry() {
    const std::scoped_lock lock(table().mutex);
    // The key may have a new entry already.
    const auto found = table().entries.find(key);
    if (found != table().entries.end() && found->second.expired()) table().entries.erase(found);
  }

  std::string key;
  std::mutex making;  // Other threads wait, and do not each make a copy.
  Derived derived{};
};

std::shared_ptr<Entry> entry_for(const std::string& key) {
  const std::scoped_lock lock(table().mutex);
  std::weak_ptr<Entry>& known = table().entries[key];
  std::shared_ptr<Entry> entry = known.lock();
  if (!entry) known = entry = std::make_shared<Entry>(key);
  return entry;
}

}  // namespace

std::shared_ptr<const Derived> derive(const std::string& key, const std::function<std::vector<Buffer>()>& make) {
  const std::shared_ptr<Entry> entry = entry_for(key);
  const std::scoped_lock making(entry->making);
  if (entry->derived.buffers.empty()) {
    entry->derived.buffers = make();
    const std::scoped_lock lock(table().mutex);
    entry->derived.first_version = table().next_version;
    table().next_version += entry->derived.buffers.size();
  }
  return {entry, &entry->derived};
}

}  // namespace tfcpp::engine
