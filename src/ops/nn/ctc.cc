// Connectionist temporal classification: its loss and its decoders.
#include "ops/lengths.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/sparse.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::nn {

Tensor ctc_loss(const Tensor& labels, const Tensor& logits, const Operand& label_length, const Operand& logit_length,
                const CtcLossOptions& options) {
  const Tensor used = where(range(length_of(labels, 1).tensor()) < expand_dims(as_int32(label_length), 1));
  return ctc_loss(SparseTensor(used, gather_nd(labels, used), shape(labels)), logits, logit_length,
                  {options.logits_time_major, options.blank_index.value_or(0), options.name});
}

Tensor ctc_loss(const SparseTensor& labels, const Tensor& logits, const Operand& logit_length,
                const CtcLossOptions& options) {
  if (!options.blank_index) throw InvalidArgumentError("ctc_loss: sparse labels need a blank_index");
  const Length classes = length_of(logits, 2);
  const Length index = *options.blank_index < 0 ? classes + *options.blank_index : *options.blank_index;
  const std::string message = "ctc_loss: expected blank_index and the labels to be different classes of the logits";
  const Tensor blank = at_least(0, index, message).tensor();
  const Length after = at_least(0, classes - index - 1, message);
  const Tensor given = as_int32(labels.values());
  const Tensor ids = checked(given, (given >= 0) & (given < classes.tensor()) & (given != blank), message);
  const Tensor lengths = as_int32(logit_length);

  // The op takes the last class as the blank, and no empty row of labels.
  const Tensor order = concat({range(blank), blank + 1 + range(after.tensor()), expand_dims(blank, 0)}, 0);
  const Tensor inputs = gather(options.logits_time_major ? logits : swap_axes(logits, 0, 1), order, {.axis = 2});
  const auto [filled, is_empty] = sparse::fill_empty_rows(labels.with_values(where(ids < blank, ids, ids - 1)), 0);
  const Tensor loss = raw_ops::CTCLoss(inputs, filled.indices(), filled.values(), lengths).loss;
  const Tensor counts = expand_dims(range(length_of(inputs, 0).tensor()), 1) < lengths;
  const Tensor all_blank = -reduce_sum(where(counts, log_softmax(inputs)(ellipsis, -1), 0), {.axis = 0});
  return where(is_empty, all_blank, loss, {options.name});
}

CtcDecoded ctc_greedy_decoder(const Tensor& inputs, const Operand& sequence_length, const CtcGreedyOptions& options) {
  const auto [indices, values, dense_shape, scores] =
      raw_ops::CTCGreedyDecoder(inputs, as_int32(sequence_length), {options.merge_repeated, options.blank_index});
  return {{SparseTensor(indices, values, dense_shape)}, scores};
}

CtcDecoded ctc_beam_search_decoder(const Tensor& inputs, const Operand& sequence_length,
                                   const CtcBeamOptions& options) {
  const auto [indices, values, shapes, scores] = raw_ops::CTCBeamSearchDecoder(
      inputs, as_int32(sequence_length), options.beam_width, options.top_paths, {.merge_repeated = false});
  CtcDecoded decoded{{}, scores};
  for (int path = 0; path < options.top_paths; ++path)
    decoded.first.emplace_back(indices[path], values[path], shapes[path]);
  return decoded;
}

}  // namespace tfcpp::nn
