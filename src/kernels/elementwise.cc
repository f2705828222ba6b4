#include "kernels/elementwise.h"

#include <cstring>
#include <numeric>

#include "kernels/cpu.h"
#include "kernels/shorten.h"
#include "kernels/strided.h"
#include "kernels/thread_pool.h"

namespace tfcpp::kernels {
namespace {

// In elements. A dozen float registers of this length fit in any first-level cache.
constexpr std::int64_t kTile = 512;
constexpr std::int64_t kLongestTile = 2048;
constexpr std::int64_t kVector = 16;
constexpr std::size_t kInstructionsWorthPrefetching = 4;
constexpr int kUnused = -1;

/// Where a term's tile is found.
struct Term {
  enum class Home : std::uint8_t { none, input, output, scratch };
  Home home = Home::none;
  std::size_t index = 0;  // Of the input or output, or an offset in the scratch memory.
  std::size_t element_size = 0;
};

/// An input that is not stored in the result's order, and is copied to scratch memory.
struct Broadcast {
  std::size_t input;
  StridedView view;
  bool same_in_every_tile;
};

class Evaluator {
 public:
  Evaluator(const Expression& expression, std::span<const TensorSpec> inputs, const Shape& shape)
      : instructions_(expression.instructions),
        lookups_(expression.lookups),
        terms_(inputs.size() + instructions_.size()),
        last_use_(terms_.size(), kUnused),
        input_count_(inputs.size()),
        count_(shape.num_elements()),
        row_size_(lookups_.empty() ? 1 : shape[-1]) {
    for (int i = 0; i < std::ssize(instructions_); ++i) {
      for (const int operand : instructions_[i].operands) last_use_[operand] = i;
    }
    place_inputs(inputs, shape);
    place_instructions(expression.results);
  }

  std::int64_t tiles() const { return ceil_div(count_, tile_); }
  std::size_t scratch_bytes() const { return scratch_bytes_; }

  /// An output may replace an input that nothing reads after it has been written.
  std::vector<Overwrite> overwrites(std::span<const int> results) const {
    std::vector<Overwrite> pairs;
    for (std::size_t output = 0; output < results.size(); ++output) {
      for (std::size_t input = 0; input < input_count_; ++input) {
        const bool alike = terms_[input].home == Term::Home::input &&
                           terms_[input].element_size == terms_[results[output]].element_size;
        if (alike && last_use_[input] + static_cast<int>(input_count_) <= results[output])
          pairs.push_back({output, input});
      }
    }
    return pairs;
  }

  void run(const Frame& frame, std::int64_t first_tile, std::int64_t end_tile, std::byte* scratch) const {
    for (std::int64_t tile = first_tile; tile < end_tile; ++tile) {
      const std::int64_t first = tile * tile_;
      const std::int64_t count = std::min(tile_, count_ - first);
      const auto address = [&](std::size_t number) -> void* {
        const Term& term = terms_[number];
        if (term.home == Term::Home::scratch) return scratch + term.index;
        void* base =
            term.home == Term::Home::input ? const_cast<void*>(frame.inputs[term.index]) : frame.outputs[term.index];
        return static_cast<std::byte*>(base) + first * term.element_size;
      };
      for (const auto& [input, view, same_in_every_tile] : broadcasts_) {
        if (tile == first_tile || !same_in_every_tile)
          view.read(frame.inputs[input], terms_[input].element_size, first, count, address(input));
      }
      for (const Expression::Lookup& lookup : lookups_)
        look_up(frame, lookup, {first, first + count}, address(lookup.table));
      std::size_t term = input_count_;
      for (const auto& [loop, dtype, operands] : instructions_) {
        // One input's next tile is fetched during each instruction, or memory would idle while the others compute.
        if (const std::size_t next = term - input_count_; next < streams_.size() && tile + 2 < end_tile) {
          const std::size_t bytes = tile_ * terms_[streams_[next]].element_size;
          prefetch(static_cast<const std::byte*>(address(streams_[next])) + bytes, bytes);
        }
        const auto operand = [&](std::size_t i) { return i < operands.size() ? address(operands[i]) : nullptr; };
        loop(address(term++), operand(0), operand(1), operand(2), count);
      }
    }
  }

 private:
  void look_up(const Frame& frame, const Expression::Lookup& lookup, Band elements, void* tile) const {
    const std::size_t size = terms_[lookup.table].element_size;
    const std::int32_t* row = frame.in<std::int32_t>(lookup.rows) + elements.begin / row_size_;
    for (std::int64_t done = 0, column = elements.begin % row_size_; done < elements.size(); ++row, column = 0) {
      const std::int64_t count = std::min(row_size_ - column, elements.size() - done);
      std::memcpy(static_cast<std::byte*>(tile) + done * size,
                  frame.in<std::byte>(lookup.table) + (*row * row_size_ + column) * size, count * size);
      done += count;
    }
  }

  void place_inputs(std::span<const TensorSpec> inputs, const Shape& shape) {
    // A tile that is a whole number of periods sees the same bias or scalar every time.
    std::int64_t unit = kVector;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (last_use_[i] == kUnused) continue;
      terms_[i] = {Term::Home::input, i, size_of(inputs[i].dtype)};
      if (std::ranges::count(lookups_, static_cast<int>(i), &Expression::Lookup::table) > 0) continue;
      if (inputs[i].shape.num_elements() == count_) {
        if (instructions_.size() >= kInstructionsWorthPrefetching) streams_.push_back(i);
        continue;
      }
      const StridedView& view = broadcasts_.emplace_back(i, StridedView::broadcast(inputs[i].shape, shape), false).view;
      if (view.period() <= kLongestTile && std::lcm(unit, view.period()) <= kLongestTile)
        unit = std::lcm(unit, view.period());
    }
    tile_ = std::min(count_, std::max(unit, kTile / unit * unit));
    for (Broadcast& broadcast : broadcasts_) {
      broadcast.same_in_every_tile = tile_ % broadcast.view.period() == 0;
      terms_[broadcast.input] = new_register(terms_[broadcast.input].element_size);
    }
    for (const auto& [table, rows] : lookups_) terms_[table] = new_register(terms_[table].element_size);
  }

  void place_instructions(std::span<const int> results) {
    std::vector<Term> free_registers;
    for (int i = 0; i < std::ssize(instructions_); ++i) {
      for (std::size_t earlier = input_count_; earlier < input_count_ + i; ++earlier) {
        if (last_use_[earlier] == i && terms_[earlier].home == Term::Home::scratch)
          free_registers.push_back(terms_[earlier]);
      }
      const std::size_t element_size = size_of(instructions_[i].dtype);
      const auto result = std::ranges::find(results, static_cast<int>(input_count_) + i);
      const auto reusable = std::ranges::find(free_registers, element_size, &Term::element_size);
      Term& term = terms_[input_count_ + i];
      if (result != results.end()) {
        term = {Term::Home::output, static_cast<std::size_t>(result - results.begin()), element_size};
      } else if (reusable != free_registers.end()) {
        term = *reusable;
        free_registers.erase(reusable);
      } else {
        term = new_register(element_size);
      }
    }
  }

  Term new_register(std::size_t element_size) {
    return {Term::Home::scratch, std::exchange(scratch_bytes_, scratch_bytes_ + aligned(tile_ * element_size)),
            element_size};
  }

  std::vector<Expression::Instruction> instructions_;
  std::vector<Expression::Lookup> lookups_;
  std::vector<Term> terms_;
  std::vector<int> last_use_;  // For each term, the last instruction that reads it.
  std::vector<Broadcast> broadcasts_;
  std::vector<std::size_t> streams_;  // The inputs to prefetch.
  std::size_t input_count_;
  std::int64_t count_;
  std::int64_t row_size_;
  std::int64_t tile_ = 1;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace

Kernel elementwise(const Expression& expression, std::span<const TensorSpec> inputs, const Shape& shape, int threads) {
  if (shape.num_elements() == 0) return {.run = [](const Frame&) {}};
  const Expression shorter = shortened(expression);
  Evaluator evaluator(shorter, inputs, shape);
  const int parts = threads_for(shape.num_elements() * std::ssize(expression.instructions), threads);
  Kernel kernel{.scratch_bytes = parts * evaluator.scratch_bytes(),
                .overwrites = evaluator.overwrites(shorter.results)};
  kernel.run = [evaluator = std::move(evaluator), parts](const Frame& frame) {
    parallel_ranges(evaluator.tiles(), parts, [&](std::int64_t begin, std::int64_t end, int part) {
      evaluator.run(frame, begin, end, frame.scratch + part * evaluator.scratch_bytes());
    });
  };
  return kernel;
}

}  // namespace tfcpp::kernels
