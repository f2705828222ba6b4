#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/saving/trackable.h"

namespace tfcpp {

namespace saving {
class Restoration;
}

namespace train {

/// How well a checkpoint has matched the objects so far. An assertion that fails throws `FailedPreconditionError`.
class RestoreStatus {
 public:
  /// Every variable has had a value, and every value has gone to a variable.
  RestoreStatus assert_consumed() const;
  /// Every variable that exists now has had a value.
  RestoreStatus assert_existing_objects_matched() const;
  /// Something besides the root and its counter matched.
  RestoreStatus assert_nontrivial_match() const;
  /// Values that never find a variable are otherwise reported on standard error, when the objects are destroyed.
  RestoreStatus expect_partial() const;

 private:
  friend class Checkpoint;
  RestoreStatus(Tracked root, std::shared_ptr<saving::Restoration> restoration)
      : root_(std::move(root)), restoration_(std::move(restoration)) {}
  const saving::Restoration& restoration() const;

  Tracked root_;
  std::shared_ptr<saving::Restoration> restoration_;
};

/// Saves and restores the variables that can be reached from some named objects. Copies share it.
class Checkpoint {
 public:
  /// `Checkpoint({{"model", model}, {"optimizer", optimizer}})`.
  explicit Checkpoint(const std::vector<TrackedChild>& children);
  /// The children of `root` are the checkpoint's own, as they are a SavedModel's.
  explicit Checkpoint(const Tracked& root, const std::vector<TrackedChild>& children = {});

  /// Adds one to `save_counter`, writes "PREFIX-COUNT", records that as its folder's latest, and returns it.
  std::string save(const std::string& file_prefix) const;
  /// Only writes. A checkpoint that had this prefix is replaced whole or not at all.
  std::string write(const std::string& file_prefix) const;

  /// Assigns the variables that exist, and the others when they are made. If it throws, nothing has changed.
  /// It takes a prefix, a SavedModel's folder, or nothing, as `latest_checkpoint` gives before the first save.
  RestoreStatus restore(const std::optional<std::string>& save_path) const;
  /// The counterpart of `write`: it makes no `save_counter`.
  RestoreStatus read(const std::string& save_path) const;

  /// An int64 scalar, which is a part of the checkpoint from its first use.
  Variable save_counter() const;
  std::shared_ptr<const Trackable> shared() const;

 private:
  friend class CheckpointManager;
  class Root;
  /// Writes under the next count, unless `number` is given. The count advances only if that succeeds.
  std::string write_numbered(const std::string& file_prefix, std::optional<std::int64_t> number) const;

  std::shared_ptr<Root> root_;
};

}  // namespace train
}  // namespace tfcpp
