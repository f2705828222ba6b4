#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tfcpp/graph/operation.h"

namespace tfcpp {

namespace proto {
class GraphDef;
}

/// A graph as it is stored: TensorFlow's GraphDef message. It is an immutable value.
class GraphDef {
 public:
  /// An empty graph.
  GraphDef();
  explicit GraphDef(proto::GraphDef message);

  static GraphDef from_bytes(std::string_view bytes);
  /// Fields that tfcpp has no use for, such as debug information, are skipped.
  static GraphDef from_text(std::string_view text);
  /// Equal graphs give equal bytes.
  std::string to_bytes() const;
  std::string to_text() const;

  /// A function attribute has only its name here.
  std::vector<NodeDef> nodes() const;
  /// The same functions and versions, with other nodes.
  GraphDef with_nodes(const std::vector<NodeDef>& nodes) const;

  const proto::GraphDef& message() const { return *message_; }

 private:
  std::shared_ptr<const proto::GraphDef> message_;
};

namespace io {

struct WriteGraphOptions {
  bool as_text = true;
};

/// Writes `logdir / name`, making the folder if need be, and returns that path. The file is replaced whole or not at
/// all.
std::filesystem::path write_graph(const GraphDef& graph_def, const std::filesystem::path& logdir,
                                  const std::string& name, const WriteGraphOptions& options = {});

/// Reads a binary or a text file, whatever its name.
GraphDef read_graph(const std::filesystem::path& path);

}  // namespace io
}  // namespace tfcpp
