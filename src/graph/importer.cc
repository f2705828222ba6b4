#include "graph/importer.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <queue>

#include "core/cache_key.h"
#include "core/device_name.h"
#include "core/functional_ops.h"
#include "core/proto_convert.h"
#include "core/schema.h"

namespace tfcpp::graph {
namespace {

// Up to this version, a placeholder's scalar shape meant any shape.
constexpr int kLastVersionWithoutScalarPlaceholders = 21;
constexpr std::size_t kMaxCallDepth = 100;

std::vector<Shape> listed_shapes(const google::protobuf::Map<std::string, proto::AttrValue>& attrs) {
  std::vector<Shape> shapes;
  if (const auto found = attrs.find("_output_shapes"); found != attrs.end()) {
    for (const auto& shape : found->second.list().shape()) shapes.push_back(from_proto(shape));
  }
  return shapes;
}

auto sorted_attrs(const proto::NodeDef& node) {
  SmallVector<std::pair<std::string_view, const proto::AttrValue*>, 8> sorted;
  for (const auto& [name, value] : node.attr()) sorted.push_back({name, &value});
  std::ranges::sort(sorted);
  return sorted;
}

/// Whether a model that is only run needs an attribute. Most that start with an underscore are annotations.
bool is_needed_to_run(const proto::NodeDef& node, std::string_view attr) {
  if (!attr.starts_with('_') || attr == "_kernel") return true;
  if (attr == kGradientTypeAttr) return !is_call_op(node.op());
  return node.op() == "IdentityN" && attr.starts_with("_custom_gradient");
}

bool returns_unchanged(const proto::FunctionDef& body, int variable) {
  const proto::OpDef& signature = body.signature();
  if (variable >= signature.output_arg_size()) return false;
  const auto returned = body.ret().find(signature.output_arg(variable).name());
  return returned != body.ret().end() && returned->second == signature.input_arg(variable).name();
}

}  // namespace

void check_readable(const proto::VersionDef& versions) {
  if (versions.min_consumer() <= kProducerVersion) return;
  throw InvalidArgumentError("The graph needs a TensorFlow of GraphDef version ", versions.min_consumer(),
                             " or later, and this is ", kProducerVersion);
}

Attrs read_attrs(const proto::NodeDef& node) {
  Attrs attrs;
  for (const auto& [name, value] : sorted_attrs(node)) attrs.set(name, from_proto(*value));
  return attrs;
}

FunctionImporter::FunctionImporter(const proto::FunctionDefLibrary& library) {
  std::map<std::string, const proto::FunctionDef*> definitions;
  for (const proto::FunctionDef& definition : library.function())
    definitions[definition.signature().name()] = &definition;
  find_ = [definitions = std::move(definitions)](const std::string& name) {
    const auto found = definitions.find(name);
    return std::shared_ptr<const proto::FunctionDef>(std::shared_ptr<void>(),
                                                     found == definitions.end() ? nullptr : found->second);
  };
}

std::shared_ptr<FunctionGraph> FunctionImporter::import_function(Call& call) {
  const proto::FunctionDef& definition = call.definition;
  const auto graph = std::make_shared<GraphData>();
  graph->asks_tensorflow_for_shapes = !only_to_run_;
  // A call or a loop passes all of its inputs on, and a branch all but the first.
  const auto unpassed = std::ssize(call.inputs) - definition.signature().input_arg_size();
  NodeImporter importer(*graph, definition.node_def(), *this, kProducerVersion);
  call.nodes = &importer;
  std::vector<Output*>& parameters = call.parameters;
  for (const auto& arg : definition.signature().input_arg()) {
    TensorSpec spec{Shape::unknown(), from_proto(arg.type())};
    if (spec.dtype == invalid)
      throw UnimplementedError("Function '" + definition.signature().name() +
                               "' leaves its types open, and only functions with fixed types can be imported");
    const auto attrs = definition.arg_attr().find(static_cast<std::uint32_t>(parameters.size()));
    const auto shapes = attrs == definition.arg_attr().end() || spec.dtype == resource
                            ? std::vector<Shape>()
                            : listed_shapes(attrs->second.attr());
    if (shapes.size() == 1) spec.shape = shapes[0];
    Output* parameter = &graph->add_placeholder(spec, "tfcpp.parameter");
    if (spec.dtype == resource && (unpassed == 0 || unpassed == 1))
      parameter->variable = call.inputs[unpassed + parameters.size()]->variable;
    parameters.push_back(parameter);
    importer.replacements[arg.name() + ":0"] = {parameter->node, parameter};
    importer.replacements['^' + arg.name()] = {parameter->node, nullptr};
  }
  importer.import();

  std::vector<Output*> results;
  for (const auto& arg : definition.signature().output_arg()) {
    const auto source = definition.ret().find(arg.name());
    if (source == definition.ret().end() || source->second.starts_with('^'))
      throw InvalidArgumentError("Function '", definition.signature().name(), "' does not define its result '",
                                 arg.name(), "'");
    results.push_back(importer.input(NodeImporter::Reference(source->second)).output);
  }
  return std::make_shared<FunctionGraph>(graph, parameters, results, definition.signature().name());
}

void FunctionImporter::bind(Attrs& attrs, std::span<Output* const> inputs) {
  for (const auto& [name, value] : attrs) {
    if (const auto* function = value.get_if<FunctionRef>()) {
      attrs.set(name, bound(*function, inputs, name));
    } else if (const auto* list = value.get_if<std::vector<FunctionRef>>()) {
      std::vector<FunctionRef> functions = *list;
      for (FunctionRef& item : functions) item = bound(item, inputs, name);
      attrs.set(name, functions);
    }
  }
}

FunctionRef FunctionImporter::bound(const FunctionRef& function, std::span<Output* const> inputs,
                                    std::string_view attr) {
  std::string key;
  append_key(key, function.name);
  for (const Output* input : inputs) {
    append_key(key, input->variable.has_value());
    if (input->variable) append_key(key, *input->variable);
  }
  if (const auto found = imported_.find(key); found != imported_.end()) return found->second;
  const auto definition = find_(function.name);
  if (!definition) {
    // An attribute may also name an op, or nothing.
    if (function.name.empty() || schema::find(function.name) != nullptr) return function;
    throw NotFoundError("The GraphDef has no function named '", function.name, "'");
  }
  const auto is_same = [&](const Call* call) { return call->definition.signature().name() == function.name; };
  if (calls_.size() >= kMaxCallDepth || std::ranges::any_of(calls_, is_same)) {
    throw UnimplementedError("Function '" + function.name + "' calls itself, or is nested more than ", kMaxCallDepth,
                             " deep");
  }
  Call call{*definition, inputs, attr};
  calls_.push_back(&call);
  const Scope finishing([&] { calls_.pop_back(); });
  const auto body = import_function(call);
  if (call.depends_on_caller) return {body->name(), body};
  return imported_[key] = {body->name(), body};
}

Output* FunctionImporter::find_capture(const GradientDefinition::Capture& capture, std::span<Call* const> calls) {
  if (calls.empty()) return nullptr;
  Call& call = *calls.back();
  if (call.definition.signature().name() == capture.function)
    return call.nodes->find_imported(NodeImporter::Reference(capture.tensor));
  // Python names a tensor in the function that made it, from where each call passes it among its last inputs.
  call.depends_on_caller = true;
  const Output* outer = find_capture(capture, calls.first(calls.size() - 1));
  const auto passed = std::ranges::find(call.inputs.rbegin(), call.inputs.rend(), outer);
  const auto position = static_cast<int>(std::ssize(call.parameters) - 1 - (passed - call.inputs.rbegin()));
  if (passed == call.inputs.rend() || position < 0) return nullptr;
  return call.attr != "body" || returns_unchanged(call.definition, position) ? call.parameters[position] : nullptr;
}

void FunctionImporter::bind_gradient(NodeSpec& node) {
  const AttrValue* type = node.attrs.find(kGradientTypeAttr);
  if (type == nullptr || !find_gradient) return;
  std::optional<GradientDefinition> definition;
  try {
    definition = find_gradient(type->get<std::string>(kGradientTypeAttr));
    if (!definition) return;
    definition->in_control_flow = std::ranges::any_of(calls_, [](const Call* call) { return call->attr != "f"; });
    std::vector<Output*> inputs = node.inputs;
    auto types = node.attrs.get<std::vector<DType>>("T");
    for (GradientDefinition::Capture& capture : definition->captures) {
      if (capture.value.defined()) continue;
      Output* tensor = find_capture(capture, calls_);
      if (tensor == nullptr)
        throw UnimplementedError("it uses the tensor '", capture.tensor, "', which the node cannot reach");
      capture.input = std::ranges::find(inputs, tensor) - inputs.begin();
      if (capture.input < inputs.size()) continue;
      inputs.push_back(tensor);
      types.push_back(tensor->spec.dtype);
    }
    node.inputs = std::move(inputs);
    node.attrs.set("T", types);
  } catch (const Error& error) {
    definition =
        GradientDefinition{.import = [code = error.code(), message = std::string(error.what())]() -> FunctionRef {
          throw_error(code, message);
        }};
  }
  const auto gradient = std::make_shared<SavedGradient>(*std::move(definition));
  node.attrs.set(kSavedGradientAttr, FunctionRef{gradient->name(), gradient});
}

NodeImporter::Reference::Reference(std::string_view text) : is_control(text.starts_with('^')) {
  SmallVector<std::string_view, 3> parts;
  for (const std::string_view part : absl::StrSplit(text.substr(is_control ? 1 : 0), ':')) parts.push_back(part);
  node = parts[0];
  if (parts.size() == 3) argument = parts[1];
  if (parts.size() > 3 || (parts.size() > 1 && (!absl::SimpleAtoi(parts.back(), &index) || index < 0))) {
    throw InvalidArgumentError("Expected a tensor's name such as 'node' or 'node:1', got '", text, "'");
  }
}

std::string NodeImporter::Reference::key() const {
  return is_control ? '^' + node : node + ':' + argument + std::to_string(index);
}

NodeImporter::NodeImporter(GraphData& graph, const Nodes& nodes, FunctionImporter& functions, int producer)
    : graph_(graph), stored_(nodes), functions_(functions), producer_(producer), added_(nodes.size()) {
  for (int i = 0; i < nodes.size(); ++i) {
    if (!positions_.emplace(nodes[i].name(), i).second)
      throw InvalidArgumentError("The GraphDef has two nodes named '", nodes[i].name(), "'");
  }
}

int NodeImporter::dependency(const proto::NodeDef& node, const Reference& input) const {
  if (!replacements.empty() && replacements.contains(input.key())) return -1;
  const auto found = positions_.find(input.node);
  if (found == positions_.end())
    throw InvalidArgumentError("Node '", node.name(), "' has the input '", input.node,
                               "', which is not in the GraphDef");
  // The only cycles are those of TensorFlow 1's loops, which close here.
  const bool is_back_edge =
      !input.is_control && node.op().ends_with("Merge") && stored_[found->second].op().ends_with("NextIteration");
  return is_back_edge ? -1 : found->second;
}

std::vector<int> NodeImporter::order() const {
  std::vector<int> waiting_for(stored_.size());
  std::vector<std::vector<int>> dependents(stored_.size());
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  for (int i = 0; i < stored_.size(); ++i) {
    for (const std::string& input : stored_[i].input()) {
      const int source = dependency(stored_[i], Reference(input));
      if (source < 0) continue;
      dependents[source].push_back(i);
      ++waiting_for[i];
    }
    if (waiting_for[i] == 0) ready.push(i);
  }
  std::vector<int> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const int dependent : dependents[order.back()]) {
      if (--waiting_for[dependent] == 0) ready.push(dependent);
    }
  }
  const auto stuck = std::ranges::find_if(waiting_for, [](int count) { return count > 0; });
  if (stuck != waiting_for.end())
    throw InvalidArgumentError("The GraphDef has a cycle at or before node '",
                               stored_[static_cast<int>(stuck - waiting_for.begin())].name(), "'");
  return order;
}

void NodeImporter::import() {
  try {
    for (const int position : order()) add(position);
    for (const auto& [node, index, reference] : back_edges_) {
      Output& source = *input(reference).output;
      if (source.spec.dtype != node->inputs[index]->spec.dtype)
        throw InvalidArgumentError("Node '", node->name, "' merges different dtypes");
      graph_.set_input(*node, index, source);
    }
  } catch (const InvalidArgumentError& error) {
    throw InvalidArgumentError("Cannot import the graph: ", error.what());
  }
}

Node& NodeImporter::node(const std::string& name) const {
  if (!has(name)) throw NotFoundError("The GraphDef has no node named '", name, "'");
  return *added_[positions_.at(name)];
}

Element NodeImporter::input(const Reference& reference) {
  if (const auto found = replacements.empty() ? replacements.end() : replacements.find(reference.key());
      found != replacements.end()) {
    used_.insert(found->first);
    return found->second;
  }
  Node& source = node(reference.node);
  if (reference.is_control) return {&source, nullptr};
  std::size_t index = reference.index;
  for (const ArgDef& arg : source.op->outputs) {
    if (reference.argument.empty() || arg.name == reference.argument) break;
    index += arg.count(source.attrs);
  }
  if (index >= source.outputs.size())
    throw NotFoundError("Node '", reference.node, "' has ", source.outputs.size(), " outputs, so none numbered ",
                        index);
  return {&source, &source.outputs[index]};
}

Output* NodeImporter::find_imported(const Reference& reference) {
  const auto stored = positions_.find(reference.node);
  const bool is_imported = stored != positions_.end() && added_[stored->second] != nullptr;
  return is_imported || replacements.contains(reference.key()) ? input(reference).output : nullptr;
}

const std::string& NodeImporter::new_name(const std::string& name) const {
  const auto found = new_names.find(name);
  return found == new_names.end() ? name : found->second;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

Attrs NodeImporter::attrs_of(const proto::NodeDef& stored) {
  Attrs attrs;
  for (const auto& [name, value] : sorted_attrs(stored)) {
    const bool is_dropped = functions_.only_to_run() ? !is_needed_to_run(stored, name) : name == "_output_shapes";
    if (!is_dropped) attrs.set(name, from_proto(*value));
  }
  if (const AttrValue* shape = attrs.find("shape");
      shape != nullptr && stored.op() == "Placeholder" && producer_ <= kLastVersionWithoutScalarPlaceholders) {
    if (shape->get<Shape>("shape").rank() == 0) attrs.set("shape", Shape::unknown());
  }
  if (const AttrValue* groups = attrs.find("_class");
      groups != nullptr && groups->get_if<std::vector<std::string>>() != nullptr) {
    auto renamed = groups->get<std::vector<std::string>>();
    for (std::string& group : renamed) {
      if (group.starts_with(kColocationPrefix))
        group = detail::concat(kColocationPrefix, new_name(group.substr(kColocationPrefix.size())));
    }
    attrs.set("_class", renamed);
  }
  // Two imports of one loop must not share its frame. A frame is named after the loop's scope, as its nodes are.
  if (const AttrValue* frame = attrs.find("frame_name");
      frame != nullptr && new_name(stored.name()).ends_with('/' + stored.name())) {
    const std::string& name = new_name(stored.name());
    attrs.set("frame_name", name.substr(0, name.size() - stored.name().size()) + frame->get<std::string>("frame_name"));
  }
  return attrs;
}

void NodeImporter::add(int position) {
  const proto::NodeDef& stored = stored_[position];
  const OpDef* op = schema::find(stored.op());
  if (op == nullptr)
    throw NotFoundError("Node '", stored.name(), "' has the op type '", stored.op(),
                        "', which is not registered. If it is a custom op, ",
                        functions_.only_to_run() ? "name its library in the option op_libraries, or " : "",
                        "call tf::load_op_library first");
  NodeSpec spec{op, new_name(stored.name()), attrs_of(stored)};
  if (!functions_.only_to_run())
    spec.device = device.empty() ? stored.device() : merge_device_names(device, stored.device());

  bool follows_imported = false;
  const std::size_t first_back_edge = back_edges_.size();
  for (const std::string& text : stored.input()) {
    const Reference reference(text);
    const bool is_imported = dependency(stored, reference) >= 0;
    follows_imported = follows_imported || is_imported;
    if (!is_imported && !replacements.contains(reference.key())) {
      back_edges_.emplace_back(nullptr, spec.inputs.size(), reference);
      Output& stand_in = stand_ins_.emplace_back();
      stand_in.spec = {Shape::unknown(), spec.attrs.get<DType>("T")};
      if (op->name == "RefMerge")
        throw UnimplementedError("Node '" + stored.name() +
                                 "' carries a reference variable through a loop, which cannot be imported");
      spec.inputs.push_back(&stand_in);
    } else if (const Element source = input(reference); source.output != nullptr) {
      spec.inputs.push_back(source.output);
    } else {
      spec.control_inputs.push_back(source.node);
    }
  }
  if (!follows_imported)
    spec.control_inputs.insert(spec.control_inputs.end(), control_dependencies.begin(), control_dependencies.end());

  functions_.bind(spec.attrs, spec.inputs);
  if (spec.is("IdentityN")) functions_.bind_gradient(spec);
  Node& node = *(added_[position] = &graph_.add_node(std::move(spec)));
  for (std::size_t i = first_back_edge; i < back_edges_.size(); ++i) std::get<Node*>(back_edges_[i]) = &node;
  const std::vector<Shape> shapes = listed_shapes(stored.attr());
  for (std::size_t i = 0; i < std::min(shapes.size(), node.outputs.size()); ++i) {
    Shape& shape = node.outputs[i].spec.shape;
    if (shape.is_compatible_with(shapes[i])) shape = shape.merge_with(shapes[i]);
  }
}

}  // namespace tfcpp::graph
