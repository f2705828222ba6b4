#include "tfcpp/v1/meta_graph.h"

#include "core/text_format.h"
#include "tfcpp/core/file.h"
#include "tfcpp/v1/saver.h"
#include "v1/collection_defs.h"
#include "v1/graph_edits.h"

namespace tfcpp::v1 {
namespace {

proto::SaverDef to_message(const SaverDef& saver) {
  proto::SaverDef stored;
  stored.set_filename_tensor_name(saver.filename_tensor_name);
  stored.set_save_tensor_name(saver.save_tensor_name);
  stored.set_restore_op_name(saver.restore_op_name);
  stored.set_max_to_keep(saver.max_to_keep);
  stored.set_keep_checkpoint_every_n_hours(static_cast<float>(saver.keep_checkpoint_every_n_hours));
  stored.set_version(proto::SaverDef::V2);
  return stored;
}

}  // namespace

MetaGraphDef::MetaGraphDef(proto::MetaGraphDef message)
    : message_(std::make_shared<proto::MetaGraphDef>(std::move(message))) {
  // A GraphDef's bytes parse too, with its library taken for a graph that has no version and no ops.
  const proto::GraphDef& graph = message_->graph_def();
  if (!graph.has_versions() && (graph.node().empty() || graph.node(0).op().empty()))
    throw DataLossError("Expected a meta graph, got an empty message or one of another kind");
}

MetaGraphDef MetaGraphDef::read(const std::filesystem::path& path) {
  const std::string contents = detail::read_file(path);
  return detail::explaining("Cannot read", path.string(), [&] {
    if (is_binary_graph(contents)) return from_bytes(contents);
    proto::MetaGraphDef message;
    parse_text(contents, message, "MetaGraphDef");
    return MetaGraphDef(std::move(message));
  });
}

MetaGraphDef MetaGraphDef::from_bytes(std::string_view bytes) {
  proto::MetaGraphDef message;
  parse_bytes(bytes, message, "MetaGraphDef");
  return MetaGraphDef(std::move(message));
}

std::string MetaGraphDef::to_bytes() const { return tfcpp::to_bytes(*message_, "MetaGraphDef"); }
std::string MetaGraphDef::to_text() const { return tfcpp::to_text(*message_); }
GraphDef MetaGraphDef::graph_def() const { return GraphDef(message_->graph_def()); }

std::optional<SaverDef> MetaGraphDef::saver_def() const {
  if (!message_->has_saver_def()) return std::nullopt;
  const proto::SaverDef& stored = message_->saver_def();
  return SaverDef{stored.filename_tensor_name(), stored.save_tensor_name(), stored.restore_op_name(),
                  stored.max_to_keep(), stored.keep_checkpoint_every_n_hours()};
}

inline namespace train {

MetaGraphDef export_meta_graph(const ExportMetaGraphOptions& options) {
  const Graph graph = options.graph ? *options.graph : get_default_graph();
  const GraphDef nodes = graph.as_graph_def();
  proto::MetaGraphDef message;
  *message.mutable_graph_def() = (options.clear_devices ? without_devices(nodes) : nodes).message();
  if (options.saver_def) *message.mutable_saver_def() = to_message(*options.saver_def);
  for (const std::string& key : options.collection_list.value_or(graph.get_all_collection_keys())) {
    if (const auto items = graph.get_collection(key); !items.empty())
      (*message.mutable_collection_def())[key] = to_collection_def(key, items);
  }
  const MetaGraphDef meta_graph(std::move(message));
  if (!options.filename.empty()) {
    detail::make_folder_for(options.filename);
    detail::replace_file(options.filename, options.as_text ? meta_graph.to_text() : meta_graph.to_bytes());
  }
  return meta_graph;
}

std::optional<Saver> import_meta_graph(const MetaGraphDef& meta_graph, const ImportMetaGraphOptions& options) {
  const Graph graph = get_default_graph();
  const GraphDef nodes = options.clear_devices ? without_devices(meta_graph.graph_def()) : meta_graph.graph_def();
  for (const auto& [name, replacement] : options.input_map) check_has_nodes(nodes, {name});
  const ImportedGraph imported(
      graph, graph.import_graph_def(nodes, {.prefix = options.import_scope, .input_map = options.input_map}).imported);
  imported.add_collections(meta_graph.message());

  if (std::optional<SaverDef> saver = meta_graph.saver_def()) {
    for (std::string* name : {&saver->filename_tensor_name, &saver->save_tensor_name, &saver->restore_op_name})
      *name = imported.new_name(*name);
    return Saver(graph, *saver);
  }
  const std::map<std::string, Variable> variables = imported.global_variables(meta_graph.message());
  if (variables.empty()) return std::nullopt;
  return Saver({.var_list = variables});
}

std::optional<Saver> import_meta_graph(const std::filesystem::path& file, const ImportMetaGraphOptions& options) {
  return import_meta_graph(MetaGraphDef::read(file), options);
}

}  // namespace train
}  // namespace tfcpp::v1
