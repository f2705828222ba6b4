#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/ops/array.h"

namespace tfcpp {
class Variable;
}

/// With the same seeds, these give the same numbers as Python.
namespace tfcpp::random {

/// Sets the global seed, and restarts every seeded sequence.
void set_seed(std::int64_t seed);

struct UniformOptions {
  Operand minval = 0;
  /// Unset, it is 1. Integers need it.
  std::optional<Operand> maxval{};
  DType dtype = float32;
  std::optional<std::int64_t> seed{};
  std::string name{};
};
Tensor uniform(const Sizes& shape, const UniformOptions& options = {});

struct NormalOptions {
  Operand mean = 0;
  Operand stddev = 1;
  DType dtype = float32;
  std::optional<std::int64_t> seed{};
  std::string name{};
};
Tensor normal(const Sizes& shape, const NormalOptions& options = {});
/// Draws again whatever falls more than two deviations from the mean.
Tensor truncated_normal(const Sizes& shape, const NormalOptions& options = {});

struct SeedOptions {
  std::optional<std::int64_t> seed{};
  std::string name{};
};
/// Along the first axis.
Tensor shuffle(const Tensor& value, const SeedOptions& options = {});

struct CategoricalOptions {
  DType dtype = int64;
  std::optional<std::int64_t> seed{};
  std::string name{};
};
/// Draws `num_samples` classes for each row of `logits`.
Tensor categorical(const Tensor& logits, const Operand& num_samples, const CategoricalOptions& options = {});

struct GammaOptions {
  /// The rate.
  Operand beta = 1;
  DType dtype = float32;
  std::optional<std::int64_t> seed{};
  std::string name{};
};
/// The result has the axes of `shape` and then those of the parameters.
Tensor gamma(const Sizes& shape, const Operand& alpha, const GammaOptions& options = {});

struct PoissonOptions {
  DType dtype = float32;
  std::optional<std::int64_t> seed{};
  std::string name{};
};
/// Shaped as `gamma` is. Of the calls that share a `seed`, only the first gives Python's numbers.
Tensor poisson(const Sizes& shape, const Operand& lam, const PoissonOptions& options = {});

// The result of a stateless function depends on nothing but its arguments. `seed` is two integers.

struct StatelessUniformOptions {
  Operand minval = 0;
  std::optional<Operand> maxval{};
  DType dtype = float32;
  std::string name{};
};
Tensor stateless_uniform(const Sizes& shape, const Operand& seed, const StatelessUniformOptions& options = {});

struct StatelessNormalOptions {
  Operand mean = 0;
  Operand stddev = 1;
  DType dtype = float32;
  std::string name{};
};
Tensor stateless_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options = {});
Tensor stateless_truncated_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options = {});

struct StatelessCategoricalOptions {
  DType dtype = int64;
  std::string name{};
};
Tensor stateless_categorical(const Tensor& logits, const Operand& num_samples, const Operand& seed,
                             const StatelessCategoricalOptions& options = {});
Tensor stateless_shuffle(const Tensor& value, const Operand& seed, const NameOptions& options = {});

// For these, `shape` is the whole result's, and ends with that of the parameters.

struct StatelessGammaOptions {
  Operand beta = 1;
  DType dtype = float32;
  std::string name{};
};
Tensor stateless_gamma(const Sizes& shape, const Operand& seed, const Operand& alpha,
                       const StatelessGammaOptions& options = {});

struct StatelessPoissonOptions {
  DType dtype = int32;
  std::string name{};
};
Tensor stateless_poisson(const Sizes& shape, const Operand& seed, const Operand& lam,
                         const StatelessPoissonOptions& options = {});

struct StatelessBinomialOptions {
  DType output_dtype = int32;
  std::string name{};
};
Tensor stateless_binomial(const Sizes& shape, const Operand& seed, const Operand& counts, const Operand& probs,
                          const StatelessBinomialOptions& options = {});

struct SplitOptions {
  std::int64_t num = 2;
};
/// New independent seeds, one to a row.
Tensor split(const Operand& seed, const SplitOptions& options = {});
/// A new seed, from `seed` and the integer `data`.
Tensor fold_in(const Operand& seed, const Operand& data);

/// A sequence of random numbers whose state is a variable, so it can be saved and used in traced functions. Copies
/// share the state. The global seed has no effect on it.
class Generator {
 public:
  static Generator from_seed(std::int64_t seed);
  /// `state` is three int64: Philox's counter, low word first, and its key.
  static Generator from_state(const Operand& state);
  static Generator from_non_deterministic_state();

  const Variable& state() const;
  void reset_from_seed(std::int64_t seed) const;

  Tensor uniform(const Sizes& shape, const StatelessUniformOptions& options = {}) const;
  Tensor normal(const Sizes& shape, const StatelessNormalOptions& options = {}) const;
  Tensor truncated_normal(const Sizes& shape, const StatelessNormalOptions& options = {}) const;
  /// Over the whole range of the dtype, which is uint64 if unset.
  Tensor uniform_full_int(const Sizes& shape, const DTypeOptions& options = {}) const;
  /// A seed for the stateless functions in each column.
  Tensor make_seeds(std::int64_t count = 1) const;
  /// New independent generators.
  std::vector<Generator> split(std::int64_t count = 1) const;

 private:
  struct State;
  explicit Generator(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace tfcpp::random
