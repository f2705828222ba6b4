// The objects that Python rebuilds from a SavedModel.
#include "core/proto_convert.h"
#include "saving/exported_model.h"

namespace tfcpp::saving {
namespace {

using proto::StructuredValue;
using Arguments = saved_model::NamedFunction::Arguments;

StructuredValue describe_tensor(const std::string& name, const TensorSpec& spec) {
  StructuredValue value;
  value.mutable_tensor_spec_value()->set_name(name);
  value.mutable_tensor_spec_value()->set_dtype(to_proto(spec.dtype));
  *value.mutable_tensor_spec_value()->mutable_shape() = to_proto(spec.shape);
  return value;
}

/// A Python function that takes `names` by position, or by keyword alone.
proto::FunctionSpec describe_parameters(const std::vector<std::string>& names, bool keywords_only) {
  proto::FunctionSpec spec;
  spec.mutable_input_signature()->mutable_none_value();
  StructuredValue::NamedTuple& fields = *spec.mutable_fullargspec()->mutable_named_tuple_value();
  fields.set_name("FullArgSpec");
  const auto add = [&](const char* key) {
    fields.add_values()->set_key(key);
    return fields.mutable_values()->rbegin()->mutable_value();
  };
  auto* positional = add("args")->mutable_list_value();
  for (const char* key : {"varargs", "varkw", "defaults"}) add(key)->mutable_none_value();
  auto* keywords = add("kwonlyargs")->mutable_list_value();
  add("kwonlydefaults")->mutable_none_value();
  add("annotations")->mutable_dict_value();
  for (const std::string& name : names) (keywords_only ? keywords : positional)->add_values()->set_string_value(name);
  return spec;
}

proto::SavedConcreteFunction describe_trace(const ExportedFunction& exported, bool keywords_only) {
  proto::SavedConcreteFunction trace;
  trace.mutable_bound_inputs()->Assign(exported.bound_nodes.begin(), exported.bound_nodes.end());
  auto& arguments = *trace.mutable_canonicalized_input_signature()->mutable_tuple_value();
  auto& positional = *arguments.add_values()->mutable_tuple_value();
  auto& keywords = *arguments.add_values()->mutable_dict_value()->mutable_fields();
  const std::vector<TensorSpec> inputs = exported.function.input_specs();
  auto* named = keywords_only ? &keywords : nullptr;
  auto* listed = &positional;
  if (exported.arguments == Arguments::one_dict)
    named = positional.add_values()->mutable_dict_value()->mutable_fields();
  if (exported.arguments == Arguments::one_list) listed = positional.add_values()->mutable_list_value();
  for (std::size_t i = 0; i < exported.inputs.size(); ++i) {
    const std::string& name = exported.inputs[i];
    (named != nullptr ? (*named)[name] : *listed->add_values()) = describe_tensor(name, inputs[i]);
  }

  StructuredValue& result = *trace.mutable_output_signature();
  result.mutable_none_value();
  const std::vector<TensorSpec> outputs = exported.function.output_specs();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (exported.outputs.empty()) {
      (outputs.size() == 1 ? result : *result.mutable_tuple_value()->add_values()) = describe_tensor("", outputs[i]);
    } else {
      const std::string& name = exported.outputs[i];
      (*result.mutable_dict_value()->mutable_fields())[name] = describe_tensor(name, outputs[i]);
    }
  }
  return trace;
}

void set_class(proto::SavedObject& object, const char* identifier) {
  object.mutable_user_object()->set_identifier(identifier);
  object.mutable_user_object()->mutable_version()->set_producer(1);
  object.mutable_user_object()->mutable_version()->set_min_consumer(1);
}

void describe_variable(const Variable& variable, bool frozen, proto::SavedVariable& message) {
  message.set_dtype(to_proto(variable.dtype()));
  *message.mutable_shape() = to_proto(variable.shape());
  message.set_trainable(variable.trainable() && !frozen);
  message.set_synchronization(static_cast<int>(variable.synchronization()));
  message.set_aggregation(static_cast<int>(variable.aggregation()));
  message.set_name(node_name_from(variable.name()));
}

proto::SavedObject& add_child(proto::SavedObjectGraph& graph, proto::SavedObject& parent, const std::string& name) {
  proto::ObjectReference& reference = *parent.add_children();
  reference.set_node_id(graph.nodes_size());
  reference.set_local_name(name);
  return *graph.add_nodes();
}

}  // namespace

proto::SavedObjectGraph describe_objects(const ExportedModel& model) {
  proto::SavedObjectGraph graph;
  int assets = 0;
  for (const ObjectGraph::Node& node : model.objects.nodes()) {
    proto::SavedObject& object = *graph.add_nodes();
    *object.mutable_children() = node.children;
    const auto* container = get_if<Container>(node.value);
    if (const auto* variable = get_if<Variable>(node.value))
      describe_variable(*variable, model.frozen.contains(identity_of(node.value)), *object.mutable_variable());
    else if (get_if<saved_model::Asset>(node.value) != nullptr)
      object.mutable_asset()->set_asset_file_def_index(assets++);
    else if (container != nullptr && graph.nodes_size() > 1)
      set_class(object, container->is_list ? "trackable_list_wrapper" : "trackable_dict_wrapper");
    else
      set_class(object, "_generic_user_object");
  }

  proto::SavedObject& root = *graph.mutable_nodes(0);
  auto& traces = *graph.mutable_concrete_functions();
  for (const auto& [name, exported] : model.functions) {
    proto::SavedFunction& function = *add_child(graph, root, name).mutable_function();
    function.add_concrete_functions(exported.function.name());
    *function.mutable_function_spec() = describe_parameters(
        exported.arguments == Arguments::separate ? exported.inputs : std::vector<std::string>{"inputs"}, false);
    traces[exported.function.name()] = describe_trace(exported, false);
  }
  proto::SavedObject& signatures = add_child(graph, root, "signatures");
  set_class(signatures, "signature_map");
  for (const auto& [key, exported] : model.signatures) {
    auto& function = *add_child(graph, signatures, key).mutable_bare_concrete_function();
    function.set_concrete_function_name(exported.function.name());
    function.mutable_argument_keywords()->Assign(exported.inputs.begin(), exported.inputs.end());
    function.set_allowed_positional_arguments(exported.inputs.size() == 1 ? 1 : 0);
    *function.mutable_function_spec() = describe_parameters(exported.inputs, true);
    traces[exported.function.name()] = describe_trace(exported, true);
  }
  return graph;
}

}  // namespace tfcpp::saving
