#pragma once

#include <optional>
#include <vector>

#include "tfcpp/core/literal.h"
#include "tfcpp/core/options.h"

namespace tfcpp::keras::utils {

struct SequenceEndSet {
  enum Value : std::uint8_t { pre, post };
  static constexpr std::array<std::string_view, 2> names{"pre", "post"};
  static constexpr std::string_view what = "padding or truncating";
};
using SequenceEnd = Choice<SequenceEndSet>;

struct PadSequencesOptions {
  /// Unset, it is the length of the longest.
  std::optional<std::int64_t> maxlen{};
  DType dtype = int32;
  SequenceEnd padding = SequenceEnd::pre;
  SequenceEnd truncating = SequenceEnd::pre;
  Literal value = 0;
};
/// Pads and cuts sequences to one length, and stacks them. Tensors may have more axes after the first.
Tensor pad_sequences(const std::vector<std::vector<int>>& sequences, const PadSequencesOptions& options = {});
Tensor pad_sequences(const std::vector<Tensor>& sequences, const PadSequencesOptions& options = {});

/// A float32 one-hot row for each class number, in place of a last axis of size 1 if there is one. Unset,
/// `num_classes` is one more than the largest.
Tensor to_categorical(const Tensor& x, std::optional<std::int64_t> num_classes = {});

}  // namespace tfcpp::keras::utils
