#include "kernels/attention.h"

#include "kernels/loops.h"
#include "kernels/multiplier.h"
#include "kernels/softmax.h"
#include "kernels/thread_pool.h"

namespace tfcpp::kernels {
namespace {

constexpr std::int64_t kBlockRows = 24;

class Attention {
 public:
  explicit Attention(const AttentionShape& shape)
      : shape_(shape),
        scorer_(shape.scores.left.row_stride, shape.scores.left.column_stride, shape.scores.depth, keys()),
        mixer_(keys(), 1, keys(), shape.mix.columns),
        scales_(keys(), shape.scale),
        hidden_(keys(), shape.hidden_score.value_or(0)) {}

  std::int64_t blocks() const { return ceil_div(shape_.scores.rows, kBlockRows); }
  std::size_t scratch_bytes() const {
    return aligned((scorer_.packed_size() + mixer_.packed_size() + kBlockRows * keys()) * sizeof(float));
  }

  /// A task is one block of rows of one head.
  void run(const Frame& frame, Band tasks, float* scratch) const {
    const auto& [scores, scale, mask, hidden_score, mix] = shape_;
    float* const packed_keys = scratch;
    float* const packed_values = packed_keys + scorer_.packed_size();
    float* const weights = packed_values + mixer_.packed_size();
    const std::size_t keys_input = scores.swapped ? 0 : 1;
    for (std::int64_t task = tasks.begin; task < tasks.end; ++task) {
      const std::int64_t head = task / blocks();
      const std::int64_t row = task % blocks() * kBlockRows;
      const Band rows{0, std::min(kBlockRows, scores.rows - row)};
      const auto start = [&](const Matrices& matrices) {
        return scores.offset(matrices, head) + row * matrices.row_stride;
      };
      if (task == tasks.begin || row == 0) {
        const auto matrix = [&](std::size_t input, const Matrices& matrices) {
          return Matrix{frame.in<float>(input) + scores.offset(matrices, head), matrices.row_stride,
                        matrices.column_stride};
        };
        scorer_.pack(matrix(keys_input, scores.right), packed_keys, 1);
        mixer_.pack(matrix(2, mix.right), packed_values, 1);
      }
      scorer_.run({.left = frame.in<float>(1 - keys_input) + start(scores.left),
                   .packed = packed_keys,
                   .out = weights,
                   .out_stride = keys(),
                   .finish = {.scale = scales_.data(),
                              .residual = mask && !hidden_score ? frame.in<float>(3) + start(*mask) : nullptr},
                   .residual_stride = mask ? mask->row_stride : 0},
                  {rows, scorer_.all_panels()}, nullptr);
      for (std::int64_t i = 0; hidden_score && i < rows.end; ++i)
        select_(weights + i * keys(), frame.in<bool>(3) + start(*mask) + i * mask->row_stride, weights + i * keys(),
                hidden_.data(), keys());
      softmax_in_place(weights, rows.end, keys());
      mixer_.run({.left = weights,
                  .packed = packed_values,
                  .out = frame.out<float>() + start(mix.out),
                  .out_stride = mix.out.row_stride},
                 {rows, mixer_.all_panels()}, nullptr);
    }
  }

 private:
  std::int64_t keys() const { return shape_.scores.columns; }

  AttentionShape shape_;
  Multiplier scorer_;
  Multiplier mixer_;
  std::vector<float> scales_;
  std::vector<float> hidden_;
  Loop select_ = find_loop("SelectV2", float32, float32);
};

}  // namespace

Kernel attention(const AttentionShape& shape, int threads) {
  const Attention attention(shape);
  const MatMulShape& scores = shape.scores;
  const int parts = threads_to_multiply(static_cast<double>(scores.count() * scores.rows) *
                                            static_cast<double>(scores.columns * (scores.depth + shape.mix.columns)),
                                        threads);
  const auto run = [=, tasks = scores.count() * attention.blocks()](const Frame& frame) {
    parallel_ranges(tasks, parts, [&](std::int64_t begin, std::int64_t end, int part) {
      attention.run(frame, {begin, end}, reinterpret_cast<float*>(frame.scratch + part * attention.scratch_bytes()));
    });
  };
  return {.run = run, .scratch_bytes = parts * attention.scratch_bytes()};
}

}  // namespace tfcpp::kernels
