#include <numeric>

#include "ops/lengths.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/segment.h"

namespace tfcpp::nn {

Tensor embedding_lookup(const Tensor& params, const Operand& ids, const EmbeddingOptions& options) {
  if (!options.max_norm) return gather(params, ids, {.name = options.name});
  std::vector<std::int64_t> axes(known_rank(params, "embedding_lookup", 1) - 1);
  std::iota(axes.begin(), axes.end(), -std::ssize(axes));
  return clip_by_norm(gather(params, ids), *options.max_norm, {axes, options.name});
}

Tensor embedding_lookup_sparse(const Tensor& params, const SparseTensor& sp_ids,
                               const std::optional<SparseTensor>& sp_weights, const SparseEmbeddingOptions& options) {
  const Tensor rows = sp_ids.indices()(all, 0);
  const Tensor found = embedding_lookup(params, sp_ids.values(), {options.max_norm});
  const DType dtype = size_of(params.dtype()) < 4 ? float32 : params.dtype();
  if (sp_weights && !sp_weights->values().shape().is_compatible_with(rows.shape()))
    throw InvalidArgumentError("embedding_lookup_sparse: expected a weight for each id, got ",
                               sp_weights->values().shape());
  Tensor weights = sp_weights ? cast(sp_weights->values(), dtype) : ones_like(rows, {.dtype = dtype});
  for (int axis = 1; axis < known_rank(params, "embedding_lookup_sparse"); ++axis) weights = expand_dims(weights, 1);

  Tensor combined = segment_sum(cast(found, dtype) * weights, rows);
  if (options.combiner == CombinerSet::mean) combined = divide_no_nan(combined, segment_sum(weights, rows));
  if (options.combiner == CombinerSet::sqrtn)
    combined = divide_no_nan(combined, sqrt(segment_sum(square(weights), rows)));
  return named(cast(combined, params.dtype()), options.name);
}

}  // namespace tfcpp::nn
