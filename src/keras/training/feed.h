#pragma once

#include <functional>
#include <optional>
#include <string>

#include "keras/training/batches.h"

namespace tfcpp::keras {

/// The batches of tensors or of a dataset, an epoch at a time.
class Feed {
 public:
  using Steps = std::optional<std::int64_t>;

  /// `steps` limits an epoch, and `steps_name` is the option that it came from.
  Feed(const Batches& batches, bool shuffle, Steps steps, const std::string& steps_name);
  /// `what` names the caller in errors.
  Feed(const data::Dataset& dataset, bool needs_targets, const std::string& what, Steps steps,
       const std::string& steps_name);

  /// The batches in an epoch, if that is known.
  Steps steps() const;
  /// An epoch goes on from where the last one stopped, and is cut short where the data ends.
  void run_epoch(const std::function<void(const Samples&)>& step);
  /// Has the next epoch start from the beginning.
  void rewind() { next_ = nullptr; }

 private:
  using Pass = std::function<std::optional<Samples>()>;

  std::function<Pass()> start_pass_;
  Pass next_;
  Steps limit_;
  Steps count_;  // Of a whole pass.
  std::string what_;
};

}  // namespace tfcpp::keras
