#pragma once

#include <string>
#include <string_view>

#include "tfcpp/core/tensor.h"

namespace tfcpp {

/// A tensor's values as a serialized `TensorProto` message.
std::string make_tensor_proto(const Tensor& values);
/// The tensor in a serialized `TensorProto` message.
Tensor make_ndarray(std::string_view tensor_proto);

}  // namespace tfcpp
