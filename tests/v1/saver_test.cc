#include <fstream>

#include "support/models.h"
#include "tfcpp/raw_ops.h"
#include "v1/common.h"

namespace {

class V1Saver : public InGraph {
 protected:
  TemporaryFolder folder;
  tf::Variable w{{1.0, 2.0}, {.name = "w"}};
  tf::Variable n{5, {.trainable = false, .name = "n"}};
};

TEST_F(V1Saver, RestoresIntoANewSession) {
  v1::train::Saver saver;
  initialize();
  session.run(w.assign({3, 4}));
  const std::string prefix = saver.save(session, folder / "new/folder/model");
  EXPECT_EQ(v1::train::latest_checkpoint(folder / "new/folder"), prefix);
  EXPECT_TRUE(v1::train::checkpoint_exists(prefix));
  EXPECT_TRUE(is_close(v1::train::NewCheckpointReader(prefix).get_tensor("w"), {3, 4}));

  const tf::Session later;
  saver.restore(later, prefix);
  EXPECT_TRUE(is_close(later.run(w), {3, 4}));
  EXPECT_TRUE(is_close(later.run(n), 5));
}

TEST_F(V1Saver, KeepsTheLatestFew) {
  v1::Saver saver({.max_to_keep = 2});
  initialize();
  for (const int step : {1, 2, 3, 3}) saver.save(session, folder / "m", {.global_step = step});
  EXPECT_THAT(saver.last_checkpoints(), ElementsAre(folder / "m-2", folder / "m-3"));

  v1::Saver resumed({.max_to_keep = 2});
  resumed.recover_last_checkpoints(v1::get_checkpoint_state(folder / "")->all_model_checkpoint_paths);
  resumed.save(session, folder / "m", {.global_step = n, .write_meta_graph = false});
  resumed.save(session, folder / "m", {.write_meta_graph = false, .write_state = false});
  EXPECT_THAT(v1::get_checkpoint_state(folder / "")->all_model_checkpoint_paths,
              ElementsAre(folder / "m-3", folder / "m-5"));
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "")), 1 + 3 + 2 + 2);
}

/// Like `plain`, but with a shard for each variable, which it writes and merges as Python's `sharded=True` does.
v1::Saver with_shards(const v1::Saver& plain, const std::vector<tf::Variable>& variables) {
  const tf::Graph graph = tf::get_default_graph();
  v1::SaverDef nodes = plain.as_saver_def();
  const tf::Tensor prefix = graph.get_tensor_by_name(nodes.filename_tensor_name);
  const tf::Tensor unsliced = tf::constant(std::vector<std::string>(1));
  std::vector<tf::Tensor> parts;
  tf::GraphElements writes;
  for (const tf::Variable& variable : variables) {
    const std::string suffix = "_temp/" + variable.name();
    const tf::Tensor name = tf::constant(std::vector<std::string>(1, variable.name()));
    parts.push_back(tf::raw_ops::StringJoin({prefix, tf::constant(suffix)}));
    writes.emplace_back(tf::raw_ops::SaveV2(parts.back(), name, unsliced, {variable.value()}));
  }
  const tf::Scope written = tf::control_dependencies(writes);
  const tf::Scope merged = tf::control_dependencies({tf::raw_ops::MergeV2Checkpoints(tf::stack(parts), prefix)});
  nodes.save_tensor_name = tf::identity(prefix).name();
  return {graph, nodes};
}

TEST_F(V1Saver, ReplacesACheckpointWhateverTheShardsOfEither) {
  v1::Saver plain;
  v1::Saver sharded = with_shards(plain, {w, n});
  initialize();
  const auto files_after_saving = [&](v1::Saver& saver, int value) {
    session.run(w.assign(tf::ones({2}) * value));
    session.run(n.assign(value));
    saver.save(session, folder / "m", {.write_meta_graph = false, .write_state = false});
    const tf::Session later;
    plain.restore(later, folder / "m");
    EXPECT_TRUE(is_close(later.run(w), {value, value}));
    EXPECT_TRUE(is_close(later.run(n), value));
    EXPECT_TRUE(is_close(v1::NewCheckpointReader(folder / "m").get_tensor("n"), value));
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "")) files.push_back(entry.path().filename());
    std::ranges::sort(files);
    return files;
  };
  const std::vector<std::string> one{"m.data-00000-of-00001", "m.index"};
  const std::vector<std::string> two{"m.data-00000-of-00002", "m.data-00001-of-00002", "m.index"};
  EXPECT_EQ(files_after_saving(sharded, 1), two);
  EXPECT_EQ(files_after_saving(sharded, 2), two);
  EXPECT_EQ(files_after_saving(plain, 3), one);
  EXPECT_EQ(files_after_saving(sharded, 4), two);
}

TEST_F(V1Saver, AFailedRestoreChangesNothing) {
  initialize();
  const std::string prefix =
      v1::Saver({.var_list = std::map<std::string, tf::Variable>{{"a", w}, {"n", w}}}).save(session, folder / "m");
  session.run(w.assign({0, 0}));
  EXPECT_THAT([&] { v1::Saver({.var_list = {w}}).restore(session, prefix); },
              throws<tf::NotFoundError>("no tensor 'w'"));
  const v1::Saver mismatched({.var_list = std::map<std::string, tf::Variable>{{"a", w}, {"n", n}}});
  EXPECT_THAT([&] { mismatched.restore(session, prefix); }, throws<tf::InvalidArgumentError>("expected 'n'"));
  EXPECT_THAT([&] { mismatched.restore(session, prefix + ".index"); }, throws<tf::NotFoundError>("no checkpoint"));
  EXPECT_THAT([&] { mismatched.restore(tf::Session(tf::Graph()), prefix); },
              throws<tf::InvalidArgumentError>("another graph"));
  EXPECT_TRUE(is_close(session.run(w), {0, 0}));
  EXPECT_THAT([] { v1::Saver({.var_list = std::vector<tf::Variable>()}); },
              throws<tf::InvalidArgumentError>("no variables"));
}

TEST_F(V1Saver, AMetaGraphResumesTrainingUnderAScope) {
  v1::GradientDescentOptimizer(0.25).minimize(tf::reduce_sum(w * w));
  initialize();
  const std::string prefix = v1::Saver().save(session, folder / "m");

  const auto other = tf::Graph().as_default();
  const tf::Session later;
  v1::train::import_meta_graph(prefix + ".meta", {.import_scope = "old"})->restore(later, prefix);
  EXPECT_THAT(names_of(v1::global_variables()), ElementsAre("old/w", "old/n"));
  EXPECT_FALSE(v1::global_variables()[1].trainable());
  later.run(std::get<tf::Operation>(v1::get_collection(tf::GraphKeys::TRAIN_OP).at(0)));
  EXPECT_TRUE(is_close(later.run(v1::trainable_variables().at(0)), {0.5, 1.0}));
}

TEST_F(V1Saver, ExportKeepsCollectionsInBinaryAndText) {
  const tf::Tensor x = tf::placeholder(tf::float32, {}, {"x"});
  {
    const auto placed = tf::device("/GPU:3");
    v1::add_to_collection("outputs", tf::multiply(x, 2, {"y"}));
  }
  v1::add_to_collection("bytes", std::string("\xFF\0", 2));
  v1::add_to_collection("integers", std::int64_t{7});
  v1::add_to_collection("floats", 0.5F);
  const v1::Saver saver({.max_to_keep = 9});
  for (const bool as_text : {false, true}) {
    saver.export_meta_graph({.filename = folder / "m.meta", .as_text = as_text});
    const auto other = tf::Graph().as_default();
    const auto imported =
        v1::import_meta_graph(folder / "m.meta", {.clear_devices = true, .input_map = {{"x:0", tf::constant(4.0)}}});
    EXPECT_EQ(imported->as_saver_def().max_to_keep, 9);
    EXPECT_TRUE(is_close(tf::Session().run(std::get<tf::Tensor>(v1::get_collection("outputs").at(0))), 8));
    EXPECT_EQ(std::get<std::string>(v1::get_collection("bytes").at(0)), std::string("\xFF\0", 2));
    EXPECT_EQ(std::get<std::int64_t>(v1::get_collection("integers").at(0)), 7);
    EXPECT_EQ(std::get<float>(v1::get_collection("floats").at(0)), 0.5);
  }
}

TEST_F(V1Saver, BadMetaGraphsAreNamed) {
  v1::add_to_collection("mixed", 0.5F);
  v1::add_to_collection("mixed", "text");
  EXPECT_THAT([] { v1::export_meta_graph(); }, throws<tf::InvalidArgumentError>("'mixed'"));
  const v1::MetaGraphDef bare = v1::train::export_meta_graph({.collection_list = std::vector<std::string>()});
  EXPECT_FALSE(v1::MetaGraphDef::from_bytes(bare.to_bytes()).saver_def());
  EXPECT_FALSE(v1::import_meta_graph(bare));

  EXPECT_THAT([&] { v1::import_meta_graph(folder / "m.meta"); }, throws<tf::NotFoundError>("m.meta"));
  for (const std::string& contents : {std::string(), bare.to_bytes().substr(0, 50), graph.as_graph_def().to_bytes()}) {
    std::ofstream(folder / "m.meta") << contents;
    EXPECT_THAT([&] { v1::import_meta_graph(folder / "m.meta"); }, throws<tf::Error>("m.meta"));
  }
}

TEST_F(OutsideModels, MetaGraphsSurviveImportAndExport) {
  for (const char* name : {"cond_test.meta", "xor.meta", "word_cnn.meta"}) {
    const auto building = tf::Graph().as_default();
    const auto original = v1::MetaGraphDef::read(model(name));
    v1::import_meta_graph(original);
    std::map<std::string, tf::NodeDef> exported;
    for (const tf::NodeDef& node : v1::export_meta_graph().graph_def().nodes()) exported.emplace(node.name, node);
    ASSERT_GT(original.graph_def().nodes().size(), 10);
    for (const tf::NodeDef& node : original.graph_def().nodes()) {
      EXPECT_EQ(exported.at(node.name).op, node.op);
      EXPECT_EQ(exported.at(node.name).input, node.input) << node.name;
    }
  }
}

// tests/parity/test_v1.py checks that these weights converge in Python.
TEST_F(OutsideModels, XorTrainsSavesAndFreezes) {
  const TemporaryFolder folder;
  const auto building = tf::Graph().as_default();
  auto saver = v1::import_meta_graph(model("xor.meta"));
  const std::vector<tf::Variable> weights = v1::trainable_variables();
  tf::train::ExponentialMovingAverage averages(0.5);
  const tf::Operation average = averages.apply(weights);
  const tf::Session session;
  session.run(v1::global_variables_initializer());
  for (const tf::Variable& w : weights)
    session.run(w.assign(tf::reshape(tf::sin(tf::range(1.0, 1.0 + w.shape().num_elements())), w.shape())));
  const tf::Feeds inputs{{"Placeholder:0", {{0, 0}, {0, 1}, {1, 0}, {1, 1}}}, {"Placeholder_1:0", {0, 1, 1, 0}}};
  for (int i = 0; i < 2000; ++i) session.run("train_op", inputs);
  for (int i = 0; i < 30; ++i) session.run(average);
  EXPECT_TRUE(is_close(session.run(averages.average(weights[0])), session.run(weights[0]), 1e-5));
  const std::string prefix = saver->save(session, folder / "xor", {.global_step = *v1::get_global_step()});
  EXPECT_EQ(prefix, folder / "xor-2000");

  const auto predict = [&](const tf::Session& trained) {
    const tf::Tensor scores = trained.run("Sigmoid:0", {inputs[0]});
    std::vector<bool> bits;
    for (const float score : scores.values<float>()) bits.push_back(score > 0.5);
    return bits;
  };
  EXPECT_THAT(predict(session), ElementsAre(false, true, true, false));
  const tf::Graph frozen;
  frozen.import_graph_def(v1::freeze_graph(v1::MetaGraphDef::read(prefix + ".meta"), prefix, {"Sigmoid"}));
  EXPECT_THAT(predict(tf::Session(frozen)), ElementsAre(false, true, true, false));
}

TEST_F(OutsideModels, ReferenceVariablesTrainWithOurOptimizer) {
  const auto building = tf::Graph().as_default();
  v1::import_meta_graph(model("xor.meta"));
  const tf::Tensor loss = tf::get_default_graph().get_tensor_by_name("loss:0");
  const tf::Variable w = v1::trainable_variables()[0];
  const tf::Operation ours =
      v1::GradientDescentOptimizer(tf::get_default_graph().get_tensor_by_name("train_op/learning_rate:0"))
          .minimize(loss);
  const auto after = [&](const tf::GraphElement& train) {
    const tf::Session session;
    session.run(v1::global_variables_initializer());
    for (const tf::Variable& v : v1::trainable_variables())
      session.run(v.assign(tf::reshape(tf::sin(tf::range(1.0, 1.0 + v.shape().num_elements())), v.shape())));
    for (int i = 0; i < 5; ++i)
      session.run(train, {{"Placeholder:0", {{0, 0}, {0, 1}, {1, 0}, {1, 1}}}, {"Placeholder_1:0", {0, 1, 1, 0}}});
    return session.run(w);
  };
  EXPECT_TRUE(is_close(after(ours), after("train_op"), 1e-6));
}

TEST_F(V1Saver, SparesACheckpointEverySoManyHours) {
  initialize();
  const auto stored = [](const v1::Saver& saver) {
    return v1::MetaGraphDef::from_bytes(saver.export_meta_graph().to_bytes()).saver_def().value();
  };
  EXPECT_EQ(stored(v1::Saver()).keep_checkpoint_every_n_hours, 10000);
  for (const double hours : {1.0, 0.0}) {
    v1::Saver imported(graph, stored(v1::Saver({.max_to_keep = 1, .keep_checkpoint_every_n_hours = hours})));
    const std::string first = imported.save(session, folder / "m", {.global_step = 1});
    const std::string second = imported.save(session, folder / "m", {.global_step = 2});
    EXPECT_THAT(imported.last_checkpoints(), ElementsAre(second));
    EXPECT_EQ(v1::checkpoint_exists(first), hours == 0);
  }
}

}  // namespace
