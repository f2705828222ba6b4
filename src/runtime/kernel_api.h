#pragma once

#include <tensorflow/c/c_api.h>

// The part of TensorFlow's C API that defines ops and kernels. libtensorflow exports it, but ships no header for it.
extern "C" {

struct TF_OpDefinitionBuilder;
struct TF_KernelBuilder;
struct TF_OpKernelConstruction;
struct TF_OpKernelContext;

TF_OpDefinitionBuilder* TF_NewOpDefinitionBuilder(const char* op);
void TF_OpDefinitionBuilderAddAttr(TF_OpDefinitionBuilder* builder, const char* spec);
void TF_OpDefinitionBuilderAddInput(TF_OpDefinitionBuilder* builder, const char* spec);
void TF_OpDefinitionBuilderAddOutput(TF_OpDefinitionBuilder* builder, const char* spec);
void TF_OpDefinitionBuilderSetIsStateful(TF_OpDefinitionBuilder* builder, bool is_stateful);
void TF_RegisterOpDefinition(TF_OpDefinitionBuilder* builder, TF_Status* status);

TF_KernelBuilder* TF_NewKernelBuilder(const char* op, const char* device, void* (*create)(TF_OpKernelConstruction*),
                                      void (*compute)(void*, TF_OpKernelContext*), void (*destroy)(void*));
void TF_RegisterKernelBuilder(const char* kernel, TF_KernelBuilder* builder, TF_Status* status);

int TF_NumInputs(TF_OpKernelContext* context);
int TF_NumOutputs(TF_OpKernelContext* context);
void TF_GetInput(TF_OpKernelContext* context, int index, TF_Tensor** tensor, TF_Status* status);
void TF_SetOutput(TF_OpKernelContext* context, int index, const TF_Tensor* tensor, TF_Status* status);
void TF_OpKernelContext_Failure(TF_OpKernelContext* context, TF_Status* status);
}

// clang-format off
#define TFCPP_KERNEL_API(X) \
  X(TF_NewOpDefinitionBuilder) X(TF_OpDefinitionBuilderAddAttr) X(TF_OpDefinitionBuilderAddInput) \
  X(TF_OpDefinitionBuilderAddOutput) X(TF_OpDefinitionBuilderSetIsStateful) X(TF_RegisterOpDefinition) \
  X(TF_NewKernelBuilder) X(TF_RegisterKernelBuilder) X(TF_NumInputs) X(TF_NumOutputs) X(TF_GetInput) X(TF_SetOutput) \
  X(TF_OpKernelContext_Failure) X(TF_SetStatus)
// clang-format on
