#pragma once

#include <optional>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/dispatch/variable.h"

/// Data-parallel training: `mpirun` starts one program several times, and each copy is a rank.
namespace tfcpp::distribute {

struct InitializeOptions {
  /// Whether all ranks have the same data, of which `fit` gives each its part. Otherwise each trains on all of its own.
  bool shard_data = true;
};

/// Joins the other ranks. Call it once, at the start of `main`. A program that `mpirun` did not start is the only rank,
/// and needs no MPI.
void initialize(const InitializeOptions& options = {});

/// From 0 to `size() - 1`.
int rank();
/// The number of ranks.
int size();
/// Whether this is rank 0, which prints progress and writes files.
bool is_chief();
bool shards_data();
/// With several ranks, the next of a series of random seeds that they all share.
std::optional<std::int64_t> draw_shared_seed();

struct ReduceOpSet {
  enum Value : std::uint8_t { sum, mean, min, max };
  static constexpr std::array<std::string_view, 4> names{"sum", "mean", "min", "max"};
  static constexpr std::string_view what = "op";
};
using ReduceOp = Choice<ReduceOpSet>;

struct AllReduceOptions {
  ReduceOp op = ReduceOp::sum;
  /// A scalar that multiplies this rank's values first, such as its share of the samples. With 0 they count as zeros,
  /// even if they are not finite.
  Tensor weight{};
};

// Every rank must make these calls, in the same order and with the same shapes and dtypes. Otherwise they all throw.

/// Combines the ranks' values, element by element, and gives each the result. It may be traced.
Tensor all_reduce(const Tensor& value, const AllReduceOptions& options = {});
/// The same for a list, such as gradients, in which an undefined tensor stays so. They travel in buckets from the last
/// to the first. In a traced function a bucket leaves as soon as it is computed.
std::vector<Tensor> all_reduce(const std::vector<Tensor>& values, const AllReduceOptions& options = {});

struct BroadcastOptions {
  int root = 0;
};

/// The root's value.
Tensor broadcast(const Tensor& value, const BroadcastOptions& options = {});
/// Assigns the root's values to the variables.
void broadcast(const std::vector<Variable>& variables, const BroadcastOptions& options = {});

/// Returns when all ranks have called it.
void barrier();

}  // namespace tfcpp::distribute
