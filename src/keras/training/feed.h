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
  /// All that decides which batches come next.
  struct Position {
    std::int64_t seed = 0;
    std::int64_t pass = 0;   // Over the whole data.
    std::int64_t taken = 0;  // Batches of that pass.
  };

  /// `steps` limits an epoch, and `steps_name` is the option that it came from.
  Feed(const Batches& batches, bool shuffle, Steps steps, const std::string& steps_name);
  /// `what` names the caller in errors.
  Feed(const data::Dataset& dataset, const std::string& what, Steps steps, const std::string& steps_name);

  /// From now on each rank gets batches of its own, and all take the same number. For a feed that has not been run.
  void divide_among_ranks();
  bool is_divided() const { return is_divided_; }
  /// This rank's part of the samples in the ranks' present batches. If it is 0, its batch only stands in for one.
  double share() const { return share_; }

  /// The batches in an epoch, if that is known.
  Steps steps() const;
  /// Calls `step` on each batch and its number, from `first`, while it returns true. An epoch goes on from where the
  /// last one stopped, and is cut short where the data ends.
  void run_epoch(std::int64_t first, const std::function<bool(std::int64_t, const Samples&)>& step);
  /// Has the next epoch start a new pass.
  void rewind();

  Position position() const { return position_; }
  /// The batch that the next epoch starts with.
  Samples peek();
  /// For a feed that has not been run.
  void seek(const Position& position);

 private:
  /// A batch that is not wanted may be empty.
  using Pass = std::function<std::optional<Samples>(bool is_wanted)>;
  std::optional<Samples> next_of_this_rank();
  std::optional<Samples> take();

  std::function<Pass(const Position&)> start_pass_;
  Pass next_;
  std::optional<Samples> peeked_;
  Position position_;
  Steps limit_;
  Steps count_;  // Of a whole pass.
  bool is_dataset_ = false;
  bool is_divided_ = false;
  double share_ = 1;
  std::optional<Samples> stand_in_;
  std::string what_;
};

}  // namespace tfcpp::keras
