#include "tfcpp/data/v1.h"

#include <algorithm>

#include "data/dataset_op.h"
#include "graph/node.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/graph_function.h"

namespace tfcpp {

data::Iterator detail::one_shot_iterator(const data::Dataset& dataset) {
  if (!data::in_graph()) return data::Iterator(dataset);
  const Tensor prepared = data::prepared_to_run(dataset);
  for (const graph::Node* node : graph::with_ancestors({graph::output_of(prepared).node})) {
    if (node->is("Placeholder") || (node->outputs.size() == 1 && node->outputs[0].spec.dtype == resource)) {
      throw InvalidArgumentError("make_one_shot_iterator: the dataset depends on '", node->name,
                                 "', which is fed or has state. Use make_initializable_iterator");
    }
  }
  const Attrs attrs{{"dataset_factory", function_from_graph({}, {prepared}, {.name = "make_dataset"})}};
  return {execute("OneShotIterator", {}, data::with_outputs(dataset.element_spec(), attrs))[0], dataset.element_spec()};
}

std::vector<Shape> v1::data::get_output_shapes(const tfcpp::data::Dataset& dataset) {
  std::vector<Shape> shapes;
  std::ranges::transform(leaves_of(dataset.element_spec()), std::back_inserter(shapes),
                         &tfcpp::data::ElementSpec::shape);
  return shapes;
}

std::vector<DType> v1::data::get_output_types(const tfcpp::data::Dataset& dataset) {
  std::vector<DType> types;
  for (const auto& leaf : leaves_of(dataset.element_spec()))
    types.push_back(leaf.kind == tfcpp::data::Kind::dataset ? variant : leaf.dtype);
  return types;
}

}  // namespace tfcpp
