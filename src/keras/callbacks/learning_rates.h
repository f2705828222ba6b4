#pragma once

#include <string>
#include <vector>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras::callbacks {

/// An optimizer that has a learning rate, and that rate's name in the logs.
struct RateOwner {
  Handle<Optimizer> optimizer;
  std::string figure;
};

/// The model's optimizer, or each of those in its `MultiOptimizer`.
std::vector<RateOwner> rate_owners(const Model& model);

double rate_of(const Optimizer& optimizer);

void log_rates(const Model& model, Logs& logs);

}  // namespace tfcpp::keras::callbacks
