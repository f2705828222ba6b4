#include "kernels/segment_sum.h"

#include <cstring>

#include "kernels/gather.h"
#include "kernels/loops.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {

Kernel segment_sum(const SegmentSumShape& shape, int threads) {
  const std::size_t row_bytes = shape.row_size * size_of(shape.dtype);
  const Loop add = find_loop("AddV2", shape.dtype, shape.dtype);
  // Each thread has segments of its own, and reads every index.
  constexpr std::int64_t kShortRow = 8;
  const int parts =
      shape.row_size < kShortRow ? 1 : threads_for((shape.rows + shape.segments) * shape.row_size, threads);
  return {.run = [=](const Frame& frame) {
    parallel_ranges(shape.segments, parts, [&](std::int64_t begin, std::int64_t end, int) {
      std::memset(frame.out<std::byte>() + begin * row_bytes, 0, (end - begin) * row_bytes);
      for (std::int64_t row = 0; row < shape.rows; ++row) {
        const std::int64_t segment = index_at(frame.inputs[1], shape.index_type, row);
        if (segment >= shape.segments) {
          throw InvalidArgumentError("UnsortedSegmentSum: expected segments below ", shape.segments, ", got ", segment,
                                     " at position ", row);
        }
        if (segment < begin || segment >= end) continue;
        std::byte* sum = frame.out<std::byte>() + segment * row_bytes;
        add(sum, sum, frame.in<std::byte>(0) + row * row_bytes, nullptr, shape.row_size);
      }
    });
  }};
}

}  // namespace tfcpp::kernels
