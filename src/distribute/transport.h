#pragma once

#include <cstddef>

#include "tfcpp/distribute/distribute.h"

namespace tfcpp::distribute {

/// What the module `libtfcpp_mpi.so` does for the library, which itself does not link MPI. Calls block, and come from
/// one thread at a time. If one fails, MPI ends the job.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  /// In place. `dtype` is float32, float64, int32 or int64, and a mean is left as a sum.
  virtual void all_reduce(void* values, std::size_t count, DType dtype, ReduceOp::Value op) = 0;
  virtual void broadcast(void* memory, std::size_t bytes, int root) = 0;
};

}  // namespace tfcpp::distribute

/// The module's only function. It starts MPI, or returns null if the program has already done so.
extern "C" tfcpp::distribute::Transport* tfcpp_start_mpi();
