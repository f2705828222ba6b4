#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/summary/summary.h"

/// A summary here is a node whose value is a serialized `Summary`. Run it in a session, and give that to a
/// `FileWriter`.
namespace tfcpp::v1::summary {

struct SummaryOptions {
  std::vector<std::string> collections{GraphKeys::SUMMARIES};
  /// A prefix for the tag, under which TensorBoard groups it.
  std::string family{};
};

Tensor scalar(const std::string& name, const Operand& tensor, const SummaryOptions& options = {});
Tensor histogram(const std::string& name, const Operand& values, const SummaryOptions& options = {});

struct MergeOptions {
  std::vector<std::string> collections{};
  std::string name = "Merge";
};
Tensor merge(const std::vector<Tensor>& inputs, const MergeOptions& options = {});

struct MergeAllOptions {
  std::string key = GraphKeys::SUMMARIES;
  std::string scope{};
  std::string name = "Merge";
};
/// Merges a collection of the default graph. It is undefined if that is empty.
Tensor merge_all(const MergeAllOptions& options = {});

struct FileWriterOptions {
  /// Written at once.
  std::optional<Graph> graph{};
  std::string filename_suffix{};
};

class FileWriter {
 public:
  explicit FileWriter(const std::filesystem::path& logdir, const FileWriterOptions& options = {});

  /// `summary` is what a session returned.
  void add_summary(const Tensor& summary, std::int64_t global_step = 0) const;
  void add_graph(const Graph& graph) const;
  void flush() const { writer_.flush(); }
  void close() const { writer_.close(); }

 private:
  tfcpp::summary::SummaryWriter writer_;
};

}  // namespace tfcpp::v1::summary
