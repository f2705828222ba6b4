#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/dispatch/variable.h"

namespace tfcpp::keras {

/// A variable that is not trained and starts as zeros. It may be made during a trace.
Variable zero_state(const Shape& shape, DType dtype, const std::string& name);

/// The number of elements in all of `variables`.
std::int64_t count_elements(const std::vector<Variable>& variables);

/// Labels and predictions with equal ranks, if a last axis of size 1 was all that set them apart.
std::pair<Tensor, Tensor> match_ranks(const Tensor& y_true, const Tensor& y_pred);

/// `match_ranks`, in the dtype of the predictions, or in `floatx` if that is not floating.
std::pair<Tensor, Tensor> comparable(const Tensor& y_true, const Tensor& y_pred);

/// Class numbers without the last axis of size 1 that they may have, after checking them against `y_pred`.
Tensor class_numbers(const Tensor& y_true, const Tensor& y_pred);

/// `probabilities`, remembering the `logits` that they came from for as long as the result or a copy of it lives.
Tensor remember_logits(const Tensor& probabilities, const Tensor& logits, std::string_view activation);
/// The logits that `activation` turned into `probabilities`, or an undefined tensor.
Tensor remembered_logits(const Tensor& probabilities, std::string_view activation);

}  // namespace tfcpp::keras
