#include <map>
#include <numeric>
#include <unordered_map>

#include "engine/passes/passes.h"
#include "engine/tiled_op.h"

namespace tfcpp::engine {
namespace {

/// A node that could run on a few rows at a time.
struct Splittable {
  RowSplit split;
  std::int64_t rows;
  std::size_t largest_split_bytes;  // Of any one of its tensors.
  bool is_worth_tiling;             // By itself, as opposed to because its neighbours are.
};

std::optional<Splittable> as_splittable(const Ir& ir, const Node& node, const Target& target) {
  if (node.kind != Node::Kind::native) return std::nullopt;
  const auto has_rows = [&](ValueId id) { return ir.shape(id).rank() > 0; };
  if (node.outputs.empty() || node.inputs.empty()) return std::nullopt;
  if (!has_rows(node.outputs[0]) && !has_rows(node.inputs[0])) return std::nullopt;
  const auto split = ir.split_rows(node);
  if (!split) return std::nullopt;

  Splittable result{*split, 0, 0, false};
  std::size_t whole_bytes = 0;
  const auto measure = [&](ValueId id, bool is_split) {
    if (is_split) result.rows = std::gcd(result.rows, ir.shape(id)[0]);
    std::size_t& most = is_split ? result.largest_split_bytes : whole_bytes;
    most = std::max(most, ir.bytes(id));
  };
  for (std::size_t i = 0; i < node.inputs.size(); ++i) measure(node.inputs[i], split->inputs[i]);
  for (const ValueId output : node.outputs) measure(output, !split->summed);
  result.is_worth_tiling =
      !split->summed && result.rows >= 2L * target.threads && result.largest_split_bytes > target.cache_bytes;
  if (result.largest_split_bytes == 0) return std::nullopt;
  // Every tile reads the weights again, which costs too much if they are large beside both the cache and one row.
  const std::size_t row_bytes = result.largest_split_bytes / result.rows;
  return whole_bytes <= std::max(target.cache_bytes / 2, 2 * row_bytes) ? std::optional(result) : std::nullopt;
}

/// The nodes that can join one tiled stretch, and those that must come before and after it.
class Region {
 public:
  /// `splits` has an entry for each of `nodes`. The stretch starts from `nodes[anchor]`.
  Region(Ir& ir, std::vector<Node> nodes, const std::vector<std::optional<Splittable>>& splits, std::size_t anchor)
      : ir_(ir), rows_(splits[anchor].value().rows) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Place place = i < anchor ? Place::before : choose_place(nodes[i], splits[i]);
      if (nodes[i].may_fail() || nodes[i].kind == Node::Kind::store) last_effect_ = place;
      for (const ValueId output : nodes[i].outputs)
        places_[output] = place == Place::inside && splits[i].value().split.summed ? Place::after : place;
      if (place == Place::inside) splits_.push_back(splits[i].value());
      (place == Place::before ? before : place == Place::inside ? inside : after).push_back(std::move(nodes[i]));
    }
  }

  /// The node that runs all of `inside`.
  Node tiled(const Target& target) {
    Node node{.label = "Tiled", .op = inside[0].op};
    std::vector<bool> needed_after(ir_.values.size());
    for (const ValueId output : ir_.outputs) needed_after[ir_.storage(output)] = true;
    for (const Node& later : after) {
      for (const ValueId input : later.inputs) needed_after[ir_.storage(input)] = true;
    }

    for (std::size_t n = 0; n < inside.size(); ++n) {
      Node& copy = body_.nodes.emplace_back(inside[n]);
      const RowSplit& split = splits_[n].split;
      for (std::size_t i = 0; i < copy.inputs.size(); ++i)
        copy.inputs[i] = body_input(copy.inputs[i], split.inputs[i], node);
      for (ValueId& output : copy.outputs) {
        const ValueId outer = std::exchange(output, add_to_body(output, !split.summed, {ir_.values[output].spec}));
        if (!needed_after[outer]) continue;
        node.outputs.push_back(outer);
        body_.outputs.push_back(output);
      }
    }
    node.native = std::make_shared<TiledOp>(std::move(body_), std::move(is_split_), rows_, tile_rows(target));
    return node;
  }

  std::vector<Node> before;
  std::vector<Node> inside;
  std::vector<Node> after;

 private:
  enum class Place : std::uint8_t { before, inside, after };

  Place place_of(ValueId value) const {
    const auto found = places_.find(ir_.storage(value));
    return found == places_.end() ? Place::before : found->second;
  }

  Place choose_place(const Node& node, const std::optional<Splittable>& splittable) const {
    // Failures and stores keep their order.
    Place latest = node.may_fail() || node.kind == Node::Kind::store ? last_effect_ : Place::before;
    bool fits = splittable && splittable->rows % rows_ == 0;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const Place place = place_of(node.inputs[i]);
      latest = std::max(latest, place);
      fits = fits && (place == Place::before || splittable->split.inputs[i]);
    }
    if (latest == Place::before && !(fits && splittable->is_worth_tiling)) return Place::before;
    return fits && latest != Place::after ? Place::inside : Place::after;
  }

  ValueId add_to_body(ValueId outer, bool is_split, Value value) {
    is_split_.push_back(is_split);
    return body_ids_[{outer, is_split}] = body_.add(std::move(value));
  }

  ValueId body_input(ValueId outer, bool is_split, Node& tiled_node) {
    if (const auto found = body_ids_.find({outer, is_split}); found != body_ids_.end()) return found->second;
    const Value& value = ir_.values[outer];
    if (place_of(outer) == Place::inside)
      return add_to_body(outer, true, {.spec = value.spec, .view_of = body_ids_.at({ir_.storage(outer), true})});
    tiled_node.inputs.push_back(outer);
    return body_.inputs.emplace_back(add_to_body(outer, is_split, {value.spec, is_split ? Tensor() : value.constant}));
  }

  /// As many rows as keep the largest tensor well inside the cache, evened out over the threads.
  std::int64_t tile_rows(const Target& target) const {
    const std::size_t row_bytes =
        std::ranges::max(splits_, {}, &Splittable::largest_split_bytes).largest_split_bytes / rows_;
    const auto most = static_cast<std::int64_t>(std::max<std::size_t>(target.cache_bytes / 2 / row_bytes, 1));
    const auto per_thread = kernels::ceil_div<std::int64_t>(rows_, target.threads);
    return kernels::ceil_div(per_thread, kernels::ceil_div(per_thread, most));
  }

  Ir& ir_;
  std::int64_t rows_;
  std::unordered_map<ValueId, Place> places_;  // Where each value becomes available.
  Place last_effect_ = Place::before;
  std::vector<Splittable> splits_;  // For each node inside.
  Ir body_;
  std::vector<bool> is_split_;  // For each value of the body.
  std::map<std::pair<ValueId, bool>, ValueId> body_ids_;
};

}  // namespace

Ir tile_rows(Ir ir, const Target& target) {
  std::vector<Node> pending = std::exchange(ir.nodes, {});
  const auto finish = [&](std::vector<Node>& nodes) { std::ranges::move(nodes, std::back_inserter(ir.nodes)); };
  while (true) {
    std::vector<std::optional<Splittable>> splits;
    splits.reserve(pending.size());
    for (const Node& node : pending) splits.push_back(as_splittable(ir, node, target));
    const auto anchor = std::ranges::find_if(splits, [&](const auto& node) { return node && node->is_worth_tiling; });
    if (anchor == splits.end()) break;

    Region region(ir, std::move(pending), splits, anchor - splits.begin());
    finish(region.before);
    if (region.inside.size() > 1)
      ir.nodes.push_back(region.tiled(target));
    else
      finish(region.inside);
    pending = std::move(region.after);
  }
  finish(pending);
  return ir;
}

}  // namespace tfcpp::engine
