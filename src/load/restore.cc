// TensorFlow 1 says what belongs where only through its restore op, so that is read here, and not run.
#include "load/restore.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "core/text_format.h"
#include "core/thread_state.h"
#include "tfcpp/graph/graph.h"
#include "v1/graph_edits.h"

namespace tfcpp::loading {
namespace {

/// What one output of a `RestoreV2` node yields.
struct Restored {
  TensorSpec spec;
  std::function<Tensor()> read;
};

/// `slices` is a partition's place, such as "10 3 0,5:-": the whole shape, then a start and a length for each axis.
Restored restored_part(const train::CheckpointReader& reader, const std::string& key, const std::string& slices) {
  TensorSpec spec = reader.get_spec(key);
  if (slices.empty()) return {spec, [=] { return reader.get_tensor(key); }};
  std::vector<Index> indices;
  for (const std::string_view extent : absl::StrSplit(slices.substr(slices.rfind(' ') + 1), ':')) {
    const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(extent, ',');
    int start = 0;
    int length = 0;
    if (extent != "-" && !(absl::SimpleAtoi(parts.first, &start) && absl::SimpleAtoi(parts.second, &length)))
      throw DataLossError("the variable '", key, "' has the malformed partition '", slices, "'");
    if (extent != "-") spec.shape = spec.shape.with_dim(std::ssize(indices), length);
    indices.push_back(extent == "-" ? all : slice(start, std::int64_t{start} + length));
  }
  return {spec, [=] {
            const Scope eager = eager_scope();
            return reader.get_tensor(key).subscript(indices);
          }};
}

class RestoreGraph {
 public:
  RestoreGraph(const Folder& folder, StoredGraph& graph) : folder_(folder), graph_(graph) {}

  /// The nodes that a tree of `NoOp`s waits for.
  StoredNodes steps(const std::string& root) const {
    StoredNodes found;
    std::set<const StoredNode*> seen;
    for (StoredNodes pending{&graph_.at(root)}; !pending.empty();) {
      const StoredNode* node = pending.back();
      pending.pop_back();
      if (!seen.insert(node).second) continue;
      if (node->op != "NoOp") {
        found.push_back(node);
        continue;
      }
      const auto inputs = node->inputs();
      for (const std::string_view input : std::views::reverse(inputs)) pending.push_back(&graph_.at(input));
    }
    return found;
  }

  /// What an input yields, if it comes straight from the checkpoint.
  std::optional<Restored> restored(std::string_view input) {
    if (const StoredNode& node = graph_.at(input); node.op == "Identity" && !node.inputs().empty())
      input = node.inputs()[0];
    const StoredNode& node = graph_.at(input);
    if (node.op == "Restore" || node.op == "RestoreSlice")
      throw UnimplementedError("its checkpoint has the format of TensorFlow 0.11 and earlier. Save it again");
    const auto inputs = node.inputs();
    if (node.op != "RestoreV2" || input.starts_with('^') || inputs.size() < 3) return std::nullopt;
    if (!reader_) reader_ = folder_.checkpoint();
    const int index = graph::NodeImporter::Reference(input).index;
    return restored_part(*reader_, item(inputs[1], index), item(inputs[2], index));
  }

  /// Gives a step constants in place of what it would read.
  void feed(const StoredNode& step) {
    for (const StoredNode* stored : graph_.needed(std::array{step.name})) {
      proto::NodeDef node = stored->parse();
      bool changed = false;
      for (std::string& input : *node.mutable_input()) {
        const auto source = input.starts_with('^') ? std::nullopt : restored(input);
        if (!source) continue;
        input = add_restored(source->read(), graph_);
        changed = true;
      }
      if (changed) graph_.set(node);
    }
  }

 private:
  std::string item(std::string_view list, int index) {
    Tensor& items = lists_[std::string(list)];
    if (!items.defined()) items = graph_.at(list).constant();
    return items.at<std::string>({index});
  }

  const Folder& folder_;
  StoredGraph& graph_;
  std::optional<train::CheckpointReader> reader_;
  std::map<std::string, Tensor> lists_;
};

std::set<std::string, std::less<>> trainable_nodes(const proto::MetaGraphDef& meta_graph) {
  std::set<std::string, std::less<>> names;
  const auto found = meta_graph.collection_def().find(GraphKeys::TRAINABLE_VARIABLES);
  if (found == meta_graph.collection_def().end()) return names;
  for (const std::string& bytes : found->second.bytes_list().value()) {
    proto::VariableDef variable;
    parse_bytes(bytes, variable, "VariableDef");
    names.emplace(node_in(variable.variable_name()));
  }
  return names;
}

}  // namespace

std::string add_restored(const Tensor& value, StoredGraph& graph) {
  proto::NodeDef node;
  node.set_name(detail::concat("tfcpp.restored_", graph.nodes().size()));
  node.add_input(node.name() + "/value");
  // Shapeless, as a restore op's output is. A dense table saves keys that its own import's shape function refuses.
  v1::retype(node, "PlaceholderWithDefault", {{"dtype", value.dtype()}, {"shape", Shape::unknown()}});
  graph.set_constant(node.input(0), value);
  graph.set(node);
  return node.name();
}

std::vector<std::string> link_checkpoint(const proto::MetaGraphDef& meta_graph, const Folder& folder,
                                         StoredGraph& graph, ModelVariables& variables) {
  if (meta_graph.has_object_graph_def()) {
    if (auto steps = link_objects(meta_graph.object_graph_def(), folder, graph, variables)) return *std::move(steps);
  }
  const proto::SaverDef& saver = meta_graph.saver_def();
  if (saver.restore_op_name().empty()) return {};

  RestoreGraph restore(folder, graph);
  const auto trainable = trainable_nodes(meta_graph);
  std::vector<std::string> others;
  for (const StoredNode* step : restore.steps(saver.restore_op_name())) {
    const auto inputs = step->inputs();
    const bool assigns = (step->op == "Assign" || step->op == "AssignVariableOp") && inputs.size() >= 2 &&
                         graph.at(inputs[0]).is_variable();
    if (const auto value = assigns ? restore.restored(inputs[1]) : std::nullopt) {
      const std::string& name = graph.at(inputs[0]).name;
      variables.bind(name, variables.add({name, "", value->spec, trainable.contains(name), value->read}));
    } else {
      restore.feed(*step);
      others.push_back('^' + step->name);
    }
  }

  // What is left may still read the checkpoint by itself, inside a function.
  const StoredNodes left = graph.needed(others);
  const auto file = std::ranges::find(left, node_in(saver.filename_tensor_name()), &StoredNode::name);
  if (file == left.end()) return others;
  if (folder.is_in_memory())
    throw UnimplementedError("it has state that only its own restore op can read, and that needs files on disk");
  graph.set_constant((*file)->name, Literal(folder.checkpoint_prefix()).to_tensor());
  return others;
}

}  // namespace tfcpp::loading
