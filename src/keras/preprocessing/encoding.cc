#include "keras/preprocessing/encoding.h"

#include "tfcpp/data/dataset.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/statistics.h"
#include "tfcpp/ops/strings.h"

namespace tfcpp::keras {

using layers::OutputMode;

Tensor without_unit_axis(const Tensor& x) { return x.rank() > 1 && x.shape()[-1] == 1 ? squeeze(x, {.axis = -1}) : x; }

Tensor encode_categories(const Tensor& numbers, OutputMode mode, std::int64_t depth, DType dtype,
                         const Tensor& weights) {
  if (mode == OutputMode::integer) return cast(numbers, dtype);
  if (numbers.rank() < 0) throw InvalidArgumentError("expected an input of known rank");
  if (numbers.rank() == 0)
    return encode_categories(expand_dims(numbers, 0), mode, depth, dtype,
                             weights.defined() ? reshape(weights, {1}) : weights);
  const Tensor indices = cast(numbers, int64);
  const auto hot = [&](const Tensor& x) { return one_hot(x, depth, {.dtype = dtype}); };
  if (mode == OutputMode::one_hot) return hot(without_unit_axis(indices));
  if (indices.rank() > 2) {  // Python then gathers along the second axis.
    const Tensor each = weights.defined() ? hot(indices) * expand_dims(cast(weights, dtype), -1) : hot(indices);
    return mode == OutputMode::multi_hot ? reduce_max(each, {.axis = 1}) : reduce_sum(each, {.axis = 1});
  }
  const DType counted = dtype == int64 || dtype == float64 ? dtype : float32;
  const Tensor counts = math::bincount(indices, {.weights = weights.defined() ? cast(weights, counted) : weights,
                                                 .minlength = depth,
                                                 .maxlength = depth,
                                                 .dtype = counted,
                                                 .axis = -1,
                                                 .binary_output = mode == OutputMode::multi_hot});
  counts.set_shape(indices.shape().with_dim(-1, depth));
  return cast(counts, dtype);
}

std::vector<std::int64_t> key_of(const layers::Salt& salt) {
  const std::vector<std::int64_t>& parts = salt.list();
  if (parts.size() > 2) throw InvalidArgumentError("Expected a salt of one or two integers, got ", parts.size());
  return parts.empty() ? parts : std::vector{parts.front(), parts.back()};
}

Tensor hash_to_bins(const Tensor& values, std::int64_t bins, const layers::Salt& salt) {
  Tensor text = values;
  if (values.dtype() != string) text = strings::as_string(values.dtype() == bool_ ? values : cast(values, int64));
  const std::vector<std::int64_t> key = key_of(salt);
  return key.empty() ? strings::to_hash_bucket_fast(text, bins) : strings::to_hash_bucket_strong(text, bins, key);
}

void for_each_batch(const data::Dataset& dataset, const std::function<void(const Tensor&)>& use) {
  if (dataset.element_spec().kind != data::ElementSpec::Kind::tensor) {
    throw InvalidArgumentError("adapt: expected a dataset of single tensors, got ", dataset.element_spec(),
                               ". Choose the layer's input with `map`");
  }
  if (dataset.cardinality().item<std::int64_t>() == data::INFINITE_CARDINALITY)
    throw InvalidArgumentError("adapt: the dataset has no end. Choose a part with `take`");
  for (const Tensor& batch : dataset.as<Tensor>()) use(batch);
}

}  // namespace tfcpp::keras
