#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/ops/ragged_tensor.h"
#include "tfcpp/ops/text.h"

namespace tfcpp::strings {

struct CaseOptions {
  /// "utf-8", or empty for ASCII.
  std::string encoding{};
  std::string name{};
};
Tensor lower(const Text& input, const CaseOptions& options = {});
Tensor upper(const Text& input, const CaseOptions& options = {});
Tensor strip(const Text& input, const NameOptions& options = {});

struct UnitSet {
  enum Value : std::uint8_t { byte, utf8_char };
  static constexpr std::array<std::string_view, 2> names{"BYTE", "UTF8_CHAR"};
  static constexpr std::string_view what = "unit";
};
using Unit = Choice<UnitSet>;

struct UnitOptions {
  Unit unit = Unit::byte;
  std::string name{};
};
Tensor length(const Text& input, const UnitOptions& options = {});
Tensor substr(const Text& input, const Operand& pos, const Operand& len, const UnitOptions& options = {});

struct RegexReplaceOptions {
  bool replace_global = true;
  std::string name{};
};
// Patterns have RE2's syntax.
Tensor regex_replace(const Text& input, const Text& pattern, const Text& rewrite,
                     const RegexReplaceOptions& options = {});
Tensor regex_full_match(const Text& input, const Text& pattern, const NameOptions& options = {});

struct JoinOptions {
  std::string separator{};
  std::string name{};
};
/// Joins the inputs element by element.
Tensor join(const std::vector<Text>& inputs, const JoinOptions& options = {});

struct ReduceJoinOptions {
  Axes axis{};
  bool keepdims = false;
  std::string separator{};
  std::string name{};
};
Tensor reduce_join(const Text& inputs, const ReduceJoinOptions& options = {});
/// Joins all of a ragged tensor, or its last axis.
RaggedTensor reduce_join(const RaggedTensor& inputs, const ReduceJoinOptions& options = {});

struct FormatOptions {
  std::string placeholder = "{}";
  /// How many elements to show at each end of an axis, or -1 for all.
  int summarize = 3;
  std::string name{};
};
Tensor format(const std::string& pattern, const std::vector<Tensor>& inputs, const FormatOptions& options = {});

struct AsStringOptions {
  int precision = -1;
  bool scientific = false;
  bool shortest = false;
  int width = -1;
  std::string fill{};
  std::string name{};
};
Tensor as_string(const Tensor& input, const AsStringOptions& options = {});

struct ToNumberOptions {
  DType out_type = float32;
  std::string name{};
};
Tensor to_number(const Text& input, const ToNumberOptions& options = {});

Tensor to_hash_bucket(const Text& input, std::int64_t num_buckets, const NameOptions& options = {});
Tensor to_hash_bucket_fast(const Text& input, std::int64_t num_buckets, const NameOptions& options = {});
/// `key` is two integers.
Tensor to_hash_bucket_strong(const Text& input, std::int64_t num_buckets, const std::vector<std::int64_t>& key,
                             const NameOptions& options = {});

struct SplitOptions {
  /// Empty, it stands for any run of white space.
  Text sep = "";
  int maxsplit = -1;
};
// These add a ragged axis. For one string the result is a vector, which converts to `Tensor`.
RaggedTensor split(const RaggedOrDense& input, const SplitOptions& options = {});
RaggedTensor bytes_split(const RaggedOrDense& input);

struct NgramsOptions {
  std::string separator = " ";
  /// One string for both ends, or one for each.
  std::vector<std::string> pad_values{};
  /// Unset, it is one less than the width.
  std::optional<int> padding_width{};
  bool preserve_short_sequences = false;
};
/// Along the last axis. `ngram_width` is one width or several.
RaggedTensor ngrams(const RaggedOrDense& data, const Extents& ngram_width, const NgramsOptions& options = {});

struct UnicodeErrorsSet {
  enum Value : std::uint8_t { strict, replace, ignore };
  static constexpr std::array<std::string_view, 3> names{"strict", "replace", "ignore"};
  static constexpr std::string_view what = "errors";
};
using UnicodeErrors = Choice<UnicodeErrorsSet>;

struct UnicodeOptions {
  UnicodeErrors errors = UnicodeErrors::replace;
  int replacement_char = 0xFFFD;
};
struct UnicodeDecodeOptions {
  UnicodeErrors errors = UnicodeErrors::replace;
  int replacement_char = 0xFFFD;
  bool replace_control_characters = false;
};
/// The code points of each string.
RaggedTensor unicode_decode(const RaggedOrDense& input, const std::string& input_encoding,
                            const UnicodeDecodeOptions& options = {});
/// The code points, and the byte at which each starts.
std::pair<RaggedTensor, RaggedTensor> unicode_decode_with_offsets(const RaggedOrDense& input,
                                                                  const std::string& input_encoding,
                                                                  const UnicodeDecodeOptions& options = {});
/// Turns the last axis, of code points, into strings.
RaggedTensor unicode_encode(const RaggedOrDense& input, const std::string& output_encoding,
                            const UnicodeOptions& options = {});
/// The characters of each string.
RaggedTensor unicode_split(const RaggedOrDense& input, const std::string& input_encoding,
                           const UnicodeOptions& options = {});
Tensor unicode_transcode(const Text& input, const std::string& input_encoding, const std::string& output_encoding,
                         const UnicodeDecodeOptions& options = {});
/// ICU's script code for each code point.
Tensor unicode_script(const Tensor& input, const NameOptions& options = {});

}  // namespace tfcpp::strings
