#include "load/stored_graph.h"

#include <absl/strings/ascii.h>

#include "core/proto_convert.h"
#include "core/schema.h"
#include "core/text_format.h"
#include "load/wire.h"
#include "v1/support.h"

namespace tfcpp::loading {
namespace {

using google::protobuf::Arena;
using proto::GraphDef;
using proto::NodeDef;

constexpr std::size_t kLargeConstantBytes = 4096;
// The fields of a library's RegisteredGradient.
constexpr int kRegisteredGradientField = 3;
constexpr int kGradientFunctionField = 1;
constexpr int kGradientTypeField = 2;

bool is_op_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) { return absl::ascii_isgraph(c); });
}

}  // namespace

std::string_view node_in(std::string_view input) {
  if (input.starts_with('^')) input.remove_prefix(1);
  return input.substr(0, input.find(':'));
}

std::string key_of(std::string_view input) { return graph::NodeImporter::Reference(input).key(); }

std::vector<std::string_view> StoredNode::inputs() const {
  std::vector<std::string_view> names;
  for_each_field(bytes, [&](const Field& field) {
    if (field.number == NodeDef::kInputFieldNumber) names.push_back(field.content);
  });
  return names;
}

NodeDef StoredNode::parse() const {
  NodeDef node;
  parse_bytes(bytes, node, "node");
  return node;
}

bool StoredNode::is_variable() const { return v1::is_variable(op); }

Tensor StoredNode::constant() const {
  if (value.defined()) return value;
  const NodeDef node = parse();
  if (op != "Const" || !node.attr().contains("value"))
    throw InvalidArgumentError("Expected node '", name, "' to be a constant with a value, got op ", op);
  return from_proto(node.attr().at("value").tensor());
}

StoredGraph::StoredGraph(std::string_view graph_def) : importer_(function_parser()) {
  const auto add_node = [&](std::string_view bytes) {
    const std::string name(field_of(bytes, NodeDef::kNameFieldNumber));
    const std::string_view op = field_of(bytes, NodeDef::kOpFieldNumber);
    if (!is_op_name(op)) throw DataLossError("it is corrupt, or is not a TensorFlow model: a node has no op type");
    if (find(name) != nullptr) throw DataLossError("it has two nodes named '", name, "'");
    StoredNode& node = slot(name);
    node.op = op;
    node.bytes = bytes;
    if (op == "Const" && bytes.size() > kLargeConstantBytes && node.inputs().empty())
      set_constant(name, node.constant());
  };
  const auto add_function = [&](const Field& field) {
    if (field.number == kRegisteredGradientField)
      gradient_functions_.emplace(field_of(field.content, kGradientTypeField),
                                  field_of(field.content, kGradientFunctionField));
    if (field.number != proto::FunctionDefLibrary::kFunctionFieldNumber) return;
    const std::string_view signature = field_of(field.content, proto::FunctionDef::kSignatureFieldNumber);
    functions_->emplace(field_of(signature, proto::OpDef::kNameFieldNumber), field.content);
  };
  for_each_field(graph_def, [&](const Field& field) {
    if (field.number == GraphDef::kNodeFieldNumber) add_node(field.content);
    if (field.number == GraphDef::kLibraryFieldNumber) for_each_field(field.content, add_function);
    if (field.number == GraphDef::kVersionsFieldNumber) parse_bytes(field.content, versions_, "version");
  });
  if (nodes_.empty()) throw DataLossError("it has no nodes, so it is not a TensorFlow model");
  graph::check_readable(versions_);
}

const StoredNode* StoredGraph::find(std::string_view name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &nodes_[found->second];
}

const StoredNode& StoredGraph::at(std::string_view input) const {
  const std::string_view name = node_in(input);
  if (const StoredNode* node = find(name)) return *node;
  constexpr std::size_t kListed = 10;
  const std::string_view ending = name.substr(name.rfind('/') + 1);
  std::vector<std::string> similar;
  for (const StoredNode& node : nodes_) {
    if (similar.size() < kListed && (nodes_.size() <= kListed || node.name.find(ending) != std::string::npos))
      similar.push_back(node.name);
  }
  throw NotFoundError("The graph has no node '", name, "'",
                      similar.empty() ? "" : ". Among its nodes are: ", detail::join(similar));
}

StoredNode& StoredGraph::slot(const std::string& name) {
  if (const auto found = positions_.find(name); found != positions_.end()) return nodes_[found->second];
  StoredNode& node = nodes_.emplace_back();
  node.name = name;
  positions_.emplace(node.name, nodes_.size() - 1);
  return node;
}

void StoredGraph::set(const NodeDef& node) {
  StoredNode& stored = slot(node.name());
  stored.op = node.op();
  stored.bytes = node.SerializeAsString();
  stored.value = {};
}

void StoredGraph::set_constant(const std::string& name, const Tensor& value) {
  StoredNode& stored = slot(name);
  stored.op = "Const";
  std::string().swap(stored.bytes);
  stored.value = value;
}

StoredNodes StoredGraph::needed(std::span<const std::string> roots, std::span<const std::string> given) const {
  std::set<std::string> given_keys;
  for (const std::string& input : given) given_keys.insert(key_of(input));
  std::vector<bool> reached(nodes_.size());
  for (std::vector<std::string_view> pending(roots.begin(), roots.end()); !pending.empty();) {
    const std::string_view input = pending.back();
    pending.pop_back();
    const StoredNode& node = at(input);
    // A control edge from a placeholder that is fed waits for nothing.
    if (given_keys.contains(key_of(node.op == "Placeholder" ? node.name : input))) continue;
    const std::size_t position = positions_.at(node.name);
    if (reached[position]) continue;
    reached[position] = true;
    std::ranges::copy(node.inputs(), std::back_inserter(pending));
  }
  StoredNodes found;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (reached[i]) found.push_back(&nodes_[i]);
  }
  return found;
}

void StoredGraph::import(const StoredNodes& nodes, graph::GraphData& graph, Replacements replacements,
                         const std::function<void(NodeDef&)>& edit) {
  graph.asks_tensorflow_for_shapes = false;
  Arena arena;
  auto& parsed = *Arena::Create<GraphDef>(&arena)->mutable_node();
  for (const StoredNode* node : nodes) {
    if (node->value.defined()) {
      graph.add_node({&schema::get("Const"), node->name, {{"dtype", node->value.dtype()}, {"value", node->value}}});
      continue;
    }
    NodeDef& message = *parsed.Add();
    parse_bytes(node->bytes, message, "node");
    if (edit) edit(message);
  }
  file_guard_->apply(parsed, false);
  for (const NodeDef& node : parsed) {
    for (const std::string& input : node.input()) {
      graph::Node* source = graph.find(node_in(input));
      if (source == nullptr || replacements.contains(key_of(input))) continue;
      replacements[key_of(input)] =
          input.starts_with('^') ? graph::Element{source, nullptr} : graph.find_element(GraphElement(key_of(input)));
    }
  }
  graph::NodeImporter importer(graph, parsed, importer_, producer());
  importer.replacements = std::move(replacements);
  importer.import();
}

graph::FunctionImporter::Find StoredGraph::function_parser() const {
  return [functions = functions_,
          guard = file_guard_](const std::string& name) -> std::shared_ptr<const proto::FunctionDef> {
    const auto found = functions->find(name);
    if (found == functions->end()) return nullptr;
    const auto arena = std::make_shared<Arena>();
    auto* function = Arena::Create<proto::FunctionDef>(arena.get());
    parse_bytes(found->second, *function, "function");
    guard->apply(*function->mutable_node_def(), true);
    return {arena, function};
  };
}

std::function<FunctionRef()> StoredGraph::later_import(const std::string& function) const {
  return [parser = function_parser(), function] { return graph::FunctionImporter(parser).bound({function}, {}); };
}

}  // namespace tfcpp::loading
