#include "tfcpp/keras/utils/arrays.h"

#include <algorithm>

#include "keras/preprocessing/encoding.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras::utils {
namespace {

Tensor padding_value(const PadSequencesOptions& options) {
  if ((options.value.natural_dtype() == string) != (options.dtype == string))
    throw InvalidArgumentError("pad_sequences: expected a value that suits the dtype ", options.dtype);
  if (is_floating(options.dtype)) return options.value.to_tensor(options.dtype);
  return cast(options.value.to_tensor(), options.dtype);
}

/// `steps` has the sequences end to end, and `lengths` their lengths.
Tensor pad_steps(const Tensor& steps, const std::vector<std::int64_t>& lengths, const PadSequencesOptions& options) {
  const std::int64_t longest = lengths.empty() ? 0 : std::ranges::max(lengths);
  const std::int64_t width = require_non_negative(options.maxlen.value_or(longest), "pad_sequences's maxlen");
  Tensor sources = Tensor::uninitialized(int64, {std::ssize(lengths), width});
  auto source = sources.mutable_values<std::int64_t>().begin();
  std::int64_t start = 0;
  for (const std::int64_t length : lengths) {
    const std::int64_t kept = std::min(length, width);
    const std::int64_t first = start + (options.truncating == SequenceEnd::pre ? length - kept : 0);
    const std::int64_t before = options.padding == SequenceEnd::pre ? width - kept : 0;
    for (std::int64_t i = -before; i < width - before; ++i) *source++ = i >= 0 && i < kept ? 1 + first + i : 0;
    start += length;
  }
  return gather(concat({fill(steps.shape().with_dim(0, 1), padding_value(options)), cast(steps, options.dtype)}, 0),
                sources);
}

}  // namespace

Tensor pad_sequences(const std::vector<std::vector<int>>& sequences, const PadSequencesOptions& options) {
  std::vector<int> steps;
  std::vector<std::int64_t> lengths;
  lengths.reserve(sequences.size());
  for (const std::vector<int>& sequence : sequences) {
    steps.insert(steps.end(), sequence.begin(), sequence.end());
    lengths.push_back(std::ssize(sequence));
  }
  return pad_steps(Tensor::copy_of(steps), lengths, options);
}

Tensor pad_sequences(const std::vector<Tensor>& sequences, const PadSequencesOptions& options) {
  std::vector<Tensor> parts;
  std::vector<std::int64_t> lengths;
  for (const Tensor& sequence : sequences) {
    const Shape& shape = sequence.shape();
    if (shape.rank() < 1 || !shape.is_fully_defined())
      throw InvalidArgumentError("pad_sequences: expected sequence ", lengths.size(), " to have a length, got ", shape);
    if (shape[0] > 0 && !parts.empty() && shape != parts[0].shape().with_dim(0, shape[0])) {
      throw InvalidArgumentError("pad_sequences: expected the steps of sequence ", lengths.size(),
                                 " to be like those in ", parts[0].shape(), ", got ", shape);
    }
    if (shape[0] > 0) parts.push_back(cast(sequence, options.dtype));
    lengths.push_back(shape[0]);
  }
  return pad_steps(parts.empty() ? Tensor::uninitialized(options.dtype, {0}) : concat(parts, 0), lengths, options);
}

Tensor to_categorical(const Tensor& x, std::optional<std::int64_t> num_classes) {
  const Tensor classes = cast(x, int64);
  if (!classes.is_symbolic() && classes.size() > 0) {
    const auto [least, most] = std::ranges::minmax(classes.values<std::int64_t>());
    num_classes = num_classes.value_or(most + 1);
    if (least < 0 || most >= *num_classes) {
      throw InvalidArgumentError("to_categorical: expected classes from 0 to ", *num_classes - 1, ", got ",
                                 least < 0 ? least : most);
    }
  }
  if (!num_classes)
    throw InvalidArgumentError("to_categorical: give num_classes, as there are no values to find it by");
  return one_hot(without_unit_axis(classes), require_positive(*num_classes, "num_classes"), {.dtype = float32});
}

}  // namespace tfcpp::keras::utils
