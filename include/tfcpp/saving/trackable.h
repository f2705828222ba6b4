#pragma once

#include <concepts>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tfcpp/dispatch/variable.h"

namespace tfcpp {

class Trackable;
struct TrackedChild;

namespace saving {
struct Anchor;
}

namespace saved_model {

/// A file that a SavedModel takes with it.
class Asset {
 public:
  explicit Asset(const std::string& path);
  /// A string scalar. In a saved function it is the path of the SavedModel's own copy.
  const Tensor& asset_path() const { return path_; }

 private:
  Tensor path_;
};

}  // namespace saved_model

/// Whatever a checkpoint can hold under a name: a variable, an object, an asset, or a vector or map of these.
class Tracked {
 public:
  struct Data;

  Tracked(const Variable& variable);
  Tracked(const saved_model::Asset& asset);
  /// Does not keep `object` alive. Using it after `object` has gone is an error.
  Tracked(const Trackable& object);
  Tracked(const Trackable&&) = delete;
  template <std::derived_from<Trackable> T>
  Tracked(const std::shared_ptr<T>& object) : Tracked(owning(object)) {}
  /// A Keras handle, or a `Checkpoint`.
  template <class Handle>
    requires requires(const Handle& handle) { handle.shared(); }
  Tracked(const Handle& handle) : Tracked(handle.shared()) {}
  template <class T>
  Tracked(const std::vector<T>& items) : Tracked(list({items.begin(), items.end()})) {}
  template <class T>
  Tracked(const std::map<std::string, T>& items);

  static Tracked list(const std::vector<Tracked>& items);
  static Tracked dict(std::vector<TrackedChild> items);

  const Data& data() const { return *data_; }

 private:
  explicit Tracked(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  static Tracked owning(std::shared_ptr<const Trackable> object);

  std::shared_ptr<const Data> data_;
};

struct TrackedChild {
  std::string name;
  Tracked value;
  /// Whether it is a second way to variables that have their own place. A restore then prefers that place.
  bool is_alias = false;
};

template <class T>
Tracked::Tracked(const std::map<std::string, T>& items) {
  std::vector<TrackedChild> children;
  children.reserve(items.size());
  for (const auto& [name, item] : items) children.push_back({name, item});
  *this = dict(std::move(children));
}

/// An object whose state a checkpoint finds by following names. `Module` is the usual way to make one.
class Trackable {
 public:
  Trackable();
  Trackable(const Trackable&) = delete;
  Trackable& operator=(const Trackable&) = delete;
  virtual ~Trackable();

  virtual std::vector<TrackedChild> trackable_children() const = 0;
  /// False freezes the variables that the object holds itself.
  virtual bool trainable() const { return true; }

 protected:
  /// Call it on gaining children. Those that the last restore of this object had values for get them now.
  void restore_late() const;
  /// The same for just these, which need not be children yet.
  void restore_late(const std::vector<TrackedChild>& children) const;

 private:
  friend class Tracked;
  std::shared_ptr<saving::Anchor> anchor_;
};

}  // namespace tfcpp
