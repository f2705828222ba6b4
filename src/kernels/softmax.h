#pragma once

#include "kernels/kernel.h"

/// Kernels over the rows of a float32 matrix of logits.
namespace tfcpp::kernels {

Kernel softmax(std::int64_t rows, std::int64_t classes, int threads);
Kernel log_softmax(std::int64_t rows, std::int64_t classes, int threads);

/// On the calling thread.
void softmax_in_place(float* logits, std::int64_t rows, std::int64_t classes);

/// Inputs: logits, labels. Outputs: each row's loss, and its gradient. Throws for a label out of range.
Kernel sparse_cross_entropy(std::int64_t rows, std::int64_t classes, DType label_type, int threads);

}  // namespace tfcpp::kernels
