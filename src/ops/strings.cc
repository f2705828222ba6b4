#include "tfcpp/ops/strings.h"

#include "ops/arguments.h"
#include "ops/lengths.h"
#include "ops/ragged/rows.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::strings {
namespace {

using ragged::kTrusted;

/// The strings of a tensor of any shape as a vector, and the way back for results that have a row for each.
class FlatStrings {
 public:
  FlatStrings(const RaggedTensor& input, const char* function)
      : outer_(ragged::with_ragged_rank(input, known_rank(input.flat_values(), function) + input.ragged_rank() - 1)) {}

  Tensor vector() const { return outer_.rank() == 0 ? expand_dims(outer_.flat_values(), 0) : outer_.flat_values(); }

  RaggedTensor with_rows(const Tensor& values, const Tensor& row_splits) const {
    if (outer_.rank() == 0) return RaggedTensor(values);
    return outer_.with_flat_values(RaggedTensor::from_row_splits(values, row_splits, kTrusted));
  }

  template <class SparseOutputs>
  RaggedTensor with_rows(const SparseOutputs& pieces) const {
    if (outer_.rank() == 0) return RaggedTensor(pieces.values);
    const RowCountOptions counted{.nrows = length_of(vector(), 0).tensor(), .validate = false};
    return with_rows(pieces.values, RowPartition::from_value_rowids(pieces.indices(all, 0), counted).row_splits());
  }

 private:
  RaggedTensor outer_;
};

/// Calls `op` with the last axis of `x` as the rows of a ragged matrix, and puts the axes before it around the result.
template <class Op>
RaggedTensor on_last_axis(const RaggedTensor& x, const char* function, Op op) {
  const int rank = known_rank(x.flat_values(), function, 1) + x.ragged_rank();
  if (rank == 1) return op(RaggedTensor::from_row_starts(x, {0}, kTrusted))[0];
  if (rank == 2 && x.ragged_rank() == 1) return op(x);
  if (x.ragged_rank() > 0) return x.with_values(on_last_axis(x.values(), function, op));

  // Rows of one length give results of one length, so the result is dense too.
  Lengths lengths = lengths_of(x);
  const RaggedTensor rows = op(ragged::with_ragged_rank(x.merge_dims(0, -2), 1));
  lengths.pop_back();
  if (rows.ragged_rank() > 0) lengths.push_back(length_of(rows.flat_values(), 0) / max(Length(rows.nrows()), 1));
  return RaggedTensor(reshape_to(rows.flat_values(), lengths));
}

}  // namespace

Tensor lower(const Text& input, const CaseOptions& options) {
  return raw_ops::StringLower(input.tensor(), {options.encoding, options.name});
}
Tensor upper(const Text& input, const CaseOptions& options) {
  return raw_ops::StringUpper(input.tensor(), {options.encoding, options.name});
}
Tensor strip(const Text& input, const NameOptions& options) { return raw_ops::StringStrip(input.tensor(), options); }

Tensor length(const Text& input, const UnitOptions& options) {
  return raw_ops::StringLength(input.tensor(), {options.unit.name(), options.name});
}

Tensor substr(const Text& input, const Operand& pos, const Operand& len, const UnitOptions& options) {
  const DType dtype = Operand::common_dtype(pos, len);
  return raw_ops::Substr(input.tensor(), pos.to_tensor(dtype), len.to_tensor(dtype),
                         {options.unit.name(), options.name});
}

// The forms that take tensors keep their last pattern compiled, and leave no kernel behind for each pattern.
Tensor regex_replace(const Text& input, const Text& pattern, const Text& rewrite, const RegexReplaceOptions& options) {
  return raw_ops::RegexReplace(input.tensor(), pattern.tensor(), rewrite.tensor(),
                               {options.replace_global, options.name});
}
Tensor regex_full_match(const Text& input, const Text& pattern, const NameOptions& options) {
  return raw_ops::RegexFullMatch(input.tensor(), pattern.tensor(), options);
}

Tensor join(const std::vector<Text>& inputs, const JoinOptions& options) {
  if (inputs.empty()) throw InvalidArgumentError("join: expected at least one tensor");
  std::vector<Tensor> tensors(inputs.size());
  std::ranges::transform(inputs, tensors.begin(), &Text::tensor);
  return raw_ops::StringJoin(tensors, {options.separator, options.name});
}

Tensor reduce_join(const Text& inputs, const ReduceJoinOptions& options) {
  // The op joins along the axes in turn, so the last must come first to keep the strings in order.
  const Tensor axes =
      options.axis.given() ? index_vector(options.axis.list()) : all_axes(inputs.tensor())[slice(none, none, -1)];
  return raw_ops::ReduceJoin(inputs.tensor(), axes, {options.keepdims, options.separator, options.name});
}

RaggedTensor reduce_join(const RaggedTensor& inputs, const ReduceJoinOptions& options) {
  if (inputs.ragged_rank() == 0) return RaggedTensor(reduce_join(inputs.flat_values(), options));
  if (!options.axis.given()) {
    const Tensor joined = reduce_join(inputs.flat_values(), options);
    return RaggedTensor(options.keepdims ? reshape_to(joined, Lengths(inputs.rank(), 1)) : joined);
  }
  if (options.axis.list().size() != 1 || ragged::axis_index(inputs, options.axis.list()[0]) != inputs.rank() - 1) {
    throw UnimplementedError("reduce_join: a ragged tensor is joined whole or along its last axis, not along {",
                             detail::join(options.axis.list()), "}");
  }
  const RaggedTensor joined = on_last_axis(inputs, "reduce_join", [&](const RaggedTensor& rows) {
    return RaggedTensor(raw_ops::UnsortedSegmentJoin(rows.flat_values(), rows.value_rowids(), rows.nrows(),
                                                     {options.separator, options.name}));
  });
  return options.keepdims ? joined(ellipsis, newaxis) : joined;
}

Tensor format(const std::string& pattern, const std::vector<Tensor>& inputs, const FormatOptions& options) {
  return raw_ops::StringFormat(inputs, {pattern, options.placeholder, options.summarize, options.name});
}

Tensor as_string(const Tensor& input, const AsStringOptions& options) {
  return raw_ops::AsString(
      input, {options.precision, options.scientific, options.shortest, options.width, options.fill, options.name});
}

Tensor to_number(const Text& input, const ToNumberOptions& options) {
  return raw_ops::StringToNumber(input.tensor(), {options.out_type, options.name});
}

Tensor to_hash_bucket(const Text& input, std::int64_t num_buckets, const NameOptions& options) {
  return raw_ops::StringToHashBucket(input.tensor(), num_buckets, options);
}
Tensor to_hash_bucket_fast(const Text& input, std::int64_t num_buckets, const NameOptions& options) {
  return raw_ops::StringToHashBucketFast(input.tensor(), num_buckets, options);
}
Tensor to_hash_bucket_strong(const Text& input, std::int64_t num_buckets, const std::vector<std::int64_t>& key,
                             const NameOptions& options) {
  return raw_ops::StringToHashBucketStrong(input.tensor(), num_buckets, key, options);
}

RaggedTensor split(const RaggedOrDense& input, const SplitOptions& options) {
  const FlatStrings flat(input, "split");
  return flat.with_rows(raw_ops::StringSplitV2(flat.vector(), options.sep.tensor(), {options.maxsplit}));
}

RaggedTensor bytes_split(const RaggedOrDense& input) {
  const FlatStrings flat(input, "bytes_split");
  return flat.with_rows(raw_ops::StringSplit(flat.vector(), constant(""), {.skip_empty = false}));
}

RaggedTensor ngrams(const RaggedOrDense& data, const Extents& ngram_width, const NgramsOptions& options) {
  const std::vector<std::string>& pads = options.pad_values;
  if (pads.size() > 2) throw InvalidArgumentError("ngrams: expected one or two pad_values, got ", pads.size());
  if (options.padding_width && (pads.empty() || *options.padding_width < 1))
    throw InvalidArgumentError("ngrams: expected padding_width to be positive, and to come with pad_values");
  const auto widths = ngram_width.expand(std::max<int>(std::ssize(ngram_width.list()), 1), "ngram_width");
  return on_last_axis(data, "ngrams", [&](const RaggedTensor& rows) {
    const auto [values, splits] =
        raw_ops::StringNGrams(rows.flat_values(), rows.row_splits(), options.separator, widths,
                              pads.empty() ? "" : pads.front(), pads.empty() ? "" : pads.back(),
                              options.padding_width.value_or(pads.empty() ? 0 : -1), options.preserve_short_sequences);
    return RaggedTensor::from_row_splits(values, splits, kTrusted);
  });
}

RaggedTensor unicode_decode(const RaggedOrDense& input, const std::string& input_encoding,
                            const UnicodeDecodeOptions& options) {
  const FlatStrings flat(input, "unicode_decode");
  const auto [splits, points] =
      raw_ops::UnicodeDecode(flat.vector(), input_encoding,
                             {options.errors.name(), options.replacement_char, options.replace_control_characters});
  return flat.with_rows(points, splits);
}

std::pair<RaggedTensor, RaggedTensor> unicode_decode_with_offsets(const RaggedOrDense& input,
                                                                  const std::string& input_encoding,
                                                                  const UnicodeDecodeOptions& options) {
  const FlatStrings flat(input, "unicode_decode_with_offsets");
  const auto [splits, points, starts] = raw_ops::UnicodeDecodeWithOffsets(
      flat.vector(), input_encoding,
      {options.errors.name(), options.replacement_char, options.replace_control_characters});
  return {flat.with_rows(points, splits), flat.with_rows(starts, splits)};
}

RaggedTensor unicode_encode(const RaggedOrDense& input, const std::string& output_encoding,
                            const UnicodeOptions& options) {
  return on_last_axis(input, "unicode_encode", [&](const RaggedTensor& rows) {
    return RaggedTensor(raw_ops::UnicodeEncode(rows.flat_values(), rows.row_splits(), output_encoding,
                                               {options.errors.name(), options.replacement_char}));
  });
}

RaggedTensor unicode_split(const RaggedOrDense& input, const std::string& input_encoding,
                           const UnicodeOptions& options) {
  const RaggedTensor points = unicode_decode(input, input_encoding, {options.errors, options.replacement_char});
  return points.with_flat_values(unicode_encode(expand_dims(points.flat_values(), 1), input_encoding, options));
}

Tensor unicode_transcode(const Text& input, const std::string& input_encoding, const std::string& output_encoding,
                         const UnicodeDecodeOptions& options) {
  return raw_ops::UnicodeTranscode(
      input.tensor(), input_encoding, output_encoding,
      {options.errors.name(), options.replacement_char, options.replace_control_characters});
}

Tensor unicode_script(const Tensor& input, const NameOptions& options) {
  return raw_ops::UnicodeScript(input, options);
}

}  // namespace tfcpp::strings
