// The library names the function of each custom gradient, and the object graph says what that captures and returns.
#include "load/gradients.h"

#include "load/wire.h"

namespace tfcpp::loading {
namespace {

using graph::GradientDefinition;

// The fields of a SavedObject's CapturedTensor.
constexpr int kCapturedTensorField = 12;
constexpr int kTensorNameField = 1;
constexpr int kFunctionNameField = 2;

/// What the object graph says of one gradient function.
struct Description {
  std::vector<std::pair<int, proto::SavedObject>> captures;  // With their numbers.
  proto::StructuredValue results;
};

GradientDefinition::Capture read_capture(int id, const proto::SavedObject& object, const StoredGraph& graph,
                                         ModelVariables& variables) {
  if (object.has_constant()) return {.value = graph.at(object.constant().operation()).constant()};
  if (object.has_variable()) {
    const auto variable = std::ranges::find(variables.all(), id, &StoredVariable::object);
    if (variable == variables.all().end()) throw NotFoundError("it uses a variable that the checkpoint lacks");
    return {.value = variable->get().handle()};
  }
  const std::string bytes = object.SerializeAsString();
  const std::string_view captured = field_of(bytes, kCapturedTensorField);
  if (captured.empty()) throw UnimplementedError("it uses an object that is neither a tensor nor a variable");
  return {std::string(field_of(captured, kFunctionNameField)), std::string(field_of(captured, kTensorNameField))};
}

/// Python's function returns a list with an item for each input, and the stored one leaves out those that are None.
std::vector<std::size_t> read_targets(const proto::StructuredValue& results) {
  if (!results.has_list_value()) throw UnimplementedError("it does not return a list");
  std::vector<std::size_t> targets;
  for (std::size_t input = 0; const proto::StructuredValue& result : results.list_value().values()) {
    if (result.has_tensor_spec_value())
      targets.push_back(input);
    else if (!result.has_none_value())
      throw UnimplementedError("it returns IndexedSlices or another value that is not a tensor");
    ++input;
  }
  return targets;
}

}  // namespace

void link_gradients(const proto::SavedObjectGraph& objects, StoredGraph& graph, ModelVariables& variables) {
  std::map<std::string, Description> descriptions;
  for (const auto& [type, name] : graph.gradient_functions()) {
    const auto function = objects.concrete_functions().find(name);
    if (function == objects.concrete_functions().end()) continue;
    Description& description = descriptions[type] = {{}, function->second.output_signature()};
    for (const int id : function->second.bound_inputs()) {
      const bool exists = id >= 0 && id < objects.nodes_size();
      description.captures.emplace_back(id, exists ? objects.nodes(id) : proto::SavedObject());
    }
  }
  graph.find_gradients_with([descriptions = std::move(descriptions), &graph,
                             &variables](const std::string& type) -> std::optional<GradientDefinition> {
    const auto found = descriptions.find(type);
    if (found == descriptions.end()) return std::nullopt;
    GradientDefinition definition{.targets = read_targets(found->second.results),
                                  .import = graph.later_import(graph.gradient_functions().at(type))};
    for (const auto& [id, object] : found->second.captures)
      definition.captures.push_back(read_capture(id, object, graph, variables));
    return definition;
  });
}

}  // namespace tfcpp::loading
