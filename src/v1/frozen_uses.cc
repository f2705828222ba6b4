#include "v1/frozen_uses.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/functional_ops.h"
#include "core/proto_convert.h"
#include "core/schema.h"
#include "tfcpp/core/literal.h"
#include "v1/graph_edits.h"
#include "v1/support.h"

namespace tfcpp::v1 {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<proto::NodeDef>;

struct FrozenVariable {
  std::string name;
  TensorSpec spec;
};
/// Frozen variables by their position among a node's inputs or a function's arguments.
using Arguments = std::map<int, FrozenVariable>;

/// An op that hands its inputs, from `first_argument` on, to the functions in its attributes.
struct Caller {
  int first_argument;
  const char* types;
  bool loops;
};

std::optional<Caller> as_caller(const std::string& op) {
  if (is_branch_op(op) || is_case_op(op)) return Caller{1, "Tin", false};
  if (is_call_op(op)) return Caller{0, "Tin", false};
  if (is_loop_op(op)) return Caller{0, "T", true};
  return std::nullopt;
}

/// For an op that passes its first input on, the type that does so with a value.
std::optional<std::string> as_forwarder(const std::string& op) {
  const std::string plain = op.starts_with("Ref") ? op.substr(3) : op;
  return plain == "Identity" || plain == "Enter" || plain == "Switch" ? std::optional(plain) : std::nullopt;
}

/// Whether an input must be a variable, as opposed to taking a reference variable's value.
bool needs_variable(const proto::NodeDef& node, int input) {
  const OpDef* op = schema::find(node.op());
  if (op == nullptr || std::cmp_greater_equal(input, op->inputs.size())) return false;
  return op->inputs[input].is_ref || op->inputs[input].type == resource;
}

/// Protobuf's own `at` aborts on a missing key.
const proto::AttrValue& required_attr(const proto::NodeDef& node, const char* name) {
  const auto found = node.attr().find(name);
  if (found == node.attr().end())
    throw InvalidArgumentError("Cannot freeze the graph: '", node.name(), "' has no attribute '", name, "'");
  return found->second;
}

/// Rewrites the nodes of a graph, or of one function.
class Rewriter {
 public:
  /// `functions` are those that the nodes are inside, from the outermost.
  Rewriter(Nodes& nodes, proto::FunctionDefLibrary& library, std::vector<std::string> functions = {})
      : nodes_(nodes), library_(library), enclosing_(std::move(functions)) {}

  void mark(const std::string& node, int output, const FrozenVariable& variable) {
    frozen_.emplace(std::pair(node, output), variable);
  }

  void run() {
    // Stored nodes are in no particular order.
    for (std::size_t known = 0; std::exchange(known, frozen_.size()) != frozen_.size();) {
      for (const proto::NodeDef& node : nodes_) mark_outputs(node);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): a rewrite may add nodes.
    for (int i = 0, count = nodes_.size(); i < count; ++i) rewrite(nodes_[i]);
    for (proto::NodeDef& node : nodes_) {
      for (std::string& input : *node.mutable_input()) follow_retyping(input);
    }
  }

 private:
  /// `reference` is "node", "node:1", or in a function "node:output:1".
  const FrozenVariable* find(const std::string& reference) const {
    if (reference.starts_with('^')) return nullptr;
    const std::size_t colon = reference.rfind(':');
    const int output =
        colon == std::string::npos ? 0 : static_cast<int>(std::strtol(&reference[colon + 1], nullptr, 10));
    const auto found = frozen_.find({node_of(reference), output});
    return found == frozen_.end() ? nullptr : &found->second;
  }

  Arguments frozen_inputs(const proto::NodeDef& node) const {
    Arguments inputs;
    for (int i = 0; i < node.input_size(); ++i) {
      if (const FrozenVariable* variable = find(node.input(i))) inputs.emplace(i, *variable);
    }
    return inputs;
  }

  void mark_outputs(const proto::NodeDef& node) {
    const auto caller = as_caller(node.op());
    const auto forwarder = as_forwarder(node.op());
    for (const auto& [input, variable] : frozen_inputs(node)) {
      if (caller && caller->loops && type_of(node, *caller, input) == proto::DT_RESOURCE)
        mark(node.name(), input, variable);
      if (!forwarder || input != 0) continue;
      if (*forwarder == node.op() && required_attr(node, "T").type() != proto::DT_RESOURCE) continue;
      mark(node.name(), 0, variable);
      if (forwarder == "Switch") mark(node.name(), 1, variable);
    }
  }

  static proto::DataType type_of(const proto::NodeDef& node, const Caller& caller, int input) {
    const auto& types = required_attr(node, caller.types).list();
    const int argument = input - caller.first_argument;
    return argument >= 0 && argument < types.type_size() ? types.type(argument) : proto::DT_INVALID;
  }

  void rewrite(proto::NodeDef& node) {
    const Arguments inputs = frozen_inputs(node);
    if (inputs.empty()) return;
    if (const auto caller = as_caller(node.op())) {
      rewrite_call(node, *caller, inputs);
    } else if (const auto forwarder = as_forwarder(node.op())) {
      if (!inputs.contains(0)) return;
      node.set_op(*forwarder);
      (*node.mutable_attr())["T"].set_type(to_proto(inputs.at(0).spec.dtype));
      forget_handles(node);
    } else if (!inputs.contains(0) || !rewrite_read(node, inputs.at(0).spec)) {
      for (const auto& [input, variable] : inputs) {
        if (!needs_variable(node, input)) continue;
        throw InvalidArgumentError(
            "Cannot freeze '", variable.name, "': the outputs need '", node.name(), "' (", node.op(),
            "), which takes it as a variable. Choose other outputs, or put it in variable_names_blacklist");
      }
    }
  }

  bool rewrite_read(proto::NodeDef& node, const TensorSpec& variable) {
    const auto attr = [&](const char* name, const AttrValue& otherwise = {}) {
      return node.attr().contains(name) ? from_proto(node.attr().at(name)) : otherwise;
    };
    if (node.op() == "ReadVariableOp") {
      retype(node, "Identity", {{"T", variable.dtype}});
      retyped_reads_.insert(node.name());
    } else if (node.op() == "VariableShape") {
      retype(node, "Shape", {{"T", variable.dtype}, {"out_type", attr("out_type", int32)}});
    } else if (node.op() == "ResourceGatherNd") {
      retype(node, "GatherNd", {{"Tparams", variable.dtype}, {"Tindices", attr("Tindices")}});
    } else if (node.op() == "ResourceGather") {
      if (node.input_size() < 2 || node.input(1).starts_with('^'))
        throw InvalidArgumentError("Cannot freeze the graph: '", node.name(), "' has no indices");
      const AttrValue batch_dims = attr("batch_dims", 0);
      retype(
          node, "GatherV2",
          {{"Tparams", variable.dtype}, {"Tindices", attr("Tindices")}, {"Taxis", int64}, {"batch_dims", batch_dims}});
      add_axis(node, batch_dims.get<std::int64_t>());
    } else {
      return false;
    }
    return true;
  }

  void add_axis(proto::NodeDef& gather, std::int64_t axis) {
    proto::NodeDef& constant = *nodes_.Add();
    constant.set_name(gather.name() + "/frozen_axis");
    make_constant(constant, Literal(axis).to_tensor(int64));
    // In a TensorFlow 1 loop, this puts the constant in the same frame.
    if (enclosing_.empty()) constant.add_input("^" + node_of(gather.input(1)));
    gather.add_input(enclosing_.empty() ? constant.name() : constant.name() + ":output:0");
    auto& inputs = *gather.mutable_input();
    std::rotate(inputs.begin() + 2, inputs.end() - 1, inputs.end());  // Control inputs come last.
  }

  void rewrite_call(proto::NodeDef& node, const Caller& caller, const Arguments& inputs) {
    Arguments arguments;
    auto& attrs = *node.mutable_attr();
    for (const auto& [input, variable] : inputs) {
      if (type_of(node, caller, input) != proto::DT_RESOURCE) continue;
      const int argument = input - caller.first_argument;
      arguments.emplace(argument, variable);
      attrs[caller.types].mutable_list()->set_type(argument, to_proto(variable.spec.dtype));
      if (caller.loops && attrs.contains("output_shapes") && argument < attrs["output_shapes"].list().shape_size())
        *attrs["output_shapes"].mutable_list()->mutable_shape(argument) = to_proto(variable.spec.shape);
    }
    if (arguments.empty()) return;
    forget_handles(node);
    for (auto& [name, value] : attrs) {
      if (value.has_func()) specialize(*value.mutable_func(), arguments);
      if (!value.has_list()) continue;
      for (proto::NameAttrList& branch : *value.mutable_list()->mutable_func()) specialize(branch, arguments);
    }
  }

  /// Points `callee` at a copy of its function that takes values, since other callers may still pass variables.
  void specialize(proto::NameAttrList& callee, const Arguments& arguments) {
    if (std::ranges::count(enclosing_, callee.name()) > 0)
      throw UnimplementedError("Cannot freeze a variable that is passed to '", callee.name(), "', which calls itself");
    const auto& functions = library_.function();
    const auto found = std::ranges::find_if(
        functions, [&](const auto& function) { return function.signature().name() == callee.name(); });
    if (found == functions.end())
      throw NotFoundError("The graph calls '", callee.name(), "', which is not in its library");
    proto::FunctionDef function = *found;
    function.mutable_attr()->erase("_input_shapes");
    std::vector<std::string> inside = enclosing_;
    inside.push_back(callee.name());
    Rewriter body(*function.mutable_node_def(), library_, std::move(inside));
    for (const auto& [position, variable] : arguments) {
      if (position >= function.signature().input_arg_size())
        throw InvalidArgumentError("The graph passes '", callee.name(), "' too many arguments");
      auto& argument = *function.mutable_signature()->mutable_input_arg(position);
      set_type(argument, variable);
      function.mutable_arg_attr()->erase(position);
      body.mark(argument.name(), 0, variable);
    }
    body.run();
    for (auto& result : *function.mutable_signature()->mutable_output_arg()) {
      std::string& returned = (*function.mutable_ret())[result.name()];
      if (const FrozenVariable* variable = body.find(returned)) set_type(result, *variable);
      body.follow_retyping(returned);
    }
    callee.set_name(detail::concat(callee.name(), "_frozen_", functions.size()));
    function.mutable_signature()->set_name(callee.name());
    *library_.add_function() = std::move(function);
  }

  /// A function names a node's output as its op does, and `Identity` has another name for it than `ReadVariableOp`.
  void follow_retyping(std::string& reference) const {
    if (reference.ends_with(":value:0") && retyped_reads_.contains(node_of(reference)))
      reference = node_of(reference) + ":output:0";
  }

  static void set_type(proto::OpDef::ArgDef& argument, const FrozenVariable& variable) {
    const std::string name = argument.name();
    argument.Clear();
    argument.set_name(name);
    argument.set_type(to_proto(variable.spec.dtype));
  }

  static void forget_handles(proto::NodeDef& node) {
    for (const char* name : {"_output_shapes", "_handle_dtypes", "_handle_shapes", "_read_only_resource_inputs"})
      node.mutable_attr()->erase(name);
    node.DiscardUnknownFields();
  }

  Nodes& nodes_;
  proto::FunctionDefLibrary& library_;
  std::vector<std::string> enclosing_;
  std::map<std::pair<std::string, int>, FrozenVariable> frozen_;  // By node and output.
  std::set<std::string> retyped_reads_;
};

}  // namespace

void rewrite_frozen_uses(proto::GraphDef& graph, const std::map<std::string, TensorSpec>& variables) {
  Rewriter rewriter(*graph.mutable_node(), *graph.mutable_library());
  for (const auto& [name, spec] : variables) rewriter.mark(name, 0, {name, spec});
  rewriter.run();
}

}  // namespace tfcpp::v1
