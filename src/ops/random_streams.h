#pragma once

#include <functional>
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
/// `blocks` gives the int64 number of Philox blocks that the op sets aside.
KeyCounter next_position(std::string_view kind, DType dtype, const std::function<Tensor()>& blocks,
                         std::optional<std::int64_t> seed);
/// What most ops set aside for a result of this shape.
Tensor blocks_for(const Sizes& shape);

/// The same for a stateless op that takes only a seed, which cannot name a position. The seed is that of Python's
/// sequence at its start, and from then on that of a new sequence each time.
Tensor next_seed(std::string_view kind, std::optional<std::int64_t> seed);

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
