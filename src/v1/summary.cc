#include "tfcpp/v1/summary.h"

#include "core/thread_state.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/v1/variables.h"

namespace tfcpp::v1::summary {
namespace {

void require_graph(const char* function) {
  if (!executing_eagerly()) return;
  throw FailedPreconditionError("v1::summary::", function, " builds a node of a Graph. Eagerly, use tf::summary");
}

/// A tag is also a node's name, so it has only the characters of one.
std::string cleaned(std::string name) {
  const auto is_allowed = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) || std::string_view("-/_.").find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(name, std::not_fn(is_allowed), '_');
  return name.erase(0, name.find_first_not_of('/'));
}

Tensor add_summary(const char* op, const std::string& name, const Operand& data, const SummaryOptions& options) {
  const std::string family = options.family.empty() ? "" : cleaned(options.family) + '/';
  const std::string node = get_default_graph().unique_name(family + cleaned(name));
  const Tensor tag = constant(family + node, {.name = node + "/tag/"});
  const Tensor summary = execute(op, {tag, data.to_tensor()}, {}, {node + '/'})[0];
  add_to_collections(options.collections, summary);
  return summary;
}

}  // namespace

Tensor scalar(const std::string& name, const Operand& tensor, const SummaryOptions& options) {
  require_graph("scalar");
  return add_summary("ScalarSummary", name, tensor, options);
}

Tensor histogram(const std::string& name, const Operand& values, const SummaryOptions& options) {
  require_graph("histogram");
  return add_summary("HistogramSummary", name, values, options);
}

Tensor merge(const std::vector<Tensor>& inputs, const MergeOptions& options) {
  require_graph("merge");
  const Scope named = name_scope(cleaned(options.name));
  const Tensor merged = execute("MergeSummary", inputs)[0];
  add_to_collections(options.collections, merged);
  return merged;
}

Tensor merge_all(const MergeAllOptions& options) {
  require_graph("merge_all");
  std::vector<Tensor> summaries;
  for (const CollectionItem& item : get_collection(options.key, {options.scope})) {
    if (!std::holds_alternative<Tensor>(item))
      throw InvalidArgumentError("merge_all: expected only tensors in the collection '", options.key, "'");
    summaries.push_back(std::get<Tensor>(item));
  }
  return summaries.empty() ? Tensor() : merge(summaries, {.name = options.name});
}

FileWriter::FileWriter(const std::filesystem::path& logdir, const FileWriterOptions& options)
    : writer_(tfcpp::summary::create_file_writer(logdir, {options.filename_suffix})) {
  if (options.graph) add_graph(*options.graph);
}

void FileWriter::add_summary(const Tensor& summary, std::int64_t global_step) const {
  if (summary.is_symbolic())
    throw InvalidArgumentError("add_summary: expected what a session returned, got the node '", summary.name(), "'");
  const Scope eager = eager_scope();
  const Scope here = writer_.as_default();
  const Scope always = tfcpp::summary::record_if(true);
  tfcpp::summary::experimental::write_raw_pb(summary, {global_step});
}

void FileWriter::add_graph(const Graph& graph) const {
  const Scope here = writer_.as_default();
  const Scope always = tfcpp::summary::record_if(true);
  tfcpp::summary::graph(graph);
}

}  // namespace tfcpp::v1::summary
