#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/saving/checkpoint_reader.h"
#include "tfcpp/saving/checkpoint_state.h"
#include "tfcpp/v1/meta_graph.h"

namespace tfcpp::v1::inline train {

using tfcpp::train::checkpoint_exists;
using tfcpp::train::get_checkpoint_state;
using tfcpp::train::latest_checkpoint;
using NewCheckpointReader = tfcpp::train::CheckpointReader;

/// Variables by their names in a checkpoint. A list, such as `{w, b}`, uses their own names.
class SavedVariables {
 public:
  /// The global variables of the default graph.
  SavedVariables() = default;
  SavedVariables(std::initializer_list<Variable> variables) : SavedVariables(std::vector(variables)) {}
  SavedVariables(const std::vector<Variable>& variables);
  SavedVariables(std::map<std::string, Variable> variables) : by_name_(std::move(variables)) {}

  std::map<std::string, Variable> by_name() const;

 private:
  std::optional<std::map<std::string, Variable>> by_name_;
};

struct SaverOptions {
  SavedVariables var_list{};
  /// Older checkpoints that this saver wrote are deleted. 0 keeps them all.
  int max_to_keep = 5;
  /// One of those older checkpoints is spared for each such period since the saver was made.
  double keep_checkpoint_every_n_hours = 10000;
  std::string name = "save";
};

struct SaveOptions {
  /// A number, or a variable that holds one, to put after the path and a dash.
  std::variant<std::monostate, std::int64_t, Variable> global_step{};
  std::string latest_filename = "checkpoint";
  bool write_meta_graph = true;
  bool write_state = true;
};

/// Saves and restores a session's variables, in TensorFlow's checkpoint format.
class Saver {
 public:
  /// Adds the nodes that do so to the variables' graph.
  explicit Saver(const SaverOptions& options = {});
  /// Uses nodes that `graph` already has.
  Saver(Graph graph, SaverDef saver_def);

  /// Returns the checkpoint's prefix, which `restore` takes. Makes the folder if need be.
  std::string save(const Session& session, const std::string& save_path, const SaveOptions& options = {});
  /// The variables need not be initialized first.
  void restore(const Session& session, const std::string& save_path) const;

  /// `v1::export_meta_graph`, with this saver and its graph in place of unset options.
  MetaGraphDef export_meta_graph(ExportMetaGraphOptions options = {}) const;
  const SaverDef& as_saver_def() const { return saver_def_; }

  /// The checkpoints that `max_to_keep` counts, oldest first.
  const std::vector<std::string>& last_checkpoints() const { return last_checkpoints_; }
  /// Counts those of an earlier process, as `get_checkpoint_state` lists them, in their place.
  void recover_last_checkpoints(const std::vector<std::string>& checkpoint_paths);

 private:
  void check_graph(const Session& session) const;
  void check_contents(const std::string& prefix) const;
  void record(const std::string& prefix, const std::string& latest_filename);
  void retire(const std::string& prefix);

  std::map<std::string, Variable> variables_;  // Empty if the nodes were imported.
  Graph graph_;
  SaverDef saver_def_;
  std::vector<std::string> last_checkpoints_;
  std::map<std::string, double> save_times_;  // In seconds since 1970, for those that this saver wrote.
  double next_spared_time_;
};

struct ImportMetaGraphOptions {
  bool clear_devices = false;
  /// Put before each name, with a slash. Names in checkpoints do not change.
  std::string import_scope{};
  std::map<std::string, Tensor> input_map{};
};

/// Adds the nodes and collections to the default graph. Returns the stored saver, or else a new one for the imported
/// variables, or nothing if there are none.
std::optional<Saver> import_meta_graph(const MetaGraphDef& meta_graph, const ImportMetaGraphOptions& options = {});
std::optional<Saver> import_meta_graph(const std::filesystem::path& file, const ImportMetaGraphOptions& options = {});

}  // namespace tfcpp::v1::inline train
