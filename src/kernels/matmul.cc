#include "kernels/matmul.h"

#include <numeric>

#include "kernels/multiplier.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {

std::int64_t MatMulShape::count() const {
  return std::reduce(batch.begin(), batch.end(), std::int64_t{1}, std::multiplies());
}

std::int64_t MatMulShape::offset(const Matrices& matrices, std::int64_t index) const {
  std::int64_t offset = 0;
  for (std::size_t axis = batch.size(); axis-- > 0; index /= batch[axis])
    offset += index % batch[axis] * matrices.batch_strides[axis];
  return offset;
}

Kernel matmul(const MatMulShape& shape, const ProductOptions& options) {
  const Multiplier multiplier(shape.left.row_stride, shape.left.column_stride, shape.depth, shape.columns);
  const std::size_t right_input = shape.swapped ? 0 : 1;
  const auto right_at = [rows = shape.right.row_stride, columns = shape.right.column_stride](const void* data) {
    return Matrix{static_cast<const float*>(data), rows, columns};
  };
  const bool packs = options.steady_weights && !shape.swapped &&
                     std::ranges::count(shape.right.batch_strides, 0) == std::ssize(shape.batch);

  // Threads take whole matrices if there are enough, and otherwise shares of each.
  const std::int64_t count = shape.count();
  const int threads = options.threads;
  const bool whole = count % threads == 0 || count >= 4L * threads;
  const std::vector<Share> shares = multiplier.divide(shape.rows, shape.rows * shape.depth, whole ? 1 : threads);
  const double products = static_cast<double>(count * shape.rows) * static_cast<double>(shape.depth * shape.columns);
  const int parts = std::max(static_cast<int>(shares.size()), count > 1 ? threads_to_multiply(products, threads) : 1);

  const std::size_t scratch_bytes = packs ? 0 : multiplier.scratch_bytes(right_at(nullptr), shape.rows);
  Kernel kernel{.scratch_bytes = parts * scratch_bytes};
  if (multiplier.writes_once()) kernel.overwrites = options.epilogue.overwrites();
  if (packs) {
    kernel.packings.push_back({right_input, multiplier.packed_size() * sizeof(float),
                               detail::concat("panels ", shape.depth, ' ', shape.columns, ' ', shape.right.row_stride,
                                              ' ', shape.right.column_stride),
                               [=](const void* right, std::byte* packed) {
                                 multiplier.pack(right_at(right), reinterpret_cast<float*>(packed), threads);
                               }});
  }
  kernel.run = [=, epilogue = options.epilogue](const Frame& frame) {
    parallel_ranges(count * std::ssize(shares), parts, [&](std::int64_t begin, std::int64_t end, int part) {
      for (std::int64_t task = begin; task < end; ++task) {
        const std::int64_t index = task / std::ssize(shares);
        const std::int64_t out = shape.offset(shape.out, index);
        multiplier.run({.left = frame.in<float>(1 - right_input) + shape.offset(shape.left, index),
                        .packed = packs ? reinterpret_cast<const float*>(frame.packed[0]) : nullptr,
                        .right = right_at(frame.in<float>(right_input) + shape.offset(shape.right, index)),
                        .out = frame.out<float>() + out,
                        .out_stride = shape.out.row_stride,
                        .finish = epilogue.in(frame).from(0, out)},
                       shares[task % shares.size()], frame.scratch + part * scratch_bytes);
      }
    });
  };
  return kernel;
}

}  // namespace tfcpp::kernels
