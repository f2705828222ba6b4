#pragma once

#include <span>

#include "runtime/c_api.h"
#include "tfcpp/core/tensor.h"

/// Passes tensors to libtensorflow and back. Only strings are copied.
namespace tfcpp::runtime {

/// A resource or variant that lives in libtensorflow.
struct ForeignObject : Opaque {
  explicit ForeignObject(OwnedHandle owned) : handle(std::move(owned)) {}
  OwnedHandle handle;
};

OwnedTensor to_tf_tensor(const Tensor& tensor);
OwnedHandle to_handle(const Tensor& tensor);

/// A result that is only one of `inputs` again shares that input's buffer, so that owners never form a chain.
Tensor from_tf_tensor(OwnedTensor tensor, std::span<const Tensor> inputs = {});
Tensor from_handle(OwnedHandle handle, std::span<const Tensor> inputs = {});

}  // namespace tfcpp::runtime
