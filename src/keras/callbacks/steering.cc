// The callbacks that change the course of training.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <ranges>

#include "keras/callbacks/learning_rates.h"
#include "keras/support/checks.h"
#include "keras/training/progress_bar.h"
#include "keras/training/trainer.h"
#include "tfcpp/keras/callbacks.h"

namespace tfcpp::keras::callbacks {
namespace {

bool should_rise(const Model& model, const std::string& monitor) {
  const std::string figure = monitor.starts_with("val_") ? monitor.substr(4) : monitor;
  for (const auto& [name, metric] : Trainer::of(model).figures()) {
    if ((name == figure || figure.starts_with(name + "[")) && metric->direction() != Metric::Direction::unknown)
      return metric->direction() == Metric::Direction::up;
  }
  if (figure.ends_with("loss")) return false;
  throw InvalidArgumentError("Cannot tell whether '", monitor,
                             R"(' should rise or fall. Pass a mode of "max" or "min")");
}

}  // namespace

Frequency::Frequency(int batches) : batches_(require_positive(batches, "a frequency in batches")) {}
Frequency::Frequency(const char* name) : batches_(std::string_view(name) == "batch" ? 1 : 0) {
  if (is_epoch() && std::string_view(name) != "epoch")
    throw InvalidArgumentError("Expected a frequency to be 'epoch', 'batch' or a number of batches, got '", name, "'");
}

MonitorCallback::MonitorCallback(std::string monitor, MonitorMode mode, double min_delta)
    : monitor_(std::move(monitor)), mode_(mode), min_delta_(std::abs(min_delta)) {}

std::optional<double> MonitorCallback::monitored(const Logs& logs) const {
  if (logs.contains(monitor_)) return logs.at(monitor_);
  std::cerr << detail::concat("A callback monitors '", monitor_, "', but the figures are ",
                              detail::join(std::views::keys(logs)), '\n');
  return std::nullopt;
}

bool MonitorCallback::improves(double value, std::optional<double> reference) const {
  const bool rising = mode_ == MonitorMode::automatic ? should_rise(model(), monitor_) : mode_ == MonitorMode::max;
  if (!reference) return !std::isnan(value);  // Nothing could ever beat a NaN.
  return rising ? value - min_delta_ > *reference : value + min_delta_ < *reference;
}

EarlyStopping::EarlyStopping(const EarlyStoppingOptions& options)
    : MonitorCallback(options.monitor, options.mode, options.min_delta), options_(options) {}

void EarlyStopping::on_train_begin() {
  wait_ = stopped_epoch_ = best_epoch_ = 0;
  set_best({});
  best_weights_.clear();
}

void EarlyStopping::on_epoch_end(int epoch, Logs& logs) {
  const std::optional<double> value = monitored(logs);
  if (!value || epoch < options_.start_from_epoch) return;
  ++wait_;
  if (improves(*value, best())) {
    set_best(value);
    best_epoch_ = epoch;
    if (options_.restore_best_weights) best_weights_ = model().get_weights();
    if (improves(*value, options_.baseline)) wait_ = 0;
  } else if (wait_ >= options_.patience && epoch > 0) {
    stopped_epoch_ = epoch;
    model().stop_training = true;
  }
}

void EarlyStopping::on_train_end(const Logs& /*logs*/) {
  if (options_.verbose > 0 && stopped_epoch_ > 0)
    print_line(detail::concat("Epoch ", stopped_epoch_ + 1, ": stopping early"));
  if (best_weights_.empty()) return;
  if (options_.verbose > 0) print_line(detail::concat("Going back to the weights of epoch ", best_epoch_ + 1));
  model().set_weights(std::exchange(best_weights_, {}));
}

Handle<EarlyStopping> early_stopping(const EarlyStoppingOptions& options) { return make<EarlyStopping>(options); }

ReduceLROnPlateau::ReduceLROnPlateau(const ReduceLROnPlateauOptions& options)
    : MonitorCallback(options.monitor, options.mode, options.min_delta), options_(options) {
  if (require_fraction(options.factor, "factor") == 1) throw InvalidArgumentError("Expected factor to be below 1");
}

void ReduceLROnPlateau::on_train_begin() {
  wait_ = cooling_ = 0;
  set_best({});
}

void ReduceLROnPlateau::on_epoch_end(int epoch, Logs& logs) {
  log_rates(model(), logs);
  const std::optional<double> value = monitored(logs);
  if (!value) return;
  if (cooling_ > 0) --cooling_;
  if (improves(*value, best())) {
    set_best(value);
    wait_ = 0;
    return;
  }
  if (cooling_ > 0 || ++wait_ < options_.patience) return;
  for (const auto& [optimizer, figure] : rate_owners(model())) {
    const double rate = rate_of(*optimizer);
    if (rate <= static_cast<float>(options_.min_lr)) continue;
    const double reduced = std::max(rate * options_.factor, options_.min_lr);
    optimizer->learning_rate().assign(reduced);
    if (options_.verbose > 0) print_line(detail::concat("Epoch ", epoch + 1, ": ", figure, " falls to ", reduced));
    cooling_ = options_.cooldown;
    wait_ = 0;
  }
}

Handle<ReduceLROnPlateau> reduce_lr_on_plateau(const ReduceLROnPlateauOptions& options) {
  return make<ReduceLROnPlateau>(options);
}

LearningRateScheduler::LearningRateScheduler(Schedule schedule, const LearningRateSchedulerOptions& options)
    : schedule_(std::move(schedule)), options_(options) {
  if (!schedule_) throw InvalidArgumentError("LearningRateScheduler: expected a schedule, got an empty function");
}

void LearningRateScheduler::on_epoch_begin(int epoch) {
  // An epoch that a backup resumes in the middle has its rate already.
  if (const Fit* fit = Trainer::of(model()).running_fit; fit != nullptr && fit->first_batch > 0) return;
  for (const auto& [optimizer, figure] : rate_owners(model())) {
    const double rate = schedule_(epoch, rate_of(*optimizer));
    optimizer->learning_rate().assign(rate);
    if (options_.verbose > 0) print_line(detail::concat("Epoch ", epoch + 1, ": ", figure, " is ", rate));
  }
}

void LearningRateScheduler::on_epoch_end(int /*epoch*/, Logs& logs) { log_rates(model(), logs); }

Handle<LearningRateScheduler> learning_rate_scheduler(const LearningRateScheduler::Schedule& schedule,
                                                      const LearningRateSchedulerOptions& options) {
  return make<LearningRateScheduler>(schedule, options);
}

void TerminateOnNaN::on_train_batch_end(std::int64_t batch, const BatchLogs& logs) {
  if (!logs.all().contains("loss") || std::isfinite(logs.at("loss"))) return;
  const std::string fault = detail::concat("Batch ", batch, ": the loss is ", logs.at("loss"), ", so training ends");
  if (options_.raise_error) throw AbortedError(fault);
  print_line(fault);
  model().stop_training = true;
}

Handle<TerminateOnNaN> terminate_on_nan(const TerminateOnNaNOptions& options) { return make<TerminateOnNaN>(options); }

void SwapEMAWeights::use_averages(bool wanted) {
  if (!model().optimizer()->use_ema()) throw FailedPreconditionError("SwapEMAWeights needs an optimizer with use_ema");
  for (const auto& [variable, value] : std::exchange(displaced_, {})) variable.assign(value);
  if (!wanted) return;
  for (const auto& [variable, average] : model().optimizer()->moving_averages()) {
    displaced_.emplace_back(variable, variable.value());
    variable.assign(average);
  }
}

void SwapEMAWeights::on_epoch_begin(int /*epoch*/) { use_averages(false); }

void SwapEMAWeights::on_epoch_end(int /*epoch*/, Logs& /*logs*/) {
  if (options_.swap_on_epoch) use_averages(true);
}

// `fit` has given the model its averages for good.
void SwapEMAWeights::on_train_end(const Logs& /*logs*/) { displaced_.clear(); }

Handle<SwapEMAWeights> swap_ema_weights(const SwapEMAWeightsOptions& options) { return make<SwapEMAWeights>(options); }

void LambdaCallback::on_epoch_begin(int epoch) {
  if (hooks_.on_epoch_begin) hooks_.on_epoch_begin(epoch);
}
void LambdaCallback::on_epoch_end(int epoch, Logs& logs) {
  if (hooks_.on_epoch_end) hooks_.on_epoch_end(epoch, logs);
}
void LambdaCallback::on_train_begin() {
  if (hooks_.on_train_begin) hooks_.on_train_begin();
}
void LambdaCallback::on_train_end(const Logs& logs) {
  if (hooks_.on_train_end) hooks_.on_train_end(logs);
}
void LambdaCallback::on_train_batch_begin(std::int64_t batch) {
  if (hooks_.on_train_batch_begin) hooks_.on_train_batch_begin(batch);
}
void LambdaCallback::on_train_batch_end(std::int64_t batch, const BatchLogs& logs) {
  if (hooks_.on_train_batch_end) hooks_.on_train_batch_end(batch, logs);
}

Handle<LambdaCallback> lambda_callback(const LambdaCallbackOptions& hooks) { return make<LambdaCallback>(hooks); }

}  // namespace tfcpp::keras::callbacks
