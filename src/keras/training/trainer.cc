#include "keras/training/trainer.h"

#include <algorithm>
#include <set>

#include "keras/training/ranks.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/keras/functional.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/keras/sequential.h"

namespace tfcpp::keras {
namespace {

/// What sets apart batches whose tensors are alike.
std::string form_of(const Samples& batch) {
  std::string form;
  for (const Tensors* part : {&batch.x, &batch.y, &batch.sample_weight}) {
    form += part->is_list() ? '[' : '(';
    for (const std::string& key : part->keys()) form += std::to_string(key.size()) + ':' + key;
  }
  return form;
}

template <class T>
Group<std::string> nameless(const Group<T>& outputs) {
  return outputs.map([](const T& /*output*/) { return std::string(); });
}

}  // namespace

/// One function serves every phase. It has a trace for each, and for each form and shape of batch.
struct Trainer::Traces {
  Function<std::function<Result(Phase, const std::string&, const Tensors&, const Tensors&, const Tensors&)>> function;
};

Trainer::Trainer(Model& model) : model_(&model) { forget_traces(); }

void Trainer::compile(const CompileOptions& options) {
  Settings settings{options, options.optimizer.resolve(), Objectives(options), metrics::mean({.name = "loss"})};
  settings.options.optimizer = settings.optimizer;
  using optimizers::LossScaleOptimizer;
  if (options.auto_scale_loss && model_->dtype_policy().name() == "mixed_float16" &&
      dynamic_cast<LossScaleOptimizer*>(&*settings.optimizer) == nullptr)
    settings.optimizer = make<LossScaleOptimizer>(settings.optimizer);
  if (dynamic_cast<Functional*>(model_) != nullptr)
    settings.objectives.bind(model_->outputs().map([](const KerasTensor& output) { return output.layer()->name(); }));
  if (dynamic_cast<Sequential*>(model_) != nullptr && model_->built())
    settings.objectives.bind(nameless(model_->output_specs()));

  const auto claim = claim_metrics();
  compiled_ = std::move(settings);
  forget_traces();
}

Trainer::Settings& Trainer::settings() {
  if (!compiled_) throw FailedPreconditionError("Model '", model_->name(), "' is not compiled. Call `compile` first");
  return *compiled_;
}

const Objectives& Trainer::objectives(const Tensors& y_pred) {
  settings().objectives.bind(nameless(y_pred));
  return settings().objectives;
}

Trainer::Result Trainer::take_step(Phase phase, const Samples& batch) {
  if (phase == Phase::predict) return {StepLogs(), model_->predict_step(batch)};
  if (phase != Phase::train_together)
    return {phase == Phase::train ? model_->train_step(batch) : model_->test_step(batch), Tensors()};
  const Scope sharing = sharing_gradients(share());
  return {model_->train_step(batch), Tensors()};
}

Trainer::Phase Trainer::phase_of_fit() { return distribute::size() > 1 ? Phase::train_together : Phase::train; }

const Variable& Trainer::share() {
  const Scope eager = init_scope();
  return share_ ? *share_ : share_.emplace(1, VariableOptions{.trainable = false, .name = "share", .dtype = float64});
}

bool Trainer::freezing_has_changed() const {
  const auto identity = [](const Variable& weight) { return weight.handle().id(); };
  return trained_ && !std::ranges::equal(model_->trainable_weights(), *trained_, {}, identity, identity);
}

void Trainer::follow_freezing() {
  if (!freezing_has_changed()) return;
  forget_traces();
  trained_.reset();
}

Trainer::Step Trainer::prepare(Phase phase, const Samples& batch) {
  if (phase != Phase::predict) follow_freezing();
  if (compiled_ && compiled_->options.run_eagerly) return std::bind_front(&Trainer::take_step, this, phase);
  return [phase, form = form_of(batch), traced = traces()](const Samples& data) {
    return traced->function(phase, form, data.x, data.y, data.sample_weight);
  };
}

std::optional<ConcreteFunction> Trainer::trace_of_fit() {
  if (running_fit == nullptr || settings().options.run_eagerly) return std::nullopt;
  follow_freezing();
  const Samples data = weigh_classes(running_fit->feed.peek(), running_fit->class_weight);
  return traces()->function.get_concrete_function(phase_of_fit(), form_of(data), data.x, data.y, data.sample_weight);
}

std::vector<Variable> Trainer::training_state() {
  const std::optional<ConcreteFunction> trace = trace_of_fit();
  if (!trace && !model_->built())
    throw FailedPreconditionError(
        "With run_eagerly, a `fit` that is backed up or distributed needs a model that is built");
  if (!trace) model_->optimizer()->build(model_->trainable_weights());
  std::vector<Variable> state = model_->weights();
  std::ranges::copy(model_->optimizer()->variables(), std::back_inserter(state));
  for (const Tensor& handle : trace ? trace->captured_inputs() : std::vector<Tensor>()) {
    try {
      state.push_back(Variable::from_handle(handle));
    } catch (const InvalidArgumentError&) {  // NOLINT(bugprone-empty-catch): it is another resource, such as a table.
    }
  }
  std::set<const void*> seen;
  std::erase_if(state, [&](const Variable& variable) { return !seen.insert(variable.handle().id()).second; });
  return state;
}

void Trainer::forget_traces() {
  const auto step = [this](Phase phase, const std::string& /*form*/, const Tensors& x, const Tensors& y,
                           const Tensors& sample_weight) {
    const bool is_current = phase != Phase::predict && !freezing_has_changed();
    Result result = take_step(phase, {x, y, sample_weight});
    if (is_current) trained_ = model_->trainable_weights();  // Only now, as the step may have built some.
    return result;
  };
  auto fresh = std::make_shared<const Traces>(Traces{{step, {.name = "keras_step"}}});
  const std::scoped_lock lock(traces_mutex_);
  traces_ = std::move(fresh);
}

std::shared_ptr<const Trainer::Traces> Trainer::traces() const {
  const std::scoped_lock lock(traces_mutex_);
  return traces_;
}

Explanation Trainer::explain() const { return traces()->function.explain(); }

Figures Trainer::figures() const {
  Figures figures;
  if (compiled_) {
    figures = compiled_->objectives.figures();
    figures.emplace(figures.begin(), "loss", compiled_->mean_loss);
  }
  for (const Handle<Metric>& metric : registered_metrics) figures.emplace_back(metric->name(), metric);
  return figures;
}

}  // namespace tfcpp::keras
