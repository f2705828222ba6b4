// The op TfcppTriple, by TensorFlow's C kernel API.
#include <tensorflow/c/c_api.h>

#include <algorithm>
#include <vector>

// libtensorflow exports these, but its package lacks their headers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void* TF_NewOpDefinitionBuilder(const char* op);
void TF_OpDefinitionBuilderAddInput(void* builder, const char* spec);
void TF_OpDefinitionBuilderAddOutput(void* builder, const char* spec);
void TF_RegisterOpDefinition(void* builder, TF_Status* status);
void* TF_NewKernelBuilder(const char* op, const char* device, void* (*create)(void*), void (*compute)(void*, void*),
                          void (*destroy)(void*));
void TF_RegisterKernelBuilder(const char* name, void* builder, TF_Status* status);
void TF_GetInput(void* context, int index, TF_Tensor** tensor, TF_Status* status);
TF_Tensor* TF_AllocateOutput(void* context, int index, TF_DataType dtype, const int64_t* dims, int rank, size_t bytes,
                             TF_Status* status);
}
// NOLINTEND(readability-identifier-naming)

namespace {

void triple(void* /*kernel*/, void* context) {
  TF_Status* status = TF_NewStatus();
  TF_Tensor* x = nullptr;
  TF_GetInput(context, 0, &x, status);
  std::vector<int64_t> dims(TF_NumDims(x));
  for (int i = 0; i < TF_NumDims(x); ++i) dims[i] = TF_Dim(x, i);
  TF_Tensor* y = TF_AllocateOutput(context, 0, TF_FLOAT, dims.data(), TF_NumDims(x), TF_TensorByteSize(x), status);
  const auto* values = static_cast<const float*>(TF_TensorData(x));
  std::transform(values, values + TF_TensorElementCount(x), static_cast<float*>(TF_TensorData(y)),
                 [](float value) { return 3 * value; });
  TF_DeleteTensor(x);
  TF_DeleteTensor(y);
  TF_DeleteStatus(status);
}

[[gnu::constructor]] void register_op() {
  TF_Status* status = TF_NewStatus();
  void* op = TF_NewOpDefinitionBuilder("TfcppTriple");
  TF_OpDefinitionBuilderAddInput(op, "x: float");
  TF_OpDefinitionBuilderAddOutput(op, "y: float");
  TF_RegisterOpDefinition(op, status);
  TF_RegisterKernelBuilder("TfcppTriple", TF_NewKernelBuilder("TfcppTriple", "CPU", nullptr, triple, nullptr), status);
  TF_DeleteStatus(status);
}

}  // namespace
