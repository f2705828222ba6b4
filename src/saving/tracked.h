#pragma once

#include <mutex>
#include <variant>

#include "tfcpp/saving/trackable.h"

namespace tfcpp {
namespace saving {

class Restoration;

/// The part of a `Trackable` that may outlive it.
struct Anchor {
  /// Its place in the checkpoint that it was last restored from.
  struct Position {
    std::shared_ptr<Restoration> restoration;
    int node = 0;
  };

  Position position() const;
  void set_position(Position position);

  const Trackable* object = nullptr;

 private:
  mutable std::mutex mutex_;
  Position position_;
};

struct Object {
  std::shared_ptr<Anchor> anchor;
  std::shared_ptr<const Trackable> owner;

  /// Throws if it has been destroyed.
  const Trackable& get() const;
};

struct Container {
  std::vector<TrackedChild> items;
  bool is_list;
};

}  // namespace saving

struct Tracked::Data {
  std::variant<Variable, saved_model::Asset, saving::Object, saving::Container> value;
};

namespace saving {

template <class T>
const T* get_if(const Tracked& tracked) {
  return std::get_if<T>(&tracked.data().value);
}

/// The same for every `Tracked` of one thing, while that lives.
const void* identity_of(const Tracked& tracked);
std::vector<TrackedChild> children_of(const Tracked& tracked);
/// Throws unless each has a name of its own.
void check_names(const std::vector<TrackedChild>& children);

/// What is in and under an object, each thing once, in the order of Python's `Module.variables`.
struct Contents {
  explicit Contents(const Tracked& root);

  std::vector<Variable> variables;
  std::vector<Variable> trainable_variables;
  std::vector<Variable> non_trainable_variables;
  /// Without the root.
  std::vector<const Trackable*> objects;
};

}  // namespace saving
}  // namespace tfcpp
