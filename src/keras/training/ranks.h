#pragma once

#include "keras/training/trainer.h"
#include "tfcpp/core/scope.h"

/// What `fit` does when it is one of several ranks. After each step they all hold the same weights and metrics.
namespace tfcpp::keras {

/// While it lasts, the optimizers of this thread sum the ranks' gradients, each times the `share` of its rank.
Scope sharing_gradients(const Variable& share);
/// Runs `step` on the gradients, summed if that is called for. An optimizer inside it does not sum them again.
void with_shared_gradients(const std::vector<Gradient>& gradients,
                           const std::function<void(const std::vector<Gradient>&)>& step);

/// Gives every rank the chief's weights, optimizer and metrics.
void follow_chief(const Model& model);

/// Runs `step`, and then gives every rank the metrics, figures and moving statistics of all their samples. `share` is
/// this rank's part of those.
StepLogs step_together(const Model& model, double share, const std::function<StepLogs()>& step);

/// Whether `flag` is set on any rank.
bool on_any_rank(bool flag);

}  // namespace tfcpp::keras
