#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/keras/callback.h"

/// The built-in callbacks. A `verbose` of 1 has one say what it does.
/// With a `MultiOptimizer`, they treat each rate apart, and log it as "learning_rate_" and its optimizer's name.
namespace tfcpp::keras::callbacks {

struct MonitorModeSet {
  enum Value : std::uint8_t { automatic, min, max };
  static constexpr std::array<std::string_view, 3> names{"auto", "min", "max"};
  static constexpr std::string_view what = "mode";
};
/// Whether a figure should fall or rise. "auto" knows that for losses and for the built-in metrics.
using MonitorMode = Choice<MonitorModeSet>;

/// "epoch", "batch" or a number of batches.
class Frequency {
 public:
  Frequency(const char* name);
  Frequency(int batches);

  bool is_epoch() const { return batches_ == 0; }
  bool is_due_after(std::int64_t batches) const { return !is_epoch() && batches % batches_ == 0; }

 private:
  int batches_ = 0;
};

/// The base of the callbacks that watch one figure improve.
class MonitorCallback : public Callback {
 public:
  std::optional<double> best() const { return best_; }

 protected:
  MonitorCallback(std::string monitor, MonitorMode mode, double min_delta = 0);
  /// The figure. If `logs` lack it, there is a warning.
  std::optional<double> monitored(const Logs& logs) const;
  bool improves(double value, std::optional<double> reference) const;
  void set_best(std::optional<double> value) { best_ = value; }

 private:
  std::string monitor_;
  MonitorMode mode_;
  double min_delta_;
  std::optional<double> best_;
};

struct EarlyStoppingOptions {
  std::string monitor = "val_loss";
  /// The least change that counts as an improvement.
  double min_delta = 0;
  /// The epochs to go on for without one.
  int patience = 0;
  int verbose = 0;
  MonitorMode mode = MonitorMode::automatic;
  /// A value that an improvement must also beat, for the wait to start again.
  std::optional<double> baseline{};
  bool restore_best_weights = false;
  int start_from_epoch = 0;
};
/// Ends training once a figure has stopped improving.
class EarlyStopping : public MonitorCallback {
 public:
  explicit EarlyStopping(const EarlyStoppingOptions& options = {});
  /// 0 if it did not stop training.
  int stopped_epoch() const { return stopped_epoch_; }
  int best_epoch() const { return best_epoch_; }

  void on_train_begin() override;
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_end(const Logs& logs) override;

 private:
  EarlyStoppingOptions options_;
  int wait_ = 0;
  int stopped_epoch_ = 0;
  int best_epoch_ = 0;
  std::vector<Tensor> best_weights_;
};
Handle<EarlyStopping> early_stopping(const EarlyStoppingOptions& options = {});

struct ReduceLROnPlateauOptions {
  std::string monitor = "val_loss";
  double factor = 0.1;
  int patience = 10;
  int verbose = 0;
  MonitorMode mode = MonitorMode::automatic;
  double min_delta = 1e-4;
  /// The epochs after a reduction before the wait starts again.
  int cooldown = 0;
  double min_lr = 0;
};
/// Multiplies the learning rate by `factor` whenever a figure has stopped improving. It logs "learning_rate".
class ReduceLROnPlateau : public MonitorCallback {
 public:
  explicit ReduceLROnPlateau(const ReduceLROnPlateauOptions& options = {});

  void on_train_begin() override;
  void on_epoch_end(int epoch, Logs& logs) override;

 private:
  ReduceLROnPlateauOptions options_;
  int wait_ = 0;
  int cooling_ = 0;
};
Handle<ReduceLROnPlateau> reduce_lr_on_plateau(const ReduceLROnPlateauOptions& options = {});

struct LearningRateSchedulerOptions {
  int verbose = 0;
};
/// Sets the learning rate at the start of each epoch. It logs "learning_rate".
class LearningRateScheduler : public Callback {
 public:
  using Schedule = std::function<double(int epoch, double learning_rate)>;
  explicit LearningRateScheduler(Schedule schedule, const LearningRateSchedulerOptions& options = {});

  void on_epoch_begin(int epoch) override;
  void on_epoch_end(int epoch, Logs& logs) override;

 private:
  Schedule schedule_;
  LearningRateSchedulerOptions options_;
};
Handle<LearningRateScheduler> learning_rate_scheduler(const LearningRateScheduler::Schedule& schedule,
                                                      const LearningRateSchedulerOptions& options = {});

struct TerminateOnNaNOptions {
  /// Throws, so that no callback sees the training end.
  bool raise_error = false;
};
/// Ends training when the loss is NaN or infinite.
class TerminateOnNaN : public Callback {
 public:
  explicit TerminateOnNaN(const TerminateOnNaNOptions& options = {}) : options_(options) {}
  void on_train_batch_end(std::int64_t batch, const BatchLogs& logs) override;

 private:
  TerminateOnNaNOptions options_;
};
Handle<TerminateOnNaN> terminate_on_nan(const TerminateOnNaNOptions& options = {});

struct SwapEMAWeightsOptions {
  /// Also leaves the averages in the model between epochs, for later callbacks to save.
  bool swap_on_epoch = false;
};
/// Has evaluation and prediction use the moving averages of an optimizer with `use_ema`.
class SwapEMAWeights : public Callback {
 public:
  explicit SwapEMAWeights(const SwapEMAWeightsOptions& options = {}) : options_(options) {}

  void on_epoch_begin(int epoch) override;
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_end(const Logs& logs) override;
  void on_test_begin() override { use_averages(true); }
  void on_test_end(const Logs& /*logs*/) override { use_averages(false); }
  void on_predict_begin() override { use_averages(true); }
  void on_predict_end() override { use_averages(false); }

 private:
  void use_averages(bool wanted);

  SwapEMAWeightsOptions options_;
  std::vector<std::pair<Variable, Tensor>> displaced_;
};
Handle<SwapEMAWeights> swap_ema_weights(const SwapEMAWeightsOptions& options = {});

struct LambdaCallbackOptions {
  std::function<void(int epoch)> on_epoch_begin{};
  std::function<void(int epoch, Logs& logs)> on_epoch_end{};
  std::function<void()> on_train_begin{};
  std::function<void(const Logs& logs)> on_train_end{};
  std::function<void(std::int64_t batch)> on_train_batch_begin{};
  std::function<void(std::int64_t batch, const BatchLogs& logs)> on_train_batch_end{};
};
/// A callback made of functions.
class LambdaCallback : public Callback {
 public:
  explicit LambdaCallback(LambdaCallbackOptions hooks = {}) : hooks_(std::move(hooks)) {}

  void on_epoch_begin(int epoch) override;
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_begin() override;
  void on_train_end(const Logs& logs) override;
  void on_train_batch_begin(std::int64_t batch) override;
  void on_train_batch_end(std::int64_t batch, const BatchLogs& logs) override;

 private:
  LambdaCallbackOptions hooks_;
};
Handle<LambdaCallback> lambda_callback(const LambdaCallbackOptions& hooks = {});

struct ModelCheckpointOptions {
  std::string monitor = "val_loss";
  int verbose = 0;
  bool save_best_only = false;
  bool save_weights_only = false;
  MonitorMode mode = MonitorMode::automatic;
  Frequency save_freq = "epoch";
  /// With `save_best_only`, the value to beat first.
  std::optional<double> initial_value_threshold{};
};
/// Saves the model, or its weights. The path may have fields, as in "{epoch:02d}-{val_loss:.2f}.keras": the epoch and
/// the batch, which count from 1 here, and any figure.
class ModelCheckpoint : public MonitorCallback {
 public:
  explicit ModelCheckpoint(std::string filepath, const ModelCheckpointOptions& options = {});

  void on_epoch_begin(int epoch) override { epoch_ = epoch; }
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_batch_end(std::int64_t batch, const BatchLogs& logs) override;

 private:
  void save(std::optional<std::int64_t> batch, const Logs& logs);

  std::string filepath_;
  ModelCheckpointOptions options_;
  int epoch_ = 0;
  std::int64_t batches_ = 0;
};
Handle<ModelCheckpoint> model_checkpoint(const std::string& filepath, const ModelCheckpointOptions& options = {});

struct BackupAndRestoreOptions {
  Frequency save_freq = "epoch";
  /// Keeps the backup before the last too, for when the last cannot be read.
  bool double_checkpoint = false;
  /// Deletes the backup when training has ended.
  bool delete_checkpoint = true;
};
/// Lets the same `fit` go on after an interruption, from the batch that it had reached and to the same result. It
/// keeps every variable of the training step, those of optimizers and dropout among them, and the order of the data.
class BackupAndRestore : public Callback {
 public:
  explicit BackupAndRestore(std::string backup_dir, const BackupAndRestoreOptions& options = {});

  void on_train_begin() override;
  void on_train_batch_begin(std::int64_t batch) override;
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_end(const Logs& logs) override;

 private:
  void save(int epoch, std::int64_t batch, bool batch_is_taken) const;

  std::string folder_;
  BackupAndRestoreOptions options_;
  std::vector<Variable> state_;
  std::int64_t batches_ = 0;
};
Handle<BackupAndRestore> backup_and_restore(const std::string& backup_dir, const BackupAndRestoreOptions& options = {});

struct CSVLoggerOptions {
  std::string separator = ",";
  bool append = false;
};
/// Writes a row of figures for each epoch.
class CSVLogger : public Callback {
 public:
  explicit CSVLogger(std::string filename, const CSVLoggerOptions& options = {});

  void on_train_begin() override;
  void on_epoch_end(int epoch, Logs& logs) override;

 private:
  void write_row(const std::string& first, const std::vector<std::string>& rest) const;

  std::string filename_;
  CSVLoggerOptions options_;
  std::vector<std::string> columns_;
};
Handle<CSVLogger> csv_logger(const std::string& filename, const CSVLoggerOptions& options = {});

struct TensorBoardOptions {
  std::string log_dir = "logs";
  /// The epochs between histograms of the weights. 0 writes none.
  int histogram_freq = 0;
  /// The graph of the training step.
  bool write_graph = true;
  /// Pictures of the weights, with their histograms.
  bool write_images = false;
  bool write_steps_per_second = false;
  /// How often to write the figures of a batch. Those of epochs are always written.
  Frequency update_freq = "epoch";
  /// The epochs between tables of the `Embedding` layers, for the projector. 0 writes none.
  int embeddings_freq = 0;
  /// The file that labels a table's rows, by the layer's name.
  std::map<std::string, std::string> embeddings_metadata{};
};
/// Writes logs for TensorBoard, in the folders "train" and "validation".
class TensorBoard : public Callback {
 public:
  explicit TensorBoard(const TensorBoardOptions& options = {});
  ~TensorBoard() override;

  void on_train_begin() override;
  void on_train_end(const Logs& logs) override;
  void on_epoch_begin(int epoch) override;
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_batch_begin(std::int64_t batch) override;
  void on_train_batch_end(std::int64_t batch, const BatchLogs& logs) override;
  void on_test_end(const Logs& logs) override;

 private:
  struct Run;
  TensorBoardOptions options_;
  std::unique_ptr<Run> run_;
};
Handle<TensorBoard> tensor_board(const TensorBoardOptions& options = {});

}  // namespace tfcpp::keras::callbacks
