#pragma once

// Exchange through DLPack, 0.6 or later. If your dlpack.h is not <dlpack/dlpack.h>, include it first.
#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "tfcpp/interop/memory.h"

namespace tfcpp::interop {
namespace dlpack_detail {

/// DLPack's code for the kind of each dtype that it has.
inline constexpr auto kCodes = [] {
  constexpr int kBool = 6;  // Unnamed before version 0.8.
  return std::to_array<std::pair<DType, int>>({{int8, kDLInt},
                                               {int16, kDLInt},
                                               {int32, kDLInt},
                                               {int64, kDLInt},
                                               {uint8, kDLUInt},
                                               {uint16, kDLUInt},
                                               {uint32, kDLUInt},
                                               {uint64, kDLUInt},
                                               {float16, kDLFloat},
                                               {float32, kDLFloat},
                                               {float64, kDLFloat},
                                               {bfloat16, kDLBfloat},
                                               {complex64, kDLComplex},
                                               {complex128, kDLComplex},
                                               {bool_, kBool}});
}();

inline DLDataType to_dlpack_type(DType dtype) {
  for (const auto& [known, code] : kCodes) {
    if (known == dtype) return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_of(dtype)), 1};
  }
  throw InvalidArgumentError("to_dlpack: expected integers, floats, complex numbers or bools, got ", dtype);
}

inline DType from_dlpack_type(const DLDataType& type) {
  for (const auto& [dtype, code] : kCodes) {
    if (type.code == code && type.bits == 8 * size_of(dtype) && type.lanes == 1) return dtype;
  }
  throw InvalidArgumentError("from_dlpack: no dtype has code ", int{type.code}, ", ", int{type.bits}, " bits and ",
                             type.lanes, " lanes");
}

template <class Managed>
Managed* lend(const Tensor& tensor) {
  struct Loan {
    Tensor tensor;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;
    Managed managed;
  };
  const DLDataType type = to_dlpack_type(tensor.dtype());
  void* data = tensor.buffer().data();
  auto loan = std::make_unique<Loan>();
  loan->tensor = tensor;
  loan->shape.assign(tensor.shape().begin(), tensor.shape().end());
  loan->strides.assign(loan->shape.size(), 1);
  for (int axis = tensor.rank() - 1; axis > 0; --axis)
    loan->strides[axis - 1] = loan->strides[axis] * loan->shape[axis];
  loan->managed.dl_tensor = {data, {kDLCPU, 0}, tensor.rank(), type, loan->shape.data(), loan->strides.data(), 0};
  loan->managed.manager_ctx = loan.get();
  loan->managed.deleter = [](Managed* self) { delete static_cast<Loan*>(self->manager_ctx); };
  return &loan.release()->managed;
}

template <class Managed>
std::shared_ptr<Managed> take(Managed* managed) {
  if (managed == nullptr) throw InvalidArgumentError("from_dlpack: expected a tensor, got a null pointer");
  return {managed, [](Managed* self) {
            if (self->deleter != nullptr) self->deleter(self);
          }};
}

inline Tensor borrow(const DLTensor& source, std::shared_ptr<const void> owner) {
  if (source.device.device_type != kDLCPU && source.device.device_type != kDLCUDAHost) {
    throw UnimplementedError("from_dlpack: expected memory of the host, got device type ",
                             static_cast<int>(source.device.device_type));
  }
  if (source.ndim < 0 || (source.ndim > 0 && source.shape == nullptr))
    throw InvalidArgumentError("from_dlpack: expected a shape, got none for rank ", source.ndim);
  StridedMemory memory{
      source.data != nullptr ? static_cast<const std::byte*>(source.data) + source.byte_offset : nullptr,
      from_dlpack_type(source.dtype),
      {source.shape, source.shape + source.ndim}};
  for (int axis = 0; source.strides != nullptr && axis < source.ndim; ++axis)
    memory.byte_strides.push_back(source.strides[axis] * (source.dtype.bits / 8));
  return borrow_memory(memory, std::move(owner));
}

}  // namespace dlpack_detail

/// Lends the tensor's memory. The receiver must not write it, and calls the deleter once, from any thread.
inline DLManagedTensor* to_dlpack(const Tensor& tensor) { return dlpack_detail::lend<DLManagedTensor>(tensor); }

/// Shares the memory as `borrow_memory` does. It calls the deleter once it has no more use for it, even if it throws.
inline Tensor from_dlpack(DLManagedTensor* managed) {
  const auto owner = dlpack_detail::take(managed);
  return dlpack_detail::borrow(owner->dl_tensor, owner);
}

#ifdef DLPACK_MAJOR_VERSION

/// As `to_dlpack`, and marked read-only.
inline DLManagedTensorVersioned* to_dlpack_versioned(const Tensor& tensor) {
  auto* managed = dlpack_detail::lend<DLManagedTensorVersioned>(tensor);
  managed->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  managed->flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  return managed;
}

inline Tensor from_dlpack(DLManagedTensorVersioned* managed) {
  const auto owner = dlpack_detail::take(managed);
  if (owner->version.major != DLPACK_MAJOR_VERSION)
    throw UnimplementedError("from_dlpack: expected version ", DLPACK_MAJOR_VERSION, ", got ", owner->version.major);
  return dlpack_detail::borrow(owner->dl_tensor, owner);
}

#endif

}  // namespace tfcpp::interop
