#pragma once

#include <optional>

#include "tfcpp/ops/array.h"

namespace tfcpp::random {

/// A position in a Philox sequence, as the stateless ops take it.
struct KeyCounter {
  Tensor key;
  Tensor counter;
};

/// Where Python's stateful op of this `kind` would draw next, given its `seed` and the global one.
///
/// The position is kept here and not in libtensorflow's kernels. Those stay cached for ever, once for each pair of
/// seeds, and cannot be restarted without destroying other state.
KeyCounter next_position(std::string_view kind, DType dtype, const Sizes& shape, std::optional<std::int64_t> seed);

struct Seeds {
  std::int64_t global;
  std::int64_t op;
  auto operator<=>(const Seeds&) const = default;
};

/// The attributes of a stateful random op, if the op belongs to a `Graph`: there, each session keeps the position.
std::optional<Seeds> graph_seeds(std::optional<std::int64_t> seed);
/// The same for an op that keeps its own position wherever it runs, as a shuffling queue does.
Seeds stateful_seeds(std::optional<std::int64_t> seed);

}  // namespace tfcpp::random
