#include "tfcpp/keras/layers/lookup.h"

#include <numeric>

#include "keras/config/builtin.h"
#include "keras/preprocessing/encoding.h"
#include "keras/preprocessing/vocabulary.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/strings.h"

namespace tfcpp::keras {

template <class Result>
struct Converter<layers::TextStep<Result>> {
  static Config write(const layers::TextStep<Result>& step) {
    if (step.function)
      throw UnimplementedError("a C++ function cannot be saved. Export the model, or save its weights");
    return step.name;
  }
  static layers::TextStep<Result> read(const Config& config) {
    if (config.is_text()) return config.as_string();
    throw UnimplementedError("it is the Python function ", config["config"], ". Export the model as a SavedModel");
  }
};

namespace layers {

namespace {

constexpr std::array<std::string_view, 3> kStandardizations{"lower_and_strip_punctuation", "lower",
                                                            "strip_punctuation"};
constexpr std::array<std::string_view, 2> kSplits{"whitespace", "character"};

template <class Options>
std::shared_ptr<Vocabulary> vocabulary_for(const Options& options, OovMethod method) {
  return std::make_shared<Vocabulary>(
      Vocabulary::Rules{options.max_tokens, options.num_oov_indices, options.mask_token, options.oov_token,
                        options.invert, options.output_mode, options.pad_to_max_tokens, method, options.salt},
      Tokens(options.vocabulary.begin(), options.vocabulary.end()), options.idf_weights);
}

template <class T>
std::vector<T> listed(const Vocabulary& vocabulary, const GetVocabularyOptions& options) {
  std::vector<T> values;
  for (Token& token : vocabulary.tokens(options.include_special_tokens))
    values.push_back(std::get<T>(std::move(token)));
  return values;
}

/// A step's name in the spelling of `known`, or empty if it has none.
template <class Result>
std::string_view step_name(const std::optional<TextStep<Result>>& step, std::string_view what,
                           std::span<const std::string_view> known) {
  return step && !step->function ? known[detail::find_choice(what, known, step->name)] : "";
}

/// The entry of a class, whose configs have more than its options.
template <auto factory>
ClassEntry lookup_entry() {
  const auto make = [](Config config) {
    if (config["vocabulary"].is_text())
      throw UnimplementedError("its vocabulary is the path ", config["vocabulary"], ". Save it with a newer Keras");
    if (config["encoding"] == "utf-8") config.take("encoding");
    if (config["vocabulary_dtype"] == "int64") config.take("vocabulary_dtype");
    if (config["oov_method"] == "floormod") config.take("oov_method");
    const Config size = config.take("vocabulary_size");
    const auto layer = call_factory(factory, std::array<Defaulted, 0>{}, config);
    if (!size.is_null()) VocabularyAccess::of(*layer)->expect_size(keras::from_config<std::int64_t>(size));
    return layer;
  };
  return class_entry<std::remove_reference_t<decltype(*make(Config()))>>(make);
}

}  // namespace

VocabularyLayer::VocabularyLayer(const LayerSetup& setup, std::shared_ptr<Vocabulary> vocabulary)
    : RawInputLayer(setup), vocabulary_(std::move(vocabulary)) {}

void VocabularyLayer::adapt(const Tensor& data) {
  TokenCounts counts;
  counts.add(tokenize(data.rank() == 1 ? expand_dims(data, -1) : data));
  vocabulary_->learn(counts);
}

void VocabularyLayer::adapt(const data::Dataset& data) {
  TokenCounts counts;
  for_each_batch(data, [&](const Tensor& batch) { counts.add(tokenize(batch)); });
  vocabulary_->learn(counts);
}

void VocabularyLayer::set_vocabulary(const Tensor& vocabulary, const VocabularyOptions& options) {
  if (vocabulary.rank() != 1)
    throw InvalidArgumentError("set_vocabulary: expected a vector of tokens, got shape ", vocabulary.shape());
  vocabulary_->assign(tokens_in(vocabulary_->as_tokens(vocabulary)), options.idf_weights);
}

void VocabularyLayer::load_vocabulary(const std::string& path, const VocabularyOptions& options) {
  const std::string lines = detail::read_file(path);
  detail::explaining("Cannot load", path, [&] { vocabulary_->assign(vocabulary_->parse(lines), options.idf_weights); });
}

std::int64_t VocabularyLayer::vocabulary_size() const { return vocabulary_->size(); }
Tensor VocabularyLayer::idf_weights() const { return vocabulary_->idf_weights(); }
void VocabularyLayer::restore_idf_weights(const Tensor& weights) { vocabulary_->restore_idf_weights(weights); }
Layer::Assets VocabularyLayer::save_assets() const { return vocabulary_->save_assets(); }
void VocabularyLayer::load_assets(const Assets& assets) { vocabulary_->load_assets(assets); }

Config VocabularyLayer::get_config() const {
  Config config = Layer::get_config();
  vocabulary_->write_config(config);
  return config;
}

RaggedTensor VocabularyLayer::tokenize(const Tensor& inputs) const {
  return RaggedTensor(vocabulary_->as_tokens(inputs));
}

Tensor VocabularyLayer::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return vocabulary_->encode(vocabulary_->look_up(inputs));
}

StringLookup::StringLookup(const StringLookupOptions& options)
    : VocabularyLayer(layer_setup(options), vocabulary_for(options, OovMethod::farmhash)) {}

std::vector<std::string> StringLookup::get_vocabulary(const GetVocabularyOptions& options) const {
  return listed<std::string>(vocabulary(), options);
}

IntegerLookup::IntegerLookup(const IntegerLookupOptions& options)
    : VocabularyLayer(layer_setup(options), vocabulary_for(options, options.oov_method)) {}

std::vector<std::int64_t> IntegerLookup::get_vocabulary(const GetVocabularyOptions& options) const {
  return listed<std::int64_t>(vocabulary(), options);
}

std::vector<std::int64_t> NGrams::widths() const {
  if (given_.is_null()) return {};
  if (given_.is_list()) return keras::from_config<std::vector<std::int64_t>>(given_);
  constexpr std::int64_t kWidest = 10'000;  // The number may come from a file, and each width up to it is listed.
  const std::int64_t widest = require_positive(given_.as_int(), "ngrams");
  if (widest > kWidest) throw InvalidArgumentError("Expected ngrams to be at most ", kWidest, ", got ", widest);
  std::vector<std::int64_t> all(widest);
  std::iota(all.begin(), all.end(), 1);
  return all;
}

NGrams NGrams::from_config(const Config& config) {
  NGrams ngrams;
  ngrams.given_ = untagged(config);
  return ngrams;
}

TextVectorization::TextVectorization(const TextVectorizationOptions& options)
    : TextVectorization(options, string_lookup({.max_tokens = options.max_tokens,
                                                .mask_token = "",
                                                .vocabulary = options.vocabulary,
                                                .idf_weights = options.idf_weights,
                                                .output_mode = options.output_mode,
                                                .pad_to_max_tokens = options.pad_to_max_tokens})) {}

TextVectorization::TextVectorization(const TextVectorizationOptions& options, const Handle<StringLookup>& lookup)
    : VocabularyLayer(layer_setup(options), VocabularyAccess::of(*lookup)), options_(options) {
  register_layer("_lookup_layer", lookup);  // Python's files have the vocabulary under both layers.
  step_name(options.standardize, "standardize", kStandardizations);
  step_name(options.split, "split", kSplits);
  for (const std::int64_t width : options.ngrams.widths()) require_positive(width, "ngrams");
  if (options.output_sequence_length && options.output_mode != OutputMode::integer)
    throw InvalidArgumentError("Expected an output_sequence_length only in the output_mode int");
  require_positive(options.output_sequence_length.value_or(1), "output_sequence_length");
}

std::vector<std::string> TextVectorization::get_vocabulary(const GetVocabularyOptions& options) const {
  return listed<std::string>(vocabulary(), options);
}

RaggedTensor TextVectorization::tokenize(const Tensor& inputs) const {
  Tensor texts = vocabulary().as_tokens(inputs);
  const std::string_view cleaning = step_name(options_.standardize, "standardize", kStandardizations);
  if (cleaning.starts_with("lower")) texts = strings::lower(texts);
  if (cleaning.ends_with("strip_punctuation")) texts = strings::regex_replace(texts, "[[:punct:]]", "");
  if (options_.standardize && options_.standardize->function) texts = options_.standardize->function(texts);

  RaggedTensor tokens(texts);
  if (options_.split) {
    if (texts.rank() > 1 && texts.shape()[-1] != 1)
      throw InvalidArgumentError("expected a vector of texts, or a last axis of size 1, got shape ", texts.shape());
    texts = without_unit_axis(texts);
    const std::string_view unit = step_name(options_.split, "split", kSplits);
    tokens = unit == "whitespace"  ? strings::split(texts)
             : unit == "character" ? strings::unicode_split(texts, "UTF-8")
                                   : options_.split->function(texts);
  }
  const std::vector<std::int64_t> widths = options_.ngrams.widths();
  return widths.empty() ? tokens : strings::ngrams(tokens, widths);
}

Tensor TextVectorization::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const RaggedTensor tokens = tokenize(inputs);
  const std::int64_t length = options_.output_sequence_length.value_or(-1);
  Tensor numbers = vocabulary().look_up(tokens.flat_values());
  if (tokens.ragged_rank() > 0) {
    if (options_.output_mode == OutputMode::one_hot)
      throw UnimplementedError("the output_mode one_hot of split texts would be ragged. Use int, and CategoryEncoding");
    const Shape padded = tokens.shape().with_dim(-1, length);
    numbers = tokens.with_flat_values(numbers).to_tensor({.default_value = vocabulary().ignored(), .shape = padded});
    numbers.set_shape(inputs.rank() > 0 ? padded.with_dim(0, inputs.shape()[0]) : padded);
  } else if (length > 0) {
    const Shape padded = numbers.shape().with_dim(-1, length);
    const Tensor filler = zeros({shape(numbers)[slice(0, -1)], length}, {.dtype = int64});
    numbers = concat({numbers, filler}, -1)(ellipsis, slice(0, length));
    numbers.set_shape(padded);
  }
  return vocabulary().encode(numbers);
}

Handle<StringLookup> string_lookup(const StringLookupOptions& options) { return make<StringLookup>(options); }
Handle<IntegerLookup> integer_lookup(const IntegerLookupOptions& options) { return make<IntegerLookup>(options); }
Handle<TextVectorization> text_vectorization(const TextVectorizationOptions& options) {
  return make<TextVectorization>(options);
}

}  // namespace layers

ClassList lookup_classes() {
  return {layers::lookup_entry<layers::string_lookup>(), layers::lookup_entry<layers::integer_lookup>(),
          layers::lookup_entry<layers::text_vectorization>()};
}

}  // namespace tfcpp::keras
