#pragma once

#include <atomic>
#include <unordered_set>

#include "saving/object_graph.h"
#include "tfcpp/saving/checkpoint_reader.h"

namespace tfcpp::saving {

/// One restore from a checkpoint. It goes on for as long as the objects that it reached may gain variables.
class Restoration : public std::enable_shared_from_this<Restoration> {
 public:
  explicit Restoration(std::string prefix);
  Restoration(const Restoration&) = delete;
  Restoration& operator=(const Restoration&) = delete;
  ~Restoration();

  /// Matches each of `roots` with `node`, and so on down both graphs. It assigns every match, or throws and none.
  void restore(const std::vector<Tracked>& roots, int node);

  const std::string& prefix() const { return prefix_; }
  bool root_has(const std::string& name) const { return children_[0].contains(name); }
  bool has_restored(const Variable& variable) const;
  /// The keys of the values that no variable has taken.
  std::vector<std::string> unused_keys() const;
  void expect_partial() { expects_partial_ = true; }

 private:
  struct Match {
    Tracked value;
    int node;
    bool is_alias;
  };
  /// What one call of `restore` will do.
  struct Plan;

  void add(const Match& match, Plan& plan) const;
  void add_variable(const Variable& variable, const Match& match, Plan& plan) const;
  void commit(const Plan& plan);
  bool is_used(int node) const;

  std::string prefix_;
  train::CheckpointReader reader_;
  proto::TrackableObjectGraph graph_;
  std::vector<std::unordered_map<std::string, int>> children_;

  mutable std::mutex mutex_;  // Guards the next three.
  std::unordered_set<std::uint64_t> restored_variables_;
  std::unordered_set<int> used_nodes_;
  bool has_begun_ = false;
  std::atomic<bool> expects_partial_ = false;
};

/// The first few of `names`, for a message.
std::string some_of(const std::vector<std::string>& names);

}  // namespace tfcpp::saving
