#include "kernels/matmul.h"

#include <oneapi/dnnl/dnnl_threadpool.h>

#include "kernels/loops.h"
#include "kernels/onednn.h"
#include "kernels/small_matmul.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

/// Part of one dimension.
struct Band {
  std::int64_t begin;
  std::int64_t end;
};

/// Multiplies part of the factors on the calling thread, into the same part of `out`. oneDNN's sgemm is as fast as its
/// matmul primitive on plain layouts, and compiles no code for each new shape.
void multiply(const MatMulShape& shape, const Frame& frame, Band rows, Band depth, Band columns, float* out) {
  const bool a_flipped = shape.transpose_a;
  const bool b_flipped = shape.transpose_b;
  const std::int64_t a_stride = a_flipped ? shape.rows : shape.depth;
  const std::int64_t b_stride = b_flipped ? shape.depth : shape.columns;
  const float* a =
      frame.in<float>(0) + (a_flipped ? depth.begin * a_stride + rows.begin : rows.begin * a_stride + depth.begin);
  const float* b = frame.in<float>(1) +
                   (b_flipped ? columns.begin * b_stride + depth.begin : depth.begin * b_stride + columns.begin);
  OneDnnThreads one_thread(1);
  const dnnl_status_t status =
      dnnl_threadpool_interop_sgemm(a_flipped ? 'T' : 'N', b_flipped ? 'T' : 'N', rows.end - rows.begin,
                                    columns.end - columns.begin, depth.end - depth.begin, 1, a, a_stride, b, b_stride,
                                    0, out + rows.begin * shape.columns + columns.begin, shape.columns, &one_thread);
  if (status != dnnl_success) throw InternalError("MatMul: oneDNN failed with status ", static_cast<int>(status));
}

/// Each thread makes a whole result from its own share of both factors, and then the results are added.
Kernel split_by_depth(const MatMulShape& shape, int parts) {
  const std::int64_t count = shape.rows * shape.columns;
  const auto run = [=, add = find_loop("AddV2", float32, float32)](const Frame& frame) {
    const auto result_of = [&](int part) {
      return part == 0 ? frame.out<float>() : reinterpret_cast<float*>(frame.scratch) + (part - 1) * count;
    };
    parallel_ranges(shape.depth, parts, [&](std::int64_t begin, std::int64_t end, int part) {
      multiply(shape, frame, {0, shape.rows}, {begin, end}, {0, shape.columns}, result_of(part));
    });
    parallel_ranges(count, threads_for(count * parts, parts), [&](std::int64_t begin, std::int64_t end, int) {
      for (int part = 1; part < parts; ++part)
        add(result_of(0) + begin, result_of(0) + begin, result_of(part) + begin, nullptr, end - begin);
    });
  };
  return {.run = run, .scratch_bytes = (parts - 1) * count * sizeof(float)};
}

}  // namespace

// Threads divide the longest dimension, which leaves the least data to pass between their caches.
Kernel matmul(const MatMulShape& shape, int threads) {
  if (is_small(shape)) return small_matmul(shape);
  const int parts =
      threads_to_multiply(static_cast<double>(shape.rows * shape.depth) * static_cast<double>(shape.columns), threads);
  if (parts > 1 && shape.depth > parts * std::max(shape.rows, shape.columns)) return split_by_depth(shape, parts);
  return {.run = [shape, parts](const Frame& frame) {
    const bool by_rows = shape.rows >= shape.columns;
    const std::int64_t length = by_rows ? shape.rows : shape.columns;
    const std::int64_t unit = by_rows ? 1 : Buffer::alignment / sizeof(float);
    parallel_ranges(ceil_div(length, unit), parts, [&](std::int64_t begin, std::int64_t end, int) {
      const Band band{begin * unit, std::min(end * unit, length)};
      multiply(shape, frame, by_rows ? band : Band{0, shape.rows}, {0, shape.depth},
               by_rows ? Band{0, shape.columns} : band, frame.out<float>());
    });
  }};
}

}  // namespace tfcpp::kernels
