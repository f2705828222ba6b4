#include "tfcpp/saving/checkpoint.h"

#include "saving/bundle_writer.h"
#include "saving/checkpoint_files.h"
#include "saving/restoration.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp::train {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCounterName = "save_counter";

Variable new_counter() {
  const Scope eager = init_scope();
  return Variable(0, {.trainable = false, .name = kCounterName, .dtype = int64});
}

void require_eager(const char* method) {
  if (executing_eagerly()) return;
  throw FailedPreconditionError("Checkpoint::", method,
                                " adds no ops, so it cannot be a part of a function or a graph. Call it outside");
}

std::shared_ptr<saving::Restoration> open_checkpoint(const std::string& save_path) {
  require_eager("restore");
  for (const std::string& prefix : {save_path, save_path + "/variables/variables"}) {
    if (checkpoint_exists(prefix)) return std::make_shared<saving::Restoration>(prefix);
  }
  throw NotFoundError("Checkpoint: there is no '", save_path,
                      ".index'. Pass a SavedModel's folder, or what save or latest_checkpoint returned");
}

}  // namespace

class Checkpoint::Root : public Trackable {
 public:
  Root(std::optional<Tracked> object, std::vector<TrackedChild> children)
      : object_(std::move(object)), children_(std::move(children)) {
    if (object_ && saving::get_if<saving::Object>(*object_) == nullptr &&
        saving::get_if<saving::Container>(*object_) == nullptr)
      throw InvalidArgumentError("Checkpoint: a variable or an asset cannot be the root. Give it a name");
    saving::check_names(all_children());
    // As in Python, a child with the counter's name is the counter.
    for (const TrackedChild& child : all_children()) {
      if (child.name != kCounterName) continue;
      const auto* given = saving::get_if<Variable>(child.value);
      if (given == nullptr || given->dtype() != int64 || given->shape() != Shape())
        throw InvalidArgumentError("Checkpoint: expected a child named save_counter to be an int64 scalar variable");
      counter_ = *given;
    }
  }

  std::vector<TrackedChild> trackable_children() const override { return all_children(); }

  Variable counter() {
    if (counter_) return *counter_;
    const Variable made = new_counter();
    restore_late({{kCounterName, made}});
    adopt(made);
    return made;
  }

  void restore(saving::Restoration& restoration, bool with_counter) {
    std::vector<Tracked> roots;
    if (object_) roots.push_back(*object_);
    roots.emplace_back(*this);
    std::optional<Variable> made;
    if (with_counter && !counter_ && restoration.root_has(kCounterName))
      roots.push_back(Tracked::dict({{kCounterName, made.emplace(new_counter())}}));
    restoration.restore(roots, 0);
    if (made) adopt(*made);
  }

 private:
  std::vector<TrackedChild> all_children() const {
    std::vector<TrackedChild> all = object_ ? saving::children_of(*object_) : std::vector<TrackedChild>();
    all.insert(all.end(), children_.begin(), children_.end());
    return all;
  }

  void adopt(const Variable& counter) { children_.push_back({kCounterName, counter_.emplace(counter)}); }

  std::optional<Tracked> object_;
  std::vector<TrackedChild> children_;
  std::optional<Variable> counter_;
};

Checkpoint::Checkpoint(const std::vector<TrackedChild>& children)
    : root_(std::make_shared<Root>(std::nullopt, children)) {}
Checkpoint::Checkpoint(const Tracked& root, const std::vector<TrackedChild>& children)
    : root_(std::make_shared<Root>(root, children)) {}

Variable Checkpoint::save_counter() const { return root_->counter(); }
std::shared_ptr<const Trackable> Checkpoint::shared() const { return root_; }

std::string Checkpoint::write(const std::string& file_prefix) const {
  require_eager("write");
  saving::write_bundle(file_prefix, saving::ObjectGraph(root_).tensors());
  return file_prefix;
}

std::string Checkpoint::write_numbered(const std::string& file_prefix, std::optional<std::int64_t> number) const {
  require_eager("save");
  const Variable counter = save_counter();
  const auto count = counter.value().item<std::int64_t>();
  counter.assign(count + 1);
  try {
    return write(detail::concat(file_prefix, '-', number.value_or(count + 1)));
  } catch (...) {
    counter.assign(count);
    throw;
  }
}

std::string Checkpoint::save(const std::string& file_prefix) const {
  const std::string prefix = write_numbered(file_prefix, std::nullopt);
  saving::record_checkpoints(fs::path(prefix).parent_path(), {prefix, {prefix}});
  return prefix;
}

RestoreStatus Checkpoint::restore(const std::optional<std::string>& save_path) const {
  if (!save_path) return {root_, nullptr};
  const auto restoration = open_checkpoint(*save_path);
  root_->restore(*restoration, true);
  return {root_, restoration};
}

RestoreStatus Checkpoint::read(const std::string& save_path) const {
  const auto restoration = open_checkpoint(save_path);
  root_->restore(*restoration, false);
  return {root_, restoration};
}

const saving::Restoration& RestoreStatus::restoration() const {
  if (!restoration_) throw FailedPreconditionError("Checkpoint: nothing was restored, because no path was given");
  return *restoration_;
}

RestoreStatus RestoreStatus::assert_consumed() const {
  assert_existing_objects_matched();
  const std::vector<std::string> unused = restoration().unused_keys();
  if (unused.empty()) return *this;
  throw FailedPreconditionError("Checkpoint: no variable has taken these values of '", restoration().prefix(),
                                "': ", saving::some_of(unused));
}

RestoreStatus RestoreStatus::assert_existing_objects_matched() const {
  const saving::Restoration& done = restoration();
  const saving::ObjectGraph graph(root_);
  std::vector<std::string> unmatched;
  for (const auto& node : graph.nodes()) {
    const auto* variable = saving::get_if<Variable>(node.value);
    if (variable != nullptr && !done.has_restored(*variable)) unmatched.push_back(node.path);
  }
  if (unmatched.empty()) return *this;
  throw FailedPreconditionError("Checkpoint: '", done.prefix(), "' has no value for ", saving::some_of(unmatched));
}

RestoreStatus RestoreStatus::assert_nontrivial_match() const {
  const saving::Restoration& done = restoration();
  const auto matched = [&](const TrackedChild& child) {
    return child.name != kCounterName && done.root_has(child.name);
  };
  if (std::ranges::any_of(saving::children_of(root_), matched)) return *this;
  throw FailedPreconditionError("Checkpoint: nothing matches '", done.prefix(), "', which has ",
                                saving::some_of(done.unused_keys()));
}

RestoreStatus RestoreStatus::expect_partial() const {
  if (restoration_) restoration_->expect_partial();
  return *this;
}

}  // namespace tfcpp::train
