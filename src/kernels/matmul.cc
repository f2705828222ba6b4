#include "kernels/matmul.h"

#include <oneapi/dnnl/dnnl_threadpool.h>

#include "kernels/onednn.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {

// oneDNN's sgemm is as fast as its matmul primitive on plain layouts, and compiles no code for each new shape.
Kernel matmul(const MatMulShape& shape, int threads) {
  const int parts =
      threads_to_multiply(static_cast<double>(shape.rows * shape.depth) * static_cast<double>(shape.columns), threads);
  return {.run = [shape, parts](const Frame& frame) {
    const auto& [rows, depth, columns, transpose_a, transpose_b] = shape;
    const std::int64_t a_stride = transpose_a ? rows : depth;
    const std::int64_t b_stride = transpose_b ? depth : columns;
    // Each thread takes a band of the result along its longer side, and so reads only its share of the larger factor.
    const bool by_rows = rows >= columns;
    const std::int64_t length = by_rows ? rows : columns;
    const std::int64_t unit = by_rows ? 1 : Buffer::alignment / sizeof(float);
    parallel_ranges(ceil_div(length, unit), parts, [&](std::int64_t begin, std::int64_t end, int) {
      const std::int64_t band = std::min(end * unit, length) - begin * unit;
      const std::int64_t row = by_rows ? begin : 0;
      const std::int64_t column = by_rows ? 0 : begin * unit;
      OneDnnThreads one_thread(1);
      const dnnl_status_t status = dnnl_threadpool_interop_sgemm(
          transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N', by_rows ? band : rows, by_rows ? columns : band, depth, 1,
          frame.in<float>(0) + row * (transpose_a ? 1 : a_stride), a_stride,
          frame.in<float>(1) + column * (transpose_b ? b_stride : 1), b_stride, 0,
          frame.out<float>() + row * columns + column, columns, &one_thread);
      if (status != dnnl_success) throw InternalError("MatMul: oneDNN failed with status ", static_cast<int>(status));
    });
  }};
}

}  // namespace tfcpp::kernels
