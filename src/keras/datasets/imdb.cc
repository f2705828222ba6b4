#include <algorithm>

#include "keras/datasets/fetch.h"
#include "keras/datasets/pickle.h"
#include "tfcpp/core/file.h"
#include "tfcpp/core/zip.h"
#include "tfcpp/keras/config.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/numpy/random.h"

namespace tfcpp::keras::datasets::imdb {
namespace {

using Sequences = std::vector<std::vector<int>>;

/// The lists in a .npy file of objects, which is a header and then a pickle of the array.
Sequences read_lists(std::string_view npy) {
  const std::size_t header_end = npy.find('\n', 10);  // The header's length, in the first 10 bytes, may look like one.
  if (!npy.starts_with("\x93NUMPY") || header_end == std::string_view::npos)
    throw DataLossError("expected a .npy file of lists");
  const Pickle pickle(npy.substr(header_end + 1));
  Sequences lists;
  for (const Pickle::Value list : pickle.list(pickle.array(pickle.root()).elements))
    lists.push_back(pickle.integers(list));
  return lists;
}

/// The reviews that are short enough, in `order` and with their words renumbered, and their labels.
std::pair<Sequences, Tensor> arrange(Sequences reviews, const Tensor& labels, const Tensor& order,
                                     const LoadOptions& options) {
  if (labels.spec() != TensorSpec{{std::ssize(reviews)}, int64})
    throw DataLossError("expected an int64 label for each of ", reviews.size(), " reviews, got ", labels.spec());
  Sequences kept;
  std::vector<std::int64_t> kept_labels;
  for (const std::int64_t i : order.values<std::int64_t>()) {
    std::vector<int>& words = reviews[i];
    for (int& word : words) word += options.index_from;
    if (options.start_char) words.insert(words.begin(), *options.start_char);
    if (const int maxlen = options.maxlen.value_or(0); maxlen != 0 && std::ssize(words) >= maxlen) continue;
    kept.push_back(std::move(words));
    kept_labels.push_back(labels.values<std::int64_t>()[i]);
  }
  if (kept.empty()) throw InvalidArgumentError("no review is shorter than maxlen. Raise it");
  return {std::move(kept), Tensor::copy_of(kept_labels)};
}

void limit_words(Reviews& reviews, const LoadOptions& options) {
  int end = options.num_words.value_or(0);
  if (end == 0) {  // As in Python, the rarest word is then the first that is not kept.
    for (const Sequences* part : {&reviews.x_train, &reviews.x_test}) {
      for (const int word : std::views::join(*part)) end = std::max(end, word);
    }
  }
  const auto is_outside = [&](int word) { return word < options.skip_top || word >= end; };
  for (Sequences* part : {&reviews.x_train, &reviews.x_test}) {
    for (std::vector<int>& words : *part) {
      if (options.oov_char)
        std::ranges::replace_if(words, is_outside, *options.oov_char);
      else
        std::erase_if(words, is_outside);
    }
  }
}

}  // namespace

Reviews load_data(const LoadOptions& options) {
  const std::string path =
      fetch(kKerasOrigin, "imdb.npz", options,
            {.fname = options.path, .file_hash = "69664113be75683a8fe16e3ed0ab59fda8886cb3cd7ada244f7d9544e4676b9f"});
  const auto labels = np::load_npz(path, {"y_train", "y_test"});
  return detail::explaining("Cannot load", path, [&] {
    const detail::ZipReader archive(path, "Expected a .npz file");
    const Tensor& y_train = labels.at("y_train");
    const Tensor& y_test = labels.at("y_test");
    const auto orders = np::random::seeded_permutations(options.seed, {y_train.size(), y_test.size()});
    Reviews reviews;
    std::tie(reviews.x_train, reviews.y_train) =
        arrange(read_lists(archive.read("x_train.npy")), y_train, orders[0], options);
    std::tie(reviews.x_test, reviews.y_test) =
        arrange(read_lists(archive.read("x_test.npy")), y_test, orders[1], options);
    limit_words(reviews, options);
    return reviews;
  });
}

std::map<std::string, int> get_word_index(const FileOptions& options) {
  const std::string path = fetch(kKerasOrigin, "imdb_word_index.json", options,
                                 {.fname = options.path, .file_hash = "bfafd718b763782e994055a2d397834f"});
  return detail::explaining("Cannot load", path, [&] {
    const Config json = Config::parse(detail::read_file(path));
    std::map<std::string, int> ranks;
    for (std::size_t i = 0; i < json.keys().size(); ++i) ranks[json.keys()[i]] = static_cast<int>(json.at(i).as_int());
    return ranks;
  });
}

}  // namespace tfcpp::keras::datasets::imdb
