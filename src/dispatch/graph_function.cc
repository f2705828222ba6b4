#include "tfcpp/dispatch/graph_function.h"

#include "dispatch/replay.h"
#include "dispatch/trace.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {

ConcreteFunction function_from_graph(const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs,
                                     const GraphFunctionOptions& options) {
  if (outputs.empty() && options.targets.empty())
    throw InvalidArgumentError("function_from_graph: expected at least one output or target");
  const Graph source = (outputs.empty() ? options.targets[0] : Operation(outputs[0])).graph();
  graph::GraphData& data = source.data();
  const auto locked = data.lock();

  const auto body = [&](const std::vector<Tensor>& placeholders) {
    ReplayedValues values;
    for (const Tensor& input : inputs) {
      if (!values.emplace(data.find_element(input).output, placeholders[values.size()]).second)
        throw InvalidArgumentError("function_from_graph: '", input.name(), "' is among the inputs twice");
    }
    std::vector<const graph::Node*> roots;
    roots.reserve(options.targets.size());
    for (const Operation& target : options.targets) roots.push_back(data.find_element(target).node);
    for (const Tensor& output : outputs) {
      if (const graph::Element element = data.find_element(output); !values.contains(element.output))
        roots.push_back(element.node);
    }
    for (const graph::Node* node :
         graph::with_ancestors(roots, [&](const graph::Output* output) { return values.contains(output); })) {
      // A resource such as a variable or a table stays the graph's own.
      const bool is_resource =
          node->inputs.empty() && node->outputs.size() == 1 && node->outputs[0].spec.dtype == resource;
      if (node->is("Placeholder") && !values.contains(&node->outputs[0]))
        throw InvalidArgumentError("function_from_graph: the outputs need placeholder '", node->name,
                                   "', which is not among the inputs");
      if (is_resource)
        values.emplace(&node->outputs[0], data.node(node->id).outputs[0].tensor());
      else if (!node->is("Placeholder"))
        replay_node(*node, values);
    }
    std::vector<Tensor> results;
    results.reserve(outputs.size());
    for (const Tensor& output : outputs) results.push_back(values.at(&graph::output_of(output)));
    return results;
  };
  const Scope around = source.as_default();
  return trace(body, parameters_like(inputs), {.name = options.name});
}

}  // namespace tfcpp
