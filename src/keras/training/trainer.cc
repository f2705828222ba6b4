#include "keras/training/trainer.h"

#include <algorithm>
#include <set>

#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {

/// One function serves every phase. It has a trace for each, and for each shape of batch.
struct Trainer::Traces {
  Function<std::function<Tensor(Phase, const Tensor&, const Tensor&)>> function;
};

Trainer::Trainer(Model& model) : model_(&model) { forget_traces(); }

void Trainer::compile(const CompileOptions& options) {
  if (!options.loss) throw InvalidArgumentError("compile: expected a loss, such as {.loss = \"mse\"}, got none");
  Settings settings{options.optimizer.resolve(), options.loss->resolve(), {}, metrics::mean()};
  std::set<std::string> names{"loss"};
  for (const Identifier<Metric>& identifier : options.metrics) {
    const std::string& name = settings.metrics.emplace_back(identifier.resolve())->name();
    if (!names.insert(name).second)
      throw InvalidArgumentError("compile: expected each metric to have its own name, but '", name, "' is taken");
  }
  const auto claim = claim_metrics();
  compiled_ = std::move(settings);
  forget_traces();
}

const Trainer::Settings& Trainer::settings() const {
  if (!compiled_) throw FailedPreconditionError("Model '", model_->name(), "' is not compiled. Call `compile` first");
  return *compiled_;
}

Trainer::Step Trainer::prepare(Phase phase, const Tensor& x) {
  if (!model_->built()) model_->compute_output_spec(TensorSpec{x.shape().with_dim(0, -1), x.dtype()});
  if (phase == Phase::train) {
    const std::vector<Variable> weights = model_->trainable_weights();
    if (weights.empty()) {
      throw FailedPreconditionError("Model '", model_->name(),
                                    "' has no trainable weights. Thaw a layer, or pass its layers to `register_layer`");
    }
    const auto identity = [](const Variable& weight) { return weight.handle().id(); };
    if (!trained_.empty() && !std::ranges::equal(weights, trained_, {}, identity, identity)) forget_traces();
    trained_ = weights;
    settings().optimizer->build(trained_);
  }
  return [phase, traced = traces()](const Samples& batch) { return traced->function(phase, batch.x, batch.y); };
}

Tensor Trainer::run(Phase phase, const Tensor& x, const Tensor& y) const {
  if (phase == Phase::predict) return (*model_)(x);
  const Settings& compiled = settings();
  std::optional<GradientTape> tape;
  if (phase == Phase::train) tape.emplace();
  const Tensor y_pred = (*model_)(x, {.training = phase == Phase::train});
  const Tensor loss = compiled.loss(y, y_pred);
  if (tape) {
    // Listed only now, since a layer that is used in training alone has just been built.
    const std::vector<Variable> weights = model_->trainable_weights();
    compiled.optimizer->apply(tape->gradient(loss, weights), weights);
  }

  compiled.mean_loss->update_state(loss, constant(static_cast<double>(x.shape()[0])));
  for (const Handle<Metric>& metric : compiled.metrics) metric->update_state(y, y_pred);
  return {};
}

void Trainer::forget_traces() {
  auto fresh = std::make_shared<const Traces>(Traces{{std::bind_front(&Trainer::run, this), {.name = "keras_step"}}});
  const std::scoped_lock lock(traces_mutex_);
  traces_ = std::move(fresh);
}

std::shared_ptr<const Trainer::Traces> Trainer::traces() const {
  const std::scoped_lock lock(traces_mutex_);
  return traces_;
}

Explanation Trainer::explain() const { return traces()->function.explain(); }

void Trainer::reset_metrics() const {
  settings().mean_loss->reset_state();
  for (const Handle<Metric>& metric : settings().metrics) metric->reset_state();
}

Logs Trainer::read_metrics() const {
  Logs logs{{"loss", settings().mean_loss->result().item<float>()}};
  for (const Handle<Metric>& metric : settings().metrics)
    logs[metric->name()] = cast(metric->result(), float64).item<double>();
  return logs;
}

}  // namespace tfcpp::keras
