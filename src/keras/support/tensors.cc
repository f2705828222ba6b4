#include "keras/support/tensors.h"

#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/settings.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

bool has_one_more_axis_of_size_1(const Tensor& a, const Tensor& b) {
  return b.rank() >= 0 && a.rank() == b.rank() + 1 && a.shape()[-1] == 1;
}

}  // namespace

Variable zero_state(const Shape& shape, DType dtype, const std::string& name) {
  const Scope eager = init_scope();
  return Variable(zeros(shape, {.dtype = dtype}), {.trainable = false, .name = name});
}

std::int64_t count_elements(const std::vector<Variable>& variables) {
  std::int64_t count = 0;
  for (const Variable& variable : variables) count += variable.shape().num_elements();
  return count;
}

std::pair<Tensor, Tensor> match_ranks(const Tensor& y_true, const Tensor& y_pred) {
  std::pair both{y_true, y_pred};
  Tensor& longer = y_true.rank() > y_pred.rank() ? both.first : both.second;
  Tensor& shorter = y_true.rank() > y_pred.rank() ? both.second : both.first;
  if (!has_one_more_axis_of_size_1(longer, shorter)) return both;
  // A vector grows, because losses reduce the last axis and that must not be the batch.
  if (shorter.rank() == 1) {
    shorter = expand_dims(shorter, -1);
  } else {
    longer = squeeze(longer, {.axis = -1});
  }
  return both;
}

std::pair<Tensor, Tensor> comparable(const Tensor& y_true, const Tensor& y_pred) {
  const DType dtype = is_floating(y_pred.dtype()) ? y_pred.dtype() : backend::floatx();
  return match_ranks(cast(y_true, dtype), cast(y_pred, dtype));
}

Tensor class_numbers(const Tensor& y_true, const Tensor& y_pred) {
  const bool column = y_true.rank() > 0 && y_true.rank() == y_pred.rank() && y_true.shape()[-1] == 1;
  Tensor labels = column ? squeeze(y_true, {.axis = -1}) : y_true;
  const Shape& scores = y_pred.shape();
  if (scores.rank() > 0 && labels.shape().is_compatible_with(Dims(scores.begin(), scores.end() - 1))) return labels;
  throw InvalidArgumentError("Expected one class number for each row of the predictions, ", scores,
                             ", got labels of shape ", y_true.shape(),
                             ". For one-hot labels, use the loss or metric without 'sparse' in its name");
}

}  // namespace tfcpp::keras
