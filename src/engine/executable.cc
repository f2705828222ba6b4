#include "engine/executable.h"

#include "core/cache_key.h"
#include "core/lru_cache.h"
#include "core/variable_storage.h"
#include "engine/plan.h"
#include "engine/widen.h"
#include "tfcpp/engine/precision.h"

namespace tfcpp::engine {
namespace {

constexpr std::size_t kPlansPerSegment = 32;

/// The plans of one program never run at once on one thread, so they share an arena.
struct Arena {
  std::byte* at_least(std::size_t needed) {
    if (needed > bytes) {
      bytes = 0;
      memory = {};
      memory = Buffer::allocate(needed);
      bytes = needed;
    }
    return static_cast<std::byte*>(memory.data());
  }

  Buffer memory;
  std::size_t bytes = 0;
  std::string key;  // Kept for its capacity.
};

/// A plan depends on where it starts, on the precision, on its inputs' shapes, and on which handles name the same
/// variable.
void write_key(std::string& key, const Position& start, std::span<const Tensor> inputs) {
  key.clear();
  append_key(key, start.op);
  append_key(key, precision());
  for (const Tensor& known : start.known) {
    append_key(key, known.defined());
    if (known.defined()) key.append(reinterpret_cast<const char*>(known.bytes().data()), known.bytes().size());
  }
  SmallVector<std::pair<const VariableStorage*, std::size_t>, 32> variables;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const VariableStorage* variable = VariableStorage::of(inputs[i]);
    append_key(key, variable != nullptr);
    append_key(key, variable != nullptr ? variable->spec() : inputs[i].spec());
    if (variable != nullptr) variables.push_back({variable, i});
  }
  std::ranges::sort(variables);
  for (std::size_t i = 1; i < variables.size(); ++i) {
    if (variables[i].first != variables[i - 1].first) continue;
    append_key(key, variables[i - 1].second);
    append_key(key, variables[i].second);
  }
}

}  // namespace

struct Executable::State {
  State(Program program, RunOp run_op)
      : specializer(widen_bfloat16(std::move(program)), run_op),
        start{0, specializer.program().inputs},
        plans(kPlansPerSegment) {}

  Specializer specializer;
  Position start;
  LruCache<const Plan> plans;
  PoolOf<Arena> arenas;
};

Executable::Executable(Program program, RunOp run_op) : state_(std::make_unique<State>(std::move(program), run_op)) {}
Executable::~Executable() = default;

std::vector<Tensor> Executable::run(std::span<const Tensor> inputs) const {
  const auto arena = state_->arenas.borrow();
  std::vector<Tensor> live;
  std::shared_ptr<const Plan> plan;
  for (std::size_t segments = 1;; ++segments) {
    const Position& position = plan ? plan->next().value() : state_->start;
    write_key(arena->key, position, inputs);
    plan = state_->plans.find_or_make(arena->key, [&] {
      state_->plans.reserve(segments * kPlansPerSegment);
      return std::make_shared<const Plan>(state_->specializer.segment(position, inputs), state_->specializer.run_op());
    });
    live = plan->run(inputs, arena->at_least(plan->arena_bytes()));
    if (!plan->next()) return live;
    inputs = live;
  }
}

void Executable::explain(Explanation& explanation) const {
  for (const auto& plan : state_->plans.values()) plan->explain(explanation);
}

}  // namespace tfcpp::engine
