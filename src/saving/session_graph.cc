// The graph that a session runs from a SavedModel. It is written without shape rules, so without libtensorflow.
#include "core/proto_convert.h"
#include "graph/export.h"
#include "saving/exported_model.h"
#include "saving/portable_function.h"

namespace tfcpp::saving {
namespace {

void describe_tensor(const std::string& name, const TensorSpec& spec, proto::TensorInfo& info) {
  info.set_name(name);
  info.set_dtype(to_proto(spec.dtype));
  *info.mutable_tensor_shape() = to_proto(spec.shape);
}

class SessionGraph {
 public:
  SessionGraph(const ExportedModel& model, proto::MetaGraphDef& meta_graph) : model_(&model), meta_(&meta_graph) {}

  void add_variables() {
    for (int node = 0; node < std::ssize(model_->objects.nodes()); ++node) {
      if (const auto* variable = get_if<Variable>(model_->objects.nodes()[node].value))
        bound_[node] = add_variable(variable->name(), {variable->shape(), variable->dtype()});
    }
  }

  /// A loader feeds the assets' paths only to the initializer, which keeps them in variables.
  void add_assets() {
    std::vector<std::string> assignments;
    for (const ExportedAsset& asset : model_->assets) {
      const std::string path = add_placeholder("asset_path_initializer", {{}, string});
      const std::string handle = add_variable("asset_path", {{}, string});
      assignments.push_back('^' + add(handle + "/Assign", "AssignVariableOp", {handle, path}, {{"dtype", string}}));
      bound_[asset.node] = add_read(handle, string);
      proto::AssetFileDef& file = *meta_->add_asset_file_def();
      file.set_filename(asset.filename);
      describe_tensor(path + ":0", {{}, string}, *file.mutable_tensor_info());
    }
    const std::string initializer = add("NoOp", "NoOp", assignments, {});
    constexpr const char* kKey = "__saved_model_init_op";
    (*(*meta_->mutable_signature_def())[kKey].mutable_outputs())[kKey].set_name(initializer);
    (*meta_->mutable_collection_def())["saved_model_main_op"].mutable_node_list()->add_value(initializer);
  }

  void add_signature(const std::string& key, const ExportedFunction& exported) {
    proto::SignatureDef& signature = (*meta_->mutable_signature_def())[key];
    signature.set_method_name("tensorflow/serving/predict");
    const std::vector<TensorSpec> inputs = exported.function.input_specs();
    const std::vector<TensorSpec> outputs = exported.function.output_specs();
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < exported.inputs.size(); ++i) {
      arguments.push_back(add_placeholder(key + '_' + exported.inputs[i], inputs[i]));
      describe_tensor(arguments.back() + ":0", inputs[i], (*signature.mutable_inputs())[exported.inputs[i]]);
    }
    for (const int node : exported.bound_nodes) arguments.push_back(bound_.at(node));
    const std::string call = add("StatefulPartitionedCall", "StatefulPartitionedCall", arguments,
                                 {{"f", exported.function}, {"Tin", dtypes_of(inputs)}, {"Tout", dtypes_of(outputs)}});
    for (std::size_t i = 0; i < outputs.size(); ++i)
      describe_tensor(detail::concat(call, ':', i), outputs[i], (*signature.mutable_outputs())[exported.outputs[i]]);
  }

  void add_saver(const Tensor& object_graph) {
    std::vector<std::string> keys;
    std::vector<std::string> handles;
    std::vector<DType> dtypes;
    for (const auto& [node, handle] : bound_) {
      if (const auto* variable = get_if<Variable>(model_->objects.nodes()[node].value)) {
        keys.push_back(model_->objects.nodes()[node].key());
        handles.push_back(handle);
        dtypes.push_back(variable->dtype());
      }
    }
    keys.emplace_back(kObjectGraphKey);
    dtypes.push_back(string);
    const std::string prefix = add_placeholder("saver_filename", {{}, string});
    std::vector inputs{prefix, add_strings("save/tensor_names", Tensor::copy_of(keys)),
                       add_strings("save/shape_and_slices", Tensor::uninitialized(string, {std::ssize(keys)}))};
    const std::string stored = add("save/RestoreV2", "RestoreV2", inputs, {{"dtypes", dtypes}});
    std::vector<std::string> assignments;
    for (std::size_t i = 0; i < handles.size(); ++i) {
      assignments.push_back('^' + add("save/AssignVariableOp", "AssignVariableOp",
                                      {handles[i], detail::concat(stored, ':', i)}, {{"dtype", dtypes[i]}}));
      inputs.push_back(add_read(handles[i], dtypes[i]));
    }
    inputs.push_back(add_strings("save/object_graph", object_graph));
    const std::string saved = add("save/SaveV2", "SaveV2", inputs, {{"dtypes", dtypes}});

    proto::SaverDef& saver = *meta_->mutable_saver_def();
    saver.set_version(proto::SaverDef::V2);
    saver.set_filename_tensor_name(prefix + ":0");
    saver.set_save_tensor_name(add("save/saved", "Identity", {prefix, '^' + saved}, {{"T", string}}) + ":0");
    saver.set_restore_op_name(add("save/restore_all", "NoOp", assignments, {}));
  }

 private:
  static std::vector<DType> dtypes_of(const std::vector<TensorSpec>& specs) {
    std::vector<DType> dtypes(specs.size());
    std::ranges::transform(specs, dtypes.begin(), &TensorSpec::dtype);
    return dtypes;
  }

  std::string add(const std::string& wanted, const char* op, std::vector<std::string> inputs, Attrs attrs) {
    const std::string name = names_.unused_name(node_name_from(wanted));
    if (std::string_view(op) == "VarHandleOp") attrs.set("shared_name", name);
    proto::GraphDef& graph = *meta_->mutable_graph_def();
    graph::write_node({name, op, std::move(inputs), "", std::move(attrs)}, *graph.add_node(), *graph.mutable_library());
    return name;
  }

  std::string add_variable(const std::string& name, const TensorSpec& spec) {
    return add(name, "VarHandleOp", {}, {{"dtype", spec.dtype}, {"shape", spec.shape}});
  }
  std::string add_placeholder(const std::string& name, const TensorSpec& spec) {
    return add(name, "Placeholder", {}, {{"dtype", spec.dtype}, {"shape", spec.shape}});
  }
  std::string add_read(const std::string& handle, DType dtype) {
    return add(handle + "/Read/ReadVariableOp", "ReadVariableOp", {handle}, {{"dtype", dtype}});
  }
  std::string add_strings(const std::string& name, const Tensor& value) {
    return add(name, "Const", {}, {{"dtype", string}, {"value", value}});
  }

  const ExportedModel* model_;
  proto::MetaGraphDef* meta_;
  graph::GraphData names_;
  std::map<int, std::string> bound_;  // What a function gets for a node of the object graph.
};

}  // namespace

std::string node_name_from(std::string text) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
  };
  std::ranges::replace_if(text, [&](char c) { return !is_plain(c) && c != '.' && c != '/' && c != '-'; }, '_');
  return text.empty() || !is_plain(text[0]) ? 'v' + text : text;
}

void add_session_graph(const ExportedModel& model, proto::MetaGraphDef& meta_graph) {
  proto::GraphDef& graph = *meta_graph.mutable_graph_def();
  graph.mutable_versions()->set_producer(graph::kProducerVersion);
  for (const auto* functions : {&model.signatures, &model.functions}) {
    for (const auto& [key, exported] : *functions)
      export_with_shapes(exported.function.graph(), *graph.mutable_library());
  }
  SessionGraph builder(model, meta_graph);
  builder.add_variables();
  builder.add_assets();
  for (const auto& [key, exported] : model.signatures) builder.add_signature(key, exported);
  builder.add_saver(model.objects.tensors().at(kObjectGraphKey));
}

}  // namespace tfcpp::saving
