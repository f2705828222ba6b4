#include <filesystem>
#include <fstream>

#include "support/expect.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/keras/layers/dense.h"
#include "tfcpp/keras/layers/input.h"
#include "tfcpp/keras/layers/lookup.h"
#include "tfcpp/keras/preprocessing/text.h"
#include "tfcpp/keras/sequential.h"
#include "tfcpp/keras/utils/arrays.h"
#include "tfcpp/keras/utils/dataset_utils.h"
#include "tfcpp/ops/strings.h"

namespace {

namespace fs = std::filesystem;
namespace layers = tf::keras::layers;
namespace utils = tf::keras::utils;
using testing::ElementsAre;
using tf::Tensor;
using tf::testing::throws;
using Invalid = tf::InvalidArgumentError;
using NotYet = tf::FailedPreconditionError;

class Preprocessing : public testing::Test {
 protected:
  ~Preprocessing() override { fs::remove_all(folder); }

  std::string write(const std::string& name, const std::string& bytes) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << bytes;
    return folder / name;
  }

  const fs::path folder = fs::path(testing::TempDir()) / ("preprocessing" + std::to_string(getpid()));
};

std::vector<std::int64_t> numbers(const Tensor& tensor) { return tensor.to_vector<std::int64_t>(); }

TEST_F(Preprocessing, ALayerConnectsWithoutAVocabularyButDoesNotRun) {
  const auto layer = layers::string_lookup();
  const Tensor words = tf::constant({"b", "a", "b"});
  EXPECT_EQ(layer->compute_output_spec(tf::TensorSpec{{-1}, tf::string})[0], (tf::TensorSpec{{-1}, tf::int64}));
  EXPECT_THAT([&] { layer(words); }, throws<NotYet>("Call adapt"));
  EXPECT_THAT([&] { tf::function([&](const Tensor& x) { return layer(x); })(words); }, throws<Invalid>("Call adapt"));
  layer->adapt(words);
  EXPECT_THAT(numbers(layer(words)), ElementsAre(1, 2, 1));
  EXPECT_THAT([&] { layer(tf::constant(1)); }, throws<Invalid>("expected strings"));
  EXPECT_THAT([&] { layer->adapt(tf::data::Dataset::from_tensors(words, words)); }, throws<Invalid>("single tensors"));
  EXPECT_THAT([&] { layer->adapt(tf::data::Dataset::from_tensors(words).repeat()); }, throws<Invalid>("no end"));
}

TEST_F(Preprocessing, BadVocabulariesAreRefused) {
  EXPECT_THAT([] { layers::string_lookup({.vocabulary = {"a", "b", "a"}}); }, throws<Invalid>("'a' again"));
  EXPECT_THAT([] { layers::integer_lookup({.mask_token = 0, .vocabulary = {1, 0}}); }, throws<Invalid>("special"));
  EXPECT_THAT([] { layers::integer_lookup({.max_tokens = 2, .vocabulary = {1, 2}}); }, throws<Invalid>("max_tokens"));
  EXPECT_THAT([] { layers::integer_lookup({.vocabulary = {1}, .output_mode = "tf_idf"}); },
              throws<Invalid>("idf_weights"));
  const auto strict = layers::string_lookup({.num_oov_indices = 0, .vocabulary = {"a", "b"}, .output_mode = "count"});
  EXPECT_THAT(numbers(strict(tf::constant({"b", "b"}))), ElementsAre(0, 2));
  EXPECT_THAT([&] { strict(tf::constant({"a", "yak"})); }, throws<Invalid>("yak"));
  EXPECT_THAT([&] { strict->set_vocabulary(tf::constant({"a", "b", "c"})); }, throws<NotYet>("2 columns"));
}

TEST_F(Preprocessing, AVocabularyFileMayComeFromWindows) {
  const auto layer = layers::string_lookup();
  layer->load_vocabulary(write("words.txt", "\uFEFFa\r\nb c\r\n\r\n"));
  EXPECT_THAT(layer->get_vocabulary(), ElementsAre("[UNK]", "a", "b c"));
  EXPECT_THAT([&] { layers::integer_lookup()->load_vocabulary(write("numbers.txt", "1\nx")); },
              throws<Invalid>("line 2"));
}

TEST_F(Preprocessing, TextStepsMayBeFunctions) {
  const auto layer = layers::text_vectorization({
      .standardize = [](const Tensor& x) { return tf::strings::upper(x); },
      .split = [](const Tensor& x) { return tf::strings::split(x, {.sep = ";"}); },
      .vocabulary = {"A B", "C"},
  });
  EXPECT_THAT(numbers(layer(tf::constant({"c;a b", "d"}))), ElementsAre(3, 2, 1, 0));
  EXPECT_THAT([&] { layer->get_config(); }, throws<tf::UnimplementedError>("C++ function"));
  EXPECT_THAT([] { layers::text_vectorization({.split = "words"}); }, throws<Invalid>("whitespace"));
}

TEST_F(Preprocessing, BadOptionsAreRefused) {
  EXPECT_THAT([] { layers::discretization({.bin_boundaries = {2, 1}}); }, throws<Invalid>("rising"));
  EXPECT_THAT([] { layers::discretization({.num_bins = 3})(tf::constant(1.0)); }, throws<NotYet>("adapt"));
  EXPECT_THAT([] { layers::hashing(3, {.output_mode = "tf_idf"}); }, throws<Invalid>("multi_hot, count"));
  EXPECT_THAT([] { layers::text_vectorization({.ngrams = INT64_MAX}); }, throws<Invalid>("ngrams to be at most"));
  EXPECT_THAT([] { utils::to_categorical(tf::constant({1, 3}), 3); }, throws<Invalid>("from 0 to 2, got 3"));
  EXPECT_THAT([] { utils::pad_sequences({tf::zeros({2, 3}), tf::zeros({2, 4})}); }, throws<Invalid>("sequence 1"));
  EXPECT_THAT([] { utils::timeseries_dataset_from_array(tf::zeros({5}), 2, {.end_index = 6}); },
              throws<Invalid>("<= 5"));
}

TEST_F(Preprocessing, AModelLearnsFromAFolderOfTexts) {
  write("bad/1.txt", "A dull film.");
  write("good/1.txt", "A FINE film!");
  const auto samples = utils::text_dataset_from_directory(folder, {.label_mode = "binary", .verbose = false});
  const auto words = layers::text_vectorization({.output_mode = "multi_hot"});
  words->adapt(samples.map([](const Tensor& text, const Tensor& /*label*/) { return text; }));
  const auto model =
      tf::keras::sequential({tf::keras::input(tf::Shape(), {.dtype = tf::string}), words,
                             layers::dense(1, {.activation = "sigmoid", .kernel_initializer = "zeros"})});
  model->compile({.optimizer = "sgd", .loss = "binary_crossentropy"});
  model->fit(samples, {.epochs = 2, .verbose = 0});
  const Tensor scores = model->predict(tf::constant({"fine", "dull"}), {.verbose = 0});
  EXPECT_THAT((scores > 0.5).to_vector<bool>(), ElementsAre(true, false));
}

TEST_F(Preprocessing, FolderErrorsNameTheCause) {
  const auto read = [&](const utils::ImageDatasetOptions& options) {
    return [this, options] { utils::image_dataset_from_directory(folder, options).begin(); };
  };
  EXPECT_THAT(read({}), throws<tf::NotFoundError>(folder));
  write("loose.jpg", "");
  EXPECT_THAT(read({}), throws<tf::NotFoundError>("subfolders"));
  write("cats/page.jpg", "<html>");
  EXPECT_THAT(read({.verbose = false}), throws<Invalid>("cats/page.jpg"));
  EXPECT_THAT(read({.class_names = {"dogs"}}), throws<Invalid>("(cats), got 'dogs'"));
  EXPECT_THAT(read({.validation_split = 0.5, .subset = "training"}), throws<Invalid>("overlap"));
  EXPECT_THAT(read({.seed = 1, .validation_split = 0.5, .subset = "validation", .verbose = false}),
              throws<Invalid>("is no file"));
}

TEST_F(Preprocessing, TokenizerGeneratorsAreLazy) {
  tf::keras::preprocessing::text::Tokenizer tokenizer;
  EXPECT_THAT([&] { tokenizer.texts_to_sequences({"a"}); }, throws<NotYet>("fit_on_texts"));
  tokenizer.fit_on_texts({"b a a"});
  const auto endless = std::views::iota(0) | std::views::transform([](int i) { return i == 2 ? "B, c a" : ""; });
  const auto sequences = tokenizer.texts_to_sequences_generator(endless);
  EXPECT_THAT(sequences[2], ElementsAre(2, 1));
  EXPECT_EQ(tokenizer.sequences_to_texts_generator(sequences)[2], "b a");
}

}  // namespace
