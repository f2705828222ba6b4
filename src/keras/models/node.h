#pragma once

#include <cstdint>
#include <vector>

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras {

/// One call of a layer on Keras tensors.
struct Node {
  Handle<Layer> layer;
  KerasTensors inputs{};  // Empty for a model's input.
  KerasCallOptions options{};
  TensorSpecs outputs{};
  /// How many inputs Python passed by position, if it passed the others by their `input_names`.
  std::size_t positional = SIZE_MAX;
  std::uint64_t serial = 0;  // Later calls have larger ones.

  /// The tensors that it reads, in Python's order: by position, and then by the alphabetical order of the keywords.
  std::vector<KerasTensor> sources() const;
};

/// Builds `node`'s layer, finds its outputs and records it.
KerasTensors make_call(Node node);

}  // namespace tfcpp::keras
