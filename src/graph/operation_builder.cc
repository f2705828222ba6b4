#include "tfcpp/graph/operation_builder.h"

#include "core/schema.h"
#include "graph/graph_data.h"

namespace tfcpp {

OperationBuilder::OperationBuilder(Graph graph, std::string_view type, std::string name)
    : graph_(std::move(graph)), type_(schema::get(type).name), name_(std::move(name)) {}

OperationBuilder& OperationBuilder::add_input(const Tensor& input) {
  arguments_.push_back({{input}, false});
  return *this;
}

OperationBuilder& OperationBuilder::add_input_list(const std::vector<Tensor>& inputs) {
  arguments_.push_back({inputs, true});
  return *this;
}

OperationBuilder& OperationBuilder::add_control_input(const Operation& operation) {
  control_inputs_.push_back(operation);
  return *this;
}

OperationBuilder& OperationBuilder::set_attr(std::string_view name, AttrValue value) {
  attrs_.set(name, std::move(value));
  return *this;
}

OperationBuilder& OperationBuilder::set_device(std::string device) {
  device_ = std::move(device);
  return *this;
}

OperationBuilder& OperationBuilder::colocate_with(const Operation& operation) {
  const AttrValue* attr = attrs_.find("_class");
  const auto* listed = attr != nullptr ? attr->get_if<std::vector<std::string>>() : nullptr;
  std::vector<std::string> groups = listed != nullptr ? *listed : std::vector<std::string>();
  const std::string group = detail::concat(graph::kColocationPrefix, graph_.data().find_element(operation).node->name);
  if (std::ranges::count(groups, group) == 0) groups.push_back(group);
  std::ranges::sort(groups);
  return set_attr("_class", groups);
}

Operation OperationBuilder::finish() const {
  const OpDef& op = schema::get(type_);
  if (arguments_.size() != op.inputs.size()) {
    throw InvalidArgumentError(type_, ": expected ", op.inputs.size(), " inputs (",
                               detail::join(std::views::transform(op.inputs, &ArgDef::name)), "), got ",
                               arguments_.size());
  }
  graph::GraphData& data = graph_.data();
  graph::NodeSpec spec{&op, name_, attrs_, device_};
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const ArgDef& arg = op.inputs[i];
    const auto& [tensors, is_list] = arguments_[i];
    if (is_list != arg.is_list())
      throw InvalidArgumentError(type_, ": expected input '", arg.name, "' to be ",
                                 is_list ? "one tensor, not a list" : "a list");
    if (is_list) op.imply_list_attr(arg, tensors, spec.attrs);
    for (const Tensor& tensor : tensors) spec.inputs.push_back(&data.resolve(tensor));
  }
  for (const Operation& operation : control_inputs_) spec.control_inputs.push_back(&operation.node());
  return data.add_node(std::move(spec)).operation();
}

}  // namespace tfcpp
