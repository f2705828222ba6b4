#pragma once

#include "kernels/kernel.h"
#include "kernels/window.h"

/// A convolution's gradients when its output's gradient is mostly zeros, as behind a max pool. Inputs: the filter or
/// the images, then the two outputs of `max_pool_winners`.
namespace tfcpp::kernels {

struct SparseConvolutionShape {
  Window window;
  std::int64_t filters;
  /// For each filter and image, how many values are given.
  std::int64_t winners;
};

/// One image's values, as the inner loop takes them.
struct Winners {
  const float* values;
  const std::int32_t* pixels;
  const std::int32_t* offsets;  // Of each pixel's window, in the padded image.
  std::int64_t count;           // For each filter.
  std::int64_t filters;
  std::int64_t taps;  // The length of one filter.
};

/// Whether these are faster than the kernels that multiply the zeros too.
bool is_sparse_enough(const SparseConvolutionShape& shape);

Kernel sparse_input_gradient(const SparseConvolutionShape& shape, int threads);
Kernel sparse_filter_gradient(const SparseConvolutionShape& shape, int threads);

}  // namespace tfcpp::kernels
