#include "keras/preprocessing/vocabulary.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "keras/preprocessing/encoding.h"
#include "keras/support/checks.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/debugging.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/ragged_tensor.h"
#include "tfcpp/ops/sort.h"

namespace tfcpp::keras::layers {
namespace {

constexpr const char* kAsset = "vocabulary.txt";
constexpr const char* kNotSet = "The layer has no vocabulary. Call adapt or set_vocabulary first";

std::string text_of(const Token& token) {
  const auto* text = std::get_if<std::string>(&token);
  return text != nullptr ? *text : std::to_string(std::get<std::int64_t>(token));
}

Config config_of(const Tokens& tokens) {
  Config list = Config::list();
  for (const Token& token : tokens) list.append(std::visit([](const auto& value) { return Config(value); }, token));
  return list;
}

// A string is known by two independent hashes of 63 bits. To compare the strings themselves, each call would have to
// hand all of them to libtensorflow.
Tensor key_for(const Tensor& tokens) { return tokens.dtype() == string ? hash_to_bins(tokens, INT64_MAX, {}) : tokens; }
Tensor check_for(const Tensor& strings) { return hash_to_bins(strings, INT64_MAX, {1, 2}); }

/// Whether Python would not read the token back from a line of its own.
bool breaks_lines(const Token& token) {
  const std::string text = text_of(token);
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  return text.empty() || text.find_first_of("\n\r\v\f\x1c\x1d\x1e") != std::string::npos || has("\u0085") ||
         has("\u2028") || has("\u2029");
}

double mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

Tokens tokens_in(const Tensor& tensor) {
  if (tensor.dtype() == string) return {tensor.values<std::string>().begin(), tensor.values<std::string>().end()};
  const std::vector<std::int64_t> numbers = cast(tensor, int64).to_vector<std::int64_t>();
  return {numbers.begin(), numbers.end()};
}

void TokenCounts::add(const RaggedTensor& batch) {
  const Tokens tokens = tokens_in(batch.flat_values());
  std::vector<std::int64_t> lengths{std::ssize(tokens)};
  if (batch.ragged_rank() > 0) {
    const RaggedTensor rows = batch.rank() > 2 ? batch.merge_dims(1, -1) : batch;
    lengths = cast(rows.row_lengths(), int64).to_vector<std::int64_t>();
  } else if (const Shape shape = batch.shape(); shape.rank() > 1) {
    lengths.assign(shape[0], shape[slice(1, none)].num_elements());
  }
  auto next = tokens.begin();
  for (const std::int64_t length : lengths) {
    ++documents;
    for (const auto end = next + length; next != end; ++next) {
      Tally& tally = tallies[*next];
      ++tally.count;
      if (std::exchange(tally.last_document, documents) != documents) ++tally.documents;
    }
  }
}

Vocabulary::Vocabulary(Rules rules, const Tokens& tokens, const std::vector<double>& idf_weights)
    : rules_(std::move(rules)) {
  require_non_negative(rules_.num_oov_indices, "num_oov_indices");
  if (rules_.max_tokens && *rules_.max_tokens <= first_word())
    throw InvalidArgumentError("Expected max_tokens to be above the ", first_word(), " special ones, got ",
                               *rules_.max_tokens);
  if (rules_.pad_to_max_tokens && !rules_.max_tokens) throw InvalidArgumentError("pad_to_max_tokens needs max_tokens");
  if (rules_.invert && rules_.output_mode != OutputMode::integer)
    throw InvalidArgumentError("Expected the output_mode int with invert, got ", rules_.output_mode.name());
  if (!key_of(rules_.salt).empty() && rules_.oov_method != OovMethod::farmhash)
    throw InvalidArgumentError("A salt needs the oov_method farmhash");
  tokens_.assign(first_word(), rules_.oov_token);
  if (rules_.mask_token && oov_start() > 0) tokens_[0] = *rules_.mask_token;
  if (tokens.empty() && idf_weights.empty()) return;
  assign(tokens, idf_weights);
  given_ = Config::dict({{"vocabulary", config_of(tokens)}, {"idf_weights", is_weighted() ? idf_weights : Config()}});
}

Tensor Vocabulary::as_tokens(const Tensor& values) const {
  if ((values.dtype() == string) == (dtype() == string)) return cast(values, dtype());
  throw InvalidArgumentError("expected ", dtype() == string ? "strings" : "integers", ", got ", values.dtype());
}

Tokens Vocabulary::tokens(bool with_special) const {
  return {tokens_.begin() + (with_special ? 0 : first_word()), tokens_.end()};
}

std::int64_t Vocabulary::width_for(std::int64_t size) const {
  return rules_.pad_to_max_tokens ? rules_.max_tokens.value_or(size) : size;
}

bool Vocabulary::starts_with_special(const Tokens& tokens) const {
  return std::ssize(tokens) >= first_word() &&
         std::equal(tokens.begin(), tokens.begin() + first_word(), tokens_.begin());
}

Tensor Vocabulary::to_tensor(const Tokens& tokens, const Shape& shape) const {
  if (dtype() == string) return Tensor::copy_of(std::views::transform(tokens, text_of), shape);
  return Tensor::copy_of(std::views::transform(tokens, [](const Token& token) { return std::get<0>(token); }), shape);
}

void Vocabulary::set_words(const Tokens& words) {
  const Scope eager = init_scope();
  const std::int64_t count = std::ssize(words);
  const std::int64_t total = first_word() + count;
  if (count == 0) throw InvalidArgumentError("Expected a vocabulary with at least one token beside the special ones");
  if (rules_.max_tokens && total > *rules_.max_tokens)
    throw InvalidArgumentError("Expected at most max_tokens, ", *rules_.max_tokens, ", with the special ones, got ",
                               total);
  if (used_width_ != 0 && used_width_ != width_for(total)) {
    throw FailedPreconditionError("The layer has been called with ", used_width_.load(),
                                  " columns, and cannot change to ", total,
                                  ". Set its vocabulary first, or use pad_to_max_tokens");
  }
  for (const Token& word : words) {
    if (word == rules_.mask_token || (rules_.invert && word == rules_.oov_token))
      throw InvalidArgumentError("Expected the special token '", text_of(word), "' only in its place at the start");
  }

  const Tensor values = to_tensor(words, {count});
  const std::vector<std::int64_t> keys = key_for(values).to_vector<std::int64_t>();
  std::vector<std::int64_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto key_at = [&](std::int64_t i) { return keys[i]; };
  std::ranges::sort(order, {}, key_at);
  if (const auto twin = std::ranges::adjacent_find(order, {}, key_at); twin != order.end()) {
    throw InvalidArgumentError("Expected each token once, got '", text_of(words[twin[0]]),
                               words[twin[0]] == words[twin[1]] ? "' again" : "' and another with the same hash");
  }
  const Tensor positions = Tensor::copy_of(order);
  keys_ = Tensor::copy_of(std::views::transform(order, key_at));
  if (dtype() == string) checks_ = gather(check_for(values), positions);
  numbers_ = positions + first_word();
  tokens_.resize(first_word());
  tokens_.insert(tokens_.end(), words.begin(), words.end());
  if (rules_.invert) inverse_ = concat({to_tensor(tokens_, {total}), to_tensor({rules_.oov_token}, {1})}, 0);
  given_ = {};
}

/// Without weights of their own, the special tokens get the mean.
void Vocabulary::set_weights(std::vector<double> weights) {
  if (std::ssize(weights) < size()) weights.insert(weights.begin(), first_word(), mean(weights));
  weights.resize(width_for(size()));
  restore_idf_weights(Tensor::copy_of(weights));
}

void Vocabulary::assign(const Tokens& tokens, const std::vector<double>& idf_weights) {
  if (idf_weights.size() != (is_weighted() ? tokens.size() : 0)) {
    throw InvalidArgumentError("Expected idf_weights in the output_mode tf_idf only, and there one for each of the ",
                               tokens.size(), " tokens, got ", idf_weights.size());
  }
  set_words({tokens.begin() + (starts_with_special(tokens) ? first_word() : 0), tokens.end()});
  if (is_weighted()) set_weights(idf_weights);
}

void Vocabulary::learn(const TokenCounts& counts) {
  if (!given_.is_null()) throw FailedPreconditionError("adapt: the layer was made with a vocabulary. Make one without");
  std::vector<std::pair<std::int64_t, Token>> ranked;
  for (const auto& [token, tally] : counts.tallies) {
    if (token != rules_.mask_token && token != rules_.oov_token) ranked.emplace_back(tally.count, token);
  }
  std::ranges::sort(ranked, std::greater());
  Tokens words;
  std::vector<double> weights;
  for (const auto& [count, word] : std::views::take(ranked, rules_.max_tokens.value_or(INT64_MAX) - first_word())) {
    words.push_back(word);
    const auto documents = static_cast<double>(counts.tallies.at(word).documents);
    weights.push_back(std::log(1 + (static_cast<double>(counts.documents) / (1 + documents))));
  }
  set_words(words);
  if (is_weighted()) set_weights(weights);
}

Tensor Vocabulary::unknown_numbers(const Tensor& tokens) const {
  const std::int64_t bins = rules_.num_oov_indices;
  if (bins <= 1) return constant(bins == 1 ? oov_start() : -1, {.dtype = int64});
  return (rules_.oov_method == OovMethod::floormod ? tokens % bins : hash_to_bins(tokens, bins, rules_.salt)) +
         oov_start();
}

Tensor Vocabulary::numbers_of(const Tensor& tokens) const {
  const Tensor flat = reshape(tokens, {-1});
  const Tensor keys = key_for(flat);
  const Tensor places = minimum(searchsorted(keys_, keys), keys_.size() - 1);
  Tensor known = gather(keys_, places) == keys;
  if (checks_.defined()) known = known & (gather(checks_, places) == check_for(flat));
  Tensor numbers = where(known, gather(numbers_, places), unknown_numbers(flat));
  if (rules_.mask_token) numbers = where(flat == to_tensor({*rules_.mask_token}, {}), ignored(), numbers);
  if (rules_.num_oov_indices == 0) {
    const Tensor strangers = boolean_mask(flat, numbers < 0);
    Assert(tfcpp::size(strangers) == 0,
           {constant("With num_oov_indices 0, expected only known tokens, got"), strangers});
  }
  numbers = reshape(numbers, shape(tokens));
  numbers.set_shape(tokens.shape());
  return numbers;
}

Tensor Vocabulary::look_up(const Tensor& inputs) const {
  if (rules_.invert && inputs.dtype() == string) throw InvalidArgumentError("expected numbers to invert, got strings");
  const Tensor keys = rules_.invert ? cast(inputs, int64) : as_tokens(inputs);
  if (!is_set()) {
    // A model can be put together before it has its vocabulary, but not run.
    if (executing_eagerly()) throw FailedPreconditionError(kNotSet);
    Assert(tfcpp::size(keys) < 0, {constant(kNotSet)});
    return zeros_like(keys, {.dtype = rules_.invert ? dtype() : int64});
  }
  if (!rules_.invert) return numbers_of(keys);
  return gather(inverse_, where(keys < 0, size(), minimum(keys, size())));
}

Tensor Vocabulary::encode(const Tensor& numbers) const {
  if (rules_.output_mode == OutputMode::integer) return numbers;
  const std::int64_t width = width_for(is_set() ? size() : expected_size_);
  if (width == 0) throw FailedPreconditionError(kNotSet, ", or use pad_to_max_tokens");
  used_width_ = width;
  const Tensor counts =
      encode_categories(numbers, rules_.output_mode, width, is_weighted() ? backend::floatx() : int64);
  return idf_weights_.defined() ? counts * cast(idf_weights_, counts.dtype()) : counts;
}

Tokens Vocabulary::parse(std::string_view lines) const {
  Tokens tokens;
  lines = absl::StripPrefix(lines, "\uFEFF");
  for (std::string_view line : absl::StrSplit(lines.substr(0, lines.find_last_not_of("\r\n") + 1), '\n')) {
    line = absl::StripSuffix(line, "\r");
    if (dtype() == string)
      tokens.emplace_back(std::string(line));
    else if (std::int64_t number = 0; absl::SimpleAtoi(line, &number))
      tokens.emplace_back(number);
    else
      throw InvalidArgumentError("expected an integer on line ", tokens.size() + 1, ", got '", line, "'");
  }
  return tokens;
}

Tensor Vocabulary::checked_idf_weights(const Tensor& weights) const {
  if (!is_weighted()) return {};
  const Scope eager = init_scope();
  const Shape expected{width_for(is_set() ? size() : expected_size_)};
  if (weights.shape() != expected)
    throw InvalidArgumentError("Expected idf_weights of shape ", expected, ", got ", weights.shape());
  return cast(weights, backend::floatx());
}

void Vocabulary::restore_idf_weights(const Tensor& weights) { idf_weights_ = checked_idf_weights(weights); }

bool Vocabulary::goes_in_config() const {
  return !given_.is_null() || std::any_of(tokens_.begin() + first_word(), tokens_.end(), breaks_lines);
}

void Vocabulary::write_config(Config& config) const {
  Config saved = given_;
  if (saved.is_null() && goes_in_config()) {
    saved = Config::dict({{"vocabulary", config_of(tokens_)}});
    if (is_weighted()) saved.set("idf_weights", cast(idf_weights_[slice(0, size())], float64).to_vector<double>());
  }
  config.set("vocabulary", saved["vocabulary"]);
  config.set("idf_weights", saved["idf_weights"]);
  config.set("vocabulary_size", is_set() ? size() : expected_size_ > 0 ? expected_size_ : Config());
}

void Vocabulary::expect_size(std::int64_t size) { expected_size_ = size > first_word() ? size : 0; }

Layer::Assets Vocabulary::save_assets() const {
  if (goes_in_config()) return {};
  return {{kAsset, detail::join(std::views::transform(tokens_, text_of), "\n")}};
}

void Vocabulary::load_assets(const Layer::Assets& assets) {
  if (!given_.is_null() || (!assets.contains(kAsset) && expected_size_ == 0)) return;
  if (!assets.contains(kAsset)) throw DataLossError("expected the file to have a ", kAsset, " for a layer");
  const std::string& text = assets.at(kAsset);
  Tokens tokens = text.empty() ? Tokens() : parse(text);
  // An empty string as the last token leaves only a line break.
  if (dtype() == string && std::ssize(tokens) + 1 == expected_size_ && text.ends_with('\n')) tokens.emplace_back("");
  if (expected_size_ > 0 && std::ssize(tokens) != expected_size_) {
    throw DataLossError("expected ", expected_size_, " lines in ", kAsset, ", got ", tokens.size(),
                        ". If a token has a line break, give Python's layer its vocabulary as an argument");
  }
  if (std::ssize(tokens) <= first_word()) return;
  if (is_weighted() && !idf_weights_.defined()) throw DataLossError("expected the file to have a layer's idf_weights");
  set_words({tokens.begin() + first_word(), tokens.end()});
}

}  // namespace tfcpp::keras::layers
