// What a model does with one batch, unless its class says otherwise.
#include <algorithm>

#include "keras/training/trainer.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

/// So that the model, and the files that it is saved in, are not tied to the size of the first batch.
void build_for_any_batch_size(Model& model, const Tensors& x) {
  if (model.built()) return;
  const Scope eager = init_scope();
  try {
    model.compute_output_spec(x.map([](const Tensor& t) { return TensorSpec{t.shape().with_dim(0, -1), t.dtype()}; }));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // It may need a size, or values. The call that follows has both, and reports any other fault.
  }
}

}  // namespace

StepLogs Model::train_step(const Samples& data) {
  build_for_any_batch_size(*this, data.x);
  std::vector<Variable> trained;
  std::vector<Gradient> gradients;
  Tensors y_pred;
  Tensor loss;
  {
    GradientTape tape;
    y_pred = call_all(data.x, {.training = true});
    loss = compute_loss(data, y_pred, true);
    // Listed only now, since a layer that is used in training alone has just been built.
    trained = trainable_weights();
    if (trained.empty()) {
      throw FailedPreconditionError("Model '", name(),
                                    "' has no trainable weights. Thaw a layer, or pass its layers to `register_layer`");
    }
    gradients = tape.sparse_gradient(optimizer()->scale_loss(loss), trained);
  }
  optimizer()->apply(gradients, trained);
  track_loss(data, loss);
  compute_metrics(data, y_pred);
  return {};
}

StepLogs Model::test_step(const Samples& data) {
  build_for_any_batch_size(*this, data.x);
  const Tensors y_pred = call_all(data.x, {.training = false});
  track_loss(data, compute_loss(data, y_pred, false));
  compute_metrics(data, y_pred);
  return {};
}

Tensors Model::predict_step(const Samples& data) {
  build_for_any_batch_size(*this, data.x);
  return call_all(data.x, {.training = false});
}

Tensor Model::compute_loss(const Samples& data, const Tensors& y_pred, bool /*training*/) {
  Tensor total = trainer_->objectives(y_pred).loss(data, y_pred);
  for (const Tensor& added : losses()) {
    const Tensor term = cast(added.rank() == 0 ? added : reduce_sum(added), backend::floatx());
    total = total.defined() ? total + term : term;
  }
  if (total.defined()) return total;
  throw InvalidArgumentError("Model '", name(),
                             "' has no loss. Give `compile` one, such as {.loss = \"mse\"}, or use `add_loss`");
}

void Model::compute_metrics(const Samples& data, const Tensors& y_pred) {
  trainer_->objectives(y_pred).update_metrics(data, y_pred);
}

void Model::track_loss(const Samples& data, const Tensor& loss) {
  trainer_->settings().tracks_loss = true;
  count_loss(*trainer_->settings().mean_loss, loss, data.x[0]);
}

void Model::add_metric(const Handle<Metric>& metric) {
  std::vector<Handle<Metric>>& registered = trainer_->registered_metrics;
  if (std::ranges::any_of(registered, [&](const Handle<Metric>& other) { return other->name() == metric->name(); }))
    throw InvalidArgumentError("register_metric: expected an unused name, got '", metric->name(), "'");
  registered.push_back(metric);
}

std::vector<Handle<Metric>> Model::metrics() const {
  std::vector<Handle<Metric>> all;
  std::ranges::transform(trainer_->figures(), std::back_inserter(all), &Figures::value_type::second);
  return all;
}

StepLogs Model::get_metrics_result() const {
  const Figures figures = trainer_->figures();
  StepLogs results;
  // The first is the mean loss, which a step of the user's may never update.
  for (std::size_t i = compiled() && !trainer_->settings().tracks_loss ? 1 : 0; i < figures.size(); ++i)
    results[figures[i].first] = figures[i].second->result();
  return results;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the model reports.
void Model::reset_metrics() {
  for (const Handle<Metric>& metric : metrics()) metric->reset_state();
}

}  // namespace tfcpp::keras
