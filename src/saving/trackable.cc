#include <set>

#include "core/utf8.h"
#include "saving/restoration.h"
#include "saving/tracked.h"

namespace tfcpp {

saved_model::Asset::Asset(const std::string& path) : path_(Literal(path).to_tensor()) {}

Tracked::Tracked(const Variable& variable) : data_(std::make_shared<Data>(variable)) {}
Tracked::Tracked(const saved_model::Asset& asset) : data_(std::make_shared<Data>(asset)) {}
Tracked::Tracked(const Trackable& object) : data_(std::make_shared<Data>(saving::Object{object.anchor_, nullptr})) {}

Tracked Tracked::owning(std::shared_ptr<const Trackable> object) {
  if (!object) throw InvalidArgumentError("Expected an object to track, got a null pointer");
  return Tracked(std::make_shared<const Data>(saving::Object{object->anchor_, std::move(object)}));
}

Tracked Tracked::list(const std::vector<Tracked>& items) {
  saving::Container list{.items = {}, .is_list = true};
  list.items.reserve(items.size());
  for (const Tracked& item : items) list.items.push_back({std::to_string(list.items.size()), item});
  return Tracked(std::make_shared<const Data>(std::move(list)));
}

Tracked Tracked::dict(std::vector<TrackedChild> items) {
  saving::check_names(items);
  return Tracked(std::make_shared<const Data>(saving::Container{std::move(items), false}));
}

Trackable::Trackable() : anchor_(std::make_shared<saving::Anchor>()) { anchor_->object = this; }
Trackable::~Trackable() { anchor_->object = nullptr; }

void Trackable::restore_late() const {
  if (anchor_->position().restoration) restore_late(trackable_children());
}

void Trackable::restore_late(const std::vector<TrackedChild>& children) const {
  if (const auto [restoration, node] = anchor_->position(); restoration)
    restoration->restore({Tracked::dict(children)}, node);
}

namespace saving {
namespace {

class ContentsWalk {
 public:
  explicit ContentsWalk(Contents& contents) : contents_(&contents) {}

  /// Takes the object's own variables before it enters the objects inside it.
  void enter(const Tracked& tracked) {
    is_new(tracked);
    const auto* object = get_if<Object>(tracked);
    std::vector<Tracked> inner;
    add_children(tracked, object == nullptr || object->get().trainable(), inner);
    for (const Tracked& next : inner) enter(next);
  }

 private:
  bool is_new(const Tracked& tracked) { return seen_.insert(identity_of(tracked)).second; }

  void add_children(const Tracked& parent, bool trainable, std::vector<Tracked>& inner) {
    for (const auto& [name, child, is_alias] : children_of(parent)) {
      if (is_alias) continue;
      if (get_if<Container>(child) != nullptr) {
        add_children(child, trainable, inner);
      } else if (const auto* variable = get_if<Variable>(child); variable != nullptr && is_new(child)) {
        contents_->variables.push_back(*variable);
        (trainable && variable->trainable() ? contents_->trainable_variables : contents_->non_trainable_variables)
            .push_back(*variable);
      } else if (const auto* object = get_if<Object>(child); object != nullptr && is_new(child)) {
        contents_->objects.push_back(&object->get());
        inner.push_back(child);
      }
    }
  }

  Contents* contents_;
  std::set<const void*> seen_;
};

}  // namespace

Anchor::Position Anchor::position() const {
  const std::scoped_lock lock(mutex_);
  return position_;
}

void Anchor::set_position(Position position) {
  const std::scoped_lock lock(mutex_);
  std::swap(position_, position);
}

const Trackable& Object::get() const {
  if (anchor->object != nullptr) return *anchor->object;
  throw FailedPreconditionError(
      "An object that was tracked by reference has been destroyed. Keep it alive, or track a shared_ptr to it");
}

const void* identity_of(const Tracked& tracked) {
  if (const auto* variable = get_if<Variable>(tracked)) return variable->handle().id();
  if (const auto* asset = get_if<saved_model::Asset>(tracked)) return asset->asset_path().id();
  if (const auto* object = get_if<Object>(tracked)) return object->anchor.get();
  return &tracked.data();
}

std::vector<TrackedChild> children_of(const Tracked& tracked) {
  if (const auto* object = get_if<Object>(tracked)) return object->get().trackable_children();
  const auto* container = get_if<Container>(tracked);
  return container != nullptr ? container->items : std::vector<TrackedChild>();
}

void check_names(const std::vector<TrackedChild>& children) {
  std::set<std::string_view> names;
  for (const TrackedChild& child : children) {
    require_utf8(child.name, "the name of an object's child");
    if (!names.insert(child.name).second)
      throw InvalidArgumentError("Expected each child of an object to have its own name, but '", child.name,
                                 "' is taken");
  }
}

Contents::Contents(const Tracked& root) { ContentsWalk(*this).enter(root); }

}  // namespace saving
}  // namespace tfcpp
