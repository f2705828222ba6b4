#pragma once

#include "core/proto/graph.pb.h"
#include "tfcpp/core/attr.h"

/// Conversions between our types and TensorFlow's messages.
namespace tfcpp {

proto::DataType to_proto(DType dtype);
proto::TensorShapeProto to_proto(const Shape& shape);
proto::TensorProto to_proto(const Tensor& tensor);
proto::AttrValue to_proto(const AttrValue& value);

/// A reference type becomes its element type.
DType from_proto(proto::DataType dtype);
Shape from_proto(const proto::TensorShapeProto& shape);
Tensor from_proto(const proto::TensorProto& tensor);
/// An empty list becomes a list of integers, and a function has only its name.
AttrValue from_proto(const proto::AttrValue& value);

}  // namespace tfcpp
