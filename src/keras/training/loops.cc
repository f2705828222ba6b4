// A model's passes over data.
#include <optional>

#include "keras/support/checks.h"
#include "keras/training/feed.h"
#include "keras/training/progress_bar.h"
#include "keras/training/trainer.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::keras {
namespace {

using Phase = Trainer::Phase;

constexpr std::int64_t kDefaultBatchSize = 32;

/// Takes a step on each batch of an epoch, and hands `took` its result.
void run_steps(Trainer& trainer, Phase phase, Feed& feed, const std::function<void(const Tensor&)>& took) {
  Trainer::Step step;
  feed.run_epoch([&](const Samples& batch) {
    if (!step) step = trainer.prepare(phase, batch.x);
    took(step(batch));
  });
}

/// Returns the metrics over all the batches of an epoch.
Logs measured_pass(Trainer& trainer, Phase phase, Feed& feed, ProgressBar& bar) {
  trainer.reset_metrics();
  const std::function<Logs()> read_metrics = [&] { return trainer.read_metrics(); };
  run_steps(trainer, phase, feed, [&](const Tensor& /*nothing*/) { bar.advance(read_metrics); });
  return read_metrics();
}

Logs test_pass(Trainer& trainer, Feed& feed, int verbose) {
  ProgressBar bar("", feed.steps(), verbose);
  Logs logs = measured_pass(trainer, Phase::test, feed, bar);
  feed.rewind();
  bar.finish(logs);
  return logs;
}

Tensor predict_pass(Trainer& trainer, Feed feed, int verbose) {
  ProgressBar bar("", feed.steps(), verbose);
  std::vector<Tensor> parts;
  run_steps(trainer, Phase::predict, feed, [&](const Tensor& part) {
    parts.push_back(part);
    bar.advance([] { return Logs(); });
  });
  bar.finish({});
  return parts.size() == 1 ? parts[0] : concat(parts, 0);
}

std::optional<Feed> validation_feed(const FitOptions& options, std::optional<Batches> batches) {
  const ValidationData& given = options.validation_data;
  const bool has_tensors = given.samples.x.defined() || given.samples.y.defined();
  if (batches && (has_tensors || given.dataset))
    throw InvalidArgumentError("fit: expected validation_data or validation_split, got both");
  if (given.dataset)
    return Feed(*given.dataset, true, "fit's validation_data", options.validation_steps, "validation_steps");
  if (has_tensors)
    batches.emplace(given.samples, options.batch_size.value_or(kDefaultBatchSize), "fit's validation_data");
  if (batches) return Feed(*batches, false, options.validation_steps, "validation_steps");
  if (options.validation_steps) throw InvalidArgumentError("fit: validation_steps needs data to validate on");
  return std::nullopt;
}

History run_epochs(Trainer& trainer, Feed training, std::optional<Feed> validation, const FitOptions& options) {
  require_non_negative(options.epochs, "epochs");
  require_non_negative(options.initial_epoch, "initial_epoch");
  const auto claim = trainer.claim_metrics();
  History history;
  for (int epoch = options.initial_epoch; epoch < options.epochs; ++epoch) {
    ProgressBar bar(detail::concat("Epoch ", epoch + 1, "/", options.epochs, " - "), training.steps(), options.verbose);
    Logs logs = measured_pass(trainer, Phase::train, training, bar);
    if (validation) {
      for (const auto& [figure, value] : test_pass(trainer, *validation, 0)) logs["val_" + figure] = value;
    }
    bar.finish(logs);
    history.epoch.push_back(epoch);
    for (const auto& [figure, value] : logs) history.history[figure].push_back(value);
  }
  return history;
}

Feed dataset_feed(const data::Dataset& dataset, bool needs_targets, const std::string& what,
                  const PassOptions& options) {
  if (options.batch_size) throw InvalidArgumentError(what, ": a dataset takes no batch_size. Call its `batch`");
  return {dataset, needs_targets, what, options.steps, "steps"};
}

}  // namespace

ValidationData::ValidationData(const data::Dataset& batches) : dataset(std::make_shared<data::Dataset>(batches)) {}

History Model::fit(const Tensor& x, const Tensor& y, const FitOptions& options) {
  Batches training(Samples{x, y}, options.batch_size.value_or(kDefaultBatchSize), "fit");
  std::optional<Batches> split;
  if (require_fraction(options.validation_split, "validation_split") > 0)
    split = training.split_off(options.validation_split);
  return run_epochs(*trainer_, {training, options.shuffle.value_or(true), options.steps_per_epoch, "steps_per_epoch"},
                    validation_feed(options, split), options);
}

History Model::fit(const data::Dataset& dataset, const FitOptions& options) {
  // Tensors to validate on still have a use for a batch size.
  if ((options.batch_size && !options.validation_data.samples.x.defined()) || options.validation_split != 0 ||
      options.shuffle == true) {
    throw InvalidArgumentError(
        "fit: a dataset takes no batch_size, validation_split or shuffle. Call its `batch`, `take` and `shuffle`");
  }
  return run_epochs(*trainer_, {dataset, true, "fit", options.steps_per_epoch, "steps_per_epoch"},
                    validation_feed(options, {}), options);
}

Logs Model::evaluate(const Tensor& x, const Tensor& y, const PassOptions& options) {
  Feed feed({Samples{x, y}, options.batch_size.value_or(kDefaultBatchSize), "evaluate"}, false, options.steps, "steps");
  const auto claim = trainer_->claim_metrics();
  return test_pass(*trainer_, feed, options.verbose);
}

Logs Model::evaluate(const data::Dataset& dataset, const PassOptions& options) {
  Feed feed = dataset_feed(dataset, true, "evaluate", options);
  const auto claim = trainer_->claim_metrics();
  return test_pass(*trainer_, feed, options.verbose);
}

Tensor Model::predict(const Tensor& x, const PassOptions& options) {
  const Batches batches(x, options.batch_size.value_or(kDefaultBatchSize), "predict");
  return predict_pass(*trainer_, {batches, false, options.steps, "steps"}, options.verbose);
}

Tensor Model::predict(const data::Dataset& dataset, const PassOptions& options) {
  return predict_pass(*trainer_, dataset_feed(dataset, false, "predict", options), options.verbose);
}

}  // namespace tfcpp::keras
