#pragma once

#include "tfcpp/keras/layers/categorical.h"

namespace tfcpp::keras {

/// `x` without a last axis of size 1, unless that is its only one.
Tensor without_unit_axis(const Tensor& x);

/// Category numbers as `mode` asks. Those from `depth` up count for nothing, and "tf_idf" only counts.
Tensor encode_categories(const Tensor& numbers, layers::OutputMode mode, std::int64_t depth, DType dtype,
                         const Tensor& weights = {});

/// The salt's two integers, or none.
std::vector<std::int64_t> key_of(const layers::Salt& salt);
/// The int64 bin of each string or number.
Tensor hash_to_bins(const Tensor& values, std::int64_t bins, const layers::Salt& salt);

/// Calls `use` with each of a dataset's elements, which must be single tensors.
void for_each_batch(const data::Dataset& dataset, const std::function<void(const Tensor&)>& use);

}  // namespace tfcpp::keras
