#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/core/tensor.h"

/// Each data set is downloaded once, to the files that Python's Keras keeps in `utils::keras_home()`.
namespace tfcpp::keras::datasets {

/// The uint8 array in an IDX file, the format of MNIST. The file may be gzipped.
Tensor read_idx(const std::string& path);

/// Images and their class numbers, all uint8.
struct LabelledImages {
  Tensor x_train;
  Tensor y_train;
  Tensor x_test;
  Tensor y_test;
};

/// Checksums to expect in place of the published ones, by the files' names at their origin.
using FileHashes = std::map<std::string, std::string>;

struct SourceOptions {
  /// The URL of a folder that mirrors the data set's files. Empty, it is the one that Keras uses.
  std::string origin{};
  FileHashes file_hashes{};
};

struct FileOptions {
  /// The file's name in the cache. Empty, it is the one at the origin.
  std::string path{};
  std::string origin{};
  FileHashes file_hashes{};
};

namespace mnist {
LabelledImages load_data(const FileOptions& options = {});
}

namespace fashion_mnist {

LabelledImages load_data(const SourceOptions& options = {});
/// The folder in which Keras's cache or Debian's `dataset-fashion-mnist` has the data set, if either does.
std::optional<std::string> find_installed();
/// Reads the data set's four files from `folder`.
LabelledImages read_folder(const std::string& folder);

}  // namespace fashion_mnist

namespace cifar10 {
/// The images are in the order of `backend::image_data_format`, and the labels are columns.
LabelledImages load_data(const SourceOptions& options = {});
}  // namespace cifar10

namespace imdb {

struct LoadOptions {
  std::string path{};
  /// Only words whose numbers are from `skip_top` up to below this are kept.
  std::optional<int> num_words{};
  int skip_top = 0;
  /// Reviews of this length or more are left out.
  std::optional<int> maxlen{};
  std::int64_t seed = 113;
  std::optional<int> start_char = 1;
  /// Stands for a word that is not kept. Unset, such words are dropped.
  std::optional<int> oov_char = 2;
  /// Is added to each word's rank.
  int index_from = 3;
  std::string origin{};
  FileHashes file_hashes{};
};

/// Reviews as numbers of words, for `utils::pad_sequences`, and int64 labels: 1 for a positive review.
struct Reviews {
  std::vector<std::vector<int>> x_train;
  Tensor y_train;
  std::vector<std::vector<int>> x_test;
  Tensor y_test;
};

Reviews load_data(const LoadOptions& options = {});
/// Each word's rank by frequency, from 1.
std::map<std::string, int> get_word_index(const FileOptions& options = {});

}  // namespace imdb
}  // namespace tfcpp::keras::datasets
