#include "keras/callbacks/learning_rates.h"

#include "tfcpp/keras/optimizers.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras::callbacks {

std::vector<RateOwner> rate_owners(const Model& model) {
  const Handle<Optimizer> outer = model.optimizer();
  const auto* scaler = dynamic_cast<const optimizers::LossScaleOptimizer*>(&*outer);
  const Handle<Optimizer>& optimizer = scaler != nullptr ? scaler->inner_optimizer() : outer;
  if (dynamic_cast<const optimizers::MultiOptimizer*>(&*optimizer) == nullptr)
    return {RateOwner{optimizer, "learning_rate"}};
  std::vector<RateOwner> owners;
  owners.reserve(optimizer->inner_optimizers().size());
  for (const Handle<Optimizer>& inner : optimizer->inner_optimizers())
    owners.push_back({inner, "learning_rate_" + inner->name()});
  return owners;
}

double rate_of(const Optimizer& optimizer) { return cast(optimizer.current_learning_rate(), float64).item<double>(); }

void log_rates(const Model& model, Logs& logs) {
  for (const RateOwner& owner : rate_owners(model)) logs[owner.figure] = rate_of(*owner.optimizer);
}

}  // namespace tfcpp::keras::callbacks
