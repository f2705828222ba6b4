#include "kernels/matmul.h"

#include <numeric>

#include "kernels/copy.h"
#include "kernels/multiplier.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {

namespace {

/// Each thread keeps to its own rows of both factors' depth, which an optimizer leaves in its cache, and takes each
/// band of the result in turn.
Kernel split_by_depth(const MatMulShape& shape, const Epilogue& epilogue, int parts) {
  const auto depth_of = [=](std::int64_t part) {
    return Band{shape.depth * part / parts, shape.depth * (part + 1) / parts};
  };
  const Matrix right{nullptr, shape.right.row_stride, shape.right.column_stride};
  std::vector<Multiplier> multipliers;
  std::size_t scratch_bytes = 0;
  for (int part = 0; part < parts; ++part) {
    multipliers.emplace_back(shape.left.row_stride, shape.left.column_stride, depth_of(part).size(), shape.columns);
    scratch_bytes = std::max(scratch_bytes, multipliers.back().scratch_bytes(right, shape.rows));
  }
  // With bands of rows, a right factor that has to be packed would be packed in every turn.
  const std::int64_t panels = multipliers[0].all_panels().end;
  const auto band = [=, by_panels = scratch_bytes > 0 && panels % parts == 0](int number) {
    const auto of = [&](std::int64_t count) { return Band{count * number / parts, count * (number + 1) / parts}; };
    return by_panels ? Share{{0, shape.rows}, of(panels)} : Share{of(shape.rows), {0, panels}};
  };
  const auto run = [=](const Frame& frame) {
    for (int turn = 1; turn <= parts; ++turn) {
      parallel_ranges(parts, parts, [&](std::int64_t, std::int64_t, int part) {
        const std::int64_t first = depth_of(part).begin;
        multipliers[part].run(
            {.left = frame.in<float>(0) + first * shape.left.column_stride,
             .right = {frame.in<float>(1) + first * right.row_stride, right.row_stride, right.column_stride},
             .out = frame.out<float>(),
             .out_stride = shape.out.row_stride,
             .accumulates = turn > 1,
             .finish = turn == parts ? epilogue.in(frame) : Finish()},
            band((part + turn) % parts), frame.scratch + part * scratch_bytes);
      });
    }
  };
  return {.run = run, .scratch_bytes = parts * scratch_bytes};
}

bool is_by_vector(const MatMulShape& shape) {
  return shape.columns == 1 && shape.left.column_stride == 1 && shape.right.row_stride == 1 &&
         shape.depth >= 2 * panel_routines().lanes;
}

Kernel by_vector(const MatMulShape& shape, const ProductOptions& options) {
  const std::int64_t rows = shape.count() * shape.rows;
  return {.run = [=, parts = threads_for(rows * shape.depth / 2, options.threads)](const Frame& frame) {
    parallel_ranges(rows, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t index = begin / shape.rows; index * shape.rows < end; ++index) {
        const std::int64_t out = shape.offset(shape.out, index);
        panel_routines().multiply_by_vector(
            {frame.in<float>(shape.swapped ? 1 : 0) + shape.offset(shape.left, index), shape.left.row_stride, 1},
            {std::max<std::int64_t>(begin - index * shape.rows, 0), std::min(end - index * shape.rows, shape.rows)},
            frame.in<float>(shape.swapped ? 0 : 1) + shape.offset(shape.right, index), shape.depth,
            options.epilogue.in(frame).from(0, out), frame.out<float>() + out, shape.out.row_stride);
      }
    });
  }};
}

/// Whether each element of a row of the left factor is on a page of its own, and is read for many panels.
bool is_worth_transposing(const MatMulShape& shape, const Multiplier& multiplier) {
  constexpr std::int64_t kFar = 512;
  constexpr std::int64_t kManyPanels = 8;
  return shape.count() == 1 && shape.left.column_stride >= kFar && shape.depth >= kFar / 2 &&
         multiplier.all_panels().end >= kManyPanels;
}

/// Copies the left factor into rows, in the scratch memory, and multiplies that.
Kernel transposing_left(MatMulShape shape, const ProductOptions& options) {
  const Kernel transpose = copy_view({{shape.rows, shape.depth}, {shape.left.row_stride, shape.left.column_stride}},
                                     sizeof(float), options.threads);
  shape.left = {{}, shape.depth, 1};
  Kernel kernel = matmul(shape, options);
  const std::size_t offset = aligned(kernel.scratch_bytes);
  kernel.scratch_bytes = offset + shape.rows * shape.depth * sizeof(float);
  const std::size_t count =
      std::max({std::size_t{1}, options.epilogue.scale, options.epilogue.bias, options.epilogue.residual}) + 1;
  kernel.run = [=, left = shape.swapped ? 1 : 0, multiply = std::move(kernel.run)](const Frame& frame) {
    void* const rows = frame.scratch + offset;
    transpose.run({&frame.inputs[left], &rows, nullptr, nullptr});
    SmallVector<const void*, 5> inputs(frame.inputs, frame.inputs + count);
    inputs[left] = rows;
    multiply({inputs.data(), frame.outputs, frame.scratch, frame.packed});
  };
  return kernel;
}

}  // namespace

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
  if (is_by_vector(shape)) return by_vector(shape, options);
  const Multiplier multiplier(shape.left.row_stride, shape.left.column_stride, shape.depth, shape.columns,
                              options.is_coarse);
  if (is_worth_transposing(shape, multiplier)) return transposing_left(shape, options);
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
  const int most = threads_to_multiply(products, threads);
  const int parts = std::max(static_cast<int>(shares.size()), count > 1 ? most : 1);

  if (!packs && !multiplier.in_pairs() && !shape.swapped && count == 1 && most > 1 &&
      shape.depth > most * std::max(shape.rows, shape.columns) && shape.rows >= 2 * most * panel_routines().tile_rows)
    return split_by_depth(shape, options.epilogue, most);

  const std::size_t scratch_bytes =
      packs ? multiplier.scratch_bytes(shape.rows) : multiplier.scratch_bytes(right_at(nullptr), shape.rows);
  Kernel kernel{.scratch_bytes = parts * scratch_bytes};
  if (multiplier.writes_once()) kernel.overwrites = options.epilogue.overwrites();
  if (packs) {
    kernel.packings.push_back(
        {right_input, multiplier.packed_size() * sizeof(float),
         detail::concat(multiplier.in_pairs() ? "pairs " : "panels ", shape.depth, ' ', shape.columns, ' ',
                        shape.right.row_stride, ' ', shape.right.column_stride),
         [=](const void* right, std::byte* packed) {
           multiplier.pack(right_at(right), reinterpret_cast<float*>(packed), threads);
         },
         [=](const std::byte* packed, void* right) {
           multiplier.unpack(reinterpret_cast<const float*>(packed), static_cast<float*>(right), shape.right.row_stride,
                             shape.right.column_stride);
         }});
    if (multiplier.in_pairs()) kernel.packings[0].unpack = nullptr;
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
