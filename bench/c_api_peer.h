#pragma once

// For benchmarks that run tfcpp and TensorFlow's C API in one process.
#include <cstring>

#include "bench/c_api_session.h"
#include "bench/seconds.h"
#include "tfcpp/core/tensor.h"

namespace tfcpp::bench {

inline CTensor copy_of(const Tensor& from) {
  CTensor tensor(TF_AllocateTensor(static_cast<TF_DataType>(from.dtype()), from.shape().begin(), from.rank(),
                                   from.bytes().size()));
  std::memcpy(TF_TensorData(tensor.get()), from.bytes().data(), from.bytes().size());
  return tensor;
}

inline bool holds(const CTensor& tensor, const Tensor& expected) {
  return std::ranges::equal(expected.bytes(), std::span(static_cast<std::byte*>(TF_TensorData(tensor.get())),
                                                        TF_TensorByteSize(tensor.get())));
}

}  // namespace tfcpp::bench
