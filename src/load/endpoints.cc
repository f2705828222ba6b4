// A SavedModel's graph calls only its signatures. To call another function, nodes for that are added to it.
#include "load/endpoints.h"

#include "core/proto_convert.h"
#include "core/text_format.h"
#include "load/restore.h"

namespace tfcpp::loading {
namespace {

using proto::StructuredValue;
using Values = google::protobuf::RepeatedPtrField<StructuredValue>;

const Values& items_of(const StructuredValue& value) {
  return value.has_list_value() ? value.list_value().values() : value.tuple_value().values();
}

TensorSpec spec_of(const StructuredValue& value) {
  if (!value.has_tensor_spec_value())
    throw UnimplementedError("expected its function to take and return a tensor, or a flat list or dict of them");
  return {from_proto(value.tensor_spec_value().shape()), from_proto(value.tensor_spec_value().dtype())};
}

keras::TensorSpecs specs_of(const StructuredValue& value) {
  if (value.has_list_value() || value.has_tuple_value()) {
    const auto specs = std::views::transform(items_of(value), spec_of);
    return std::vector(specs.begin(), specs.end());
  }
  if (!value.has_dict_value()) return spec_of(value);
  NamedSpecs specs;
  for (const auto& [key, item] : value.dict_value().fields()) specs[key] = spec_of(item);
  return specs;
}

/// A trace's positional and keyword arguments.
const StructuredValue& arguments_of(const proto::SavedConcreteFunction& trace, int part) {
  const Values& both = items_of(trace.canonicalized_input_signature());
  if (both.size() != 2) throw DataLossError("it is corrupt: a function has no signature");
  return both[part];
}

/// A Python function's parameters, and what a layer passes for those after the first.
struct Parameters {
  Parameters(const proto::FunctionSpec& spec, std::optional<bool> training) {
    std::map<std::string, StructuredValue> fields;
    for (const auto& pair : spec.fullargspec().named_tuple_value().values()) fields[pair.key()] = pair.value();
    for (const StructuredValue& name : items_of(fields["args"])) names.push_back(name.string_value());
    if (spec.is_method() && !names.empty()) names.erase(names.begin());
    const Values& defaults = items_of(fields["defaults"]);
    for (int i = 1; i <= std::min<int>(defaults.size(), std::ssize(names)); ++i)
      values[names[names.size() - i]] = defaults[defaults.size() - i];
    for (const auto& [name, value] : fields["kwonlydefaults"].dict_value().fields()) values[name] = value;
    if (training) values["training"].set_bool_value(*training);
  }

  /// The values of a trace's other tensors, each after its spec. Unset if the trace is for other arguments.
  std::optional<std::vector<const StructuredValue*>> match(const proto::SavedConcreteFunction& trace) const {
    std::vector<std::pair<std::string, const StructuredValue*>> traced;
    for (const auto& [name, value] : arguments_of(trace, 1).dict_value().fields()) traced.emplace_back(name, &value);
    std::ranges::sort(traced);
    const Values& positional = items_of(arguments_of(trace, 0));
    for (int i = positional.size() - 1; i > 0; --i)
      traced.emplace(traced.begin(), i < std::ssize(names) ? names[i] : "", &positional[i]);

    std::vector<const StructuredValue*> constants;
    for (const auto& [name, value] : traced) {
      const auto passed = values.find(name);
      if (passed == values.end()) return std::nullopt;
      if (value->has_tensor_spec_value() && !passed->second.has_none_value())
        constants.insert(constants.end(), {value, &passed->second});
      else if (value->SerializeAsString() != passed->second.SerializeAsString())
        return std::nullopt;
    }
    return constants;
  }

  std::vector<std::string> names;
  std::map<std::string, StructuredValue> values;
};

Tensor constant_of(const StructuredValue& value, DType dtype) {
  if (value.has_bool_value()) return Literal(value.bool_value()).to_tensor(dtype);
  if (value.has_int64_value()) return Literal(value.int64_value()).to_tensor(dtype);
  if (value.has_float64_value()) return Literal(value.float64_value()).to_tensor(dtype);
  if (value.has_string_value()) return Literal(value.string_value()).to_tensor(dtype);
  throw UnimplementedError("expected the default of an argument of its function to be a number or a string");
}

std::string new_name(const StoredGraph& graph) { return detail::concat("tfcpp.endpoint_", graph.nodes().size()); }

std::string add_source(StoredGraph& graph, const char* op, const TensorSpec& spec) {
  proto::NodeDef node;
  node.set_name(new_name(graph));
  node.set_op(op);
  (*node.mutable_attr())["dtype"].set_type(to_proto(spec.dtype));
  *(*node.mutable_attr())["shape"].mutable_shape() = to_proto(spec.shape);
  graph.set(node);
  return node.name();
}

}  // namespace

EndpointFinder::EndpointFinder(std::shared_ptr<LoadedModel::Data> model) : model_(std::move(model)) {
  parse_bytes(model_->object_graph, objects_, "object graph");
  bound_ = bound_tensors(objects_, model_->graph);
}

const proto::SavedObject& EndpointFinder::object(int id) const {
  if (id < 0 || id >= objects_.nodes_size()) throw DataLossError("it is corrupt: it refers to an object that it lacks");
  return objects_.nodes(id);
}

const proto::SavedObject* EndpointFinder::child(const std::string& name) const {
  if (objects_.nodes().empty()) return nullptr;
  const auto found = std::ranges::find(object(0).children(), name, &proto::ObjectReference::local_name);
  return found == object(0).children().end() ? nullptr : &object(found->node_id());
}

std::string EndpointFinder::bound_tensor(int id) const {
  const auto variable = std::ranges::find(model_->variables.all(), id, &StoredVariable::object);
  if (variable != model_->variables.all().end()) {
    const std::string node = add_source(model_->graph, "VarHandleOp", variable->spec);
    model_->variables.bind(node, *variable);
    return node;
  }
  if (object(id).has_constant()) return object(id).constant().operation();
  if (const auto found = bound_.find(id); found != bound_.end()) return found->second;
  throw UnimplementedError("its function uses a resource or an asset that no signature or initializer does");
}

Endpoint EndpointFinder::import(const std::string& function,
                                const std::vector<const StructuredValue*>& constants) const {
  const proto::SavedConcreteFunction& trace = objects_.concrete_functions().at(function);
  const Values& positional = items_of(arguments_of(trace, 0));
  Endpoint made{model_, nullptr, positional.empty() ? keras::TensorSpecs() : specs_of(positional[0]),
                specs_of(trace.output_signature())};
  StoredGraph& graph = model_->graph;
  proto::NodeDef call;
  auto& attrs = *call.mutable_attr();
  attrs["Tin"].mutable_list();
  const auto pass = [&](const std::string& tensor, DType dtype) {
    call.add_input(tensor);
    attrs["Tin"].mutable_list()->add_type(to_proto(dtype));
  };
  Request request;
  for (const TensorSpec& spec : made.inputs)
    pass(request.feeds.emplace_back(add_source(graph, "Placeholder", spec)), spec.dtype);
  for (std::size_t i = 0; i < constants.size(); i += 2) {
    const Tensor value = constant_of(*constants[i + 1], spec_of(*constants[i]).dtype);
    const std::string name = new_name(graph);
    graph.set_constant(name, value);
    pass(name, value.dtype());
  }
  for (const int id : trace.bound_inputs()) {
    const std::string tensor = bound_tensor(id);
    const StoredNode& source = graph.at(tensor);
    pass(tensor, object(id).has_asset() ? string : source.op == "Const" ? source.constant().dtype() : resource);
  }
  call.set_name(new_name(graph));
  call.set_op("StatefulPartitionedCall");
  attrs["f"].mutable_func()->set_name(function);
  for (const TensorSpec& spec : made.outputs) {
    attrs["Tout"].mutable_list()->add_type(to_proto(spec.dtype));
    request.fetches.push_back(detail::concat(call.name(), ':', request.fetches.size()));
  }
  graph.set(call);
  made.route = model_->route_for(request);
  return made;
}

std::vector<Endpoint> EndpointFinder::traces(const proto::SavedObject& function, std::optional<bool> training) const {
  const Parameters parameters(function.function().function_spec(), training);
  std::vector<Endpoint> found;
  for (const std::string& name : function.function().concrete_functions()) {
    const auto trace = objects_.concrete_functions().find(name);
    if (trace == objects_.concrete_functions().end()) throw DataLossError("it is corrupt: it lacks function ", name);
    if (const auto constants = parameters.match(trace->second)) found.push_back(import(name, *constants));
  }
  return found;
}

Endpoint EndpointFinder::signature(const std::string& key) const {
  const Signature::Data& found = model_->signature(key);
  return {model_, found.route, found.inputs, found.outputs};
}

std::vector<Endpoint> EndpointFinder::endpoint(const std::string& name, std::optional<bool> training) const {
  if (const proto::SavedObject* function = child(name); function != nullptr && function->has_function()) {
    std::vector<Endpoint> found = traces(*function, training);
    if (!found.empty() || training == true) return found;
    throw InvalidArgumentError("its function '", name, "' was never traced for inference with one argument");
  }
  if (model_->signatures.contains(name)) return {signature(name)};
  std::set<std::string> names;
  for (const auto& [key, stored] : model_->signatures) names.insert(key);
  for (int i = 0; !objects_.nodes().empty() && i < object(0).children_size(); ++i) {
    if (object(object(0).children(i).node_id()).has_function()) names.insert(object(0).children(i).local_name());
  }
  throw NotFoundError("it has no function or signature '", name,
                      "'. It has: ", names.empty() ? "none" : detail::join(names));
}

std::vector<Endpoint> EndpointFinder::listed_functions(const std::string& name) const {
  std::vector<Endpoint> found;
  const proto::SavedObject* list = child(name);
  for (int i = 0; list != nullptr && i < list->children_size(); ++i) {
    const std::vector<Endpoint> some = traces(object(list->children(i).node_id()), {});
    if (!some.empty()) found.push_back(some[0]);
  }
  return found;
}

std::vector<Variable> EndpointFinder::listed_variables(const std::string& name) const {
  std::vector<Variable> found;
  const proto::SavedObject* list = child(name);
  for (int i = 0; list != nullptr && i < list->children_size(); ++i) {
    const auto variable =
        std::ranges::find(model_->variables.all(), list->children(i).node_id(), &StoredVariable::object);
    if (variable != model_->variables.all().end()) found.push_back(variable->get());
  }
  return found;
}

}  // namespace tfcpp::loading
