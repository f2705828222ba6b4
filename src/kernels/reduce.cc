#include "kernels/reduce.h"

#include <limits>
#include <numeric>
#include <span>

#include "kernels/reduce_loops.h"
#include "kernels/thread_pool.h"

namespace tfcpp::kernels {
namespace {

// The most that one pass adds in sequence, which bounds the rounding error. A run is summed in many lanes at once.
constexpr std::int64_t kBlockOfRun = 8192;
constexpr std::int64_t kBlockOfRows = 64;

/// Turns (outer, rows, columns) into (outer, blocks, columns), by reducing each block of rows.
struct Pass {
  std::int64_t outer = 1;
  std::int64_t rows = 1;
  std::int64_t columns = 1;

  std::int64_t block() const { return columns == 1 ? kBlockOfRun : kBlockOfRows; }
  std::int64_t blocks() const { return ceil_div(rows, block()); }
  std::int64_t output_size() const { return outer * blocks() * columns; }

  void run(ReduceLoop loop, const std::byte* in, std::byte* out, std::size_t element_size, int threads) const {
    const std::size_t row_bytes = columns * element_size;
    parallel_ranges(outer * blocks(), threads_for(outer * rows * columns, threads),
                    [&](std::int64_t begin, std::int64_t end, int) {
                      if (blocks() == 1) {
                        loop(in + begin * rows * row_bytes, end - begin, rows, columns, out + begin * row_bytes);
                        return;
                      }
                      for (std::int64_t i = begin; i < end; ++i) {
                        const std::int64_t row = i % blocks() * block();
                        loop(in + (i / blocks() * rows + row) * row_bytes, 1, std::min(block(), rows - row), columns,
                             out + i * row_bytes);
                      }
                    });
  }
};

/// Passes for each run of reduced axes, from the innermost. There is always at least one.
SmallVector<Pass, 2> plan_passes(const Shape& shape, const AxisFlags& reduced) {
  SmallVector<Pass, 2> passes;
  Pass pass{.outer = shape.num_elements()};
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    pass.outer /= shape[axis];
    (reduced[axis] ? pass.rows : pass.columns) *= shape[axis];
    if (axis > 0 && reduced[axis - 1]) continue;
    for (; pass.rows > 1; pass.rows = pass.blocks()) passes.push_back(pass);
  }
  if (passes.empty()) passes.push_back(pass);
  return passes;
}

template <class T>
void divide(T* values, std::int64_t count, std::int64_t divisor) {
  for (std::int64_t i = 0; i < count; ++i) values[i] /= static_cast<T>(divisor);
}

template <class T>
std::int64_t find_greatest(const T* in, std::int64_t count) {
  // Few blocks hold a new greatest, and the test for that is vectorised.
  constexpr std::int64_t kBlock = 32;
  T best = std::numeric_limits<T>::lowest();
  std::int64_t position = 0;
  for (std::int64_t first = 0; first < count; first += kBlock) {
    int greater = first + kBlock > count ? 1 : 0;
    if (greater == 0) {
      for (std::int64_t i = 0; i < kBlock; ++i) greater += in[first + i] > best ? 1 : 0;
    }
    for (std::int64_t i = first; greater > 0 && i < std::min(first + kBlock, count); ++i) {
      position = in[i] > best ? i : position;
      best = std::max(best, in[i]);
    }
  }
  return position;
}

// Neighbouring columns go down the axis together, so that memory is read in order.
constexpr std::int64_t kColumns = 256;

template <class T>
void find_greatest_rows(const T* in, std::int64_t rows, std::int64_t stride, std::span<std::int64_t> positions) {
  std::array<T, kColumns> best;
  std::fill_n(best.begin(), positions.size(), std::numeric_limits<T>::lowest());
  std::ranges::fill(positions, 0);
  for (std::int64_t row = 0; row < rows; ++row, in += stride) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i] = in[i] > best[i] ? row : positions[i];
      best[i] = std::max(best[i], in[i]);
    }
  }
}

template <class T>
Kernel argmax_of(const Shape& shape, int axis, DType output_type, int threads) {
  const std::int64_t length = shape[axis];
  const std::int64_t inner = std::reduce(shape.begin() + axis + 1, shape.end(), std::int64_t{1}, std::multiplies());
  const std::int64_t blocks = ceil_div(inner, kColumns);
  return {.run = [=, count = shape.num_elements()](const Frame& frame) {
    parallel_ranges(count / length / inner * blocks, threads_for(count * 8, threads),
                    [&](std::int64_t begin, std::int64_t end, int) {
                      std::array<std::int64_t, kColumns> positions;
                      for (std::int64_t task = begin; task < end; ++task) {
                        const std::int64_t column = task % blocks * kColumns;
                        const std::int64_t width = std::min(kColumns, inner - column);
                        const T* in = frame.in<T>(0) + task / blocks * length * inner + column;
                        if (inner == 1)
                          positions[0] = find_greatest(in, length);
                        else
                          find_greatest_rows(in, length, inner, std::span(positions).first(width));
                        const std::int64_t first = task / blocks * inner + column;
                        if (output_type == int64)
                          std::copy_n(positions.begin(), width, frame.out<std::int64_t>() + first);
                        else
                          std::copy_n(positions.begin(), width, frame.out<std::int32_t>() + first);
                      }
                    });
  }};
}

}  // namespace

Kernel reduce(Reduction reduction, const TensorSpec& input, const AxisFlags& reduced, int threads) {
  const auto passes = plan_passes(input.shape, reduced);
  const std::size_t element_size = size_of(input.dtype);
  // Passes write to the two halves of the scratch memory in turn, and the first writes the most.
  const std::size_t half_scratch = passes.size() > 1 ? aligned(passes[0].output_size() * element_size) : 0;
  const std::int64_t outputs = passes.back().output_size();
  const auto run = [=, dtype = input.dtype, count = input.shape.num_elements() / outputs,
                    loop = find_reduce_loop(reduction, input.dtype)](const Frame& frame) {
    const auto* in = frame.in<std::byte>(0);
    for (std::size_t i = 0; i < passes.size(); ++i) {
      std::byte* out = i + 1 == passes.size() ? frame.out<std::byte>() : frame.scratch + i % 2 * half_scratch;
      passes[i].run(loop, in, out, element_size, threads);
      in = out;
    }
    if (reduction != Reduction::mean) return;
    if (dtype == float32)
      divide(frame.out<float>(), outputs, count);
    else
      divide(frame.out<double>(), outputs, count);
  };
  return {.run = run, .scratch_bytes = 2 * half_scratch};
}

Kernel argmax(const TensorSpec& input, int axis, DType output_type, int threads) {
  const auto make = input.dtype == float32   ? argmax_of<float>
                    : input.dtype == float64 ? argmax_of<double>
                    : input.dtype == int32   ? argmax_of<std::int32_t>
                                             : argmax_of<std::int64_t>;
  return make(input.shape, axis, output_type, threads);
}

}  // namespace tfcpp::kernels
