#include "graph/mirror.h"

#include <unordered_set>

#include "core/proto/config.pb.h"
#include "core/proto/graph.pb.h"
#include "graph/export.h"
#include "runtime/context.h"

namespace tfcpp::graph {
namespace {

proto::ConfigProto config_for(const SessionOptions& options) {
  proto::ConfigProto config = runtime::base_config();
  if (options.inter_op_parallelism_threads > 0) {
    config.set_inter_op_parallelism_threads(
        std::min(options.inter_op_parallelism_threads, config.inter_op_parallelism_threads()));
    config.set_use_per_session_threads(true);
  }
  for (const auto& [type, count] : options.device_count) (*config.mutable_device_count())[type] = count;
  config.set_allow_soft_placement(options.allow_soft_placement);
  return config;
}

}  // namespace

std::vector<const Node*> Request::roots() const {
  std::vector<const Node*> nodes = targets;
  for (const Output* fetch : fetches) {
    if (!feed_position(fetch)) nodes.push_back(fetch->node);
  }
  return nodes;
}

std::optional<std::size_t> Request::feed_position(const Output* output) const {
  const auto found = std::ranges::find(feeds, output);
  return found == feeds.end() ? std::nullopt : std::optional(found - feeds.begin());
}

std::string shared_name(const Node& handle) {
  const auto& name = handle.attrs.get<std::string>("shared_name");
  return name.empty() ? handle.name : name;
}

Mirror::Mirror(const SessionOptions& options) : session_(config_for(options)) {}

std::vector<const Node*> Mirror::stale_among(const std::vector<const Node*>& nodes) const {
  std::unordered_set<const Node*> stale;
  const auto is_stale = [&](const Node* node) {
    const auto copy = copies_.find(node);
    if (copy == copies_.end() || copy->second.edits != node->edits) return true;
    const auto is_newer = [&](const Node* input) {
      return stale.contains(input) || !copies_.contains(input) || copies_.at(input).batch > copy->second.batch;
    };
    return std::ranges::any_of(node->inputs, is_newer, &Output::node) ||
           std::ranges::any_of(node->control_inputs, is_newer);
  };
  // More than one pass finds something only around a TensorFlow 1 loop.
  for (std::size_t known = SIZE_MAX; known != stale.size();) {
    known = stale.size();
    for (const Node* node : nodes) {
      if (is_stale(node)) stale.insert(node);
    }
  }
  std::vector<const Node*> ordered;
  std::ranges::copy_if(nodes, std::back_inserter(ordered), [&](const Node* node) { return stale.contains(node); });
  return ordered;
}

runtime::TfSession::Signature Mirror::prepare(GraphData& graph, const Request& request) {
  const auto locked = graph.lock();
  const std::scoped_lock lock(mutex_);
  std::vector<const Node*> roots = request.roots();
  for (const Output* feed : request.feeds) roots.push_back(feed->node);
  const std::vector<const Node*> stale = stale_among(with_ancestors(roots));

  // The suffix also keeps a name from being the scope of an earlier node, which an import would refuse.
  const int batch = ++batches_;
  std::unordered_map<const Node*, Copy> fresh;
  for (const Node* node : stale) fresh[node] = {node->name + "/_" + std::to_string(batch), node->edits, batch};
  const auto name_of = [&](const Node& node) { return (fresh.contains(&node) ? fresh : copies_).at(&node).name; };

  proto::GraphDef message;
  message.mutable_versions()->set_producer(graph.producer);
  for (const Node* node : stale) {
    NodeDef def = describe_node(*node, name_of);
    if (node->is("VarHandleOp")) def.attr.set("shared_name", shared_name(*node));
    write_node(def, *message.add_node(), *message.mutable_library());
  }
  if (!stale.empty()) session_.extend(message);
  for (const Node* node : stale) copies_[node] = fresh.at(node);

  runtime::TfSession::Signature signature;
  const auto find = [&](const Node* node) { return session_.find(copies_.at(node).name); };
  for (const Output* feed : request.feeds) signature.feeds.push_back({find(feed->node), feed->index});
  for (const Output* fetch : request.fetches) {
    if (!request.feed_position(fetch)) signature.fetches.push_back({find(fetch->node), fetch->index});
  }
  for (const Node* target : request.targets) signature.targets.push_back(find(target));
  return signature;
}

}  // namespace tfcpp::graph
