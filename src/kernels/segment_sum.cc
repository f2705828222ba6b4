#include "kernels/segment_sum.h"

#include <cstring>

#include "kernels/gather.h"
#include "kernels/loops.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

/// Calls `body(row, segment)` for each row of one of the `own` segments.
template <class Body>
void for_each_row(const SegmentSumShape& shape, const Frame& frame, Band own, Body body) {
  for (std::int64_t row = 0; row < shape.rows; ++row) {
    const std::int64_t segment = index_at(frame.inputs[1], shape.index_type, row);
    if (segment >= shape.segments) {
      throw InvalidArgumentError("UnsortedSegmentSum: expected segments below ", shape.segments, ", got ", segment,
                                 " at position ", row);
    }
    if (segment >= own.begin && segment < own.end) body(row, segment);
  }
}

/// Each thread has segments of its own, and reads every index.
template <class Body>
Kernel over_segments(const SegmentSumShape& shape, int threads, Body body) {
  constexpr std::int64_t kShortRow = 8;
  const int parts =
      shape.row_size < kShortRow ? 1 : threads_for((shape.rows + shape.segments) * shape.row_size, threads);
  return {.run = [=](const Frame& frame) {
    parallel_ranges(shape.segments, parts,
                    [&](std::int64_t begin, std::int64_t end, int) { body(frame, Band{begin, end}); });
  }};
}

}  // namespace

Kernel segment_sum(const SegmentSumShape& shape, int threads) {
  const std::size_t row_bytes = shape.row_size * size_of(shape.dtype);
  const Loop add = find_loop("AddV2", shape.dtype, shape.dtype);
  return over_segments(shape, threads, [=](const Frame& frame, Band own) {
    std::memset(frame.out<std::byte>() + own.begin * row_bytes, 0, own.size() * row_bytes);
    for_each_row(shape, frame, own, [&](std::int64_t row, std::int64_t segment) {
      std::byte* sum = frame.out<std::byte>() + segment * row_bytes;
      add(sum, sum, frame.in<std::byte>(0) + row * row_bytes, nullptr, shape.row_size);
    });
  });
}

Kernel compact_segment_sum(const SegmentSumShape& shape, int threads) {
  const std::size_t row_bytes = shape.row_size * size_of(shape.dtype);
  const Loop add = find_loop("AddV2", shape.dtype, shape.dtype);
  return over_segments(shape, threads, [=](const Frame& frame, Band own) {
    auto* const sums = frame.out<std::byte>(0);
    auto* const places = frame.out<std::int32_t>(1);
    if (own.begin == 0) std::memset(sums, 0, row_bytes);
    std::fill(places + own.begin, places + own.end, 0);
    for_each_row(shape, frame, own, [&](std::int64_t row, std::int64_t segment) {
      if (places[segment] == 0) {
        places[segment] = static_cast<std::int32_t>(row + 1);
        std::memset(sums + places[segment] * row_bytes, 0, row_bytes);
      }
      std::byte* sum = sums + places[segment] * row_bytes;
      add(sum, sum, frame.in<std::byte>(0) + row * row_bytes, nullptr, shape.row_size);
    });
  });
}

}  // namespace tfcpp::kernels
