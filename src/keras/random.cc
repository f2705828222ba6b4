#include "tfcpp/keras/random.h"

#include <array>
#include <limits>
#include <mutex>
#include <random>

#include "keras/support/seeds.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/numpy/random.h"
#include "tfcpp/ops/python_random.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::keras {
namespace {

/// Shuffling has its own stream, so that training does not change the seeds of layers that are made later.
struct Streams {
  explicit Streams(std::int64_t seed) : seeds(seed), order(seed) {}

  random::PythonRandom seeds;
  std::mt19937_64 order;
};

struct SharedStreams {
  std::mutex mutex;
  Streams streams{std::random_device()()};
};

SharedStreams& shared() {
  static SharedStreams instance;
  return instance;
}

std::int64_t draw_seed() {
  constexpr std::int64_t kLargest = 1'000'000'000;
  const std::scoped_lock lock(shared().mutex);
  return 1 + shared().streams.seeds.up_to(kLargest - 1);
}

Variable seed_state(Seed seed) {
  const Scope eager = init_scope();
  return Variable(seed_pair(seed), {.trainable = false, .name = "seed_generator_state"});
}

}  // namespace

void set_random_seed(std::int64_t seed) {
  random::set_seed(seed);
  np::random::seed(seed);
  const std::scoped_lock lock(shared().mutex);
  shared().streams = Streams(seed);
}

Tensor seed_pair(Seed seed) {
  constexpr std::int64_t kModulus = std::numeric_limits<std::int32_t>::max() - 1;  // Keras's, to fit int32.
  const std::int64_t remainder = (seed ? *seed : draw_seed()) % kModulus;
  return Tensor::copy_of(std::array<std::int64_t, 2>{remainder < 0 ? remainder + kModulus : remainder, 0});
}

std::int64_t draw_shuffle_seed() {
  const std::scoped_lock lock(shared().mutex);
  return static_cast<std::int64_t>(shared().streams.order());
}

SeedGenerator::SeedGenerator(Seed seed) : state_(seed_state(seed)) {}

Tensor SeedGenerator::next() const {
  // The read and the update are two ops, and another thread must not read between them.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  Tensor seed = state_.value();
  state_.assign_add({0, 1});
  return seed;
}

}  // namespace tfcpp::keras
