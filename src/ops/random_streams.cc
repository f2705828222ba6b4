#include "ops/random_streams.h"

#include <bit>
#include <map>
#include <mutex>
#include <random>

#include "core/immortal.h"
#include "core/thread_state.h"
#include "core/variable_storage.h"
#include "graph/graph_data.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/python_random.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::random {
namespace {

// These three numbers are TensorFlow's.
constexpr std::int64_t kDefaultGlobalSeed = 87654321;
constexpr std::int64_t kMaxSeed = INT32_MAX;
constexpr std::int64_t kBlocksPerElement = 256;

/// Python's modulo, which is never negative.
std::int64_t truncated(std::int64_t seed) { return (seed % kMaxSeed + kMaxSeed) % kMaxSeed; }

/// Two zeros would ask for no seed at all.
Seeds usable_seeds(std::optional<std::int64_t> global, std::int64_t op) {
  const Seeds seeds{truncated(global.value_or(kDefaultGlobalSeed)), truncated(op)};
  return seeds == Seeds{0, 0} ? Seeds{0, kMaxSeed} : seeds;
}

graph::GraphData* enclosing_graph() {
  const auto& graph = thread_state().context.graph;
  return graph ? graph->enclosing_graph() : nullptr;
}

class Streams {
 public:
  void set_seed(std::int64_t seed) {
    const std::scoped_lock lock(mutex_);
    global_seed_ = seed;
    op_seeds_ = PythonRandom(seed);
    eager_offsets_.clear();
    for (const auto& handle : traced_offsets_) {
      if (const Tensor live(handle.lock()); live.defined())
        VariableStorage::of(live)->assign(Literal(0).to_tensor(int64));
    }
  }

  bool is_seeded() {
    const std::scoped_lock lock(mutex_);
    return global_seed_.has_value();
  }

  /// The seeds of an op, and how far an earlier eager op with those seeds has drawn.
  std::pair<Seeds, std::int64_t> advance(const std::string& kind, std::optional<std::int64_t> seed,
                                         std::int64_t blocks) {
    const std::scoped_lock lock(mutex_);
    if (!seed && !global_seed_)
      return {{static_cast<std::int64_t>(entropy_()), static_cast<std::int64_t>(entropy_())}, 0};
    const Seeds seeds = usable_seeds(global_seed_, seed ? *seed : next_op_seed());
    if (!seed || blocks == 0) return {seeds, 0};
    std::int64_t& offset = eager_offsets_[{kind, seeds}];
    return {seeds, std::exchange(offset, offset + blocks)};
  }

  /// The position of one traced op, which its function captures.
  Variable new_traced_offset() {
    const Scope eager = init_scope();
    Variable offset(0, {.trainable = false, .name = "random_offset", .dtype = int64});
    const std::scoped_lock lock(mutex_);
    std::erase_if(traced_offsets_, [](const auto& handle) { return handle.expired(); });
    traced_offsets_.emplace_back(offset.handle().shared_data());
    return offset;
  }

 private:
  /// As in Python, eager ops draw their seeds, and the ops of a trace are numbered.
  std::int64_t next_op_seed() {
    const auto& graph = thread_state().context.graph;
    if (!graph) return op_seeds_.up_to(kMaxSeed);
    std::erase_if(ops_traced_, [](const auto& entry) { return entry.first.expired(); });
    return ops_traced_[graph]++;
  }

  std::mutex mutex_;
  std::optional<std::int64_t> global_seed_;
  PythonRandom op_seeds_{0};
  std::mt19937_64 entropy_{std::uint64_t{std::random_device()()} << 32U | std::random_device()()};
  std::map<std::pair<std::string, Seeds>, std::int64_t> eager_offsets_;
  std::map<std::weak_ptr<const void>, std::int64_t, std::owner_less<>> ops_traced_;
  std::vector<std::weak_ptr<detail::TensorData>> traced_offsets_;
};

Streams& streams() {
  static const Immortal<Streams> instance;
  return *instance;
}

/// The sum of `step` over the earlier runs of this place in a trace.
Tensor traced_offset(const Tensor& step) {
  const Variable offset = streams().new_traced_offset();
  Tensor before = offset.value();
  offset.assign_add(step);
  return before;
}

/// A stateless op makes its key and counter by one Philox block of its seed, under a fixed key. This runs those ten
/// rounds backwards, to the seed that gives `seeds`.
std::array<std::int64_t, 2> unscrambled(const Seeds& seeds) {
  using Word = std::uint32_t;
  constexpr std::array<Word, 2> kKey{0x3EC8F720, 0x02461E29};
  constexpr std::array<Word, 2> kKeyStep{0x9E3779B9, 0xBB67AE85};
  constexpr std::array<std::uint64_t, 2> kMultiplier{0xD2511F53, 0xCD9E8D57};
  constexpr std::array<Word, 2> kInverse{0x991A7CDB, 0x6D7CAE67};
  static_assert(static_cast<Word>(kMultiplier[0] * kInverse[0]) == 1 &&
                static_cast<Word>(kMultiplier[1] * kInverse[1]) == 1);

  auto block = std::bit_cast<std::array<Word, 4>>(seeds);
  for (Word round = 10; round-- > 0;) {
    const auto undo = [&](int lane, Word low, Word mixed) {
      const Word factor = low * kInverse[lane];
      const Word key = kKey[1 - lane] + round * kKeyStep[1 - lane];
      return std::pair<Word, Word>(factor, mixed ^ key ^ (factor * kMultiplier[lane] >> 32U));
    };
    const auto [a, d] = undo(0, block[3], block[2]);
    const auto [c, b] = undo(1, block[1], block[0]);
    block = {a, b, c, d};
  }
  return std::bit_cast<std::array<std::int64_t, 2>>(block);
}

}  // namespace

void set_seed(std::int64_t seed) {
  if (graph::GraphData* graph = enclosing_graph())
    Graph(graph->shared_from_this()).set_seed(seed);
  else
    streams().set_seed(seed);
}

std::optional<Seeds> graph_seeds(std::optional<std::int64_t> seed) {
  graph::GraphData* graph = enclosing_graph();
  if (graph == nullptr) return std::nullopt;
  const auto locked = graph->lock();
  return seed || graph->seed ? usable_seeds(graph->seed, seed ? *seed : ++graph->random_ops) : Seeds{0, 0};
}

Seeds stateful_seeds(std::optional<std::int64_t> seed) {
  const std::optional<Seeds> in_graph = graph_seeds(seed);
  if (in_graph) return *in_graph;
  return seed || streams().is_seeded() ? streams().advance("", seed, 0).first : Seeds{0, 0};
}

Tensor blocks_for(const Sizes& shape) { return reduce_prod(cast(shape.tensor(), int64)) * kBlocksPerElement; }

KeyCounter next_position(std::string_view kind, DType dtype, const std::function<Tensor()>& blocks,
                         std::optional<std::int64_t> seed) {
  const bool eager = executing_eagerly();
  const auto [seeds, start] =
      streams().advance(detail::concat(kind, dtype), seed, eager && seed ? blocks().item<std::int64_t>() : 0);
  const auto words = [](const auto&... values) {
    return Tensor::copy_of(std::array{static_cast<std::uint64_t>(values)...});
  };
  if (eager) return {words(seeds.global), words(start, seeds.op)};
  return {words(seeds.global), cast(stack({traced_offset(blocks()), constant(seeds.op)}), uint64)};
}

Tensor next_seed(std::string_view kind, std::optional<std::int64_t> seed) {
  const bool eager = executing_eagerly();
  const auto [seeds, earlier] = streams().advance(std::string(kind), seed, eager ? 1 : 0);
  const auto [first, second] = unscrambled(seeds);
  return stack({constant(first), second + (eager ? constant(earlier) : traced_offset(constant(std::int64_t{1})))});
}

}  // namespace tfcpp::random
