#pragma once

#include <map>
#include <string>

#include "tfcpp/core/tensor.h"

namespace tfcpp::saving {

/// Writes a checkpoint's data and index. Whenever it stops, `prefix` is the old checkpoint or the new one, whole.
void write_bundle(const std::string& prefix, const std::map<std::string, Tensor>& tensors);
/// Gives the checkpoint `from` the prefix `to`, with the same promise. The index of `from` is left behind.
void move_bundle(const std::string& from, const std::string& to);

}  // namespace tfcpp::saving
