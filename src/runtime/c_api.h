#pragma once

#include <tensorflow/c/c_api.h>
#include <tensorflow/c/c_api_experimental.h>
#include <tensorflow/c/eager/c_api.h>
#include <tensorflow/c/eager/c_api_experimental.h>

#include <memory>
#include <string_view>

#include "runtime/kernel_api.h"

// The functions that are looked up in libtensorflow.
// clang-format off
#define TFCPP_C_API(X) \
  TFCPP_KERNEL_API(X) \
  X(TF_Version) X(TF_NewStatus) X(TF_DeleteStatus) X(TF_GetCode) X(TF_Message) \
  X(TF_NewTensor) X(TF_DeleteTensor) X(TF_TensorData) X(TF_TensorType) X(TF_NumDims) X(TF_Dim) \
  X(TF_StringInit) X(TF_StringCopy) X(TF_StringDealloc) X(TF_StringGetDataPointer) \
  X(TF_StringGetSize) X(TF_LoadLibrary) X(TF_GetOpList) X(TF_DeleteLibraryHandle) \
  X(TF_NewGraph) X(TF_DeleteGraph) X(TF_NewOperation) X(TF_FinishOperation) X(TF_AddInput) X(TF_AddInputList) \
  X(TF_SetAttrValueProto) X(TF_GraphGetTensorNumDims) X(TF_GraphGetTensorShape) \
  X(TF_NewSessionOptions) X(TF_DeleteSessionOptions) X(TF_SetConfig) X(TF_NewSession) X(TF_CloseSession) \
  X(TF_DeleteSession) X(TF_SessionRun) X(TF_GraphOperationByName) X(TF_GraphImportGraphDef) \
  X(TF_NewImportGraphDefOptions) X(TF_DeleteImportGraphDefOptions) X(TF_ImportGraphDefOptionsAddInputMapping) \
  X(TF_ImportGraphDefOptionsRemapControlDependency) X(TF_ImportGraphDefOptionsSetValidateColocationConstraints) \
  X(TF_DeviceListCount) X(TF_DeviceListName) X(TF_DeleteDeviceList) \
  X(TFE_NewContextOptions) X(TFE_DeleteContextOptions) X(TFE_ContextOptionsSetConfig) X(TFE_NewContext) \
  X(TFE_ContextListDevices) X(TFE_ContextAddFunctionDef) X(TFE_ContextRemoveFunction) \
  X(TFE_NewOp) X(TFE_DeleteOp) X(TFE_OpSetDevice) X(TFE_OpAddInput) X(TFE_OpSetAttrValueProto) X(TFE_Execute) \
  X(TFE_DeleteTensorHandle) X(TFE_TensorHandleResolve) X(TFE_TensorHandleDataType) X(TFE_TensorHandleNumDims) \
  X(TFE_TensorHandleDim)
// clang-format on

namespace tfcpp::runtime {

/// libtensorflow's functions, under their own names.
struct CApi {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TFCPP_DECLARE(name) decltype(&::name) name = nullptr;
  TFCPP_C_API(TFCPP_DECLARE)
#undef TFCPP_DECLARE
  TFE_TensorHandle* (*TFE_NewTensorHandle)(const TF_Tensor*, TF_Status*) = nullptr;  // Overloaded in the header.
};

/// Opens libtensorflow at the first call. `needed_by` says in an error what it was wanted for.
const CApi& api(std::string_view needed_by = "This call");

/// While one lives, an exit on another thread waits before it destroys libtensorflow's statics.
class Visit {
 public:
  /// For new work. Throws in a forked child, and once another thread has begun to exit.
  explicit Visit(std::string_view needed_by);
  /// For finishing or freeing something, which is admitted for longer.
  Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  bool is_admitted() const { return is_admitted_; }

 private:
  bool is_admitted_;
};

/// Keeps a handle that it is too late to free where a leak checker can see it.
void abandon(const void* handle);

/// Frees a handle with `Delete`, unless it is too late.
template <auto Delete>
struct Deleter {
  template <class T>
  void operator()(T* handle) const {
    if (const Visit visit; visit.is_admitted())
      (api().*Delete)(handle);
    else
      abandon(handle);
  }
};

using OwnedTensor = std::unique_ptr<TF_Tensor, Deleter<&CApi::TF_DeleteTensor>>;
using OwnedHandle = std::unique_ptr<TFE_TensorHandle, Deleter<&CApi::TFE_DeleteTensorHandle>>;
using OwnedOp = std::unique_ptr<TFE_Op, Deleter<&CApi::TFE_DeleteOp>>;
using OwnedGraph = std::unique_ptr<TF_Graph, Deleter<&CApi::TF_DeleteGraph>>;

/// The outcome of C calls made by one thread.
class Status {
 public:
  Status() : status_(api().TF_NewStatus()) {}
  operator TF_Status*() const { return status_.get(); }

  bool ok() const { return api().TF_GetCode(*this) == TF_OK; }
  std::string_view message() const { return api().TF_Message(*this); }
  /// Throws the class of a failure's code, with `subject` before its message.
  void check(std::string_view subject) const;

 private:
  std::unique_ptr<TF_Status, Deleter<&CApi::TF_DeleteStatus>> status_;
};

}  // namespace tfcpp::runtime
