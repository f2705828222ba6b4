#include "tfcpp/engine/precision.h"

#include "core/thread_state.h"
#include "tfcpp/core/error.h"

namespace tfcpp {
namespace {

constinit thread_local DType chosen = float32;

}  // namespace

Scope use_precision(DType precision) {
  if (precision != float32 && precision != bfloat16)
    throw InvalidArgumentError("use_precision: expected float32 or bfloat16, got ", precision);
  return scoped_set(chosen, precision);
}

DType precision() { return chosen; }

}  // namespace tfcpp
