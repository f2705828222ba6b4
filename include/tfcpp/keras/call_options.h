#pragma once

#include <optional>
#include <type_traits>

#include "tfcpp/keras/group.h"

namespace tfcpp::keras {

/// Whether a call is part of training. If it is not given, it is that of the enclosing call, and otherwise false.
class Training {
 public:
  Training() = default;
  Training(bool value) : value_(value) {}

  bool given() const { return value_.has_value(); }
  operator bool() const { return value_.value_or(false); }

 private:
  std::optional<bool> value_;
};

/// What a layer is told about a call, beside its inputs. A layer refuses what it has no use for.
template <class T>
struct BasicCallOptions {
  Training training{};
  /// One for each input, in place of those that they carry. `call` finds them with `mask_of`.
  Group<T> mask{};
  Group<T> initial_state{};
  T attention_mask{};
  bool return_attention_scores = false;
  bool use_causal_mask = false;
  /// Has a `ReversibleEmbedding` turn vectors into logits.
  bool reverse = false;
};
using CallOptions = BasicCallOptions<Tensor>;
/// The same while a functional model is put together.
using KerasCallOptions = BasicCallOptions<KerasTensor>;

/// `options` with each tensor replaced by `function` of it.
template <class T, class Function>
auto map_tensors(const BasicCallOptions<T>& options, Function function) {
  return BasicCallOptions<std::invoke_result_t<Function, const T&>>{options.training,
                                                                    options.mask.map(function),
                                                                    options.initial_state.map(function),
                                                                    function(options.attention_mask),
                                                                    options.return_attention_scores,
                                                                    options.use_causal_mask,
                                                                    options.reverse};
}

/// `tensor`, carrying a bool mask of the steps that count. Ops drop it, and layers pass it on.
Tensor with_mask(const Tensor& tensor, const Tensor& mask);
/// Undefined if it has none.
Tensor mask_of(const Tensor& tensor);

}  // namespace tfcpp::keras
