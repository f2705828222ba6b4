#include "keras/support/tensors.h"

#include <memory>

#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::keras {
namespace {

/// Rides on a tensor as the deleter of a second owner of its data, so the tensor keeps its identity for tapes.
struct LogitsNote {
  Tensor probabilities;
  Buffer shared;  // Makes a write to the tensor copy it, and so drop the note.
  Tensor logits;
  std::string activation;

  void operator()(detail::TensorData* /*data*/) { *this = {}; }
};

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

Tensor class_numbers(const Tensor& y_true, const Tensor& y_pred) {
  const bool column = y_true.rank() > 0 && y_true.rank() == y_pred.rank() && y_true.shape()[-1] == 1;
  Tensor labels = column ? squeeze(y_true, {.axis = -1}) : y_true;
  const Shape& scores = y_pred.shape();
  if (scores.rank() > 0 && labels.shape().is_compatible_with(Dims(scores.begin(), scores.end() - 1))) return labels;
  throw InvalidArgumentError("Expected one class number for each row of the predictions, ", scores,
                             ", got labels of shape ", y_true.shape(),
                             ". For one-hot labels, use the loss or metric without 'sparse' in its name");
}

Tensor remember_logits(const Tensor& probabilities, const Tensor& logits, std::string_view activation) {
  const auto& data = probabilities.shared_data();
  return Tensor(std::shared_ptr<detail::TensorData>(
      data.get(), LogitsNote{probabilities, data->buffer, logits, std::string(activation)}));
}

Tensor remembered_logits(const Tensor& probabilities, std::string_view activation) {
  const auto* note = std::get_deleter<LogitsNote>(probabilities.shared_data());
  return note != nullptr && note->activation == activation ? note->logits : Tensor();
}

}  // namespace tfcpp::keras
