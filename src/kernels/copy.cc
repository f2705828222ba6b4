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
