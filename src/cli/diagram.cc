#include "cli/diagram.h"

#include <algorithm>
#include <map>
#include <set>

namespace tfcpp::cli {
namespace {

bool is_any_of(const Operation& op, std::initializer_list<std::string_view> types) {
  return std::ranges::find(types, op.type()) != types.end();
}

bool only_passes_on(const Operation& op) {
  return is_any_of(op, {"Identity", "IdentityN", "NoOp", "PlaceholderWithDefault", "ReadVariableOp", "StopGradient"});
}

bool reads_only_shapes(const Operation& op) { return is_any_of(op, {"Rank", "Shape", "ShapeN", "Size", "ZerosLike"}); }
bool is_variable(const Operation& op) { return is_any_of(op, {"VarHandleOp", "Variable", "VariableV2"}); }

/// Such as "?×28×28".
std::string shape_text(const Shape& shape) {
  if (shape.rank() <= 0) return shape.has_rank() ? "scalar" : "any shape";
  std::string text;
  for (const std::int64_t dim : shape) text += (text.empty() ? "" : "×") + (dim < 0 ? "?" : std::to_string(dim));
  return text;
}

/// A variable's handle stands for its value.
TensorSpec value_spec(const Tensor& tensor) {
  const Operation op = tensor;
  return is_variable(op) ? TensorSpec{op.get_attr<Shape>("shape"), op.get_attr<DType>("dtype")} : tensor.spec();
}

std::string spec_text(const TensorSpec& spec) { return detail::concat(spec.dtype, ' ', shape_text(spec.shape)); }

std::string result_text(const TensorSpec& spec) {
  return spec.dtype == variant ? "list" : spec.dtype == float32 ? shape_text(spec.shape) : spec_text(spec);
}

class DiagramBuilder {
 public:
  explicit DiagramBuilder(const SignatureGraph& graph) : variables_(graph.variables) {
    for (const auto& [key, tensor] : graph.inputs)
      input_boxes_[tensor.name()] = add({.kind = BoxKind::endpoint, .title = key, .name = key}, "input ", tensor);
    std::vector<Operation> ops = graph.operations;
    std::erase_if(ops, only_passes_on);
    std::ranges::for_each(ops, [&](const Operation& op) { note_uses(op); });
    for (const auto& [key, tensor] : graph.outputs) {
      const Tensor from = source(tensor);
      readers_[from.name()].insert("");
      if (!input_boxes_.contains(from.name())) always_drawn_.insert(Operation(from).name());
    }
    std::ranges::for_each(ops, [&](const Operation& op) { draw(op); });
    for (const auto& [box, value] : values_sent_back_) {
      if (const auto sender = box_of(value); sender && *sender > box) diagram_.loops.push_back({box, *sender});
    }
    for (const auto& [key, tensor] : graph.outputs) {
      const std::size_t box = add({.kind = BoxKind::endpoint, .title = key, .name = key}, "output ", tensor);
      if (const auto from = box_of(source(tensor))) diagram_.links.push_back({*from, box});
    }
  }

  const Diagram& diagram() const { return diagram_; }

 private:
  std::size_t add(Box box, const std::string& role, const Tensor& value) {
    box.result = role + spec_text(value_spec(value));
    diagram_.boxes.push_back(std::move(box));
    return diagram_.boxes.size() - 1;
  }

  /// The tensor that this one is a plain copy of.
  Tensor source(Tensor tensor) const {
    while (!input_boxes_.contains(tensor.name()) && only_passes_on(tensor)) {
      const Operation op = tensor;
      const std::vector<Tensor> outputs = op.outputs();
      tensor = op.inputs()[std::ranges::find(outputs, tensor.name(), &Tensor::name) - outputs.begin()];
    }
    return tensor;
  }

  std::optional<std::size_t> box_of(const Tensor& tensor) const {
    if (const auto input = input_boxes_.find(tensor.name()); input != input_boxes_.end()) return input->second;
    const auto found = op_boxes_.find(Operation(tensor).name());
    return found == op_boxes_.end() ? std::nullopt : std::optional(found->second);
  }

  void note_uses(const Operation& op) {
    const bool writes = kind_of_op(op.type()) == BoxKind::state;
    if (writes || op.outputs().empty() || op.type().starts_with("Random")) always_drawn_.insert(op.name());
    if (reads_only_shapes(op)) return;
    const std::vector<Tensor> inputs = op.inputs();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Tensor from = source(inputs[i]);
      readers_[from.name()].insert(op.name());
      if (writes && is_variable(from) && (i == 0 || inputs[i].dtype() == resource))
        always_drawn_.insert(Operation(from).name());
    }
  }

  std::size_t reader_count(const Operation& op) {
    std::size_t count = 0;
    for (const Tensor& output : op.outputs()) count += readers_[output.name()].size();
    return count;
  }

  std::string results_of(const Operation& op) {
    std::vector<std::string> texts;
    for (const Tensor& output : op.outputs()) {
      const std::string text = result_text(output.spec());
      if (!readers_[output.name()].empty() && std::ranges::count(texts, text) == 0) texts.push_back(text);
    }
    return detail::join(texts);
  }

  /// Integers are mostly axes and sizes, which the result's shape shows.
  static void describe_constant(const Tensor& tensor, std::vector<std::string>& texts) {
    const TensorSpec spec = value_spec(tensor);
    if (!is_floating(spec.dtype) || !spec.shape.is_fully_defined()) return;
    if (const Tensor scalar = spec.shape.rank() == 0 ? get_static_value(tensor) : Tensor(); scalar.defined())
      texts.push_back(to_string(scalar));
    else
      texts.push_back((texts.empty() ? "weights " : "") + shape_text(spec.shape));
  }

  void draw(const Operation& op) {
    const bool wanted = always_drawn_.contains(op.name());
    if (reads_only_shapes(op) && !wanted) return;
    if (is_variable(op)) {
      if (wanted) op_boxes_[op.name()] = add({BoxKind::state, variable_name(op), op.name()}, "variable ", op.output());
      return;
    }
    Box box{.kind = kind_of_op(op.type()), .title = op.type(), .name = op.name(), .result = results_of(op)};
    std::map<std::size_t, Tensor> sources;
    for (const Tensor& input : op.inputs()) {
      const Tensor from = source(input);
      if (const auto drawn = box_of(from))
        sources[*drawn] = from;
      else if (Operation(from).type() == "NextIteration")
        values_sent_back_.emplace_back(diagram_.boxes.size(), from);
      else
        describe_constant(from, box.constants);
    }
    if (sources.empty() && !wanted && op.type() != "Merge") return;

    if (box.kind == BoxKind::elementwise && sources.size() == 1) {
      const auto& [index, from] = *sources.begin();
      Box& leader = diagram_.boxes[index];
      if (leader.kind != BoxKind::endpoint && leader.kind != BoxKind::state && reader_count(from) == 1) {
        leader.followers.push_back(op.type());
        leader.result = box.result;
        op_boxes_[op.name()] = index;
        return;
      }
    }
    op_boxes_[op.name()] = diagram_.boxes.size();
    for (const auto& [index, from] : sources) diagram_.links.push_back({index, diagram_.boxes.size()});
    diagram_.boxes.push_back(std::move(box));
  }

  std::string variable_name(const Operation& op) const {
    const auto found = variables_.find(op.name());
    return found == variables_.end() ? op.name() : found->second.name();
  }

  std::map<std::string, Variable> variables_;
  Diagram diagram_;
  std::map<std::string, std::size_t> input_boxes_;        // By tensor name.
  std::map<std::string, std::size_t> op_boxes_;           // By op name.
  std::map<std::string, std::set<std::string>> readers_;  // The ops that read a tensor. "" is an output.
  std::set<std::string> always_drawn_;                    // Ops that matter even if no input reaches them.
  std::vector<std::pair<std::size_t, Tensor>> values_sent_back_;
};

}  // namespace

Diagram diagram_of(const Signature& signature) { return DiagramBuilder(signature.graph()).diagram(); }

}  // namespace tfcpp::cli
