// A model's passes over data.
#include <optional>

#include "keras/support/checks.h"
#include "keras/training/batches.h"
#include "keras/training/progress_bar.h"
#include "keras/training/trainer.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::keras {
namespace {

using Phase = Trainer::Phase;

/// Takes a step on each batch, and returns the metrics over all of them.
Logs measured_pass(Trainer& trainer, Phase phase, const Batches& batches, ProgressBar& bar) {
  trainer.reset_metrics();
  const Trainer::Step step = trainer.prepare(phase, batches.inputs());
  const std::function<Logs()> read_metrics = [&] { return trainer.read_metrics(); };
  for (std::int64_t i = 0; i < batches.count(); ++i) {
    step(batches[i]);
    bar.advance(read_metrics);
  }
  return read_metrics();
}

Logs test_pass(Trainer& trainer, const Batches& batches, int verbose) {
  ProgressBar bar("", batches.count(), verbose);
  Logs logs = measured_pass(trainer, Phase::test, batches, bar);
  bar.finish(logs);
  return logs;
}

std::optional<Batches> validation_batches(Batches& training, const FitOptions& options) {
  const bool given = options.validation_data.x.defined() || options.validation_data.y.defined();
  const bool split = require_fraction(options.validation_split, "validation_split") > 0;
  if (given && split) throw InvalidArgumentError("fit: expected validation_data or validation_split, got both");
  if (given) return Batches(options.validation_data, options.batch_size, "fit's validation_data");
  if (split) return training.split_off(options.validation_split);
  return std::nullopt;
}

}  // namespace

History Model::fit(const Tensor& x, const Tensor& y, const FitOptions& options) {
  require_non_negative(options.epochs, "epochs");
  require_non_negative(options.initial_epoch, "initial_epoch");
  Batches training(Samples{x, y}, options.batch_size, "fit");
  const std::optional<Batches> validation = validation_batches(training, options);

  const auto claim = trainer_->claim_metrics();
  History history;
  for (int epoch = options.initial_epoch; epoch < options.epochs; ++epoch) {
    if (options.shuffle) training.shuffle();
    ProgressBar bar(detail::concat("Epoch ", epoch + 1, "/", options.epochs, " - "), training.count(), options.verbose);
    Logs logs = measured_pass(*trainer_, Phase::train, training, bar);
    if (validation) {
      for (const auto& [figure, value] : test_pass(*trainer_, *validation, 0)) logs["val_" + figure] = value;
    }
    bar.finish(logs);
    history.epoch.push_back(epoch);
    for (const auto& [figure, value] : logs) history.history[figure].push_back(value);
  }
  return history;
}

Logs Model::evaluate(const Tensor& x, const Tensor& y, const PassOptions& options) {
  const Batches batches(Samples{x, y}, options.batch_size, "evaluate");
  const auto claim = trainer_->claim_metrics();
  return test_pass(*trainer_, batches, options.verbose);
}

Tensor Model::predict(const Tensor& x, const PassOptions& options) {
  const Batches batches(x, options.batch_size, "predict");
  const Trainer::Step step = trainer_->prepare(Phase::predict, x);
  ProgressBar bar("", batches.count(), options.verbose);
  std::vector<Tensor> parts;
  for (std::int64_t i = 0; i < batches.count(); ++i) {
    parts.push_back(step(batches[i]));
    bar.advance([] { return Logs(); });
  }
  bar.finish({});
  return parts.size() == 1 ? parts[0] : concat(parts, 0);
}

}  // namespace tfcpp::keras
