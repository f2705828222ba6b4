#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

/// LiteRT's C interface. Its wheel has no headers, so the part that we use is declared here, for ABI version 1.
namespace tfcpp::lite::litert {

using Handle = void*;
using Status = int;
using Destroy = void (*)(Handle);
using Owned = std::unique_ptr<void, Destroy>;

struct Layout {
  static constexpr std::size_t max_rank = 8;

  std::uint32_t rank : 7 = 0;
  std::uint32_t has_strides : 1 = 0;
  std::array<std::int32_t, max_rank> dimensions{};
  std::array<std::uint32_t, max_rank> strides{};
};

struct TensorType {
  int element = 0;
  Layout layout;
};

struct IntegerOption {
  int tag;
  alignas(std::int64_t) int type;
  std::int64_t value;
};

struct PerTensor {
  float scale;
  std::int64_t zero_point;
};

struct PerChannel {
  std::int32_t dimension;
  std::uint64_t count;
  const float* scales;
  const std::int64_t* zero_points;
};

// Each function's name without "LiteRt", and its parameters.
#define TFCPP_LITERT_CALLS(X)                                                                           \
  X(CreateEnvironment, int, const IntegerOption*, Handle*)                                              \
  X(CreateModelFromBuffer, Handle, const void*, std::size_t, Handle*)                                   \
  X(CreateOptions, Handle*)                                                                             \
  X(SetOptionsHardwareAccelerators, Handle, int)                                                        \
  X(CreateOpaqueOptions, const char*, void*, void (*)(void*), Handle*)                                  \
  X(AddOpaqueOptions, Handle, Handle)                                                                   \
  X(CreateCompiledModel, Handle, Handle, Handle, Handle*)                                               \
  X(GetNumModelSignatures, Handle, std::size_t*)                                                        \
  X(GetModelSignature, Handle, std::size_t, Handle*)                                                    \
  X(GetNumModelSubgraphs, Handle, std::size_t*)                                                         \
  X(GetModelSubgraph, Handle, std::size_t, Handle*)                                                     \
  X(GetSignatureKey, Handle, const char**)                                                              \
  X(GetSignatureSubgraph, Handle, Handle*)                                                              \
  X(GetNumSignatureInputs, Handle, std::size_t*)                                                        \
  X(GetNumSignatureOutputs, Handle, std::size_t*)                                                       \
  X(GetSignatureInputName, Handle, std::size_t, const char**)                                           \
  X(GetSignatureOutputName, Handle, std::size_t, const char**)                                          \
  X(GetSignatureInputTensorByIndex, Handle, std::size_t, Handle*)                                       \
  X(GetSignatureOutputTensorByIndex, Handle, std::size_t, Handle*)                                      \
  X(GetNumSubgraphOps, Handle, std::size_t*)                                                            \
  X(GetSubgraphOp, Handle, std::size_t, Handle*)                                                        \
  X(GetNumOpInputs, Handle, std::size_t*)                                                               \
  X(GetOpInput, Handle, std::size_t, Handle*)                                                           \
  X(GetTensorWeights, Handle, Handle*)                                                                  \
  X(GetWeightsBytes, Handle, const void**, std::size_t*)                                                \
  X(GetTensorName, Handle, const char**)                                                                \
  X(GetTensorIndex, Handle, std::uint32_t*)                                                             \
  X(GetRankedTensorType, Handle, TensorType*)                                                           \
  X(GetQuantizationTypeId, Handle, int*)                                                                \
  X(GetPerTensorQuantization, Handle, PerTensor*)                                                       \
  X(GetPerChannelQuantization, Handle, PerChannel*)                                                     \
  X(GetCompiledModelInputTensorLayout, Handle, std::size_t, std::size_t, Layout*)                       \
  X(GetCompiledModelOutputTensorLayouts, Handle, std::size_t, std::size_t, Layout*, bool)               \
  X(CompiledModelResizeInputTensorNonStrict, Handle, std::size_t, std::size_t, const int*, std::size_t) \
  X(CompiledModelGetErrorMessages, Handle, char**)                                                      \
  X(CompiledModelClearErrors, Handle)                                                                   \
  X(CreateTensorBufferFromHostMemory, const TensorType*, void*, std::size_t, void (*)(void*), Handle*)  \
  X(RunCompiledModel, Handle, std::size_t, std::size_t, Handle*, std::size_t, Handle*)
#define TFCPP_LITERT_DESTRUCTORS(X) X(DestroyModel) X(DestroyOptions) X(DestroyCompiledModel) X(DestroyTensorBuffer)

struct Api {
#define TFCPP_DECLARE(name, ...) Status (*name)(__VA_ARGS__) = nullptr;
  TFCPP_LITERT_CALLS(TFCPP_DECLARE)
#undef TFCPP_DECLARE
#define TFCPP_DECLARE(name) Destroy name = nullptr;
  TFCPP_LITERT_DESTRUCTORS(TFCPP_DECLARE)
#undef TFCPP_DECLARE
  Handle environment = nullptr;
};

/// Opens the library at the first call.
const Api& api();

/// Throws unless `status` is success.
void check(Status status);

/// Calls a function whose last parameter receives its result.
template <class Result, class Function, class... Args>
Result get(Function function, Args... args) {
  Result result{};
  check(function(args..., &result));
  return result;
}

}  // namespace tfcpp::lite::litert
