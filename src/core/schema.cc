#include "core/schema.h"

#include <atomic>
#include <map>
#include <mutex>

#include "core/immortal.h"
#include "core/proto/graph.pb.h"

namespace tfcpp::schema {
namespace {

struct Registry {
  std::vector<std::atomic<const OpDef*>> parsed{entries().size()};
  std::mutex mutex;
  std::map<std::string, OpDef, std::less<>> ops;
};

Registry& registry() {
  static const Immortal<Registry> instance;
  return *instance;
}

const OpDef& keep(const proto::OpDef& message, int index) {
  const std::scoped_lock lock(registry().mutex);
  return registry().ops.try_emplace(message.name(), message, index).first->second;
}

[[gnu::noinline]] const OpDef& parse(int index) {
  proto::OpDef message;
  message.ParseFromString(entries()[index].serialized);
  const OpDef& op = keep(message, index);
  registry().parsed[index].store(&op, std::memory_order_release);
  return op;
}

}  // namespace

const OpDef& at(int index) {
  const OpDef* op = registry().parsed[index].load(std::memory_order_acquire);
  return op != nullptr ? *op : parse(index);
}

const OpDef* find(std::string_view name) {
  const auto all_ops = entries();
  const auto entry = std::ranges::lower_bound(all_ops, name, {}, &Entry::name);
  if (entry != all_ops.end() && entry->name == name) return &at(static_cast<int>(entry - all_ops.begin()));
  const std::scoped_lock lock(registry().mutex);
  const auto loaded = registry().ops.find(name);
  return loaded == registry().ops.end() ? nullptr : &loaded->second;
}

const OpDef& get(std::string_view name) {
  if (const OpDef* op = find(name)) return *op;
  throw NotFoundError("There is no op type '", name, "'. If it is a custom op, call tf::load_op_library first");
}

void add(std::string_view op_list) {
  proto::OpList list;
  list.ParseFromString(op_list);
  for (const proto::OpDef& message : list.op()) {
    if (find(message.name()) == nullptr) keep(message, -1);
  }
}

}  // namespace tfcpp::schema
