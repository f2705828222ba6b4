#pragma once

#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/core/tensor.h"

/// Turns UTF-8 text into numbers outside a model. `layers::TextVectorization` does so inside one.
namespace tfcpp::keras::preprocessing::text {

inline constexpr const char* kPunctuation = "!\"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n";

struct WordSequenceOptions {
  /// The characters that count as `split`.
  std::string filters = kPunctuation;
  bool lower = true;
  std::string split = " ";
};
std::vector<std::string> text_to_word_sequence(const std::string& input_text, const WordSequenceOptions& options = {});

struct TokenizerOptions {
  /// Only words whose numbers are below this are kept.
  std::optional<int> num_words{};
  std::string filters = kPunctuation;
  bool lower = true;
  std::string split = " ";
  bool char_level = false;
  /// Stands for words that are unknown or not kept. Unset, they are dropped.
  std::optional<std::string> oov_token{};
  /// Splits a text, in place of `text_to_word_sequence`.
  std::function<std::vector<std::string>(const std::string&)> analyzer{};
};

struct MatrixModeSet {
  enum Value : std::uint8_t { binary, count, tfidf, freq };
  static constexpr std::array<std::string_view, 4> names{"binary", "count", "tfidf", "freq"};
  static constexpr std::string_view what = "mode";
};
using MatrixMode = Choice<MatrixModeSet>;

struct MatrixOptions {
  MatrixMode mode = MatrixMode::binary;
};

/// Numbers words from 1, the most frequent first.
class Tokenizer {
 public:
  using Texts = std::vector<std::string>;
  using Sequences = std::vector<std::vector<int>>;

  explicit Tokenizer(TokenizerOptions options = {}) : options_(std::move(options)) {}

  /// Adds these texts to those that it has counted, and numbers the words anew.
  void fit_on_texts(const Texts& texts);
  Sequences texts_to_sequences(const Texts& texts) const;
  Texts sequences_to_texts(const Sequences& sequences) const;
  /// The same as lazy views of any range. The tokenizer must outlive them.
  auto texts_to_sequences_generator(std::ranges::viewable_range auto&& texts) const {
    return std::views::transform(std::forward<decltype(texts)>(texts),
                                 [this](const std::string& one) { return encode(one); });
  }
  auto sequences_to_texts_generator(std::ranges::viewable_range auto&& sequences) const {
    return std::views::transform(std::forward<decltype(sequences)>(sequences),
                                 [this](const std::vector<int>& one) { return decode(one); });
  }
  /// A float64 row for each text, with a column for each word's number.
  Tensor texts_to_matrix(const Texts& texts, const MatrixOptions& options = {}) const;
  Tensor sequences_to_matrix(const Sequences& sequences, const MatrixOptions& options = {}) const;

  const std::map<std::string, int>& word_index() const { return word_index_; }
  const std::map<int, std::string>& index_word() const { return index_word_; }
  std::int64_t document_count() const { return document_count_; }

 private:
  struct Tally {
    std::size_t arrival = 0;
    std::int64_t count = 0;
    std::int64_t documents = 0;
    std::int64_t last_document = 0;
  };

  Texts words_of(const std::string& text) const;
  /// What stands for the word with this number, which is 0 if it is unknown. 0 is nothing.
  int kept(int number) const;
  std::vector<int> encode(const std::string& text) const;
  std::string decode(const std::vector<int>& sequence) const;
  double inverse_document_frequency(int number) const;

  TokenizerOptions options_;
  std::map<std::string, Tally> tallies_;
  std::map<std::string, int> word_index_;
  std::map<int, std::string> index_word_;
  std::int64_t document_count_ = 0;
};

}  // namespace tfcpp::keras::preprocessing::text
