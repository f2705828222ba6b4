#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/preprocessing/text.h"
#include "tfcpp/ops/strings.h"

namespace tfcpp::keras::preprocessing::text {
namespace {

std::string lowered(const std::string& text) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) return absl::AsciiStrToLower(text);
  const Scope eager = init_scope();
  return strings::lower(text, {.encoding = "utf-8"}).item<std::string>();
}

std::vector<std::string_view> characters_of(std::string_view text) {
  const auto continues = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  std::vector<std::string_view> characters;
  for (const char* start = text.begin(); start != text.end(); start += characters.back().size())
    characters.emplace_back(start, std::find_if_not(start + 1, text.end(), continues));
  return characters;
}

}  // namespace

std::vector<std::string> text_to_word_sequence(const std::string& input_text, const WordSequenceOptions& options) {
  if (options.split.empty()) throw InvalidArgumentError("text_to_word_sequence: expected a split that is not empty");
  const std::string text = options.lower ? lowered(input_text) : input_text;
  std::string filtered;
  for (const std::string_view character : characters_of(text))
    filtered += options.filters.find(character) == std::string::npos ? character : options.split;
  return absl::StrSplit(filtered, options.split, absl::SkipEmpty());
}

Tokenizer::Texts Tokenizer::words_of(const std::string& text) const {
  if (options_.char_level) {
    const std::string cased = options_.lower ? lowered(text) : text;
    const std::vector<std::string_view> characters = characters_of(cased);
    return {characters.begin(), characters.end()};
  }
  if (options_.analyzer) return options_.analyzer(text);
  return text_to_word_sequence(text, {options_.filters, options_.lower, options_.split});
}

void Tokenizer::fit_on_texts(const Texts& texts) {
  for (const std::string& text : texts) {
    ++document_count_;
    for (const std::string& word : words_of(text)) {
      Tally& tally = tallies_.try_emplace(word, Tally{.arrival = tallies_.size()}).first->second;
      ++tally.count;
      if (std::exchange(tally.last_document, document_count_) != document_count_) ++tally.documents;
    }
  }
  std::map<std::pair<std::int64_t, std::size_t>, const std::string*> ranked;
  for (const auto& [word, tally] : tallies_) ranked[{-tally.count, tally.arrival}] = &word;
  word_index_.clear();
  index_word_.clear();
  int number = 0;
  if (options_.oov_token) word_index_[*options_.oov_token] = ++number;
  for (const std::string* word : std::views::values(ranked)) word_index_[*word] = ++number;
  for (const auto& [word, index] : word_index_) index_word_[index] = word;
}

int Tokenizer::kept(int number) const {
  const int limit = options_.num_words.value_or(0);
  if (number != 0 && (limit == 0 || number < limit)) return number;
  return options_.oov_token ? word_index_.at(*options_.oov_token) : 0;
}

std::vector<int> Tokenizer::encode(const std::string& text) const {
  if (word_index_.empty()) throw FailedPreconditionError("The Tokenizer knows no words. Call fit_on_texts first");
  std::vector<int> sequence;
  for (const std::string& word : words_of(text)) {
    const auto known = word_index_.find(word);
    if (const int number = kept(known == word_index_.end() ? 0 : known->second)) sequence.push_back(number);
  }
  return sequence;
}

std::string Tokenizer::decode(const std::vector<int>& sequence) const {
  if (word_index_.empty()) throw FailedPreconditionError("The Tokenizer knows no words. Call fit_on_texts first");
  std::vector<std::string_view> words;
  for (const int given : sequence) {
    if (const int number = kept(index_word_.contains(given) ? given : 0)) words.emplace_back(index_word_.at(number));
  }
  return absl::StrJoin(words, " ");
}

Tokenizer::Sequences Tokenizer::texts_to_sequences(const Texts& texts) const {
  const auto sequences = texts_to_sequences_generator(texts);
  return {sequences.begin(), sequences.end()};
}

Tokenizer::Texts Tokenizer::sequences_to_texts(const Sequences& sequences) const {
  const auto texts = sequences_to_texts_generator(sequences);
  return {texts.begin(), texts.end()};
}

double Tokenizer::inverse_document_frequency(int number) const {
  if (document_count_ == 0) throw FailedPreconditionError("The mode tfidf needs fit_on_texts first");
  const auto word = index_word_.find(number);
  const auto tally = word == index_word_.end() ? tallies_.end() : tallies_.find(word->second);
  const std::int64_t documents = tally == tallies_.end() ? 0 : tally->second.documents;
  return std::log(1 + (static_cast<double>(document_count_) / static_cast<double>(1 + documents)));
}

Tensor Tokenizer::texts_to_matrix(const Texts& texts, const MatrixOptions& options) const {
  return sequences_to_matrix(texts_to_sequences(texts), options);
}

Tensor Tokenizer::sequences_to_matrix(const Sequences& sequences, const MatrixOptions& options) const {
  std::int64_t width = options_.num_words.value_or(0);
  if (width == 0 && word_index_.empty())
    throw FailedPreconditionError("The Tokenizer has no size. Give it num_words, or call fit_on_texts first");
  if (width == 0) width = std::ssize(word_index_) + 1;
  Tensor matrix = Tensor::uninitialized(float64, {std::ssize(sequences), width});
  double* row = matrix.mutable_values<double>().data();
  std::fill_n(row, matrix.size(), 0);
  for (const std::vector<int>& sequence : sequences) {
    std::map<int, double> counts;
    for (const int number : sequence) {
      if (number < 0) throw InvalidArgumentError("sequences_to_matrix: expected numbers from 0, got ", number);
      if (number < width) ++counts[number];
    }
    for (const auto& [number, count] : counts) {
      row[number] = options.mode == MatrixMode::binary  ? 1
                    : options.mode == MatrixMode::count ? count
                    : options.mode == MatrixMode::freq  ? count / static_cast<double>(sequence.size())
                                                        : (1 + std::log(count)) * inverse_document_frequency(number);
    }
    row += width;
  }
  return matrix;
}

}  // namespace tfcpp::keras::preprocessing::text
