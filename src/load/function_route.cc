#include "load/function_route.h"

#include "core/schema.h"
#include "core/thread_state.h"
#include "dispatch/replay.h"
#include "load/op_survey.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp::loading {
namespace {

class FunctionRoute final : public Route {
 public:
  explicit FunctionRoute(ConcreteFunction function) : function_(std::move(function)) {}

  std::vector<Tensor> run(std::span<const Tensor> inputs) const override { return function_(inputs); }
  std::vector<TensorSpec> output_specs() const override { return function_.output_specs(); }
  std::vector<OpUse> ops() const override { return count_ops(function_.graph().body(), true); }
  Explanation explain() const override { return function_.explain(); }
  const ConcreteFunction* function() const override { return &function_; }

  std::vector<Tensor> rebuild(const std::vector<Tensor>& inputs, FrozenVariables& variables) const override {
    std::vector<Tensor> arguments = inputs;
    for (const Tensor& handle : function_.captured_inputs()) {
      if (VariableStorage::of(handle) == nullptr) throw FailedPreconditionError("it needs a lookup table");
      const Variable variable = Variable::from_handle(handle);
      arguments.push_back(execute("VarHandleOp", {}, {{"dtype", variable.dtype()}, {"shape", variable.shape()}})[0]);
      variables.emplace(Operation(arguments.back()).name(), variable);
    }
    return replay(function_.graph(), arguments);
  }

 private:
  ConcreteFunction function_;
};

/// The op that makes the same table without a name. Named tables are shared by the whole process, and never freed.
const char* anonymous_form(const std::string& op) {
  if (op == "HashTableV2") return "AnonymousHashTable";
  if (op == "MutableHashTableV2") return "AnonymousMutableHashTable";
  if (op == "MutableHashTableOfTensorsV2") return "AnonymousMutableHashTableOfTensors";
  return op == "MutableDenseHashTableV2" ? "AnonymousMutableDenseHashTable" : nullptr;
}

/// Builds the function's graph, whose parameters are the feeds, and then the variables and tables.
class FunctionBuilder {
 public:
  void add_feed(const std::string& name, const TensorSpec& spec) { replace(name, add_parameter(spec)); }

  void add_variable(const StoredNode& node, StoredVariable& variable) {
    graph::Output*& handle = handles_[&variable];
    if (handle == nullptr) {
      handle = &add_parameter({{}, resource});
      handle->variable = variable.spec;
      captures_.emplace_back([&variable] { return variable.get().handle(); });
    }
    if (node.op == "VarHandleOp") {
      replace(node.name, *handle);
      return;
    }
    // Nothing here takes a reference, so to read one is to read its value.
    const Attrs attrs{{"dtype", variable.spec.dtype}};
    replace(node.name, graph_->add_node({&schema::get("ReadVariableOp"), node.name, attrs, "", {handle}}).outputs[0]);
  }

  void add_table(const StoredNode& node, std::function<Tensor()> handle) {
    replace(node.name, add_parameter({{}, resource}));
    captures_.push_back(std::move(handle));
  }

  /// Null if a function that the nodes call needs a session.
  std::unique_ptr<Route> finish(const Request& request, const StoredNodes& nodes, StoredGraph& stored) {
    stored.import(nodes, *graph_, replacements_);
    std::vector<graph::Output*> results;
    for (const std::string& fetch : request.fetches) {
      const auto replaced = replacements_.find(key_of(fetch));
      results.push_back(
          (replaced != replacements_.end() ? replaced->second : graph_->find_element(key_of(fetch))).output);
    }
    const auto function = std::make_shared<graph::FunctionGraph>(graph_, parameters_, results, "signature");
    if (find_node(function->body(), [](const graph::Node& node) { return needs_session(*node.op); })) return nullptr;
    std::vector<Tensor> captured;
    captured.reserve(captures_.size());
    for (const auto& capture : captures_) captured.push_back(capture());
    return std::make_unique<FunctionRoute>(ConcreteFunction(function, captured));
  }

 private:
  graph::Output& add_parameter(const TensorSpec& spec) {
    return *parameters_.emplace_back(&graph_->add_placeholder(spec, "tfcpp.parameter"));
  }

  void replace(const std::string& name, graph::Output& output) {
    replacements_.try_emplace(key_of(name), output.node, &output);
    replacements_.try_emplace('^' + std::string(node_in(name)), output.node, nullptr);
  }

  std::shared_ptr<graph::GraphData> graph_ = std::make_shared<graph::GraphData>();
  std::vector<graph::Output*> parameters_;
  std::vector<std::function<Tensor()>> captures_;
  std::unordered_map<const StoredVariable*, graph::Output*> handles_;
  Replacements replacements_;
};

}  // namespace

bool EagerTables::can_hold(const StoredNode& node) { return anonymous_form(node.op) != nullptr; }

const Tensor& EagerTables::handle(const StoredNode& node, const StoredGraph& graph) {
  const Attrs stored = graph::read_attrs(node.parse());
  const AttrValue* shared = stored.find("shared_name");
  const bool is_shared = shared != nullptr && !shared->get<std::string>("shared_name").empty();
  Tensor& handle = handles_[is_shared ? shared->get<std::string>() : node.name];
  if (handle.defined()) return handle;

  const OpDef& op = schema::get(anonymous_form(node.op));
  Attrs attrs;
  for (const auto& [name, value] : stored) {
    if (op.find_attr(name) != nullptr) attrs.set(name, value);
  }
  std::vector<Tensor> inputs;
  for (const std::string_view input : node.inputs()) {
    if (!input.starts_with('^')) inputs.push_back(graph.at(input).constant());
  }
  const Scope eager = eager_scope();
  return handle = detail::explaining("Cannot make the table of op", node.op,
                                     [&] { return execute(op.name, inputs, attrs)[0]; });
}

std::unique_ptr<Route> make_function_route(ConcreteFunction function) {
  return std::make_unique<FunctionRoute>(std::move(function));
}

std::unique_ptr<Route> make_function_route(const Request& request, const std::vector<TensorSpec>& feed_specs,
                                           const StoredNodes& nodes, StoredGraph& graph, ModelVariables& variables,
                                           EagerTables& tables) {
  FunctionBuilder builder;
  for (std::size_t i = 0; i < feed_specs.size(); ++i) builder.add_feed(request.feeds[i], feed_specs[i]);
  StoredNodes plain;
  for (const StoredNode* node : nodes) {
    const OpDef* op = schema::find(node->op);
    if (StoredVariable* variable = variables.of(*node))
      builder.add_variable(*node, *variable);
    else if (EagerTables::can_hold(*node))
      builder.add_table(*node, [&, node] { return tables.handle(*node, graph); });
    else if (op != nullptr && needs_session(*op))
      return nullptr;
    else
      plain.push_back(node);
  }
  return builder.finish(request, plain, graph);
}

}  // namespace tfcpp::loading
