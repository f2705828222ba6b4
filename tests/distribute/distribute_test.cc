#include <unistd.h>

#include <csignal>
#include <fstream>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/core/file.h"
#include "tfcpp/tfcpp.h"

namespace {

namespace distribute = tf::distribute;
namespace keras = tf::keras;
namespace layers = keras::layers;
using testing::HasSubstr;
using tf::Tensor;
using Model = keras::Handle<keras::Model>;

bool is_a_rank() { return std::getenv("PMIX_RANK") != nullptr; }

/// Runs the current test again as `count` ranks, in `folder`. Returns whether they passed, and what they printed.
std::pair<bool, std::string> launch(int count, const TemporaryFolder& folder) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string command =
      tf::detail::concat("cd '", folder / "", "' && " MPIRUN " --timeout 120 -n ", count, ' ',
                         std::filesystem::read_symlink("/proc/self/exe"), " --gtest_filter=", test.test_suite_name(),
                         '.', test.name(), " >printed 2>&1");
  const bool passed = std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor)
  return {passed, tf::detail::read_file(folder / "printed")};
}

/// `body` starts as one process among `count`, so it can compute what to expect before it joins the others.
void on_ranks(int count, const std::function<void()>& body) {
  if (is_a_rank()) {
    body();
    return;
  }
  const auto [passed, printed] = launch(count, TemporaryFolder());
  EXPECT_TRUE(passed) << printed;
}

Model compiled(const keras::Identifier<keras::Optimizer>& optimizer = "sgd") {
  keras::set_random_seed(1);
  const Model model =
      keras::sequential({keras::input({6, 6, 2}), layers::conv2d(4, 3, {.activation = "relu"}), layers::flatten(),
                         layers::dense(3, {.activation = "softmax", .kernel_regularizer = "l2"})});
  model->compile({.optimizer = optimizer, .loss = "sparse_categorical_crossentropy", .metrics = {"accuracy"}});
  return model;
}

Tensor images(int count) { return tf::random::stateless_normal({count, 6, 6, 2}, {1, 2}); }
Tensor labels(int count) { return tf::range(count) % 3; }

void expect_same_weights(const Model& model, const Model& expected, double tolerance) {
  for (std::size_t i = 0; i < model->weights().size(); ++i)
    EXPECT_TRUE(is_close(model->weights()[i], expected->weights()[i].value(), tolerance)) << i;
}

void expect_same_on_all_ranks(const Tensor& value) { EXPECT_TRUE(is_close(value, distribute::broadcast(value))); }

TEST(OneRank, NeedsNoMpiAndKeepsItsValues) {
  in_new_process([] {
    distribute::initialize();
    EXPECT_EQ(distribute::size(), 1);
    EXPECT_TRUE(
        is_close(distribute::all_reduce(tf::constant({1., 2.}), {.op = "mean", .weight = tf::constant(3.)}), {3, 6}));
    EXPECT_TRUE(is_close(distribute::broadcast(tf::constant(4)), 4));
    distribute::barrier();
    EXPECT_THAT(tf::detail::read_file("/proc/self/maps"), testing::Not(HasSubstr("libmpi")));
    EXPECT_THAT([] { distribute::initialize(); }, throws<tf::FailedPreconditionError>("already"));
    EXPECT_THAT([] { distribute::broadcast(tf::constant(1), {.root = 1}); }, throws<tf::InvalidArgumentError>("root"));
    EXPECT_THAT([] { distribute::all_reduce(tf::constant(1), {.op = "mean"}); },
                throws<tf::InvalidArgumentError>("int32"));
  });
}

TEST(Ranks, ReduceAndBroadcast) {
  on_ranks(3, [] {
    distribute::initialize();
    const int rank = distribute::rank();
    const Tensor own = tf::constant({1., -2.}) * (rank + 1);
    for (const tf::Backend backend : {tf::Backend::native, tf::Backend::tensorflow}) {
      const tf::Scope choice = tf::use_backend(backend);
      EXPECT_TRUE(is_close(distribute::all_reduce(own), {6, -12}));
      EXPECT_TRUE(is_close(distribute::all_reduce(own, {.op = "mean"}), {2, -4}, 1e-6));
      EXPECT_TRUE(is_close(distribute::all_reduce(own, {.op = "min"}), {1, -6}));
      EXPECT_TRUE(is_close(distribute::all_reduce(own / rank, {.weight = tf::constant(rank)}), {5, -10}));
      // The ranks trace at different times, and a constant is still exchanged in each call.
      const auto count = tf::function([](const Tensor&) { return distribute::all_reduce(tf::constant(1)); });
      for (int call = 0; call < 3; ++call) EXPECT_TRUE(is_close(count(tf::ones({call * rank})), 3));
    }
    const auto mixed = distribute::all_reduce({tf::cast(own, tf::float16), Tensor(), tf::ones({0}), tf::constant(rank)},
                                              {.op = "max"});
    EXPECT_TRUE(is_close(mixed[0], tf::constant({3, -2}, {.dtype = tf::float16})));
    EXPECT_FALSE(mixed[1].defined());
    EXPECT_EQ(mixed[2].size(), 0);
    EXPECT_TRUE(is_close(mixed[3], 2));

    const tf::Variable variable(own);
    distribute::broadcast(std::vector{variable}, {.root = 2});
    EXPECT_TRUE(is_close(variable, {3, -6}));
    EXPECT_TRUE(is_close(own, tf::constant({1., -2.}) * (rank + 1)));
  });
}

TEST(Ranks, AllThrowIfTheirCallsDifferOrOneHasEnded) {
  on_ranks(2, [] {
    distribute::initialize();
    EXPECT_THAT([] { distribute::all_reduce(tf::ones({1 + distribute::rank()})); },
                throws<tf::FailedPreconditionError>("a different call"));
    EXPECT_TRUE(is_close(distribute::all_reduce(tf::constant(1)), 2));
    if (distribute::is_chief()) {
      EXPECT_THAT(distribute::barrier, throws<tf::AbortedError>("rank 1 has ended"));
    }
  });
}

TEST(Ranks, SendABucketWhileTheBackwardPassGoesOn) {
  on_ranks(2, [] {
    distribute::initialize();
    const Model model =
        keras::sequential({keras::input({600}), layers::dense(600), layers::dense(600), layers::dense(600)});
    model->compile({.optimizer = "sgd", .loss = "mse"});
    model->fit(tf::ones({8, 600}), tf::ones({8, 600}), {.batch_size = 4, .verbose = 0});
    const std::string plan = tf::detail::concat(model->explain());
    EXPECT_LT(plan.find("TfcppStartAllReduce"), plan.rfind("MatMul")) << plan;
    EXPECT_LT(plan.rfind("MatMul"), plan.find("TfcppFinishAllReduce")) << plan;
    for (const tf::Variable& weight : model->weights()) expect_same_on_all_ranks(weight);
  });
}

/// `count` ranks with batches of 8 against one process whose batches are as large as theirs together.
void expect_fit_as_one_process(int count, int samples, bool from_dataset, bool run_eagerly = false) {
  const auto fitted = [&](int batch_size) {
    const Model model = compiled(keras::optimizers::sgd({.learning_rate = 0.1, .momentum = 0.5, .global_clipnorm = 1}));
    if (run_eagerly)
      model->compile({.optimizer = "sgd", .loss = "sparse_categorical_crossentropy", .run_eagerly = true});
    if (!distribute::is_chief()) model->weights()[0].assign(tf::zeros_like(model->weights()[0]));
    const keras::FitOptions options{
        .batch_size = batch_size, .epochs = 2, .verbose = 0, .validation_data = {images(5), labels(5)}};
    const auto dataset = [&] {
      return tf::data::Dataset::from_tensor_slices(images(samples), labels(samples)).batch(batch_size);
    };
    return std::pair(
        model, from_dataset ? model->fit(dataset(), options) : model->fit(images(samples), labels(samples), options));
  };
  const auto [alone, expected] = fitted(8 * count);
  distribute::initialize();
  const auto [together, history] = fitted(8);
  expect_same_weights(together, alone, 1e-5);
  EXPECT_TRUE(is_close(together->optimizer()->iterations(), alone->optimizer()->iterations().value()));
  for (const auto& [name, values] : expected.history)
    EXPECT_THAT(history.history.at(name), testing::Pointwise(testing::DoubleNear(1e-5), values)) << name;
  for (const tf::Variable& weight : together->weights()) expect_same_on_all_ranks(weight);
}

TEST(Fit, OnTwoRanksIsOneProcessWithTheDoubledBatch) {
  on_ranks(2, [] { expect_fit_as_one_process(2, 80, false); });
}

TEST(Fit, WeighsAShortLastBatchAndARankThatHasNone) {
  on_ranks(3, [] { expect_fit_as_one_process(3, 35, false); });
}

TEST(Fit, DividesADataset) {
  on_ranks(2, [] { expect_fit_as_one_process(2, 35, true); });
}

TEST(Fit, RunsEagerly) {
  on_ranks(2, [] { expect_fit_as_one_process(2, 35, false, true); });
}

TEST(Fit, TakesEachRanksOwnDataOfAnyLength) {
  on_ranks(2, [] {
    const Tensor x = images(20);
    const Tensor y = labels(20);
    const Model alone = compiled();
    alone->fit(x, y, {.batch_size = 16, .verbose = 0, .shuffle = false});
    distribute::initialize({.shard_data = false});
    const Tensor own = distribute::is_chief() ? tf::range(8) : tf::range(8, 20);
    const Model together = compiled();
    together->fit(tf::gather(x, own), tf::gather(y, own), {.batch_size = 8, .verbose = 0, .shuffle = false});
    expect_same_weights(together, alone, 1e-5);
  });
}

TEST(Fit, AgreesOnUnseededShufflesStatisticsAndStopping) {
  on_ranks(2, [] {
    distribute::initialize();
    for (const Tensor& order : tf::data::Dataset::range(50).shuffle(50).batch(50)) expect_same_on_all_ranks(order);

    struct StopOnOneRank : keras::Callback {
      void on_train_batch_end(std::int64_t batch, const keras::BatchLogs& /*logs*/) override {
        model().stop_training = batch == 0 && !distribute::is_chief();
      }
    };
    const auto normalize = layers::batch_normalization({.momentum = 0.5});
    const Model model = keras::sequential({keras::input({1}), normalize});
    model->compile({.optimizer = "sgd", .loss = "mse"});
    const Tensor x = tf::reshape(tf::range(16.), {16, 1});
    model->fit(
        x, x,
        {.batch_size = 4, .epochs = 3, .verbose = 0, .callbacks = {keras::make<StopOnOneRank>()}, .shuffle = false});
    EXPECT_TRUE(is_close(model->optimizer()->iterations(), 1));
    EXPECT_TRUE(is_close(normalize->non_trainable_weights()[0], tf::constant({0.5 * 3.5}), 1e-6));
  });
}

TEST(Fit, PrintsAndSavesFromTheChiefAlone) {
  on_ranks(2, [] {
    distribute::initialize();
    const std::string own = "rank" + std::to_string(distribute::rank());
    std::filesystem::create_directory(own);
    const Model model = compiled();
    testing::internal::CaptureStdout();
    model->fit(images(32), labels(32),
               {.callbacks = {keras::callbacks::model_checkpoint(own + "/best/a.keras"),
                              keras::callbacks::csv_logger(own + "/log.csv"),
                              keras::callbacks::tensor_board({.log_dir = own + "/board"})}});
    EXPECT_EQ(testing::internal::GetCapturedStdout().empty(), !distribute::is_chief());
    model->save(own + "/b.keras");
    model->save_weights(own + "/c.weights.h5");
    model->export_saved_model(own + "/served");
    EXPECT_EQ(tf::io::gfile::listdir(own).size(), distribute::is_chief() ? 6 : 0);
  });
}

TEST(Fit, EndsWhenARankDiesAndResumesFromTheBackup) {
  if (!is_a_rank()) {
    const TemporaryFolder folder;
    const auto [survived, printed] = launch(2, folder);
    EXPECT_FALSE(survived);
    EXPECT_THAT(printed, HasSubstr("signal 9"));
    const auto [resumed, later] = launch(2, folder);
    EXPECT_TRUE(resumed) << later;
    return;
  }
  struct DieOnce : keras::Callback {
    void on_train_batch_end(std::int64_t /*batch*/, const keras::BatchLogs& /*logs*/) override {
      if (++steps < 8 || distribute::is_chief() || std::filesystem::exists("died")) return;
      std::ofstream("died").close();
      std::ignore = std::raise(SIGKILL);
    }
    int steps = 0;
  };
  distribute::initialize();
  const Model whole = compiled("adam");
  whole->fit(images(75), labels(75), {.batch_size = 8, .epochs = 3, .verbose = 0});
  const Model resumed = compiled("adam");
  const auto counter = keras::make<DieOnce>();
  // Each rank has a folder of its own, as on machines that share no disk.
  const auto backup =
      keras::callbacks::backup_and_restore("backup" + std::to_string(distribute::rank()), {.save_freq = 2});
  resumed->fit(images(75), labels(75), {.batch_size = 8, .epochs = 3, .verbose = 0, .callbacks = {backup, counter}});
  EXPECT_LT(counter->steps, whole->optimizer()->iterations().value().item<std::int64_t>() - 4);
  expect_same_weights(resumed, whole, 0);
}

}  // namespace
