// The update rules. Each keeps Keras's order of operations, so that it rounds as Python does.
#include "keras/support/checks.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras::optimizers {
namespace {

/// A group of one slot, or of none.
std::vector<std::string> slot_if(bool needed, const char* name) {
  return needed ? std::vector<std::string>{name} : std::vector<std::string>{};
}

/// Assigns and gives the value back, so that a rule reads each slot once.
Tensor store(const Variable& slot, const Tensor& value) {
  slot.assign(value);
  return value;
}

}  // namespace

SGD::SGD(const SGDOptions& options)
    : Optimizer("sgd", options.learning_rate, {slot_if(options.momentum > 0, "momentum")}), options_(options) {
  require_fraction(options.momentum, "SGD's momentum");
}

void SGD::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  for (const auto& [gradient, variable, slots] : updates) {
    const Tensor descent = gradient * learning_rate;
    if (options_.momentum == 0) {
      variable.assign_sub(descent);
      continue;
    }
    const Variable& slot = slots.at("momentum");
    const Tensor velocity = store(slot, slot * options_.momentum - descent);
    variable.assign_add(options_.nesterov ? velocity * options_.momentum - descent : velocity);
  }
}

bool SGD::update_rows(const IndexedSlices& gradient, const Variable& variable, const Tensor& learning_rate) const {
  if (options_.momentum > 0 || variable.handle().dtype() != resource) return false;
  execute("ResourceScatterSub",
          {variable.handle(), gradient.indices, cast(gradient.values, variable.dtype()) * learning_rate});
  return true;
}

RMSprop::RMSprop(const RMSpropOptions& options)
    : Optimizer(
          "rmsprop", options.learning_rate,
          {{"velocity"}, slot_if(options.momentum > 0, "momentum"), slot_if(options.centered, "average_gradient")}),
      options_(options) {
  require_fraction(options.rho, "RMSprop's rho");
  require_fraction(options.momentum, "RMSprop's momentum");
  require_non_negative(options.epsilon, "RMSprop's epsilon");
}

void RMSprop::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const auto average = [rho = options_.rho](const Variable& slot, const Tensor& value) {
    return store(slot, rho * slot + (1 - rho) * value);
  };
  for (const auto& [gradient, variable, slots] : updates) {
    Tensor variance = average(slots.at("velocity"), square(gradient));
    if (options_.centered) variance -= square(average(slots.at("average_gradient"), gradient));
    Tensor descent = learning_rate * gradient / sqrt(variance + options_.epsilon);
    if (options_.momentum > 0)
      descent = store(slots.at("momentum"), options_.momentum * slots.at("momentum") + descent);
    variable.assign_sub(descent);
  }
}

Adam::Adam(const AdamOptions& options)
    : Optimizer("adam", options.learning_rate, {{"momentum", "velocity"}, slot_if(options.amsgrad, "velocity_hat")}),
      options_(options) {
  require_fraction(options.beta_1, "Adam's beta_1");
  require_fraction(options.beta_2, "Adam's beta_2");
  require_non_negative(options.epsilon, "Adam's epsilon");
}

void Adam::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const auto average = [](const Variable& slot, const Tensor& value, double beta) {
    const Tensor before = slot;
    return store(slot, before + (value - before) * (1 - beta));
  };
  const Tensor step = cast(iterations() + 1, learning_rate.dtype());
  const Tensor alpha = learning_rate * sqrt(1 - pow(options_.beta_2, step)) / (1 - pow(options_.beta_1, step));
  for (const auto& [gradient, variable, slots] : updates) {
    const Tensor momentum = average(slots.at("momentum"), gradient, options_.beta_1);
    Tensor velocity = average(slots.at("velocity"), square(gradient), options_.beta_2);
    if (options_.amsgrad) velocity = store(slots.at("velocity_hat"), maximum(slots.at("velocity_hat"), velocity));
    variable.assign_sub(momentum * alpha / (sqrt(velocity) + options_.epsilon));
  }
}

Handle<SGD> sgd(const SGDOptions& options) { return make<SGD>(options); }
Handle<RMSprop> rmsprop(const RMSpropOptions& options) { return make<RMSprop>(options); }
Handle<Adam> adam(const AdamOptions& options) { return make<Adam>(options); }

}  // namespace tfcpp::keras::optimizers
