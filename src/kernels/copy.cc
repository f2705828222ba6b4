#include "kernels/copy.h"

#include <cstring>
#include <numeric>

#include "kernels/thread_pool.h"
#include "kernels/with_element.h"

namespace tfcpp::kernels {
namespace {

int threads_to_copy(std::size_t bytes, int threads) {
  return threads_for(static_cast<std::int64_t>(bytes / sizeof(float)), threads);
}

/// Copies `bytes` from each of `rows` rows.
void copy_rows(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride, std::int64_t rows,
               std::size_t bytes) {
  const auto copy = [&](auto size) {
    for (std::int64_t row = 0; row < rows; ++row) std::memcpy(to + row * to_stride, from + row * from_stride, size);
  };
  if (is_element_size(bytes))
    with_element(bytes, [&]<class T>(T) { copy(std::integral_constant<std::size_t, sizeof(T)>()); });
  else
    copy(bytes);
}

/// Where some rows are, in bytes.
struct Strided {
  std::int64_t offset;
  std::int64_t stride;
};

/// Calls `copy(frame, piece, place in the whole, place in the piece, rows, bytes)` until all is covered. Each row of
/// the whole is a row of each piece in turn.
template <class Copy>
Kernel over_pieces(std::int64_t rows, std::vector<std::size_t> row_bytes, int threads, Copy copy) {
  constexpr std::int64_t kBlockBytes = 16L * 1024;
  const auto total = static_cast<std::int64_t>(std::reduce(row_bytes.begin(), row_bytes.end()));
  const int parts = threads_to_copy(rows * total, threads);
  // Threads share out the rows if there are enough, and otherwise the bytes of each.
  const bool by_rows = rows >= 4L * parts;
  return {.run = [=, block = ceil_div(kBlockBytes, total)](const Frame& frame) {
    parallel_ranges(by_rows ? rows : total, parts, [&](std::int64_t begin, std::int64_t end, int) {
      const Band own_rows = by_rows ? Band{begin, end} : Band{0, rows};
      const Band own_bytes = by_rows ? Band{0, total} : Band{begin, end};
      for (std::int64_t row = own_rows.begin; row < own_rows.end; row += block) {
        std::int64_t start = 0;
        for (std::size_t piece = 0; piece < row_bytes.size(); start += row_bytes[piece++]) {
          const std::int64_t first = std::max(start, own_bytes.begin);
          const std::int64_t last = std::min<std::int64_t>(start + row_bytes[piece], own_bytes.end);
          if (first >= last) continue;
          copy(frame, piece, Strided{row * total + first, total},
               Strided{static_cast<std::int64_t>(row * row_bytes[piece]) + first - start,
                       static_cast<std::int64_t>(row_bytes[piece])},
               std::min(block, own_rows.end - row), last - first);
        }
      }
    });
  }};
}

}  // namespace

Kernel copy_view(const StridedView& view, std::size_t element_size, int threads) {
  if (const auto pixels = element_size == 1 || element_size == 4 ? view.as_pixels() : std::nullopt)
    return copy_view(*pixels, 3 * element_size, threads);
  constexpr std::int64_t kFewestForBlocks = 1024;
  const bool in_blocks = view.is_transposed() && view.size() >= kFewestForBlocks;
  return {.run = [view, element_size, in_blocks, parts = threads_for(view.size(), threads)](const Frame& frame) {
    parallel_ranges(in_blocks ? view.lines() : view.size(), parts, [&](std::int64_t begin, std::int64_t end, int) {
      if (in_blocks)
        view.read_lines(frame.inputs[0], element_size, {begin, end}, frame.outputs[0]);
      else
        view.read(frame.inputs[0], element_size, begin, end - begin, frame.out<std::byte>() + begin * element_size);
    });
  }};
}

Kernel concatenate(std::int64_t rows, std::vector<std::size_t> row_bytes, int threads) {
  const auto copy = [](const Frame& frame, std::size_t piece, Strided whole, Strided own, std::int64_t count,
                       std::size_t bytes) {
    copy_rows(frame.out<std::byte>() + whole.offset, whole.stride, frame.in<std::byte>(piece) + own.offset, own.stride,
              count, bytes);
  };
  return over_pieces(rows, std::move(row_bytes), threads, copy);
}

Kernel split(std::size_t input, std::int64_t rows, std::vector<std::size_t> row_bytes, int threads) {
  const auto copy = [input](const Frame& frame, std::size_t piece, Strided whole, Strided own, std::int64_t count,
                            std::size_t bytes) {
    copy_rows(frame.out<std::byte>(piece) + own.offset, own.stride, frame.in<std::byte>(input) + whole.offset,
              whole.stride, count, bytes);
  };
  return over_pieces(rows, std::move(row_bytes), threads, copy);
}

Kernel pad(const TensorSpec& from, const Dims& before, const Shape& to, bool has_value, int threads) {
  // A line is the last padded axis and all after it.
  int axis = to.rank() - 1;
  while (axis > 0 && to[axis] == from.shape[axis]) --axis;
  const Dims strides = dense_strides(from.shape);
  const std::size_t size = size_of(from.dtype);
  const std::int64_t length = to[axis] * strides[axis];
  return {.run = [=, parts = threads_to_copy(to.num_elements() * size, threads)](const Frame& frame) {
    constexpr std::array<std::uint64_t, 2> kZero{};
    const void* value = has_value ? frame.inputs[2] : kZero.data();
    parallel_ranges(to.num_elements() / length, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t line = begin; line < end; ++line) {
        std::int64_t source = 0;
        bool inside = true;
        for (std::int64_t outer = axis, rest = line; outer-- > 0; rest /= to[outer]) {
          const std::int64_t at = rest % to[outer] - before[outer];
          inside = inside && at >= 0 && at < from.shape[outer];
          source += at * strides[outer];
        }
        std::byte* out = frame.out<std::byte>() + line * length * size;
        const std::int64_t first = before[axis] * strides[axis];
        const std::int64_t count = inside ? from.shape[axis] * strides[axis] : 0;
        repeat(value, size, first, out);
        if (inside) std::memcpy(out + first * size, frame.in<std::byte>(0) + source * size, count * size);
        repeat(value, size, length - first - count, out + (first + count) * size);
      }
    });
  }};
}

}  // namespace tfcpp::kernels
