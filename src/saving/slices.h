#pragma once

#include <string>

#include "core/proto/checkpoint.pb.h"
#include "tfcpp/core/tensor.h"

/// A partitioned variable is stored as one entry that lists its slices, and one entry for each slice.
namespace tfcpp::saving {

std::string slice_key(const std::string& name, const proto::TensorSlice& slice);
inline bool is_slice_key(const std::string& key) { return key.starts_with('\0'); }

/// Copies `part` to the place in `whole` that `slice` names.
void place_slice(const Tensor& part, const proto::TensorSlice& slice, Tensor& whole);

}  // namespace tfcpp::saving
