#include "graph/prepared_run.h"

#include <unordered_set>

#include "core/device_name.h"
#include "graph/compute.h"
#include "graph/function_graph.h"
#include "graph/lower.h"

namespace tfcpp::graph {
namespace {

bool is_session_variable(const Node& node) {
  return node.is("VarHandleOp") && node.outputs[0].variable.value().shape.is_fully_defined();
}

bool is_variable_op(const std::string& type) {
  return (type.ends_with("VariableOp") && (type.starts_with("Read") || type.starts_with("Assign"))) ||
         std::ranges::any_of(std::array{"ResourceApply", "ResourceSparseApply", "ResourceGather", "ResourceScatter"},
                             [&](const char* family) { return type.starts_with(family); });
}

/// libtensorflow runs these only in a graph whose version is from before they were retired.
bool is_retired(std::string_view op) {
  static constexpr auto kFamilies = std::to_array<std::string_view>(
      {"BatchCholesky", "BatchFFT", "BatchIFFT", "BatchMatrix", "BatchNormWith", "BatchSelfAdjoint", "BatchSvd"});
  static constexpr auto kOps =
      std::to_array<std::string_view>({"AdjustContrast", "AudioSummary", "Conv3DBackpropFilter", "Conv3DBackpropInput",
                                       "MatrixExponential", "QuantizeAndDequantize", "RandomCrop", "RandomPoisson",
                                       "SelfAdjointEig", "StatefulStandardNormal", "TileGrad", "TopK"});
  return std::ranges::count(kOps, op) > 0 ||
         std::ranges::any_of(kFamilies, [&](std::string_view family) { return op.starts_with(family); });
}

/// The first node that the engine cannot take: one with state that only libtensorflow's session has, or that needs its
/// scheduler or another device. Null if there is none.
const Node* find_obstacle(std::span<const Node* const> nodes) {
  static constexpr std::array kFunctional{"If", "While", "StatefulPartitionedCall"};
  for (const Node* node : nodes) {
    const OpDef& op = *node->op;
    const bool has_own_state =
        op.is_stateful && !is_variable_op(op.name) && std::ranges::count(kFunctional, op.name) == 0;
    if (needs_scheduler(op) || has_own_state || !is_host_device(node->device)) return node;
    for (const FunctionRef& function : functions_in(node->attrs)) {
      if (const Node* inner = find_obstacle(FunctionGraph::of(function).body())) return inner;
    }
  }
  return nullptr;
}

void check_request(const Request& request) {
  for (const Output* feed : request.feeds) {
    if (!feed->feedable) throw InvalidArgumentError("Tensor '", feed->name(), "' may not be fed");
    if (std::ranges::count(request.feeds, feed) > 1)
      throw InvalidArgumentError("Tensor '", feed->name(), "' is fed twice");
  }
  for (const Node* root : request.roots()) {
    if (!root->fetchable) throw InvalidArgumentError("Operation '", root->name, "' may not be fetched");
  }
  for (const auto* outputs : {&request.feeds, &request.fetches}) {
    for (const Output* output : *outputs) {
      if (output->spec.dtype != resource && output->spec.dtype != variant) continue;
      throw InvalidArgumentError("Tensor '", output->name(), "' is a ", output->spec.dtype,
                                 ", which cannot enter or leave a session. Fetch a read of it");
    }
  }
}

}  // namespace

bool needs_scheduler(const OpDef& op) {
  static constexpr std::array<std::string_view, 7> kControlFlow{"Switch",        "Merge",    "Enter",         "Exit",
                                                                "NextIteration", "LoopCond", "ControlTrigger"};
  return std::ranges::any_of(op.inputs, &ArgDef::is_ref) || std::ranges::any_of(op.outputs, &ArgDef::is_ref) ||
         std::ranges::count(kControlFlow, op.name) > 0 || is_retired(op.name);
}

PreparedRun::PreparedRun(GraphData& graph, Request asked, SessionVariables& session_variables)
    : request(std::move(asked)) {
  const auto locked = graph.lock();
  check_request(request);
  const std::unordered_set<const Output*> fed(request.feeds.begin(), request.feeds.end());
  std::vector<Output*> inputs = request.feeds;
  for (const Output* feed : request.feeds) feed_specs.push_back(feed->spec);

  std::vector<const Node*> nodes;
  for (const Node* node : with_ancestors(request.roots(), [&](const Output* output) { return fed.contains(output); })) {
    if (is_session_variable(*node)) {
      variables.push_back(&session_variables.find(*node));
      inputs.push_back(&graph.node(node->id).outputs[0]);
    } else if (!node->is("Placeholder")) {
      nodes.push_back(node);
    } else if (const Output& output = node->outputs[0]; !fed.contains(&output)) {
      throw InvalidArgumentError("The run needs a value for placeholder '", output.name(), "', which is ", output.spec,
                                 ". Add it to the feeds");
    }
  }

  if (const Node* node = find_obstacle(nodes))
    obstacle = node->op->name;
  else
    executable = std::make_unique<engine::Executable>(lower(nodes, inputs, request.fetches), compute);
}

}  // namespace tfcpp::graph
