#include "tfcpp/core/tensor_proto.h"

#include "core/proto_convert.h"

namespace tfcpp {

std::string make_tensor_proto(const Tensor& values) {
  const proto::TensorProto message = to_proto(values);
  if (message.ByteSizeLong() > INT32_MAX)
    throw InvalidArgumentError("make_tensor_proto: a message holds under 2 GiB, which ", values.spec(), " exceeds");
  return message.SerializeAsString();
}

Tensor make_ndarray(std::string_view tensor_proto) {
  proto::TensorProto message;
  if (!message.ParseFromString(tensor_proto))
    throw InvalidArgumentError("make_ndarray: expected a serialized TensorProto");
  return from_proto(message);
}

}  // namespace tfcpp
