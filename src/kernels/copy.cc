#include "kernels/copy.h"

#include <cstring>
#include <numeric>

#include "kernels/cpu.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

constexpr std::int64_t kRowsAhead = 2;
constexpr std::size_t kMostPrefetched = 4096;

int threads_to_copy(std::size_t bytes, int threads) {
  return threads_for(static_cast<std::int64_t>(bytes / sizeof(float)), threads);
}

}  // namespace

Kernel copy_view(const StridedView& view, std::size_t element_size, int threads) {
  return {.run = [view, element_size, parts = threads_for(view.size(), threads)](const Frame& frame) {
    parallel_ranges(view.size(), parts, [&](std::int64_t begin, std::int64_t end, int) {
      view.read(frame.inputs[0], element_size, begin, end - begin, frame.out<std::byte>() + begin * element_size);
    });
  }};
}

Kernel concatenate(std::int64_t rows, std::vector<std::size_t> row_bytes, int threads) {
  const std::size_t total = std::reduce(row_bytes.begin(), row_bytes.end());
  return {.run = [rows, total, row_bytes = std::move(row_bytes),
                  parts = threads_to_copy(rows * total, threads)](const Frame& frame) {
    parallel_ranges(rows, parts, [&](std::int64_t begin, std::int64_t end, int) {
      auto* out = frame.out<std::byte>() + begin * total;
      for (std::int64_t row = begin; row < end; ++row) {
        for (std::size_t i = 0; i < row_bytes.size(); ++i)
          out = std::copy_n(frame.in<std::byte>(i) + row * row_bytes[i], row_bytes[i], out);
      }
    });
  }};
}

Kernel split(std::size_t input, std::int64_t rows, std::vector<std::size_t> row_bytes, int threads) {
  const std::size_t total = std::reduce(row_bytes.begin(), row_bytes.end());
  return {.run = [input, rows, total, row_bytes = std::move(row_bytes),
                  parts = threads_to_copy(rows * total, threads)](const Frame& frame) {
    parallel_ranges(rows, parts, [&](std::int64_t begin, std::int64_t end, int) {
      const auto* in = frame.in<std::byte>(input) + begin * total;
      for (std::int64_t row = begin; row < end; ++row) {
        for (std::size_t i = 0; i < row_bytes.size(); in += row_bytes[i++])
          std::copy_n(in, row_bytes[i], frame.out<std::byte>(i) + row * row_bytes[i]);
      }
    });
  }};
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

Kernel gather(const GatherShape& shape, int threads) {
  const std::int64_t slices = shape.outer * shape.indices;
  return {.run = [shape, slices, parts = threads_to_copy(slices * shape.slice_bytes, threads)](const Frame& frame) {
    parallel_ranges(slices, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t slice = begin; slice < end; ++slice) {
        const std::int64_t index = index_at(frame.inputs[1], shape.index_type, slice % shape.indices);
        if (index < 0 || index >= shape.choices) {
          throw InvalidArgumentError("GatherV2: expected indices from 0 to below ", shape.choices, ", got ", index,
                                     " at position ", slice % shape.indices);
        }
        // The processor cannot guess where a later row starts. The rest of a long one it streams by itself.
        if (shape.outer == 1 && slice + kRowsAhead < end) {
          const std::int64_t later = std::clamp<std::int64_t>(
              index_at(frame.inputs[1], shape.index_type, slice + kRowsAhead), 0, shape.choices - 1);
          prefetch(frame.in<std::byte>(0) + later * shape.slice_bytes, std::min(shape.slice_bytes, kMostPrefetched));
        }
        const std::int64_t from = slice / shape.indices * shape.choices + index;
        std::memcpy(frame.out<std::byte>() + slice * shape.slice_bytes,
                    frame.in<std::byte>(0) + from * shape.slice_bytes, shape.slice_bytes);
      }
    });
  }};
}

}  // namespace tfcpp::kernels
