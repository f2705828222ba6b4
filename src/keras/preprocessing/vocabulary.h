#pragma once

#include <atomic>
#include <unordered_map>
#include <variant>

#include "tfcpp/keras/layers/lookup.h"

namespace tfcpp::keras::layers {

using Token = std::variant<std::int64_t, std::string>;
using Tokens = std::vector<Token>;

/// The elements of a tensor of strings or numbers.
Tokens tokens_in(const Tensor& tensor);

/// How often each token occurs, and in how many documents.
struct TokenCounts {
  struct Tally {
    std::int64_t count = 0;
    std::int64_t documents = 0;
    std::int64_t last_document = 0;
  };

  /// Each item of the first axis is a document, and a vector or a scalar is just one.
  void add(const RaggedTensor& batch);

  std::unordered_map<Token, Tally> tallies;
  std::int64_t documents = 0;
};

/// The tokens of a lookup layer. It searches sorted constants and has no table, so it can be traced, mapped and
/// exported like any arithmetic.
class Vocabulary {
 public:
  /// As in `IntegerLookupOptions`.
  struct Rules {
    std::optional<std::int64_t> max_tokens;
    std::int64_t num_oov_indices;
    std::optional<Token> mask_token;
    Token oov_token;
    bool invert;
    OutputMode output_mode;
    bool pad_to_max_tokens;
    OovMethod oov_method;
    Salt salt;
  };

  /// `tokens` may be empty.
  Vocabulary(Rules rules, const Tokens& tokens, const std::vector<double>& idf_weights);

  DType dtype() const { return std::holds_alternative<std::string>(rules_.oov_token) ? string : int64; }
  /// `values` in that dtype. Strings and numbers do not convert.
  Tensor as_tokens(const Tensor& values) const;
  std::int64_t size() const { return std::ssize(tokens_); }
  Tokens tokens(bool with_special) const;
  void assign(const Tokens& tokens, const std::vector<double>& idf_weights);
  void learn(const TokenCounts& counts);

  /// The numbers of tokens, or the reverse.
  Tensor look_up(const Tensor& inputs) const;
  /// Those numbers in the output mode. `ignored()` stands for no token.
  Tensor encode(const Tensor& numbers) const;
  std::int64_t ignored() const { return rules_.output_mode == OutputMode::integer ? 0 : INT32_MAX; }

  /// The tokens of a text with one on each line.
  Tokens parse(std::string_view lines) const;
  const Tensor& idf_weights() const { return idf_weights_; }
  /// What `restore_idf_weights` would keep of `weights`. Throws if they do not fit.
  Tensor checked_idf_weights(const Tensor& weights) const;
  void restore_idf_weights(const Tensor& weights);
  void write_config(Config& config) const;
  /// Takes what a config says of the size, for the shapes of a model whose assets are loaded later.
  void expect_size(std::int64_t size);
  Layer::Assets save_assets() const;
  void load_assets(const Layer::Assets& assets);

 private:
  bool is_set() const { return keys_.defined(); }
  bool is_weighted() const { return rules_.output_mode == OutputMode::tf_idf; }
  std::int64_t oov_start() const { return rules_.mask_token && rules_.output_mode == OutputMode::integer ? 1 : 0; }
  std::int64_t first_word() const { return oov_start() + rules_.num_oov_indices; }
  std::int64_t width_for(std::int64_t size) const;
  bool starts_with_special(const Tokens& tokens) const;
  bool goes_in_config() const;
  Tensor to_tensor(const Tokens& tokens, const Shape& shape) const;
  void set_words(const Tokens& words);
  void set_weights(std::vector<double> weights);
  Tensor numbers_of(const Tensor& tokens) const;
  Tensor unknown_numbers(const Tensor& tokens) const;

  Rules rules_;
  Tokens tokens_;  // The special ones, and then the words.
  // For each word, in the order of `keys_`: the integer or the string's hash, a second hash, and its number.
  Tensor keys_;
  Tensor checks_;
  Tensor numbers_;
  Tensor inverse_;  // With `invert`: the tokens, and then the unknown one.
  Tensor idf_weights_;
  /// The constructor's "vocabulary" and "idf_weights", for as long as they hold.
  Config given_;
  std::int64_t expected_size_ = 0;
  mutable std::atomic<std::int64_t> used_width_ = 0;
};

struct VocabularyAccess {
  static const std::shared_ptr<Vocabulary>& of(const VocabularyLayer& layer) { return layer.vocabulary_; }
};

}  // namespace tfcpp::keras::layers
