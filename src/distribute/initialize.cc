// Joining a job, and what a rank knows of it.
#include <unistd.h>

#include <atomic>
#include <random>

#include "core/modules.h"
#include "core/settings.h"
#include "distribute/job.h"

namespace tfcpp::distribute {
namespace {

constinit std::atomic<Job*> the_job = nullptr;
constinit std::atomic<bool> sharding = true;
constinit std::atomic<std::int64_t> last_shared_seed = 0;

bool was_launched() {
  return !settings::environment("PMIX_RANK").empty() || !settings::environment("PMI_RANK").empty();
}

std::unique_ptr<Transport> start_mpi() {
  void* start = function_of_module("mpi", "tfcpp_start_mpi", "A program that mpirun starts");
  std::unique_ptr<Transport> transport(reinterpret_cast<decltype(&tfcpp_start_mpi)>(start)());
  if (!transport)
    throw FailedPreconditionError("distribute::initialize starts MPI, but the program has already done so");
  return transport;
}

}  // namespace

Job* Job::current() {
  Job* job = the_job;
  return job != nullptr && job->size > 1 ? job : nullptr;
}

void initialize(const InitializeOptions& options) {
  static constinit std::atomic_flag was_called;
  if (was_called.test_and_set()) throw FailedPreconditionError("distribute::initialize has been called already");
  sharding = options.shard_data;
  if (!was_launched()) return;
  the_job = new Job(start_mpi());  // Never destroyed, since other threads may outlive `main`.
  static const pid_t process = getpid();
  std::atexit([] {
    if (getpid() == process) the_job.load()->leave();
  });
  const std::array<std::int64_t, 1> seed{std::random_device()() >> 2U};
  last_shared_seed = broadcast(Tensor::copy_of(seed)).item<std::int64_t>();
}

int rank() { return Job::current() != nullptr ? Job::current()->rank : 0; }
int size() { return Job::current() != nullptr ? Job::current()->size : 1; }
bool is_chief() { return rank() == 0; }
bool shards_data() { return sharding; }

std::optional<std::int64_t> draw_shared_seed() { return size() > 1 ? std::optional(++last_shared_seed) : std::nullopt; }

}  // namespace tfcpp::distribute
