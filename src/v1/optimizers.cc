#include "tfcpp/v1/optimizers.h"

#include "keras/optimizers/support.h"
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/v1/variables.h"
#include "v1/support.h"

namespace tfcpp::v1::inline train {
namespace {

/// Keeps a variable that nothing reads out of initializers and checkpoints.
void unlist(const Variable& variable) {
  if (!variable.handle().is_symbolic()) return;
  std::vector<CollectionItem> items = get_collection(GraphKeys::GLOBAL_VARIABLES);
  std::erase_if(items, [&](const CollectionItem& item) {
    const auto* handle = std::get_if<Tensor>(&item);
    return handle != nullptr && handle->id() == variable.handle().id();
  });
  get_default_graph().set_collection(GraphKeys::GLOBAL_VARIABLES, items);
}

}  // namespace

Optimizer::Optimizer(std::string name, Operand learning_rate, Rule rule)
    : name_(std::move(name)), learning_rate_(std::move(learning_rate)), rule_(std::move(rule)) {}

Operation Optimizer::minimize(const Tensor& loss, const MinimizeOptions& options) {
  const Scope graph = in_graph_of(loss);
  const GradsAndVars gradients = compute_gradients(loss, {options.var_list, options.grad_loss});
  const Scope after_loss = control_dependencies({loss});
  return apply_gradients(gradients, {options.global_step, options.name});
}

GradsAndVars Optimizer::compute_gradients(const Tensor& loss, const ComputeGradientsOptions& options) const {
  if (!loss.is_symbolic())
    throw InvalidArgumentError(
        name_,
        ": expected a graph's tensor as the loss. For an eager one, give apply_gradients a GradientTape's results");
  const Scope graph = in_graph_of(loss);
  const std::vector<Variable> trained = options.var_list ? *options.var_list : trainable_variables();
  if (trained.empty()) throw InvalidArgumentError(name_, ": there are no variables to train");
  const std::vector<Tensor> slopes = gradients(loss, trained, {.grad_ys = {options.grad_loss}});
  GradsAndVars pairs;
  for (std::size_t i = 0; i < trained.size(); ++i) pairs.emplace_back(slopes[i], trained[i]);
  return pairs;
}

Operation Optimizer::apply_gradients(const GradsAndVars& grads_and_vars, const ApplyGradientsOptions& options) {
  std::vector<Tensor> slopes;
  std::vector<Variable> trained;
  GraphElements gate;
  for (const auto& [gradient, variable] : grads_and_vars) {
    if (!gradient.defined()) continue;
    slopes.push_back(gradient);
    trained.push_back(variable);
    if (gradient.is_symbolic()) gate.emplace_back(gradient);
  }
  if (trained.empty())
    throw InvalidArgumentError(name_, ": none of the ", grads_and_vars.size(),
                               " variables has a gradient. The loss must be computed from them by differentiable ops");

  const Scope graph = in_graph_of(trained[0].handle());
  keras::Optimizer& rule = build(trained);
  const Scope after_gradients = control_dependencies(gate);
  const auto step = [&] {
    keras::OptimizerAccess::apply_at_rate(rule, slopes, trained, learning_rate_);
    if (rule_.counts_steps) rule.iterations().assign_add(1);
    if (options.global_step) options.global_step->assign_add(1);
  };
  const Operation train_op = in_program_order(step, {options.name.empty() ? name_ : options.name});
  if (train_op.defined()) add_to_collection(GraphKeys::TRAIN_OP, train_op);
  return train_op;
}

keras::Optimizer& Optimizer::build(const std::vector<Variable>& trained) {
  const Scope outside_functions = init_scope();
  if (!keras_) {
    const Scope names = name_scope(name_ + "_state");
    keras_ = rule_.make().shared();
    unlist(keras_->learning_rate());
    if (!rule_.counts_steps) unlist(keras_->iterations());
  }
  const Scope root = name_scope("");  // A slot is named after its variable.
  keras_->build(trained);
  return *keras_;
}

std::vector<Variable> Optimizer::variables() const {
  if (!keras_) return {};
  std::vector<Variable> state = keras_->variables();
  std::erase_if(state, [&](const Variable& variable) {
    const void* id = variable.handle().id();
    return id == keras_->learning_rate().handle().id() ||
           (!rule_.counts_steps && id == keras_->iterations().handle().id());
  });
  return state;
}

GradientDescentOptimizer::GradientDescentOptimizer(const Operand& learning_rate)
    : Optimizer("GradientDescent", learning_rate,
                {.make = [] { return keras::optimizers::sgd(); }, .counts_steps = false}) {}

AdamOptimizer::AdamOptimizer(const Operand& learning_rate, const AdamOptimizerOptions& options)
    : Optimizer("Adam", learning_rate,
                {.make =
                     [options] {
                       return keras::optimizers::adam(
                           {.beta_1 = options.beta1, .beta_2 = options.beta2, .epsilon = options.epsilon});
                     },
                 .counts_steps = true}) {}

}  // namespace tfcpp::v1::inline train
