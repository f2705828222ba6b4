#include "core/proto/saved_model.pb.h"
#include "core/proto_convert.h"
#include "core/schema.h"
#include "core/text_format.h"
#include "load/gradients.h"
#include "load/readers.h"
#include "load/restore.h"
#include "load/wire.h"

namespace tfcpp::loading {
namespace {

using proto::MetaGraphDef;
using Ports = std::map<std::string, StoredSignature::Port>;

constexpr const char* kInitSignature = "__saved_model_init_op";

std::set<std::string> tags_of(std::string_view meta_graph) {
  std::set<std::string> tags;
  for_each_field(field_of(meta_graph, MetaGraphDef::kMetaInfoDefFieldNumber), [&](const Field& field) {
    if (field.number == MetaGraphDef::MetaInfoDef::kTagsFieldNumber) tags.emplace(field.content);
  });
  return tags;
}

std::string_view choose_meta_graph(std::string_view saved_model, const std::vector<std::string>& tags) {
  std::vector<std::string_view> all;
  for_each_field(saved_model, [&](const Field& field) {
    if (field.number == proto::SavedModel::kMetaGraphsFieldNumber) all.push_back(field.content);
  });
  if (all.empty()) throw DataLossError("it is cut short, or is not a SavedModel: it has no meta graph");
  if (tags.empty() && all.size() == 1) return all[0];
  const auto wanted = tags.empty() ? std::set<std::string>{"serve"} : std::set(tags.begin(), tags.end());
  if (const auto found = std::ranges::find(all, wanted, tags_of); found != all.end()) return *found;
  const auto listed = [](std::string_view meta_graph) { return '{' + detail::join(tags_of(meta_graph)) + '}'; };
  throw NotFoundError("it has no meta graph with the tags {", detail::join(wanted),
                      "}. Set the option tags to one of: ", detail::join(std::views::transform(all, listed)));
}

/// Whether the model lists an op that we do not know.
bool lists_unknown_op(std::string_view meta_graph) {
  const std::string_view info = field_of(meta_graph, MetaGraphDef::kMetaInfoDefFieldNumber);
  bool found = false;
  for_each_field(field_of(info, MetaGraphDef::MetaInfoDef::kStrippedOpListFieldNumber), [&](const Field& op) {
    found = found || schema::find(field_of(op.content, proto::OpDef::kNameFieldNumber)) == nullptr;
  });
  return found;
}

/// A sparse or ragged tensor becomes one port for each of its parts.
void add_ports(const std::string& key, const proto::TensorInfo& info, Ports& ports) {
  if (info.has_coo_sparse()) {
    ports[key + ".indices"] = {info.coo_sparse().indices_tensor_name()};
    ports[key + ".values"] = {info.coo_sparse().values_tensor_name()};
    ports[key + ".dense_shape"] = {info.coo_sparse().dense_shape_tensor_name()};
  } else if (info.has_composite_tensor()) {
    for (int i = 0; i < info.composite_tensor().components_size(); ++i)
      add_ports(detail::concat(key, '.', i), info.composite_tensor().components(i), ports);
  } else {
    // Early versions wrote a scalar's shape for any shape.
    const Shape shape = from_proto(info.tensor_shape());
    ports[key] = {info.name(), shape.rank() > 0 ? shape : Shape::unknown()};
  }
}

StoredSignature read_signature(const proto::SignatureDef& definition) {
  StoredSignature signature;
  for (const auto& [key, info] : definition.inputs()) add_ports(key, info, signature.inputs);
  for (const auto& [key, info] : definition.outputs()) {
    const bool is_operation =
        info.has_name() && info.dtype() == proto::DT_INVALID && node_in(info.name()) == info.name();
    if (is_operation)
      signature.targets.push_back('^' + info.name());
    else
      add_ports(key, info, signature.outputs);
  }
  for (const auto& [key, value] : definition.defaults()) {
    if (signature.inputs.contains(key)) signature.inputs[key].default_value = from_proto(value);
  }
  return signature;
}

const proto::CollectionDef& collection(const MetaGraphDef& meta_graph, const char* key) {
  const auto found = meta_graph.collection_def().find(key);
  return found == meta_graph.collection_def().end() ? proto::CollectionDef::default_instance() : found->second;
}

std::vector<std::string> init_steps(const MetaGraphDef& meta_graph) {
  std::vector<std::string> steps;
  const auto add = [&](const std::string& name) { steps.push_back('^' + std::string(node_in(name))); };
  if (const auto found = meta_graph.signature_def().find(kInitSignature); found != meta_graph.signature_def().end()) {
    for (const auto& [key, info] : found->second.outputs()) add(info.name());
  }
  for (const char* key : {"saved_model_main_op", "legacy_init_op"}) {
    if (steps.empty()) std::ranges::for_each(collection(meta_graph, key).node_list().value(), add);
  }
  return steps;
}

/// Makes each asset's node a constant that holds its path.
void link_assets(const MetaGraphDef& meta_graph, const Folder& folder, LoadedModel::Data& model) {
  std::vector<proto::AssetFileDef> assets(meta_graph.asset_file_def().begin(), meta_graph.asset_file_def().end());
  if (assets.empty()) {
    for (const auto& item : collection(meta_graph, "saved_model_assets").any_list().value()) {
      assets.push_back(item.spelled_asset());
      if (!item.has_spelled_asset()) parse_bytes(item.value(), assets.back(), "AssetFileDef");
    }
  }
  for (const proto::AssetFileDef& asset : assets) {
    const OpenableFile& file = model.assets.emplace_back(folder.asset(asset.filename()));
    model.graph.file_guard().assets.push_back(file.path);
    model.graph.set_constant(std::string(node_in(asset.tensor_info().name())), Literal(file.path).to_tensor());
  }
}

}  // namespace

ModelData read_saved_model(std::string_view bytes, const Folder& folder, const LoadOptions& options) {
  const std::string_view chosen = choose_meta_graph(bytes, options.tags);
  auto model = std::make_shared<LoadedModel::Data>(field_of(chosen, MetaGraphDef::kGraphDefFieldNumber));
  google::protobuf::Arena arena;
  auto& meta_graph = *google::protobuf::Arena::Create<MetaGraphDef>(&arena);
  for_each_field(chosen, [&](const Field& field) {
    if (field.number == MetaGraphDef::kGraphDefFieldNumber || field.number == MetaGraphDef::kMetaInfoDefFieldNumber)
      return;
    if (!meta_graph.MergeFromString(field.whole)) throw DataLossError("it is corrupt: its meta graph cannot be parsed");
  });

  model->object_graph = field_of(chosen, MetaGraphDef::kObjectGraphDefFieldNumber);
  model->format = meta_graph.has_object_graph_def() ? "SavedModel (TensorFlow 2)" : "SavedModel (TensorFlow 1)";
  for (const auto& [key, definition] : meta_graph.signature_def()) {
    if (key != kInitSignature) model->signatures.emplace(key, read_signature(definition));
  }
  model->graph.file_guard().allows_all = options.allow_file_access;
  if (!folder.is_in_memory()) model->graph.file_guard().checkpoints = {folder.checkpoint_prefix()};
  link_assets(meta_graph, folder, *model);
  link_gradients(meta_graph.object_graph_def(), model->graph, model->variables);
  model->finish(link_checkpoint(meta_graph, folder, model->graph, model->variables), init_steps(meta_graph));

  // Signatures are otherwise imported at first use, but a missing library should be known now.
  if (lists_unknown_op(chosen)) {
    for (const auto& [key, stored] : model->signatures) model->signature(key);
  }
  if (folder.is_in_memory())
    model->variables.read_rest();
  else
    model->variables.leave_rest_on_disk();
  return model;
}

}  // namespace tfcpp::loading
