#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfcpp/graph/graph.h"

namespace tfcpp {

namespace proto {
class MetaGraphDef;
}

namespace v1 {

/// The nodes of a graph that save and restore its variables.
struct SaverDef {
  std::string filename_tensor_name{};
  std::string save_tensor_name{};
  std::string restore_op_name{};
  int max_to_keep = 5;
  double keep_checkpoint_every_n_hours = 10000;
};

/// A graph with its collections and its saver, as a `.meta` file holds them. It is an immutable value.
class MetaGraphDef {
 public:
  explicit MetaGraphDef(proto::MetaGraphDef message);

  /// Reads a binary or a text file, whatever its name.
  static MetaGraphDef read(const std::filesystem::path& path);
  static MetaGraphDef from_bytes(std::string_view bytes);
  std::string to_bytes() const;
  std::string to_text() const;

  GraphDef graph_def() const;
  std::optional<SaverDef> saver_def() const;

  const proto::MetaGraphDef& message() const { return *message_; }

 private:
  std::shared_ptr<const proto::MetaGraphDef> message_;
};

inline namespace train {

struct ExportMetaGraphOptions {
  /// Unset, no file is written.
  std::filesystem::path filename{};
  std::optional<SaverDef> saver_def{};
  /// Unset, every collection.
  std::optional<std::vector<std::string>> collection_list{};
  bool as_text = false;
  /// Unset, the default graph.
  std::optional<Graph> graph{};
  bool clear_devices = false;
};

MetaGraphDef export_meta_graph(const ExportMetaGraphOptions& options = {});

}  // namespace train
}  // namespace v1
}  // namespace tfcpp
