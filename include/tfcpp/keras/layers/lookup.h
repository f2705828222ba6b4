#pragma once

#include <functional>
#include <memory>

#include "tfcpp/keras/layers/categorical.h"

namespace tfcpp {
class RaggedTensor;
}

/// Layers that number tokens by a vocabulary. The numbers go to the mask token, if there is one and the output mode
/// is "int", then to unknown tokens, and then to the vocabulary's.
namespace tfcpp::keras::layers {

class Vocabulary;

struct VocabularyOptions {
  /// One for each token given. The output mode "tf_idf" needs them.
  std::vector<double> idf_weights{};
};

struct GetVocabularyOptions {
  bool include_special_tokens = true;
};

/// The base of those layers. A traced function or a mapped dataset keeps the vocabulary that it was made with.
class VocabularyLayer : public RawInputLayer {
 public:
  /// Takes the most frequent tokens of the data as the vocabulary.
  void adapt(const Tensor& data);
  void adapt(const data::Dataset& data);
  /// Takes a vector of tokens, which may start with the special ones.
  void set_vocabulary(const Tensor& vocabulary, const VocabularyOptions& options = {});
  /// The same from a text file with a token on each line.
  void load_vocabulary(const std::string& path, const VocabularyOptions& options = {});
  /// With the special tokens.
  std::int64_t vocabulary_size() const;

  /// In the output mode "tf_idf", one for each column of the output. Otherwise undefined.
  Tensor idf_weights() const;
  /// For a file of weights. Other output modes ignore them.
  void restore_idf_weights(const Tensor& weights);
  Config get_config() const override;
  Assets save_assets() const override;
  void load_assets(const Assets& assets) override;

 protected:
  VocabularyLayer(const LayerSetup& setup, std::shared_ptr<Vocabulary> vocabulary);
  Vocabulary& vocabulary() const { return *vocabulary_; }
  /// The tokens that `adapt` counts in a batch.
  virtual RaggedTensor tokenize(const Tensor& inputs) const;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  friend struct VocabularyAccess;
  std::shared_ptr<Vocabulary> vocabulary_;
};

struct StringLookupOptions {
  /// The most that the vocabulary may have, with the special ones.
  std::optional<std::int64_t> max_tokens{};
  /// Unknown tokens are hashed to this many numbers. With none, they are an error.
  std::int64_t num_oov_indices = 1;
  std::optional<std::string> mask_token{};
  std::string oov_token = "[UNK]";
  std::vector<std::string> vocabulary{};
  std::vector<double> idf_weights{};
  /// Turns numbers into tokens.
  bool invert = false;
  OutputMode output_mode = OutputMode::integer;
  bool pad_to_max_tokens = false;
  Salt salt{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};

class StringLookup : public VocabularyLayer {
 public:
  explicit StringLookup(const StringLookupOptions& options = {});
  std::vector<std::string> get_vocabulary(const GetVocabularyOptions& options = {}) const;
};
Handle<StringLookup> string_lookup(const StringLookupOptions& options = {});

struct OovMethodSet {
  enum Value : std::uint8_t { floormod, farmhash };
  static constexpr std::array<std::string_view, 2> names{"floormod", "farmhash"};
  static constexpr std::string_view what = "oov_method";
};
using OovMethod = Choice<OovMethodSet>;

struct IntegerLookupOptions {
  std::optional<std::int64_t> max_tokens{};
  std::int64_t num_oov_indices = 1;
  std::optional<std::int64_t> mask_token{};
  std::int64_t oov_token = -1;
  std::vector<std::int64_t> vocabulary{};
  std::vector<double> idf_weights{};
  bool invert = false;
  OutputMode output_mode = OutputMode::integer;
  bool pad_to_max_tokens = false;
  OovMethod oov_method = OovMethod::floormod;
  Salt salt{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};

class IntegerLookup : public VocabularyLayer {
 public:
  explicit IntegerLookup(const IntegerLookupOptions& options = {});
  std::vector<std::int64_t> get_vocabulary(const GetVocabularyOptions& options = {}) const;
};
Handle<IntegerLookup> integer_lookup(const IntegerLookupOptions& options = {});

/// A step of `TextVectorization`: one of Python's strings, or a function of a string tensor.
template <class Result>
struct TextStep {
  TextStep(const char* known) : name(known) {}
  TextStep(std::string known) : name(std::move(known)) {}
  template <std::invocable<const Tensor&> Function>
  TextStep(Function own) : function(std::move(own)) {}

  std::string name;
  std::function<Result(const Tensor&)> function;
};

/// The widths of n-grams: `2` is 1 and 2, and `{2}` is only 2.
class NGrams {
 public:
  NGrams() = default;
  template <std::integral T>
  NGrams(T widest) : given_(widest) {}
  NGrams(std::initializer_list<std::int64_t> widths) : given_(std::vector(widths)) {}

  std::vector<std::int64_t> widths() const;
  const Config& get_config() const { return given_; }
  static NGrams from_config(const Config& config);

 private:
  Config given_;
};

struct TextVectorizationOptions {
  std::optional<std::int64_t> max_tokens{};
  /// Also "lower" or "strip_punctuation". They change only ASCII characters.
  std::optional<TextStep<Tensor>> standardize = "lower_and_strip_punctuation";
  /// Also "character".
  std::optional<TextStep<RaggedTensor>> split = "whitespace";
  NGrams ngrams{};
  OutputMode output_mode = OutputMode::integer;
  /// Sequences are cut or padded with 0 to this. Unset, they are padded to the batch's longest.
  std::optional<std::int64_t> output_sequence_length{};
  bool pad_to_max_tokens = false;
  std::vector<std::string> vocabulary{};
  std::vector<double> idf_weights{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};

/// Cleans texts, splits them into tokens, and looks those up.
class TextVectorization : public VocabularyLayer {
 public:
  explicit TextVectorization(const TextVectorizationOptions& options = {});
  std::vector<std::string> get_vocabulary(const GetVocabularyOptions& options = {}) const;

 protected:
  RaggedTensor tokenize(const Tensor& inputs) const override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  TextVectorization(const TextVectorizationOptions& options, const Handle<StringLookup>& lookup);

  TextVectorizationOptions options_;
};
Handle<TextVectorization> text_vectorization(const TextVectorizationOptions& options = {});

}  // namespace tfcpp::keras::layers
