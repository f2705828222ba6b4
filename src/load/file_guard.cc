#include "load/file_guard.h"

#include <random>

#include "core/proto_convert.h"
#include "core/schema.h"
#include "tfcpp/core/literal.h"
#include "v1/graph_edits.h"

namespace tfcpp::loading {
namespace {

using proto::NodeDef;

/// What TensorFlow calls the inputs and attributes that lead out of the process.
constexpr std::array kOutsideArguments{"address",          "checkpoint_prefixes",
                                       "chunk_file",       "ckpt_path",
                                       "data_source_name", "db_uri",
                                       "debug_urls",       "descriptor_source",
                                       "file_pattern",     "filename",
                                       "filenames",        "graph_def",
                                       "logdir",           "memory_region_name",
                                       "new_vocab_file",   "old_vocab_file",
                                       "output_stream",    "path",
                                       "pattern",          "patterns",
                                       "prefix",           "reader_handle",
                                       "server_address",   "shard_dir",
                                       "snapshot_path",    "vocab_file"};
/// The starts of the names of ops that only read the path that they are given.
constexpr std::array kReaders{"CSVDataset",
                              "FixedLengthRecordDataset",
                              "GenerateVocabRemapping",
                              "InitializeTableFromTextFile",
                              "LoadAndRemapMatrix",
                              "ReadFile",
                              "RestoreV2",
                              "TFRecordDataset",
                              "TextLineDataset"};

bool leads_outside(const OpDef& op, const std::string& argument) {
  return op.is_compiled_in() && op.name.find("Regex") == std::string::npos &&
         std::ranges::find(kOutsideArguments, argument) != kOutsideArguments.end();
}

bool stays_inside(const std::string& name, const proto::AttrValue& value) {
  if (name == "output_stream") return !value.s().starts_with("file://");
  if (name == "descriptor_source" && (value.s() == "local://" || value.s().starts_with("bytes://"))) return true;
  return value.s().empty() && value.list().s().empty();
}

bool may_lead_outside(const OpDef& op) {
  const auto is_outside = [&](const auto& argument) { return leads_outside(op, argument.name); };
  return op.name == "Abort" || std::ranges::any_of(op.inputs, is_outside) || std::ranges::any_of(op.attrs, is_outside);
}

std::string refusal(const std::string& op, const NodeDef& node) {
  return detail::concat("the op ", op, " in node '", node.name(),
                        "' would reach outside the model. If you trust the model, set the option allow_file_access "
                        "(--allow-file-access)");
}

void check_attributes(const OpDef* op, const NodeDef& node) {
  // In place of a function, an attribute may name an op.
  const auto check_function = [&](const proto::NameAttrList& function) {
    const OpDef* named = schema::find(function.name());
    if (named != nullptr && may_lead_outside(*named)) throw PermissionDeniedError(refusal(named->name, node));
  };
  for (const auto& [name, value] : node.attr()) {
    check_function(value.func());
    std::ranges::for_each(value.list().func(), check_function);
    if (op != nullptr && op->find_attr(name) != nullptr && leads_outside(*op, name) && !stays_inside(name, value))
      throw PermissionDeniedError(refusal(op->name, node));
  }
}

/// Adds the nodes that check one input of another.
class PathCheck {
 public:
  PathCheck(FileGuard::Nodes& nodes, bool in_function) : nodes_(nodes), in_function_(in_function) {}

  void require_among(NodeDef& node, int input, const std::vector<std::string>& allowed) {
    // A copy, because a reference variable could change after the check.
    const std::string path = add("StringJoin", {node.input(input)}, {{"N", 1}});
    const std::string paths = add("Reshape", {path, constant(Literal{-1}.to_tensor())}, {});
    const std::string others = add("ListDiff", {paths, constant(Tensor::copy_of(allowed))}, {});
    const std::string is_none = add("Equal", {add("Size", {others}, {}), constant(Literal(0).to_tensor())}, {});
    add("Assert", {is_none, constant(Literal(refusal(node.op(), node) + ". It was given").to_tensor()), others}, {});
    node.set_input(input, path);
    node.add_input('^' + nodes_.rbegin()->name());
  }

 private:
  std::string add(const std::string& type, const std::vector<std::string>& inputs, const Attrs& attrs) {
    // No model can guess this name, and so put a node of its own in the place of ours.
    static const std::uint64_t token = std::uint64_t{std::random_device()()} << 32U | std::random_device()();
    static constinit std::atomic<std::uint64_t> count = 0;
    NodeDef& node = *nodes_.Add();
    node.set_name(detail::concat("tfcpp.path_check_", token, '_', ++count));
    node.mutable_input()->Add(inputs.begin(), inputs.end());
    v1::retype(node, type, attrs);
    const auto& outputs = schema::get(type).outputs;
    return in_function_ && !outputs.empty() ? detail::concat(node.name(), ':', outputs[0].name, ":0") : node.name();
  }

  std::string constant(const Tensor& value) { return add("Const", {}, {{"dtype", value.dtype()}, {"value", value}}); }

  FileGuard::Nodes& nodes_;
  bool in_function_;
};

}  // namespace

void FileGuard::apply(Nodes& nodes, bool in_function) const {
  for (int position = 0, count = allows_all ? 0 : nodes.size(); position < count; ++position) {
    NodeDef& node = nodes[position];
    const OpDef* op = schema::find(node.op());
    check_attributes(op, node);
    if (op == nullptr) continue;
    if (op->name == "Abort") throw PermissionDeniedError(refusal(op->name, node));
    const auto is_kind = [&](const char* kind) { return op->name.starts_with(kind); };
    for (int i = 0; i < std::ssize(op->inputs); ++i) {
      if (!leads_outside(*op, op->inputs[i].name)) continue;
      std::vector<std::string> allowed;
      if (is_kind("CacheDataset")) allowed = {""};  // It then caches in memory.
      if (std::ranges::any_of(kReaders, is_kind)) allowed = is_kind("RestoreV2") ? checkpoints : assets;
      // A control input that came too early would shift the path to another place.
      const auto is_data = [](const std::string& input) { return !input.starts_with('^'); };
      if (allowed.empty() || std::ranges::find_if_not(node.input(), is_data) - node.input().begin() <= i)
        throw PermissionDeniedError(refusal(op->name, node));
      PathCheck(nodes, in_function).require_among(node, i, allowed);
    }
  }
}

}  // namespace tfcpp::loading
