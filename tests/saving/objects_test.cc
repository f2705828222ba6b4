// Modules, and checkpoints of them. tests/parity/test_saving.py exchanges the files with Python.
#include <sys/resource.h>

#include <csignal>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/keras/keras.h"
#include "tfcpp/saving/checkpoint_manager.h"
#include "tfcpp/saving/checkpoint_reader.h"
#include "tfcpp/saving/module.h"

namespace {

namespace fs = std::filesystem;
namespace keras = tf::keras;
using testing::ElementsAre;
using testing::UnorderedElementsAre;
using tf::train::Checkpoint;
using tf::train::CheckpointManager;

struct Affine : tf::Module {
  explicit Affine(float value)
      : w(register_variable("w", tf::Variable({value, value}, {.name = "w"}))),
        b(register_variable("b", tf::Variable(value, {.trainable = false, .name = "b"}))) {}
  tf::Variable w;
  tf::Variable b;
};

std::vector<std::string> names(const std::vector<tf::Variable>& variables) {
  std::vector<std::string> list(variables.size());
  std::ranges::transform(variables, list.begin(), &tf::Variable::name);
  return list;
}

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> list;
  for (const auto& entry : fs::directory_iterator(folder)) list.push_back(entry.path().filename());
  return list;
}

TEST(Module, ListsItsPartsInPythonsOrder) {
  tf::Module root({.name = "root"});
  const Affine member(1);
  root.register_module("a", member);
  const auto shared = root.register_module("list", std::vector{std::make_shared<Affine>(2)});
  root.register_module("again", shared[0]);
  root.register_variable("z", tf::Variable(0.0, {.name = "z"}));
  const auto frozen = root.register_module("layer", keras::layers::dense(1, {.use_bias = false, .trainable = false}));
  frozen->compute_output_shape({1, 1});
  root.register_module("self", root);

  EXPECT_EQ(root.name(), "root");
  EXPECT_THAT(names(root.variables()), ElementsAre("z", "b", "w", "b", "w", "kernel"));
  EXPECT_THAT(names(root.trainable_variables()), ElementsAre("z", "w", "w"));
  EXPECT_THAT(names(root.non_trainable_variables()), ElementsAre("b", "b", "kernel"));
  EXPECT_THAT(root.submodules(), ElementsAre(&member, shared[0].get()));
  EXPECT_THAT([&] { root.register_module("a", shared); }, throws<tf::InvalidArgumentError>("unused name"));
  {
    const Affine brief(3);
    root.register_module("brief", brief);
  }
  EXPECT_THAT([&] { root.variables(); }, throws<tf::FailedPreconditionError>("has been destroyed"));
}

TEST(Checkpoint, SavesAndRestores) {
  const TemporaryFolder folder;
  const Affine model(1);
  const Checkpoint checkpoint({{"model", model}, {"a/b.c", tf::Variable("text")}});
  EXPECT_EQ(checkpoint.save(folder / "new/ckpt"), folder / "new/ckpt-1");
  model.w.assign({2, 3});
  EXPECT_EQ(checkpoint.save(folder / "new/ckpt"), folder / "new/ckpt-2");
  const tf::train::CheckpointReader reader(folder / "new/ckpt-1");
  EXPECT_TRUE(is_close(reader.get_tensor("model/w/.ATTRIBUTES/VARIABLE_VALUE"), {1, 1}));
  EXPECT_TRUE(reader.has_tensor("a.Sb..c/.ATTRIBUTES/VARIABLE_VALUE"));

  const Affine other(0);
  const tf::Variable text("");
  const Checkpoint second({{"model", other}, {"a/b.c", text}});
  second.restore(tf::train::latest_checkpoint(folder / "new")).assert_consumed().assert_nontrivial_match();
  EXPECT_TRUE(is_close(other.w, {2, 3}));
  EXPECT_TRUE(is_close(text, "text"));
  EXPECT_TRUE(is_close(second.save_counter(), 2));

  const tf::Variable bias(0.0);
  Checkpoint({{"model", Checkpoint({{"b", bias}})}}).read(folder / "new/ckpt-1").expect_partial();
  EXPECT_TRUE(is_close(bias, 1));
}

TEST(Checkpoint, RestoresVariablesThatAreMadeLater) {
  const TemporaryFolder folder;
  tf::Module saved;
  saved.register_module("inner", std::make_shared<Affine>(5));
  saved.register_variable("late", tf::Variable(6.0));
  Checkpoint(saved).write(folder / "c");

  tf::Module model;
  const auto status = Checkpoint(model).read(folder / "c").assert_existing_objects_matched();
  EXPECT_THAT([&] { status.assert_consumed(); }, throws<tf::FailedPreconditionError>("inner/w/.ATTRIBUTES"));
  EXPECT_TRUE(is_close(model.register_module("inner", std::make_shared<Affine>(0))->w, {5, 5}));
  EXPECT_THAT([&] { model.register_variable("late", tf::Variable({1.0})); }, throws<tf::InvalidArgumentError>("late/"));
  std::optional<tf::Variable> late;
  const auto traced = tf::function([&] {
    if (!late) late = model.register_variable("late", tf::Variable(0.0));
    return late->value();
  });
  EXPECT_TRUE(is_close(traced(), 6));
  status.assert_consumed();
  model.register_variable("extra", tf::Variable(0.0));
  EXPECT_THAT([&] { status.assert_existing_objects_matched(); }, throws<tf::FailedPreconditionError>("for extra"));
}

TEST(Checkpoint, RestoresAnOptimizerThatMeetsItsVariablesInTurnButNotItsSuccessor) {
  const TemporaryFolder folder;
  const auto make_model = [] {
    const auto model = keras::sequential({keras::input({1}), keras::layers::dense(1)});
    model->compile({.optimizer = keras::optimizers::rmsprop({.momentum = 0.5}), .loss = "mse"});
    return model;
  };
  const auto saved = make_model();
  saved->fit(tf::constant({{2.0}}), tf::constant({{9.0}}), {.verbose = 0});
  Checkpoint(saved).write(folder / "c");

  const auto model = make_model();
  const auto status = Checkpoint(model).read(folder / "c");
  for (const tf::Variable& weight : model->weights()) model->optimizer()->build({weight});
  status.assert_consumed();
  for (int i = 0; i < 6; ++i)
    EXPECT_TRUE(is_close(model->optimizer()->variables().at(i), saved->optimizer()->variables().at(i).value()));
  model->compile({.optimizer = keras::optimizers::sgd({.learning_rate = 0.25}), .loss = "mse"});
  EXPECT_TRUE(is_close(model->optimizer()->learning_rate(), 0.25));
}

TEST(Checkpoint, ChangesNothingIfARestoreFails) {
  const TemporaryFolder folder;
  const std::string prefix = Checkpoint({{"a", tf::Variable(1.0)}, {"b", tf::Variable(2.0)}}).save(folder / "c");
  const tf::Variable a(0.0);
  for (const tf::Variable& b : {tf::Variable({0.0}), tf::Variable(0)}) {
    const Checkpoint checkpoint({{"a", a}, {"b", b}});
    EXPECT_THAT([&] { checkpoint.restore(prefix); }, throws<tf::InvalidArgumentError>("'b/.ATTRIBUTES"));
    EXPECT_TRUE(is_close(checkpoint.save_counter(), 0));
  }
  const Checkpoint checkpoint({{"a", a}, {"b", tf::Variable(0.0)}});
  const std::string data = prefix + ".data-00000-of-00001";
  std::string bytes = tf::detail::read_file(data);
  bytes[bytes.size() - 9] = 'x';  // In b, which only the counter follows.
  tf::detail::replace_file(data, bytes);
  EXPECT_THAT([&] { checkpoint.restore(prefix); }, throws<tf::DataLossError>("'b/.ATTRIBUTES"));
  fs::remove(data);
  EXPECT_THAT([&] { checkpoint.restore(prefix); }, throws<tf::NotFoundError>(data));
  EXPECT_THAT([&] { checkpoint.restore(folder / "none"); }, throws<tf::NotFoundError>("none.index"));
  EXPECT_THAT([&] { checkpoint.restore(std::nullopt).assert_consumed(); }, throws<tf::FailedPreconditionError>("path"));
  EXPECT_THAT(tf::function([&] { checkpoint.save(prefix); }), throws<tf::FailedPreconditionError>("outside"));
  EXPECT_TRUE(is_close(a, 0));
}

TEST(Checkpoint, ReportsValuesThatNothingTook) {
  const auto body = [] {
    const TemporaryFolder folder;
    Checkpoint({{"a", tf::Variable(1.0)}}).write(folder / "c");
    Checkpoint({{"b", tf::Variable(1.0)}}).read(folder / "c").expect_partial();
    const auto status = Checkpoint({{"b", tf::Variable(1.0)}}).read(folder / "c");
    EXPECT_THAT([&] { status.assert_nontrivial_match(); }, throws<tf::FailedPreconditionError>("nothing matches"));
  };
  in_new_process(body, "^Checkpoint: no variable took [^\n]*a/.ATTRIBUTES[^\n]*\n$");
}

TEST(Checkpoint, IsReplacedWholeOrNotAtAll) {
  in_new_process([] {
    const TemporaryFolder folder;
    const tf::Variable value(1.0);
    const Checkpoint small({{"value", value}});
    small.write(folder / "c");
    value.assign(2.0);
    small.write(folder / "c");

    ASSERT_NE(std::signal(SIGXFSZ, SIG_IGN), SIG_ERR);
    const rlimit limit{.rlim_cur = 4096, .rlim_max = 4096};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    const Checkpoint large({{"value", tf::Variable(tf::zeros({2000}))}});
    EXPECT_THAT([&] { large.write(folder / "c"); }, throws<tf::ResourceExhaustedError>("c.data"));
    EXPECT_THAT([&] { large.save(folder / "c"); }, throws<tf::ResourceExhaustedError>("c-1.data"));
    EXPECT_TRUE(is_close(large.save_counter(), 0));

    value.assign(0.0);
    small.read(folder / "c").assert_consumed();
    EXPECT_TRUE(is_close(value, 2));
    EXPECT_THAT(files_in(folder / ""), UnorderedElementsAre("c.index", "c.data-00000-of-00001"));
  });
}

TEST(CheckpointManager, KeepsTheLatestAndResumes) {
  const TemporaryFolder folder;
  const tf::Variable step(0);
  {
    CheckpointManager manager(Checkpoint({{"step", step}}), folder / "run",
                              {.max_to_keep = 2, .init_fn = [&] { step.assign(10); }});
    EXPECT_EQ(manager.restore_or_initialize(), std::nullopt);
    for (int i = 0; i < 3; ++i) manager.save();
    EXPECT_THAT(manager.checkpoints(), ElementsAre(folder / "run/ckpt-2", folder / "run/ckpt-3"));
    EXPECT_FALSE(tf::train::checkpoint_exists(folder / "run/ckpt-1"));
  }
  fs::copy(folder / "run", folder / "copy");
  step.assign(0);
  CheckpointManager manager(Checkpoint({{"step", step}}), folder / "copy", {.max_to_keep = 2});
  EXPECT_EQ(manager.restore_or_initialize(), folder / "copy/ckpt-3");
  EXPECT_TRUE(is_close(step, 10));
  EXPECT_EQ(manager.save(), folder / "copy/ckpt-4");
  for (int i = 0; i < 2; ++i) EXPECT_EQ(manager.save({.checkpoint_number = 70}), folder / "copy/ckpt-70");
  EXPECT_THAT(files_in(folder / "copy"),
              UnorderedElementsAre("checkpoint", "ckpt-4.index", "ckpt-4.data-00000-of-00001", "ckpt-70.index",
                                   "ckpt-70.data-00000-of-00001"));
  EXPECT_EQ(files_in(folder / "run").size(), 5);
  EXPECT_THAT([&] { CheckpointManager(manager.checkpoint(), folder / "", {.max_to_keep = 0}); },
              throws<tf::InvalidArgumentError>("max_to_keep"));
}

TEST(CheckpointManager, WaitsForTheIntervalAndSparesSome) {
  const TemporaryFolder folder;
  const tf::Variable step(0);
  // The first period starts a second before the manager, so the first checkpoint is in the next.
  CheckpointManager manager(
      Checkpoint({{"step", step}}), folder / "",
      {.max_to_keep = 1, .keep_checkpoint_every_n_hours = 0.9 / 3600, .step_counter = step, .checkpoint_interval = 5});
  EXPECT_TRUE(manager.save());
  EXPECT_FALSE(manager.save({.check_interval = false}));
  step.assign(4);
  EXPECT_FALSE(manager.save());
  EXPECT_TRUE(manager.save({.check_interval = false}));
  step.assign(9);
  EXPECT_EQ(manager.save(), folder / "ckpt-3");
  EXPECT_THAT(manager.checkpoints(), ElementsAre(folder / "ckpt-3"));
  EXPECT_TRUE(tf::train::checkpoint_exists(folder / "ckpt-1"));
}

}  // namespace
