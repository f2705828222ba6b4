// The only code that calls MPI.
#include <mpi.h>

#include <cstdlib>

#include "distribute/transport.h"

namespace tfcpp::distribute {
namespace {

class Mpi final : public Transport {
 public:
  Mpi() {
    // A rank that waits must leave its core to the backward pass.
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", 0);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  Mpi(const Mpi&) = delete;
  Mpi& operator=(const Mpi&) = delete;
  ~Mpi() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void all_reduce(void* values, std::size_t count, DType dtype, ReduceOp::Value op) override {
    MPI_Datatype type = dtype == float32   ? MPI_FLOAT
                        : dtype == float64 ? MPI_DOUBLE
                        : dtype == int32   ? MPI_INT32_T
                                           : MPI_INT64_T;
    MPI_Op combine = op == ReduceOp::min ? MPI_MIN : op == ReduceOp::max ? MPI_MAX : MPI_SUM;
    in_pieces(values, count, dtype == float32 || dtype == int32 ? 4 : 8, [&](void* piece, int length) {
      MPI_Allreduce(MPI_IN_PLACE, piece, length, type, combine, MPI_COMM_WORLD);
    });
  }

  void broadcast(void* memory, std::size_t bytes, int root) override {
    in_pieces(memory, bytes, 1,
              [&](void* piece, int length) { MPI_Bcast(piece, length, MPI_BYTE, root, MPI_COMM_WORLD); });
  }

 private:
  /// MPI counts in an int.
  static void in_pieces(void* memory, std::size_t count, std::size_t element_bytes, const auto& send) {
    constexpr std::size_t kMost = 1U << 26U;
    for (std::size_t done = 0; done < count; done += kMost)
      send(static_cast<std::byte*>(memory) + done * element_bytes, static_cast<int>(std::min(kMost, count - done)));
  }

  int rank_ = 0;
  int size_ = 1;
};

}  // namespace
}  // namespace tfcpp::distribute

tfcpp::distribute::Transport* tfcpp_start_mpi() {
  int is_started = 0;
  MPI_Initialized(&is_started);
  return is_started != 0 ? nullptr : new tfcpp::distribute::Mpi;
}
