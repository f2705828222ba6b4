#include "tfcpp/keras/callbacks.h"

#include <filesystem>

#include "support/expect.h"
#include "tfcpp/core/file.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/keras/layers/core.h"
#include "tfcpp/keras/layers/dense.h"
#include "tfcpp/keras/layers/embedding.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/keras/sequential.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace {

namespace fs = std::filesystem;
namespace keras = tf::keras;
namespace layers = keras::layers;
namespace callbacks = keras::callbacks;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Invalid = tf::InvalidArgumentError;

class Callbacks : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }
  std::string path(const std::string& name) const { return folder_ / name; }

  /// Trains `w * x`, from w = 1, towards 0 for x = 1 and 2. At a rate of 0 the loss is 2.5.
  keras::History fit(double rate, int epochs, const keras::Callbacks& callbacks) const {
    model_->compile({.optimizer = keras::optimizers::sgd({.learning_rate = rate}), .loss = "mse"});
    return model_->fit(x_, x_ * 0,
                       {.batch_size = 1, .epochs = epochs, .verbose = 0, .callbacks = callbacks, .shuffle = false});
  }

  fs::path folder_ = fs::path(::testing::TempDir()) / ("callbacks_" + std::to_string(getpid()));
  tf::Tensor x_ = tf::constant({{1.F}, {2.F}});
  keras::Handle<keras::Model> model_ =
      keras::sequential({keras::input({1}), layers::dense(1, {.use_bias = false, .kernel_initializer = "ones"})});
};

class Recorder : public keras::Callback {
 public:
  void on_train_begin() override { note("train of ", *params().steps); }
  void on_train_end(const keras::Logs& logs) override { note("end ", logs.size()); }
  void on_epoch_begin(int epoch) override { note("epoch ", epoch); }
  void on_epoch_end(int /*epoch*/, keras::Logs& logs) override { logs["mine"] = 7; }
  void on_train_batch_begin(std::int64_t batch) override { note("batch ", batch); }
  void on_train_batch_end(std::int64_t /*batch*/, const keras::BatchLogs& logs) override { note(logs.at("loss")); }
  void on_test_begin() override { note("test"); }
  void on_test_batch_end(std::int64_t /*batch*/, const keras::BatchLogs& /*logs*/) override {
    model().stop_evaluating = true;
  }
  void on_test_end(const keras::Logs& logs) override { note(logs.at("loss")); }
  void on_predict_batch_end(std::int64_t /*batch*/, const keras::Tensors& outputs) override {
    note(outputs[0].item<float>());
  }

  std::vector<std::string> notes;

 private:
  void note(const auto&... words) { notes.push_back(tf::detail::concat(words...)); }
};

TEST_F(Callbacks, HooksRunInOrderThroughAList) {
  const auto recorder = keras::make<Recorder>();
  const auto history = callbacks::history();
  model_->compile({.optimizer = keras::optimizers::sgd({.learning_rate = 0.0}), .loss = "mse"});
  const auto fitted = model_->fit(x_, x_ * 0,
                                  {.batch_size = 1,
                                   .verbose = 0,
                                   .callbacks = {callbacks::callback_list({recorder, history})},
                                   .validation_data = {x_, x_ * 0},
                                   .shuffle = false});
  model_->predict(x_, {.batch_size = 1, .verbose = 0, .callbacks = {recorder}});
  EXPECT_THAT(recorder->notes,
              ElementsAre("train of 2", "epoch 0", "batch 0", "1", "batch 1", "2.5", "test", "1", "end 3", "1", "2"));
  EXPECT_THAT(fitted.history.at("mine"), ElementsAre(7));
  EXPECT_EQ(history->recorded().history, fitted.history);
}

TEST_F(Callbacks, ALambdaEvaluatesAndStopsTraining) {
  const auto stop = callbacks::lambda_callback(
      {.on_epoch_end = [&](int, keras::Logs& logs) { logs["own"] = model_->test_on_batch(x_, x_ * 0).at("loss"); },
       .on_train_batch_end = [&](std::int64_t, const keras::BatchLogs&) { model_->stop_training = true; }});
  const auto history = fit(0, 5, {stop}).history;
  EXPECT_THAT(history.at("loss"), ElementsAre(1));
  EXPECT_THAT(history.at("own"), ElementsAre(2.5));
  EXPECT_EQ(fit(0, 5, {}).epoch.size(), 5);
}

TEST_F(Callbacks, MetricsAreReadOnlyWhenWanted) {
  struct Counted : keras::metrics::MeanMetricWrapper {
    using MeanMetricWrapper::MeanMetricWrapper;
    tf::Tensor result() const override { return ++reads, MeanMetricWrapper::result(); }
    mutable int reads = 0;
  };
  const auto metric = keras::make<Counted>([](const tf::Tensor& y_true, const tf::Tensor&) { return y_true; });
  model_->compile({.loss = "mse", .metrics = {metric}});
  ::testing::internal::CaptureStdout();
  model_->fit(x_, x_,
              {.batch_size = 1, .verbose = 2, .callbacks = {callbacks::progbar_logger(), callbacks::history()}});
  EXPECT_EQ(std::ranges::count(::testing::internal::GetCapturedStdout(), '\n'), 1);
  EXPECT_EQ(metric->reads, 1);
}

TEST_F(Callbacks, AProgbarLoggerInsideAListIsTheOnlyOne) {
  const auto list = callbacks::callback_list({}, {.add_progbar = true});
  model_->compile({.loss = "mse"});
  ::testing::internal::CaptureStdout();
  model_->fit(x_, x_, {.verbose = 2, .callbacks = {list}});
  EXPECT_EQ(std::ranges::count(::testing::internal::GetCapturedStdout(), '\n'), 1);
}

TEST_F(Callbacks, TerminateOnNaNStopsOrThrows) {
  EXPECT_EQ(fit(1e30, 5, {callbacks::terminate_on_nan()}).epoch.size(), 1);
  EXPECT_THROW(fit(1, 5, {callbacks::terminate_on_nan({.raise_error = true})}), tf::AbortedError);
}

TEST_F(Callbacks, SteerAndLogEachRateOfAMultiOptimizer) {
  namespace optimizers = keras::optimizers;
  // The loss is 0 from the start, so it never improves.
  const auto logged = [&](const keras::Callbacks& list) {
    const auto map = optimizers::optimizer_map(optimizers::sgd({.learning_rate = 0.5, .name = "rest"}),
                                               {{"none", optimizers::sgd({.learning_rate = 2.0, .name = "idle"})}});
    model_->compile({.optimizer = optimizers::multi_optimizer(map), .loss = "mse"});
    return model_->fit(x_, x_, {.epochs = 3, .verbose = 0, .callbacks = list}).history;
  };
  const auto scheduled = logged({callbacks::learning_rate_scheduler([](int, double rate) { return rate / 2; }),
                                 callbacks::tensor_board({.log_dir = folder_, .write_graph = false})});
  EXPECT_THAT(scheduled.at("learning_rate_rest"), ElementsAre(0.25, 0.125, 0.0625));
  EXPECT_THAT(scheduled.at("learning_rate_idle"), ElementsAre(1, 0.5, 0.25));
  const auto reduced =
      logged({callbacks::reduce_lr_on_plateau({.monitor = "loss", .factor = 0.5, .patience = 1, .min_lr = 0.5})});
  EXPECT_THAT(reduced.at("learning_rate_rest"), ElementsAre(0.5, 0.5, 0.5));
  EXPECT_THAT(reduced.at("learning_rate_idle"), ElementsAre(2, 2, 1));
}

TEST_F(Callbacks, ModelCheckpointKeepsTheBestOrEverySoManyBatches) {
  fit(0, 3,
      {callbacks::model_checkpoint(path("{epoch}-{loss}.keras"), {.monitor = "loss", .save_best_only = true}),
       callbacks::model_checkpoint(path("{epoch}.{batch}.weights.h5"), {.save_weights_only = true, .save_freq = 3})});
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder_)) names.push_back(entry.path().filename());
  EXPECT_THAT(names, ::testing::UnorderedElementsAre("1-2.5.keras", "2.1.weights.h5", "3.2.weights.h5"));
}

TEST_F(Callbacks, CSVLoggerAppendsUnderOneHeader) {
  for (const bool append : {true, false, true}) fit(0, 1, {callbacks::csv_logger(path("log.csv"), {.append = append})});
  EXPECT_EQ(tf::detail::read_file(path("log.csv")), "epoch,loss,val_loss\r\n0,2.5,NA\r\n0,2.5,NA\r\n");
}

TEST_F(Callbacks, CSVLoggerKeepsANameText) {
  const auto logger = callbacks::csv_logger(path("log.csv"));
  keras::Logs logs{{"=SUM(1,2)", -1}, {"val_\"a", 2}};
  logger->on_train_begin();
  logger->on_epoch_end(0, logs);
  EXPECT_EQ(tf::detail::read_file(path("log.csv")), "epoch,\"'=SUM(1,2)\",\"val_\"\"a\"\r\n0,-1.0,2.0\r\n");
}

TEST_F(Callbacks, TensorBoardWritesEmbeddingsForTheProjector) {
  const auto model = keras::sequential({layers::embedding(3, 2, {.embeddings_initializer = "ones", .name = "words"})});
  model->compile({.loss = "mse"});
  const auto board = callbacks::tensor_board(
      {.log_dir = folder_, .write_graph = false, .embeddings_freq = 1, .embeddings_metadata = {{"words", "w.txt"}}});
  model->fit(tf::constant({0}), tf::ones({1, 2}), {.verbose = 0, .callbacks = {board}});
  EXPECT_EQ(tf::detail::read_file(path("words.tsv")), "1\t1\n1\t1\n1\t1\n");
  EXPECT_THAT(tf::detail::read_file(path("projector_config.pbtxt")), HasSubstr("metadata_path: \"w.txt\""));
}

/// The last weights and loss of a run with shuffling and dropout, which is interrupted at step `crash` if it gets
/// there.
std::pair<tf::Tensor, double> train(int seed, bool from_dataset, const keras::Callbacks& backup, int crash = -1) {
  keras::set_random_seed(seed);
  const auto model = keras::sequential({layers::dense(4), layers::dropout(0.5), layers::dense(1)});
  model->compile({.optimizer = "adam", .loss = "mse"});
  keras::FitOptions options{.epochs = 3, .verbose = 0, .callbacks = backup};
  options.callbacks.emplace_back(callbacks::lambda_callback({.on_train_batch_end = [&](std::int64_t, const auto&) {
    if (crash-- == 0) throw std::runtime_error("interrupted");
  }}));
  const tf::Tensor x = tf::reshape(tf::range(8.F), {8, 1});
  if (from_dataset)
    options.steps_per_epoch = 3;
  else
    options.batch_size = 2;
  const auto fitted = from_dataset
                          ? model->fit(tf::data::Dataset::from_tensor_slices(x, x).shuffle(8).batch(1), options)
                          : model->fit(x, x, options);
  return {model->get_weights()[0], fitted.history.at("loss").back()};
}

TEST_F(Callbacks, BackupAndRestoreResumesToTheSameWeights) {
  for (const bool from_dataset : {false, true}) {
    const auto [weights, loss] = train(1, from_dataset, {});
    for (const callbacks::Frequency freq : {callbacks::Frequency("epoch"), callbacks::Frequency(1)}) {
      const auto backup = [&] { return callbacks::backup_and_restore(folder_, {.save_freq = freq}); };
      EXPECT_THROW(train(1, from_dataset, {backup()}, from_dataset ? 7 : 10), std::runtime_error);
      // A dataset's order is its own seed's. All else comes from the backup.
      const auto [resumed_weights, resumed_loss] = train(from_dataset ? 1 : 2, from_dataset, {backup()}, 4);
      EXPECT_TRUE(is_close(resumed_weights, weights, 0));
      EXPECT_EQ(resumed_loss, loss);
      EXPECT_FALSE(exists(folder_));
    }
  }
}

TEST_F(Callbacks, BackupAndRestoreFallsBackOnThePreviousBackupAndSparesOtherFiles) {
  fit(0, 3, {callbacks::backup_and_restore(folder_, {.double_checkpoint = true, .delete_checkpoint = false})});
  EXPECT_THAT([&] { train(1, false, {callbacks::backup_and_restore(folder_)}); }, throws<Invalid>("another model"));
  tf::detail::replace_file(path("latest.npz"), "broken");
  tf::detail::replace_file(path("notes"), "mine");
  EXPECT_THAT(fit(0, 4, {callbacks::backup_and_restore(folder_)}).epoch, ElementsAre(2, 3));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(Callbacks, ReportTheFileSystemsFailuresAsErrors) {
  const auto block = callbacks::lambda_callback(
      {.on_epoch_end = [&](int, keras::Logs&) { fs::create_directories(path("previous.npz/inner")); }});
  const auto back_up = [&](bool twice) {
    fit(0, 2, {block, callbacks::backup_and_restore(folder_, {.double_checkpoint = twice})});
  };
  EXPECT_THAT([&] { back_up(false); }, throws<tf::Error>("Cannot remove"));
  fs::remove_all(folder_);
  EXPECT_THAT([&] { back_up(true); }, throws<tf::Error>("Cannot rename"));

  const std::string loop = path("previous.npz");
  fs::remove_all(loop);
  fs::create_symlink("previous.npz", loop);
  EXPECT_THAT([&] { back_up(false); }, throws<tf::Error>("Cannot read"));
  keras::Logs logs;
  EXPECT_THAT([&] { callbacks::csv_logger(loop)->on_epoch_end(0, logs); }, throws<tf::Error>("Cannot write"));
}

TEST_F(Callbacks, ExplainBadArguments) {
  const auto with = [&](const keras::Callbacks& list) { return [this, list] { fit(0, 1, list); }; };
  const auto mine = keras::make<Recorder>();
  EXPECT_THAT(with({mine, callbacks::early_stopping({.monitor = "mine"})}), throws<Invalid>("rise or fall"));
  EXPECT_THAT(with({callbacks::model_checkpoint(path("{acc}.keras"))}), throws<Invalid>("epoch, loss, got 'acc'"));
  EXPECT_THAT(with({callbacks::model_checkpoint(path("{loss:d}.keras"))}), throws<Invalid>("{loss:d}"));
  EXPECT_THAT(with({callbacks::swap_ema_weights()}), throws<tf::FailedPreconditionError>("use_ema"));
  EXPECT_THAT([] { callbacks::model_checkpoint("a.keras", {.save_weights_only = true}); },
              throws<Invalid>(".weights.h5"));
  EXPECT_THAT([] { callbacks::tensor_board({.update_freq = "daily"}); }, throws<Invalid>("'epoch', 'batch' or"));
  EXPECT_THAT([] { callbacks::reduce_lr_on_plateau({.factor = 1}); }, throws<Invalid>("below 1"));
}

}  // namespace
