#include <unordered_set>

#include "core/schema.h"
#include "load/readers.h"

namespace tfcpp::loading {
namespace {

// What TensorFlow 1 calls the op that fills a graph's tables.
constexpr const char* kTableInitializer = "init_all_tables";

/// How many of a node's outputs a caller could want, if nothing consumes it.
std::size_t result_count(const StoredNode& node) {
  if (node.op == "Const" || node.op.starts_with("Placeholder") || node.op == "Switch") return 0;
  const OpDef* op = schema::find(node.op);
  if (op == nullptr) return 1;                                                // Importing it says what is wrong.
  if (node.op == "Merge" || node.op.starts_with("FusedBatchNorm")) return 1;  // The rest are for gradients.
  const Attrs attrs = graph::read_attrs(node.parse());
  std::size_t count = 0;
  for (const ArgDef& arg : op->outputs) count += arg.type == resource ? 0 : arg.count(attrs);
  return count;
}

/// Placeholders in, unconsumed nodes out.
StoredSignature default_signature(const StoredGraph& graph) {
  std::unordered_set<std::string_view> consumed;
  for (const StoredNode& node : graph.nodes()) {
    for (const std::string_view input : node.inputs()) consumed.insert(node_in(input));
  }
  StoredSignature signature;
  for (const StoredNode& node : graph.nodes()) {
    for (std::size_t i = 0, count = consumed.contains(node.name) ? 0 : result_count(node); i < count; ++i) {
      const std::string name = i == 0 ? node.name : detail::concat(node.name, ':', i);
      signature.outputs[name] = {name};
    }
  }
  for (const StoredNode* node : graph.needed(signature.request().fetches)) {
    if (node->op == "Placeholder") signature.inputs[node->name] = {node->name};
    if (node->is_variable()) {
      throw InvalidArgumentError("it is a graph that is not frozen: it lacks the value of its variable '", node->name,
                                 "'. Freeze it with its checkpoint, by v1::freeze_graph, or pass a SavedModel");
    }
  }
  return signature;
}

}  // namespace

ModelData read_frozen_graph(std::string_view bytes, const LoadOptions& options) {
  auto model = std::make_shared<LoadedModel::Data>(bytes);
  model->format = "frozen graph";
  model->graph.file_guard().allows_all = options.allow_file_access;
  if (StoredSignature signature = default_signature(model->graph); !signature.outputs.empty())
    model->signatures.emplace("serving_default", std::move(signature));
  std::vector<std::string> init_steps;
  if (model->graph.find(kTableInitializer) != nullptr) init_steps.push_back(std::string("^") + kTableInitializer);
  model->finish({}, init_steps);
  return model;
}

}  // namespace tfcpp::loading
