#include <filesystem>
#include <fstream>
#include <future>

#include "common.h"
#include "keras/saving/hdf5.h"

namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using keras::datasets::read_idx;

class Files : public ::testing::Test {
 protected:
  Files() { fs::create_directories(folder); }
  ~Files() override { fs::remove_all(folder); }

  std::string write(const std::string& bytes, const fs::path& name = "data") const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }

  fs::path folder = fs::path(::testing::TempDir()) / ("tfcpp_keras_" + std::to_string(getpid()));
  std::string weights = folder / "model.weights.h5";
};

keras::Handle<keras::Model> network(const char* optimizer = "adam", int outputs = 1) {
  const auto model = keras::sequential({keras::input({2}), layers::dense(3), layers::dense(outputs)});
  model->compile({optimizer, "mse"});
  return model;
}

void train(const keras::Handle<keras::Model>& model) {
  model->fit(tf::constant({{1.0, 2.0}}), tf::constant({3.0}), {.epochs = 3, .verbose = 0});
}

TEST_F(Files, TrainingResumesExactly) {
  const auto original = network();
  train(original);
  original->save_weights(weights);
  const auto resumed = network();
  resumed->load_weights(weights);
  train(original);
  train(resumed);
  EXPECT_TRUE(same_values(resumed->get_weights(), original->get_weights()));
}

TEST_F(Files, AnotherOptimizersStateIsPassedOverWithAWarning) {
  const auto original = network("rmsprop");
  train(original);
  original->save_weights(weights);
  const auto other = network();
  other->compile({keras::optimizers::sgd({.momentum = 0.9}), "mse"});  // Its state has the same shapes.
  ::testing::internal::CaptureStderr();
  other->load_weights(weights);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("another kind"));
  EXPECT_TRUE(same_values(other->get_weights(), original->get_weights()));
  EXPECT_TRUE(is_close(other->optimizer()->iterations(), 0));
}

TEST_F(Files, AFailedLoadIsSilentAndChangesNoWeight) {
  const auto model = network("adam", 2);
  const auto before = model->get_weights();
  const auto load = [&] { model->load_weights(weights); };
  ::testing::internal::CaptureStderr();
  EXPECT_THAT(load, throws<tf::NotFoundError>(weights));
  network()->save_weights(weights);
  EXPECT_THAT(load, throws<Invalid>("to have shape (3, 2), got (3, 1)"));
  fs::resize_file(weights, fs::file_size(weights) / 2);
  EXPECT_THAT(load, throws<tf::DataLossError>(weights));
  EXPECT_THAT([&] { model->load_weights(write("text")); }, throws<tf::DataLossError>("HDF5"));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  EXPECT_TRUE(same_values(model->get_weights(), before));
}

TEST_F(Files, AFailedLoadChangesNoIdfWeights) {
  struct Lookups : keras::Model {
    Lookups(const keras::Handle<keras::Layer>& a, const keras::Handle<keras::Layer>& b) {
      add_weight({1}, {.initializer = "zeros"});
      register_layer("a", a);
      register_layer("b", b);
    }
  };
  const auto lookup = [](const std::vector<std::int64_t>& tokens, double weight) {
    return layers::integer_lookup(
        {.vocabulary = tokens, .idf_weights = std::vector<double>(tokens.size(), weight), .output_mode = "tf_idf"});
  };
  const Lookups saved(lookup({1, 2}, 5), lookup({1, 2}, 5));
  saved.save_weights(weights);
  const auto first = lookup({1, 2}, 7);
  Lookups wider(first, lookup({1, 2, 3}, 7));
  EXPECT_THAT([&] { wider.load_weights(weights); }, throws<Invalid>("idf_weights of shape"));
  EXPECT_THAT(first->idf_weights().to_vector<float>(), ElementsAre(7, 7, 7));
  Lookups same(first, lookup({1, 2}, 7));
  same.load_weights(weights);
  EXPECT_THAT(first->idf_weights().to_vector<float>(), ElementsAre(5, 5, 5));
}

TEST_F(Files, AFailedSaveLeavesTheOldFileAndNothingElse) {
  struct Unsavable : keras::Model {
    Unsavable() { add_weight({1}, {.initializer = "zeros", .dtype = tf::complex64}); }
    tf::Tensor call(const tf::Tensor& x, const keras::CallOptions& /*options*/) override { return x; }
  } unsavable;
  const auto unbuilt = keras::sequential({layers::dense(1)});
  EXPECT_THAT([&] { unbuilt->save_weights(weights); }, throws<tf::FailedPreconditionError>("call it once"));
  const auto model = network();
  model->save_weights(weights);
  EXPECT_THAT([&] { unsavable.save_weights(weights); }, throws<tf::UnimplementedError>("got complex64"));
  EXPECT_THAT([&] { model->save_weights(folder / "model.h5"); }, throws<Invalid>("ends in .weights.h5"));
  EXPECT_THAT([&] { model->save_weights(folder / "no/a.weights.h5"); }, throws<tf::NotFoundError>("no/a.weights.h5"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  const auto reloaded = network();
  reloaded->load_weights(weights);
  EXPECT_TRUE(same_values(reloaded->get_weights(), model->get_weights()));
}

TEST_F(Files, AWholeModelResumesExactly) {
  const auto original = network();
  train(original);
  keras::save_model(original, folder / "model.keras");
  const auto resumed = keras::load_model(folder / "model.keras");
  train(original);
  train(resumed);
  EXPECT_TRUE(same_values(resumed->get_weights(), original->get_weights()));
  EXPECT_FALSE(keras::load_model(folder / "model.keras", {.compile = false})->compiled());
  EXPECT_THAT([&] { keras::load_model(write("text")); }, throws<tf::Error>(".keras or .h5"));
}

TEST_F(Files, OperationsAreSavedButAreNoLayers) {
  const keras::KerasTensor x = keras::input({2});
  const auto dense = layers::dense(2, {.kernel_initializer = "ones"});
  keras::model(x, x + 2 * dense(x))->save(folder / "model.keras");
  const auto model = keras::load_model(folder / "model.keras");
  EXPECT_EQ(model->layers().size(), 2);
  EXPECT_TRUE(is_close(model(tf::constant({{1.0, 2.0}})), tf::constant({{7.0, 8.0}})));
  EXPECT_THAT([&] { keras::ops::apply("FFT", {x}); }, throws<tf::UnimplementedError>("keras::ops::names"));
  EXPECT_THAT([&] { keras::ops::apply("Max", {x}, keras::Config::dict({{"initial", 1}})); },
              throws<tf::UnimplementedError>("'initial'"));
}

TEST_F(Files, ACellsActivationsAreWherePythonPutsThem) {
  const auto model = keras::sequential(
      {keras::input({3, 1}), layers::lstm(2, {.activation = layers::prelu(), .recurrent_activation = layers::prelu()}),
       layers::reshape({2, 1}), layers::rnn(layers::gru_cell(2, {.activation = layers::prelu()}))});
  model->save_weights(weights);
  const keras::Hdf5File file(weights);
  EXPECT_TRUE(file.has("/layers/lstm/activation/vars/0"));
  EXPECT_TRUE(file.has("/layers/lstm/cell/recurrent_activation/vars/0"));
  EXPECT_TRUE(file.has("/layers/rnn/cell/activation/vars/0"));

  for (const tf::Variable& weight : model->weights()) weight.assign(tf::ones(weight.shape()));
  model->save(folder / "model.keras");
  EXPECT_EQ(model->weights().size(), 9);
  EXPECT_TRUE(same_values(keras::load_model(folder / "model.keras")->get_weights(), model->get_weights()));
}

TEST_F(Files, StringWeightsAreKept) {
  struct Words : keras::Model {
    tf::Variable words = add_weight({2}, {.initializer = "zeros", .dtype = tf::string, .trainable = false});
  };
  const Words saved;
  Words loaded;
  saved.words.assign(tf::constant({"", "été"}));
  saved.save_weights(weights);
  loaded.load_weights(weights);
  EXPECT_THAT(loaded.words.value().to_vector<std::string>(), ElementsAre("", "été"));
}

TEST_F(Files, ThreadsSaveAndLoadAtOnce) {
  const auto model = network();
  std::array<std::future<bool>, 4> results;
  for (auto& result : results) {
    result = std::async(std::launch::async, [&] {
      const auto copy = network();
      model->save_weights(weights);
      copy->load_weights(weights);
      return same_values(copy->get_weights(), model->get_weights());
    });
  }
  for (auto& result : results) EXPECT_TRUE(result.get());
}

TEST_F(Files, IdxIsReadAndChecked) {
  const std::string header = "\0\0\x08\x02\0\0\0\x02\0\0\0\x02"s;
  EXPECT_TRUE(is_close(read_idx(write(header + "\1\2\3\xff")), tf::constant({{1, 2}, {3, 255}}, {.dtype = tf::uint8})));
  EXPECT_THAT([&] { read_idx(write(header + "\1")); }, throws<tf::DataLossError>("expected 4 bytes of data, got 1"));
  EXPECT_THAT([&] { read_idx(write(header + "12345")); }, throws<tf::DataLossError>("more data"));
  EXPECT_THAT([&] { read_idx(write("\0\0\x08\x01\xff\xff\xff\xff"s)); }, throws<tf::DataLossError>("too short"));
  EXPECT_THAT([&] { read_idx(write("<html>")); }, throws<Invalid>("IDX file"));
  EXPECT_THAT([&] { read_idx(folder / "absent"); }, throws<tf::NotFoundError>("absent"));
}

TEST_F(Files, FashionMnistIsFoundInKerasCacheAndChecked) {
  namespace fashion_mnist = keras::datasets::fashion_mnist;
  const std::string one_image = "\0\0\x08\x03\0\0\0\x01\0\0\0\x1c\0\0\0\x1c"s + std::string(28 * 28, '\7');
  // From Python's gzip.compress: an IDX vector that holds a 9.
  const std::string one_label =
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x63\x60\xe0\x60\x64\x60\x60\x60\xe4\x04\x00\x89\x00\x7d\x7e\x09\x00\x00\x00"s;
  const std::string cache = folder / "datasets/fashion-mnist";
  fs::create_directories(cache);
  for (const char* part : {"/train", "/t10k"}) {
    write(one_image, cache + part + "-images-idx3-ubyte.gz");
    write(one_label, cache + part + "-labels-idx1-ubyte.gz");
  }
  setenv("KERAS_HOME", folder.c_str(), 1);
  EXPECT_EQ(fashion_mnist::find_installed(), cache);
  unsetenv("KERAS_HOME");

  const auto load = [&] { return fashion_mnist::read_folder(cache); };
  EXPECT_EQ(load().x_train.shape(), tf::Shape({1, 28, 28}));
  EXPECT_EQ(load().y_test.item<std::uint8_t>(), 9);
  write(one_label.substr(0, one_label.size() - 4), cache + "/t10k-labels-idx1-ubyte.gz");
  EXPECT_THAT(load, throws<tf::DataLossError>("t10k-labels"));
  write(one_label, cache + "/train-images-idx3-ubyte.gz");
  EXPECT_THAT(load, throws<Invalid>("images of 28 by 28"));
}

TEST(Json, ARepeatedKeyHasItsFirstPlaceAndItsLastValue) {
  EXPECT_EQ(keras::Config::parse(R"({"a": 1, "b": {"a": 2, "a": [3]}, "a": 4, "c": {}})").to_json(),
            R"({"a": 4, "b": {"a": [3]}, "c": {}})");
}

TEST(Plots, ExplainBadArguments) {
  using keras::utils::plot_history;
  using keras::utils::plot_model;
  EXPECT_THAT([] { plot_model(keras::sequential(), {.to_file = "a.png"}); }, throws<Invalid>(".svg, .dot or .gv"));
  EXPECT_THAT([] { plot_model(keras::sequential()); }, throws<tf::FailedPreconditionError>("not built"));
  EXPECT_THAT([] { plot_history({}); }, throws<Invalid>("empty"));
  EXPECT_THAT([] { plot_history({{0, 1}, {{"val_loss", {1}}}}); }, throws<Invalid>("validation_freq"));
}

}  // namespace
