// The C++ half of test_keras_data.py. keras_data PART FOLDER [URL HASH...] writes its results to FOLDER/out.npz.
#include <iostream>

#include "tfcpp/keras/datasets.h"
#include "tfcpp/keras/layers/input.h"
#include "tfcpp/keras/layers/lookup.h"
#include "tfcpp/keras/preprocessing/text.h"
#include "tfcpp/keras/sequential.h"
#include "tfcpp/keras/utils/arrays.h"
#include "tfcpp/keras/utils/dataset_utils.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/saving/saved_model.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace datasets = keras::datasets;
namespace layers = keras::layers;
namespace utils = keras::utils;
using tf::Tensor;
using tf::data::Dataset;

namespace {

std::map<std::string, Tensor> results;

/// Results are numbered in the order that they come.
void keep(const Tensor& value) { results[std::to_string(results.size())] = value; }
void keep(const std::vector<std::string>& words) { keep(Tensor::copy_of(words)); }
void keep(const std::vector<std::vector<int>>& lists) { keep(utils::pad_sequences(lists, {.value = -1})); }
void keep(const std::tuple<Tensor, Tensor>& pair) {
  keep(std::get<0>(pair));
  keep(std::get<1>(pair));
}
void keep(const std::map<std::string, int>& ranks) {
  keep(Tensor::copy_of(std::views::keys(ranks)));
  keep(Tensor::copy_of(std::views::values(ranks)));
}
template <class T>
void keep(const tf::data::DatasetOf<T>& dataset) {
  for (int epoch = 0; epoch < 2; ++epoch) {
    for (const T& element : dataset) keep(element);
  }
}
void keep(const utils::DirectoryDataset& dataset) {
  keep(dataset.class_names);
  keep(utils::LabelledDataset(dataset));
}
void keep_parts(const auto& set) {
  keep(set.x_train);
  keep(set.y_train);
  keep(set.x_test);
  keep(set.y_test);
}

void load_data_sets(const std::string& origin, const datasets::FileHashes& hashes) {
  keep_parts(datasets::mnist::load_data({.origin = origin, .file_hashes = hashes}));
  keep_parts(datasets::fashion_mnist::load_data({origin, hashes}));
  keep_parts(datasets::cifar10::load_data({origin, hashes}));
  keras::backend::set_image_data_format("channels_first");
  keep_parts(datasets::cifar10::load_data({origin, hashes}));
  for (datasets::imdb::LoadOptions options : std::vector<datasets::imdb::LoadOptions>{
           {},
           {.num_words = 300, .skip_top = 10, .maxlen = 9, .seed = 5},
           {.path = "other.npz", .num_words = 500, .start_char = {}, .oov_char = {}, .index_from = 0}}) {
    options.origin = origin;
    options.file_hashes = hashes;
    keep_parts(datasets::imdb::load_data(options));
  }
  keep(datasets::imdb::get_word_index({.origin = origin, .file_hashes = hashes}));
}

void read_folders(const std::string& folder) {
  const auto images = [&](const utils::ImageDatasetOptions& options) {
    return utils::image_dataset_from_directory(folder, options);
  };
  keep(images({.batch_size = 1, .image_size = {5, 7}, .seed = 1}));
  keep(images({.image_size = 4, .seed = 1}).file_paths);
  keep(images({.label_mode = "categorical",
               .color_mode = "rgba",
               .image_size = {4, 9},
               .seed = 2,
               .validation_split = 0.3,
               .subset = "training",
               .interpolation = "nearest",
               .crop_to_aspect_ratio = true}));
  keep(images({.label_mode = "binary",
               .class_names = {"größe", "b"},
               .color_mode = "grayscale",
               .batch_size = {},
               .image_size = {8, 3},
               .shuffle = false,
               .validation_split = 0.5,
               .subset = "validation",
               .follow_links = true,
               .pad_to_aspect_ratio = true,
               .data_format = "channels_first"}));
  keep(images({.label_mode = "none", .image_size = 3, .seed = 3}).as<Tensor>());
  keep(utils::text_dataset_from_directory(folder, {.batch_size = 4, .seed = 4}));
  keep(utils::text_dataset_from_directory(
      folder, {.labels = {5, 3, 3, 5, 5, 10, 3, 3, 3, 5, 5, 3, 10, 5, 5, 3}, .max_length = 3, .seed = 5}));
}

void prepare_arrays(const std::map<std::string, Tensor>& given) {
  const Tensor& series = given.at("series");
  keep(utils::timeseries_dataset_from_array(series, series(tf::slice(5, 30), 0), 5,
                                            {.batch_size = 2, .shuffle = true, .seed = 1}));
  keep(utils::timeseries_dataset_from_array(
      series, series, 4,
      {.sequence_stride = 3, .sampling_rate = 2, .batch_size = {}, .start_index = 2, .end_index = 33}));
  keep(utils::timeseries_dataset_from_array(series, 38));
  keep(utils::pad_sequences({{1, 2, 3}, {}, {4}}));
  keep(utils::pad_sequences({{1, 2, 3}, {4}}, {.maxlen = 2, .dtype = tf::float64, .padding = "post", .value = 0.1}));
  keep(utils::pad_sequences({series, series[tf::slice(0, 2)]},
                            {.maxlen = 4, .dtype = tf::float32, .truncating = "post"}));
  keep(utils::to_categorical(tf::constant({{2}, {0}})));
  keep(utils::to_categorical(tf::constant({{2, 1}}), 4));
}

void tokenize(const std::vector<std::string>& texts) {
  namespace text = keras::preprocessing::text;
  keep(text::text_to_word_sequence(texts[0]));
  keep(text::text_to_word_sequence(texts[0], {.filters = "ö,", .lower = false, .split = "at"}));
  for (const text::TokenizerOptions& options : std::vector<text::TokenizerOptions>{
           {}, {.num_words = 5, .oov_token = "<?>"}, {.num_words = 9, .char_level = true}}) {
    text::Tokenizer tokenizer(options);
    tokenizer.fit_on_texts({texts[0]});
    tokenizer.fit_on_texts({texts[1], texts[2]});
    keep(tokenizer.word_index());
    keep(Tensor::copy_of(std::views::values(tokenizer.index_word())));
    keep(tokenizer.texts_to_sequences(texts));
    keep(tokenizer.sequences_to_texts({{1, 0, 2, 7, 99}, {3}}));
    for (const char* mode : {"binary", "count", "tfidf", "freq"}) keep(tokenizer.texts_to_matrix(texts, {mode}));
  }
}

void adapt_layers(const std::map<std::string, Tensor>& given, const std::string& folder) {
  const Tensor& texts = given.at("texts");
  const auto batches = Dataset::from_tensor_slices(texts).batch(3);
  const auto weighted = layers::text_vectorization({.max_tokens = 12, .ngrams = 2, .output_mode = "tf_idf"});
  weighted->adapt(batches);
  keep(weighted->get_vocabulary());
  keep(batches.map([&](const Tensor& batch) { return weighted(batch); }, {.num_parallel_calls = 2}));
  const auto plain = layers::text_vectorization();
  plain->adapt(Dataset::from_tensor_slices(texts));
  keep(Dataset::from_tensor_slices(texts).map([&](const Tensor& one) { return plain(one); }));

  const auto numbers = layers::integer_lookup({.mask_token = 0, .output_mode = "tf_idf"});
  numbers->adapt(tf::cast(given.at("series") * 3, tf::int32));
  keep(Tensor::copy_of(numbers->get_vocabulary({.include_special_tokens = false})));
  keep(numbers->idf_weights());
  for (const int bins : {3, 10}) {
    const auto layer = layers::discretization({.num_bins = bins, .epsilon = 0.06});
    layer->adapt(given.at("series"));
    keep(Tensor::copy_of(layer->bin_boundaries()));
    layer->adapt(Dataset::from_tensor_slices(given.at("series")).batch(7));
    keep(Tensor::copy_of(layer->bin_boundaries()));
  }

  // A line break is a token here, and no line of an asset can hold it.
  const auto letters = layers::text_vectorization({.split = "character", .output_mode = "tf_idf"});
  letters->adapt(texts);
  const auto model = keras::sequential({keras::input(tf::Shape(), {.dtype = tf::string}), letters});
  model->save(folder + "/letters.keras");
  const auto serve = tf::saved_model::signature(model, {{"x", {{-1}, tf::string}}});
  tf::saved_model::save(model, folder + "/letters", {.functions = {{"serve", serve}}});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string part = argv[1];
  const std::string folder = argv[2];
  if (part == "data_sets") {
    datasets::FileHashes hashes;
    for (int i = 4; i + 1 < argc; i += 2) hashes[argv[i]] = argv[i + 1];
    load_data_sets(argv[3], hashes);
  } else if (part == "folders") {
    read_folders(folder);
  } else {
    const auto given = tf::np::load_npz(folder + "/in.npz");
    if (part == "arrays") prepare_arrays(given);
    if (part == "tokenizer") tokenize(given.at("texts").to_vector<std::string>());
    if (part == "adapt") adapt_layers(given, folder);
  }
  tf::np::savez(folder + "/out.npz", results);
} catch (const tf::Error& error) {
  std::cout << "error: " << error.what();
}
