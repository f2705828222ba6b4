// What tests/parity/test_dlpack.py calls through ctypes.
#include "tfcpp/interop/dlpack.h"

using tfcpp::Tensor;
namespace interop = tfcpp::interop;

extern "C" {

Tensor* from_dlpack(void* managed, bool versioned) {
  return new Tensor(versioned ? interop::from_dlpack(static_cast<DLManagedTensorVersioned*>(managed))
                              : interop::from_dlpack(static_cast<DLManagedTensor*>(managed)));
}

void* to_dlpack(const Tensor* tensor, bool versioned) {
  return versioned ? static_cast<void*>(interop::to_dlpack_versioned(*tensor)) : interop::to_dlpack(*tensor);
}

const char* dtype_name(const Tensor* tensor) { return tfcpp::dtype_name(tensor->dtype()).data(); }

void release(const Tensor* tensor) { delete tensor; }
}
