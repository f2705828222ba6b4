// A model's passes over data.
#include <algorithm>
#include <optional>

#include "keras/support/checks.h"
#include "keras/training/ranks.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/keras/callback.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

using Phase = Trainer::Phase;
using callbacks::CallbackList;

/// The figures that a step returned, or else the model's metrics.
Logs logs_after(const Model& model, const StepLogs& returned) {
  Logs logs;
  for (const auto& [name, figure] : returned.empty() ? model.get_metrics_result() : returned) {
    const auto values = cast(figure, float64).to_vector<double>();
    for (std::size_t i = 0; i < values.size(); ++i)
      logs[values.size() == 1 ? name : detail::concat(name, '[', i, ']')] = values[i];
  }
  return logs;
}

CallbackList callbacks_for(Model& model, const Callbacks& given, const CallbackParams& params) {
  if (params.verbose < 0 || params.verbose > 2)
    throw InvalidArgumentError("Expected verbose to be 0, 1 or 2, got ", params.verbose);
  CallbackList list(given, {.add_progbar = params.verbose != 0});
  list.set_model(model);
  list.set_params(params);
  return list;
}

StepLogs run_step(const Model& model, const Feed& feed, const Trainer::Step& step, const Samples& batch) {
  return feed.is_divided() ? step_together(model, feed.share(), [&] { return step(batch).first; }) : step(batch).first;
}

/// A callback on one rank stops them all.
bool is_stopped(std::atomic<bool>& flag, const Feed& feed) {
  if (!feed.is_divided()) return flag;
  if (!on_any_rank(flag)) return false;
  flag = true;
  return true;
}

Logs train_pass(Model& model, Fit& fit, CallbackList& hooks) {
  Trainer& trainer = Trainer::of(model);
  Trainer::Step step;
  StepLogs last;
  const auto read_logs = [&] { return logs_after(model, last); };
  fit.feed.run_epoch(std::exchange(fit.first_batch, 0), [&](std::int64_t number, const Samples& batch) {
    hooks.on_train_batch_begin(number);
    std::optional<Samples> weighed;
    if (!fit.class_weight.empty()) weighed = weigh_classes(batch, fit.class_weight);
    const Samples& data = weighed ? *weighed : batch;
    if (!step) step = trainer.prepare(Trainer::phase_of_fit(), data);
    if (fit.feed.is_divided()) trainer.share().assign(fit.feed.share());
    last = run_step(model, fit.feed, step, data);
    hooks.on_train_batch_end(number, BatchLogs(read_logs));
    return !is_stopped(model.stop_training, fit.feed);
  });
  return read_logs();
}

Logs test_pass(Model& model, Feed& feed, CallbackList& hooks) {
  Trainer::Step step;
  StepLogs last;
  const auto read_logs = [&] { return logs_after(model, last); };
  model.stop_evaluating = false;
  hooks.on_test_begin();
  model.reset_metrics();
  feed.run_epoch(0, [&](std::int64_t number, const Samples& batch) {
    hooks.on_test_batch_begin(number);
    if (!step) step = Trainer::of(model).prepare(Phase::test, batch);
    last = run_step(model, feed, step, batch);
    hooks.on_test_batch_end(number, BatchLogs(read_logs));
    return !is_stopped(model.stop_evaluating, feed);
  });
  feed.rewind();
  Logs logs = read_logs();
  hooks.on_test_end(logs);
  return logs;
}

Logs run_evaluate(Model& model, Feed feed, const EvaluateOptions& options) {
  const auto claim = Trainer::of(model).claim_metrics();
  Trainer::of(model).settings();
  CallbackList hooks = callbacks_for(model, options.callbacks, {.verbose = options.verbose, .steps = feed.steps()});
  return test_pass(model, feed, hooks);
}

Tensors run_predict(Model& model, Feed feed, const PredictOptions& options) {
  CallbackList hooks = callbacks_for(model, options.callbacks, {.verbose = options.verbose, .steps = feed.steps()});
  Trainer::Step step;
  Tensors outputs;
  std::vector<std::vector<Tensor>> parts;  // Of each output.
  model.stop_predicting = false;
  hooks.on_predict_begin();
  feed.run_epoch(0, [&](std::int64_t number, const Samples& batch) {
    hooks.on_predict_batch_begin(number);
    if (!step) step = Trainer::of(model).prepare(Phase::predict, batch);
    outputs = step(batch).second;
    parts.resize(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) parts[i].push_back(outputs[i]);
    hooks.on_predict_batch_end(number, outputs);
    return !model.stop_predicting;
  });
  hooks.on_predict_end();
  for (auto next = parts.begin(); Tensor& output : outputs) {
    const std::vector<Tensor> batches = std::move(*next++);
    if (batches.size() > 1) output = output.rank() == 0 ? stack(batches) : concat(batches, 0);
  }
  return outputs;
}

Tensor only_output(const Model& model, const Tensors& outputs, const char* alternative) {
  if (outputs.size() == 1) return outputs[0];
  throw InvalidArgumentError("Model '", model.name(), "' has ", outputs.size(), " outputs. Get them with ",
                             alternative);
}

const Samples& require_samples(const Samples& samples, const std::string& what) {
  if (count_samples(samples, what) > 0) return samples;  // NOLINT(bugprone-return-const-ref-from-parameter)
  throw InvalidArgumentError(what, ": expected at least one sample, got x of shape ", samples.x[0].shape());
}

Feed tensor_feed(Batches batches, Feed::Steps batch_size, Feed::Steps steps, const char* steps_name,
                 bool shuffle = false) {
  batches.set_batch_size(batch_size, steps);
  return {batches, shuffle, steps, steps_name};
}

std::optional<Feed> validation_feed(const FitOptions& options, std::optional<Batches> batches) {
  const ValidationData& given = options.validation_data;
  const std::string what = "fit's validation_data";
  const bool has_tensors = !given.samples.x.empty() || !given.samples.y.empty();
  if (batches && (has_tensors || given.dataset))
    throw InvalidArgumentError("fit: expected validation_data or validation_split, got both");
  if (has_tensors) batches.emplace(require_samples(given.samples, what), what);
  if (batches) {
    return tensor_feed(*batches, options.validation_batch_size ? options.validation_batch_size : options.batch_size,
                       options.validation_steps, "validation_steps");
  }
  if (options.validation_batch_size)
    throw InvalidArgumentError("fit: validation_batch_size needs tensors to validate on");
  if (given.dataset) return Feed(*given.dataset, what, options.validation_steps, "validation_steps");
  if (options.validation_steps) throw InvalidArgumentError("fit: validation_steps needs data to validate on");
  return std::nullopt;
}

bool validates_after(int epoch, const Group<int>& freq) {
  return freq.is_list() || freq.empty() ? std::ranges::count(freq, epoch + 1) > 0 : (epoch + 1) % freq[0] == 0;
}

/// Lets callbacks find a fit, for as long as it runs.
class RunningFit {
 public:
  RunningFit(Trainer& trainer, Fit& fit) : trainer_(&trainer), outer_(std::exchange(trainer.running_fit, &fit)) {}
  RunningFit(const RunningFit&) = delete;
  RunningFit& operator=(const RunningFit&) = delete;
  ~RunningFit() { trainer_->running_fit = outer_; }

 private:
  Trainer* trainer_;
  Fit* outer_;
};

History run_fit(Model& model, Feed training, std::optional<Feed> validation, const FitOptions& options) {
  require_non_negative(options.epochs, "epochs");
  for (const int freq : options.validation_freq) require_positive(freq, "validation_freq");
  Trainer& trainer = Trainer::of(model);
  const auto claim = trainer.claim_metrics();
  trainer.settings();
  training.divide_among_ranks();
  if (validation) validation->divide_among_ranks();
  Fit fit{std::move(training), options.class_weight, require_non_negative(options.initial_epoch, "initial_epoch")};
  const RunningFit running(trainer, fit);
  CallbackList hooks = callbacks_for(model, options.callbacks, {options.verbose, options.epochs, fit.feed.steps()});
  const auto history = callbacks::history();
  hooks.append(history);

  model.stop_training = false;
  hooks.on_train_begin();
  if (fit.feed.is_divided()) follow_chief(model);
  Logs logs;
  for (; fit.epoch < options.epochs && !is_stopped(model.stop_training, fit.feed); ++fit.epoch) {
    if (fit.first_batch == 0) model.reset_metrics();
    hooks.on_epoch_begin(fit.epoch);
    logs = train_pass(model, fit, hooks);
    if (validation && validates_after(fit.epoch, options.validation_freq)) {
      for (const auto& [figure, value] : test_pass(model, *validation, hooks)) logs["val_" + figure] = value;
    }
    hooks.on_epoch_end(fit.epoch, logs);
  }
  if (!history->recorded().epoch.empty()) model.optimizer()->finalize_variable_values(model.trainable_weights());
  hooks.on_train_end(logs);
  return history->recorded();
}

Logs run_batch(Model& model, Phase phase, const Samples& samples, const ClassWeight& class_weight, const char* what) {
  Trainer& trainer = Trainer::of(model);
  const auto claim = trainer.claim_metrics();
  trainer.settings();
  const Samples batch = weigh_classes(require_samples(samples, what), class_weight);
  model.reset_metrics();
  return logs_after(model, trainer.prepare(phase, batch)(batch).first);
}

}  // namespace

ValidationData::ValidationData(const data::Dataset& batches) : dataset(std::make_shared<data::Dataset>(batches)) {}

History Model::fit(const Tensors& x, const Tensors& y, const FitOptions& options) {
  Batches training(require_samples({x, y, options.sample_weight}, "fit"), "fit");
  std::optional<Batches> split;
  if (require_fraction(options.validation_split, "validation_split") > 0)
    split = training.split_off(options.validation_split);
  Feed feed =
      tensor_feed(training, options.batch_size, options.steps_per_epoch, "steps_per_epoch", options.shuffle != false);
  return run_fit(*this, std::move(feed), validation_feed(options, split), options);
}

History Model::fit(const Tensors& x, const FitOptions& options) { return fit(x, Tensors(), options); }

History Model::fit(const data::Dataset& dataset, const FitOptions& options) {
  // Tensors to validate on still have a use for a batch size.
  if ((options.batch_size && options.validation_data.samples.x.empty()) || options.validation_split != 0 ||
      options.shuffle == true || !options.sample_weight.empty()) {
    throw InvalidArgumentError(
        "fit: a dataset takes no batch_size, validation_split, shuffle or sample_weight. Call its `batch`, `take` and "
        "`shuffle`, and make the weights a third part of its elements");
  }
  return run_fit(*this, {dataset, "fit", options.steps_per_epoch, "steps_per_epoch"}, validation_feed(options, {}),
                 options);
}

Logs Model::evaluate(const Tensors& x, const Tensors& y, const EvaluateOptions& options) {
  const Batches batches(require_samples({x, y, options.sample_weight}, "evaluate"), "evaluate");
  return run_evaluate(*this, tensor_feed(batches, options.batch_size, options.steps, "steps"), options);
}

Logs Model::evaluate(const Tensors& x, const EvaluateOptions& options) { return evaluate(x, Tensors(), options); }

Logs Model::evaluate(const data::Dataset& dataset, const EvaluateOptions& options) {
  if (options.batch_size || !options.sample_weight.empty())
    throw InvalidArgumentError("evaluate: a dataset takes no batch_size or sample_weight. Its elements give both");
  return run_evaluate(*this, {dataset, "evaluate", options.steps, "steps"}, options);
}

Tensors Model::predict_all(const Tensors& x, const PredictOptions& options) {
  const Batches batches({.x = x}, "predict");
  return run_predict(*this, tensor_feed(batches, options.batch_size, options.steps, "steps"), options);
}

Tensors Model::predict_all(const data::Dataset& dataset, const PredictOptions& options) {
  if (options.batch_size) throw InvalidArgumentError("predict: a dataset takes no batch_size. Call its `batch`");
  return run_predict(*this, {dataset, "predict", options.steps, "steps"}, options);
}

Tensor Model::predict(const Tensors& x, const PredictOptions& options) {
  return only_output(*this, predict_all(x, options), "`predict_all`");
}

Tensor Model::predict(const data::Dataset& dataset, const PredictOptions& options) {
  return only_output(*this, predict_all(dataset, options), "`predict_all`");
}

Logs Model::train_on_batch(const Tensors& x, const Tensors& y, const BatchOptions& options) {
  return run_batch(*this, Phase::train, {x, y, options.sample_weight}, options.class_weight, "train_on_batch");
}

Logs Model::test_on_batch(const Tensors& x, const Tensors& y, const BatchOptions& options) {
  return run_batch(*this, Phase::test, {x, y, options.sample_weight}, options.class_weight, "test_on_batch");
}

Tensors Model::predict_all_on_batch(const Tensors& x) {
  const Samples batch{.x = x};
  count_samples(batch, "predict_on_batch");
  return trainer_->prepare(Phase::predict, batch)(batch).second;
}

Tensor Model::predict_on_batch(const Tensors& x) {
  return only_output(*this, predict_all_on_batch(x), "`predict_all_on_batch`");
}

}  // namespace tfcpp::keras
