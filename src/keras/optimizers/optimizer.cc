#include <utility>

#include "keras/support/checks.h"
#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

Variable rate_state(double rate) {
  const Scope outside_functions = init_scope();
  return Variable(require_non_negative(rate, "learning_rate"),
                  {.trainable = false, .name = "learning_rate", .dtype = float32});
}

/// The shape of the tensor that a gradient stands for, as far as its values tell.
Shape shape_of(const Gradient& gradient) {
  if (gradient.slices() == nullptr) return gradient.to_dense().shape();
  const Shape& rows = gradient.slices()->values.shape();
  return rows.has_rank() ? rows.with_dim(0, -1) : rows;
}

}  // namespace

Optimizer::Optimizer(std::string name, double learning_rate, SlotGroups slot_groups)
    : name_(std::move(name)),
      slot_groups_(std::move(slot_groups)),
      iterations_(zero_state({}, int64, "iteration")),
      learning_rate_(rate_state(learning_rate)) {}

Handle<Optimizer> Optimizer::get(const std::string& name) {
  static constexpr auto kByName = std::to_array<Factory<Optimizer>>({
      {"sgd", by_default<Optimizer, optimizers::sgd>},
      {"rmsprop", by_default<Optimizer, optimizers::rmsprop>},
      {"adam", by_default<Optimizer, optimizers::adam>},
  });
  return look_up("an optimizer", kByName, name)();
}

void Optimizer::build(const std::vector<Variable>& variables) {
  const std::size_t known = known_variables_.size();
  for (const Variable& variable : variables) {
    if (slots_.contains(variable.handle().id())) continue;
    if (!is_floating(variable.dtype())) {
      throw InvalidArgumentError(name_, ": expected floating variables, but '", variable.name(), "' is ",
                                 variable.dtype());
    }
    Slots slots;
    for (const auto& group : slot_groups_) {
      for (const std::string& slot : group)
        slots.emplace(slot, zero_state(variable.shape(), variable.dtype(), variable.name() + "_" + slot));
    }
    known_variables_.push_back(variable);
    slots_.emplace(variable.handle().id(), std::move(slots));
  }
  if (known_variables_.size() > known) restore_late();
}

void Optimizer::apply(const std::vector<Tensor>& gradients, const std::vector<Variable>& variables) {
  apply_at_rate(gradients, variables, learning_rate_);
  iterations_.assign_add(1);
}

void Optimizer::apply_at_rate(const std::vector<Tensor>& gradients, const std::vector<Variable>& variables,
                              const Operand& rate) {
  update_all({gradients.begin(), gradients.end()}, variables, rate);
}

bool Optimizer::update_rows(const IndexedSlices& /*gradient*/, const Variable& /*variable*/,
                            const Tensor& /*learning_rate*/) const {
  return false;
}

void Optimizer::update_all(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables,
                           const Operand& rate) {
  if (gradients.size() != variables.size()) {
    throw InvalidArgumentError(name_, ": expected a gradient for each of ", variables.size(), " variables, got ",
                               gradients.size());
  }
  build(variables);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (!gradients[i].defined() || shape_of(gradients[i]).is_compatible_with(variables[i].shape())) continue;
    throw InvalidArgumentError(name_, ": expected gradient ", i, " to have the shape of '", variables[i].name(), "', ",
                               variables[i].shape(), ", got ", shape_of(gradients[i]));
  }
  if (std::ranges::none_of(gradients, &Gradient::defined)) {
    throw InvalidArgumentError(name_, ": none of the ", variables.size(),
                               " variables has a gradient. Compute the loss from them while the tape records");
  }
  const auto rate_in = [&](DType dtype) { return cast(rate.to_tensor(dtype), dtype); };
  std::map<DType, std::vector<Update>> by_dtype;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Variable& variable = variables[i];
    const IndexedSlices* rows = gradients[i].slices();
    if (!gradients[i].defined() || (rows != nullptr && update_rows(*rows, variable, rate_in(variable.dtype()))))
      continue;
    by_dtype[variable.dtype()].push_back(
        {cast(gradients[i].to_dense(), variable.dtype()), variable, slots_.at(variable.handle().id())});
  }
  for (const auto& [dtype, updates] : by_dtype) update(updates, rate_in(dtype));
}

std::vector<Variable> Optimizer::variables() const {
  std::vector state{iterations_, learning_rate_};
  for (const auto& group : slot_groups_) {
    for (const Variable& variable : known_variables_) {
      for (const std::string& slot : group) state.push_back(slots_.at(variable.handle().id()).at(slot));
    }
  }
  return state;
}

}  // namespace tfcpp::keras
