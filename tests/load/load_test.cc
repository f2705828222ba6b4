// tests/parity/test_load.py has the models that need Python to make them.

#include <fstream>

#include "support/expect.h"
#include "support/memory.h"
#include "support/models.h"
#include "support/process.h"
#include "tfcpp/autodiff/custom_gradient.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/load/layers.h"
#include "tfcpp/load/model.h"
#include "tfcpp/saving/module.h"
#include "tfcpp/saving/saved_model.h"
#include "tfcpp/v1/saver.h"
#include "tfcpp/v1/variables.h"

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using tf::detail::concat;
using tf::testing::growth;
using Invalid = tf::InvalidArgumentError;

std::span<const std::byte> bytes_of(const std::string& text) { return std::as_bytes(std::span(text)); }
tf::LoadedModel load_text(const std::string& text, const tf::LoadOptions& options = {}) {
  return tf::load(bytes_of(text), options);
}

std::string placeholder(const char* name, const char* dtype = "DT_FLOAT", const char* shape = "unknown_rank: true") {
  return concat("node { name: '", name, "' op: 'Placeholder' attr { key: 'dtype' value { type: ", dtype,
                " } } attr { key: 'shape' value { shape { ", shape, " } } } }");
}

std::string node(const char* name, const char* op, const char* inputs, const char* more = "") {
  return concat("node { name: '", name, "' op: '", op, "' input: [", inputs, "] ", more, " }");
}

std::string port(const char* side, const char* key, const std::string& tensor) {
  return concat(side, " { key: '", key, "' value { name: '", tensor, "' dtype: DT_FLOAT } }");
}

std::string signature(const char* key, const std::string& ports) {
  return concat("signature_def { key: '", key, "' value { ", ports, " } }");
}

std::string meta_graph(const char* tag, const std::string& content) {
  return concat("meta_graphs { meta_info_def { tags: '", tag, "' } ", content, " }");
}

/// Saves y = x w + b, with a second signature that adds one to b.
void save_linear(const std::string& folder, float bias = 10) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  const tf::Tensor x = tf::execute("Placeholder", {}, {{"dtype", tf::float32}, {"shape", tf::Shape{-1, 2}}}, {"x"})[0];
  const tf::Variable w({{1.F}, {2.F}}, {.name = "dense/w"});
  const tf::Variable b(bias, {.trainable = false, .name = "dense/b"});
  const tf::Tensor y = tf::add(tf::matmul(x, w, {.name = "product"}), b);
  const tf::Tensor bumped = b.assign_add(1);
  const tf::Session session(graph);
  session.run(tf::v1::global_variables_initializer());
  tf::v1::Saver saver;
  saver.save(session, folder + "/variables/variables", {.write_meta_graph = false, .write_state = false});
  const std::string signatures =
      signature("serving_default", port("inputs", "features", x.name()) + port("outputs", "y", y.name())) +
      signature("bump", port("outputs", "b", bumped.name()));
  std::ofstream(folder + "/saved_model.pbtxt") << meta_graph("serve", saver.export_meta_graph().to_text() + signatures);
}

/// Saves a model that looks words up in the asset `name`, and also returns them.
void save_vocabulary(const std::string& folder, const char* words, const char* name = "words.txt") {
  fs::create_directories(folder + "/assets");
  std::ofstream(folder + "/assets/words.txt") << words;
  const std::string nodes =
      placeholder("words", "DT_STRING") + placeholder("file", "DT_STRING") +
      node("table", "HashTableV2", "",
           "attr { key: 'key_dtype' value { type: DT_STRING } } attr { key: 'value_dtype' value { type: DT_INT64 } }"
           "attr { key: 'shared_name' value { s: 'vocabulary' } }") +
      node("fill", "InitializeTableFromTextFileV2", "'table', 'file'",
           "attr { key: 'key_index' value { i: -2 } } attr { key: 'value_index' value { i: -1 } }") +
      node("unknown", "Const", "",
           "attr { key: 'dtype' value { type: DT_INT64 } }"
           "attr { key: 'value' value { tensor { dtype: DT_INT64 int64_val: -1 } } }") +
      node("ids", "LookupTableFindV2", "'table', 'words', 'unknown'") + node("echo", "StringJoin", "'words'");
  const std::string ports =
      port("inputs", "words", "words:0") + port("outputs", "ids", "ids:0") + port("outputs", "echo", "echo:0");
  std::ofstream(folder + "/saved_model.pbtxt")
      << meta_graph("serve", concat("graph_def { ", nodes, " }", signature("serving_default", ports),
                                    "collection_def { key: 'legacy_init_op' value { node_list { value: 'fill' } } }",
                                    "asset_file_def { tensor_info { name: 'file:0' } filename: '", name, "' }"));
}

/// Its signatures multiply by `value` and by twice that, and none uses its third variable.
struct Scales : tf::Module {
  Scales(float value, const std::string& folder) {
    const tf::Variable first = register_variable("first", tf::Variable(value));
    const tf::Variable second = register_variable("second", tf::Variable(2 * value));
    register_variable("unused", tf::Variable(3 * value));
    const auto reverse = tf::custom_gradient(
        [](const tf::Tensor& x) { return std::pair(x + 0, [](const tf::Tensor& upstream) { return -upstream; }); });
    const auto times = [&](const tf::Variable& factor) {
      return tf::saved_model::signature([=](const tf::Tensor& x) { return reverse(x * factor); }, {{"x", {}}});
    };
    tf::saved_model::save(*this, folder, {.signatures = {{"serving_default", times(first)}, {"other", times(second)}}});
  }
};

class Load : public testing::Test {
 protected:
  Load() { save_linear(linear); }

  const TemporaryFolder folder;
  const std::string linear = folder / "linear";
  const tf::Tensor x = tf::constant({{1.F, 1.F}, {3.F, 0.F}});
};

TEST_F(Load, DescribesAndCallsAModel) {
  const tf::LoadedModel model = tf::load(linear);
  EXPECT_EQ(model.format(), "SavedModel (TensorFlow 1)");
  EXPECT_EQ(model.parameter_count(), 3);
  EXPECT_THAT(model.signature_keys(), ElementsAre("bump", "serving_default"));
  EXPECT_EQ(model.signature().inputs(), (tf::NamedSpecs{{"features", {{-1, 2}, tf::float32}}}));
  EXPECT_EQ(model.signature().outputs(), (tf::NamedSpecs{{"y", {{-1, 1}, tf::float32}}}));
  EXPECT_TRUE(is_close(model(x), {{13}, {13}}));
  EXPECT_TRUE(is_close(model({{"features", x}}).at("y"), {{13}, {13}}));
  EXPECT_EQ(model.signature().explain().plans.size(), 1U);

  const tf::Signature outlives_its_model = tf::load(linear + "/saved_model.pbtxt").signature();
  fs::remove_all(linear);
  on_threads(4, [&](int i) {
    EXPECT_TRUE(is_close(outlives_its_model(x * i), {{10 + 3 * i}, {10 + 3 * i}}));
    model.signature("bump")();
  });
  EXPECT_TRUE(is_close(model.variable("b").value(), 14));
}

TEST_F(Load, WrongCallsNameTheChoices) {
  const tf::LoadedModel model = tf::load(linear);
  EXPECT_THAT([&] { model(x[0]); }, throws<Invalid>("shape (None, 2), got (2,). Add the batch axis"));
  EXPECT_THAT([&] { model(tf::zeros({1, 3})); }, throws<Invalid>("'features' to have shape (None, 2), got (1, 3)"));
  EXPECT_THAT([&] { model(tf::cast(x, tf::float64)); }, throws<Invalid>("to be float32, got float64"));
  EXPECT_THAT([&] { model(tf::Tensor()); }, throws<Invalid>("undefined"));
  EXPECT_THAT(([&] { model({{"x", x}}); }), throws<Invalid>("no input 'x'. Its inputs are: 'features' (float32"));
  EXPECT_THAT(([&] { model({{"features", x}, {"features:0", x}}); }), throws<Invalid>("twice"));
  EXPECT_THAT([&] { model(tf::NamedTensors()); }, throws<Invalid>("needs the input 'features'"));
  EXPECT_THAT([&] { model.signature("bump")(x); }, throws<Invalid>("does not take one input"));
  EXPECT_THAT([&] { model.signature("serve"); }, throws<tf::NotFoundError>("It has: bump, serving_default"));
  EXPECT_THAT([&] { model.variable("kernel"); }, throws<tf::NotFoundError>("dense/w"));
}

TEST_F(Load, VariablesAreReadSetAndTuned) {
  const tf::LoadedModel model = tf::load(linear);
  ASSERT_EQ(model.variables().size(), 2U);
  ASSERT_EQ(model.trainable_variables().size(), 1U);
  const tf::Variable w = model.trainable_variables()[0];
  EXPECT_EQ(w.name(), "dense/w");
  model.variable("dense/b:0").assign(0);
  EXPECT_TRUE(is_close(model(x), {{3}, {3}}));
  EXPECT_TRUE(is_close(tf::load(linear)(x), {{13}, {13}}));

  const auto step = [&](const tf::Tensor& batch) {
    tf::GradientTape tape;
    w.assign_sub(tape.gradient(tf::reduce_sum(model(batch)), w));
  };
  step(x);
  EXPECT_TRUE(is_close(w.value(), {{-3}, {1}}));
  tf::function(step)(x);
  EXPECT_TRUE(is_close(model(x), {{-7}, {-21}}));
}

TEST_F(Load, PrunesAndFreezes) {
  const tf::LoadedModel model = tf::load(linear);
  EXPECT_TRUE(is_close(model.prune({"x:0"}, {"product"})({{"x", x}}).at("product"), {{3}, {3}}));
  EXPECT_TRUE(is_close(model.prune({"product"}, {"AddV2"})(tf::ones({1, 1})), {{11}}));
  EXPECT_THAT([&] { model.prune({}, {"product"}); }, throws<Invalid>("not inputs: x"));
  EXPECT_THAT([&] { model.prune({"ex:0"}, {"product"}); }, throws<tf::NotFoundError>("The graph has no node 'ex'"));
  EXPECT_THAT([&] { model.prune({"x"}, {"prod"}); }, throws<tf::NotFoundError>("Among its nodes are: product"));
  EXPECT_THAT([&] { model.prune({"x"}, {"product:1"}); }, throws<tf::NotFoundError>("has 1 outputs"));

  EXPECT_THAT([&] { model.prune({"x"}, {"^product"}); }, throws<Invalid>("a tensor's name"));

  model.variable("b").assign(20);
  const tf::LoadedModel frozen = load_text(model.signature().freeze().to_bytes());
  model.variable("b").assign(30);
  EXPECT_EQ(frozen.format(), "frozen graph");
  EXPECT_EQ(frozen.parameter_count(), 3);
  EXPECT_TRUE(is_close(frozen({{"features:0", x}}).at("y"), {{23}, {23}}));
  EXPECT_THAT([&] { model.signature("bump").freeze(); }, throws<tf::FailedPreconditionError>("AssignAddVariableOp"));
}

TEST_F(Load, NeverTakesValuesFromLaterFiles) {
  const std::string path = folder / "scales";
  const Scales original(1, path);
  const tf::LoadedModel overwritten = tf::load(path);
  const tf::LoadedModel deleted = tf::load(path);
  const auto expect_original = [](const tf::LoadedModel& model) {
    EXPECT_TRUE(is_close(model.signature("other")(tf::constant(1.F)), 2));
    EXPECT_TRUE(is_close(model.variable("second").value(), 2));
    EXPECT_THAT([&] { model.variable("unused"); }, throws<tf::Error>("files must stay as they were"));
  };
  const Scales later(10, path);
  expect_original(overwritten);
  EXPECT_TRUE(is_close(tf::load(path).variable("unused").value(), 30));
  fs::remove_all(path);
  expect_original(deleted);
}

TEST_F(Load, KeepsACustomGradientThatWeSaved) {
  const Scales saved(1, folder / "scales");
  const tf::LoadedModel model = tf::load(folder / "scales");
  tf::GradientTape tape;
  EXPECT_TRUE(is_close(tape.gradient(model(tf::constant(5.F)), model.variable("first")), -5));
}

TEST(LoadFormats, AFrozenGraphLacksItsCustomGradients) {
  const tf::LoadedModel model =
      load_text(placeholder("x") + node("y", "IdentityN", "'x'",
                                        "attr { key: 'T' value { list { type: DT_FLOAT } } }"
                                        "attr { key: '_gradient_op_type' value { s: 'CustomGradient-1' } }"));
  const tf::Tensor x = tf::constant(2.F);
  tf::GradientTape tape;
  tape.watch(x);
  const tf::Tensor y = model(x);
  EXPECT_TRUE(is_close(y, 2));
  EXPECT_THAT([&] { tape.gradient(y, x); }, throws<tf::NotFoundError>("'CustomGradient-1': it was not saved"));
}

TEST_F(Load, ChoosesTheHighestVersionAndTheTags) {
  save_linear(folder / "versions/9", 9);
  save_linear(folder / "versions/10", 100);
  fs::create_directories(folder / "versions/11");
  EXPECT_TRUE(is_close(tf::load(folder / "versions")(x), {{103}, {103}}));

  const auto applying = [](const char* op) {
    return "graph_def { " + placeholder("x") + node("y", op, "'x'") + " }" +
           signature("only", port("inputs", "x", "x:0") + port("outputs", "y", "y:0"));
  };
  const std::string both = meta_graph("train", applying("Square")) + meta_graph("serve", applying("Neg"));
  EXPECT_TRUE(is_close(load_text(both)(tf::constant(3.F)), -3));
  EXPECT_TRUE(is_close(load_text(both, {.tags = {"train"}})(tf::constant(3.F)), 9));
  EXPECT_THAT([&] { load_text(both, {.tags = {"gpu"}}); }, throws<tf::NotFoundError>("one of: {train}, {serve}"));
}

TEST_F(Load, MissingAndDamagedFilesAreNamed) {
  const auto load = [&] { tf::load(linear); };
  for (const std::string name : {"variables.data-00000-of-00001", "variables.index"}) {
    const fs::path file = linear + "/variables/" + name;
    fs::resize_file(file, fs::file_size(file) - 1);
    EXPECT_THAT(load, throws<tf::DataLossError>(name + "': it is cut short"));
    fs::remove(file);
    EXPECT_THAT(load, throws<tf::NotFoundError>(name));
  }
  const std::string text = tf::detail::read_file(linear + "/saved_model.pbtxt");
  EXPECT_THAT([&] { load_text(text); }, throws<tf::NotFoundError>("variables.index': it is not among the files"));
  fs::resize_file(linear + "/saved_model.pbtxt", text.size() / 2);
  EXPECT_THAT(load, throws<tf::DataLossError>("saved_model.pbtxt"));
  fs::remove(linear + "/saved_model.pbtxt");
  EXPECT_THAT(load, throws<tf::NotFoundError>("no saved_model.pb"));
  EXPECT_THAT([&] { tf::load(folder / "absent"); }, throws<tf::NotFoundError>("absent"));
  EXPECT_THAT([] { tf::load(tf::ModelFiles{{"model.pb", {}}}); }, throws<tf::NotFoundError>("got: model.pb"));
}

TEST(LoadFormats, OthersAreNamed) {
  EXPECT_THAT([] { load_text("PK\x03\x04...."); }, throws<Invalid>(".keras"));
  EXPECT_THAT([] { load_text("\x89HDF\r\n"); }, throws<Invalid>("its path"));
  EXPECT_THAT([] { load_text("....TFL3...."); }, throws<tf::DataLossError>("damaged"));
  EXPECT_THAT([] { load_text(""); }, throws<tf::DataLossError>("empty"));
  const std::string unfrozen = node("v", "VariableV2", "") + node("y", "Neg", "'v'");
  EXPECT_THAT([&] { load_text(unfrozen); }, throws<Invalid>("not frozen"));
}

TEST(LoadFormats, AFrozenGraphKeepsScalarsAndDropsDevices) {
  const tf::LoadedModel model = load_text(placeholder("x") + placeholder("flag", "DT_BOOL") + placeholder("unused") +
                                          node("y", "Neg", "'x', '^flag'", "device: '/job:ps/device:GPU:3'") +
                                          node("no", "LogicalNot", "'flag'"));
  const tf::NamedTensors outputs = model({{"x:0", tf::constant(2.F)}, {"flag", tf::constant(true)}});
  EXPECT_THAT(outputs, ElementsAre(testing::Key("no"), testing::Key("y")));
  EXPECT_TRUE(is_close(outputs.at("y"), tf::constant(-2.F)));
  EXPECT_TRUE(is_close(outputs.at("no"), tf::constant(false)));
  EXPECT_THAT([&] { model(tf::constant(2.F)); }, throws<Invalid>("Its outputs are: 'no'"));
}

TEST(LoadFormats, AnOldGraphMayUseARetiredOp) {
  const std::string graph = placeholder("x") + placeholder("one") +
                            node("y", "BatchNormWithGlobalNormalization", "'x', 'one', 'one', 'one', 'one'",
                                 "attr { key: 'variance_epsilon' value { f: 3 } } attr { key: "
                                 "'scale_after_normalization' value { b: true } }");
  const tf::NamedTensors inputs{{"x", 5 * tf::ones({1, 1, 1, 1})}, {"one", tf::ones({1})}};
  EXPECT_TRUE(
      is_close(load_text(graph + "versions { producer: 8 }")(inputs).at("y"), 3 * tf::ones({1, 1, 1, 1}), 1e-6));
  EXPECT_TRUE(is_close(load_text(graph)(inputs).at("y"), 3 * tf::ones({1, 1, 1, 1}), 1e-6));
}

TEST(LoadFormats, ASessionRunsOldControlFlowButNotUnderATape) {
  const tf::LoadedModel model = load_text(placeholder("x") + placeholder("flag", "DT_BOOL") +
                                          node("switch", "Switch", "'x', 'flag'") + node("no", "Neg", "'switch'") +
                                          node("yes", "Square", "'switch:1'") + node("y", "Merge", "'no', 'yes'"));
  const auto call = [&](bool flag) { return model({{"x", tf::constant(3.F)}, {"flag", tf::constant(flag)}}).at("y"); };
  EXPECT_TRUE(is_close(call(true), 9));
  EXPECT_TRUE(is_close(call(false), -3));
  EXPECT_THAT(model.signature().ops(), testing::Each(testing::Field(&tf::OpUse::native, false)));
  const tf::GradientTape tape;
  EXPECT_THAT([&] { call(true); }, throws<tf::UnimplementedError>("cannot be traced or differentiated"));
}

TEST_F(Load, EachLoadHasItsOwnTables) {
  save_vocabulary(folder / "words", "cat\ndog\n");
  const tf::LoadedModel first = tf::load(folder / "words");
  save_vocabulary(folder / "words", "dog\nbird\ncat\n");
  const tf::LoadedModel second = tf::load(folder / "words");
  fs::remove_all(folder / "words");
  const tf::Tensor words =
      tf::Tensor::copy_of(std::vector<std::string>{"cat", "", std::string("a\0\xFF", 3), std::string(100, 'x')});
  EXPECT_TRUE(is_close(first.signature().call(words).at("ids"), {0, -1, -1, -1}));
  EXPECT_TRUE(is_close(second.signature().call(words).at("ids"), {2, -1, -1, -1}));
  EXPECT_TRUE(is_close(first.signature().call(words).at("echo"), words));
  EXPECT_THAT([&] { first.signature().freeze(); }, throws<tf::FailedPreconditionError>("lookup table"));
}

TEST_F(Load, AssetsStayInsideTheFolder) {
  for (const char* name : {"../saved_model.pbtxt", "a/../../saved_model.pbtxt", linear.c_str()}) {
    save_vocabulary(folder / "words", "cat\n", name);
    EXPECT_THAT([&] { tf::load(folder / "words"); }, throws<Invalid>("inside the model's folder"));
  }
  save_vocabulary(folder / "words", "cat\n", "other.txt");
  EXPECT_THAT([&] { tf::load(folder / "words"); }, throws<tf::NotFoundError>("other.txt' is missing"));
}

TEST_F(Load, ALayerCallsAFunctionThatReadsAnAsset) {
  std::ofstream(folder / "factor.txt") << "3";
  tf::Module root;
  const auto file = root.register_module("file", tf::saved_model::Asset(folder / "factor.txt"));
  const auto scale = [&](const tf::Tensor& input) {
    return input * tf::execute("StringToNumber", tf::execute("ReadFile", {file.asset_path()}))[0];
  };
  const tf::saved_model::NamedFunction serve = tf::saved_model::signature(scale, {{"x", {{-1, 2}, tf::float32}}});
  tf::saved_model::save(root, folder / "scale",
                        {.signatures = {{"serving_default", serve}}, .functions = {{"serve", serve}}});
  EXPECT_TRUE(is_close(tf::keras::layers::tfsm_layer(folder / "scale")(x), {{3, 3}, {9, 0}}));
}

TEST(LoadCustomOps, NeedTheRightLibrary) {
  if (std::getenv("TFCPP_TENSORFLOW_LIBRARY") != nullptr)
    GTEST_SKIP() << "The ops are linked to the build's libtensorflow";
  in_new_process([] {
    const std::string graph = placeholder("x") + node("y", "TfcppTriple", "'x'");
    EXPECT_THAT([&] { load_text(graph); }, throws<tf::NotFoundError>("'TfcppTriple', which is not registered"));
    EXPECT_THAT([&] { load_text(graph, {.op_libraries = {MISMATCHED_OP}}); },
                throws<tf::NotFoundError>("undefined symbol: TF_FromAnotherVersion"));
    for (int i = 0; i < 2; ++i)
      EXPECT_TRUE(is_close(load_text(graph, {.op_libraries = {CUSTOM_OP}})(tf::constant({1.F, 2.F})), {3, 6}));
  });
}

TEST_F(OutsideModels, NativeOnesRunWithoutTensorflow) {
  in_new_process([] {
    setenv("TFCPP_TENSORFLOW_LIBRARY", "/no/such/library.so", 1);
    static const tf::LoadedModel kept_until_exit = tf::load(model("v1_half_plus_two"));
    EXPECT_TRUE(is_close(kept_until_exit(tf::ones({1, 1})), {{2.5}}));
    EXPECT_THAT(kept_until_exit.signature().ops(), testing::Each(testing::Field(&tf::OpUse::native, true)));
    EXPECT_TRUE(is_close(load_text(kept_until_exit.signature().freeze().to_bytes())(tf::ones({1, 1})), {{2.5}}));
    EXPECT_TRUE(is_close(tf::reduce_sum(tf::load(model("keras2_dense"))(tf::ones({1, 28, 28, 1}))), 1, 1e-6));
  });
}

TEST(LoadWithoutTensorflow, AnOpThatNeedsItIsNamed) {
  in_new_process([] {
    setenv("TFCPP_TENSORFLOW_LIBRARY", "/no/such/library.so", 1);
    const tf::LoadedModel model = load_text(placeholder("x") + node("y", "Cholesky", "'x'"));
    EXPECT_THAT(model.signature().ops(), ElementsAre(testing::FieldsAre("Cholesky", 1, false)));
    EXPECT_THAT([&] { model(tf::ones({1, 1})); }, throws<tf::FailedPreconditionError>("Cholesky needs libtensorflow"));
  });
}

TEST_F(Load, CallsAndLoadsLeaveMemoryFlat) {
  constexpr std::int64_t kSlack = 64 << 10;
  const tf::LoadedModel model = tf::load(linear);
  EXPECT_LT(growth(50'000, [&](int) { model(x); }), kSlack);
  // No op makes the batch, since that would fill the bounded cache of eager kernels.
  const auto on_new_shape = [&](int i) {
    tf::Tensor batch = tf::Tensor::uninitialized(tf::float32, {1 + i, 2});
    std::ranges::fill(batch.mutable_values<float>(), 0);
    model(batch);
  };
  EXPECT_LT(growth(1000, on_new_shape), kSlack);
  EXPECT_LT(growth(200, [&](int) { tf::load(linear)(x); }), kSlack);
  save_vocabulary(folder / "words", tf::detail::join(std::views::iota(0, 1000), "\n").c_str());
  EXPECT_LT(growth(200, [&](int) { tf::load(folder / "words").signature().call(tf::constant("7")); }), kSlack);
}

TEST_F(OutsideModels, LoadsLeaveMemoryFlat) {
  const auto recurrent = [](int) { tf::load(model("keras2_lstm"))(tf::ones({1, 5, 3})); };
  const auto in_session = [](int) { tf::load(model("v1_counter")).signature("incr_counter")(); };
  EXPECT_LT(growth(200, recurrent), 64 << 10);
  EXPECT_LT(growth(200, in_session), 128 << 10);
}

TEST_F(OutsideModels, EveryTruncationIsAnError) {
  const std::string whole = tf::detail::read_file(model("two_in_two_out/saved_model.pb"));
  for (std::size_t size = 1; size < whole.size(); size += 1 + size / 8)
    EXPECT_THROW(load_text(whole.substr(0, size)), tf::DataLossError) << size;
  EXPECT_EQ(tf::load(model("mini_xception.hdf5")).format(), "Keras model");
  EXPECT_THAT([] { tf::load(model("xor.meta")); }, throws<Invalid>("import_meta_graph"));
}

}  // namespace
