#include "kernels/onednn_convolution.h"

#include <cmath>

#include "core/modules.h"
#include "core/settings.h"
#include "kernels/onednn/module.h"
#include "kernels/reduce_loops.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

Kernel build(OneDnn::Build OneDnn::* which, const Window& window, std::int64_t filters, int threads) {
  static const OneDnn onednn = [] {
    OneDnn functions;
    void* start = function_of_module("onednn", "tfcpp_start_onednn", "The gradient of a convolution");
    reinterpret_cast<decltype(&tfcpp_start_onednn)>(start)(parallel_for, settings::environment("TFCPP_MAX_ISA"),
                                                           &functions);
    return functions;
  }();
  try {
    return (onednn.*which)(window, filters, threads);
  } catch (const std::exception& error) {
    throw InternalError("oneDNN could not prepare a convolution: ", error.what());
  }
}

/// True if a value is not finite, and sometimes if they are only huge.
bool may_be_non_finite(const float* values, std::int64_t count) {
  float sum = 0;
  find_reduce_loop(Reduction::sum, float32)(values, 1, count, 1, &sum);
  return !std::isfinite(sum);
}

/// TensorFlow multiplies by the zeros of the padding, which oneDNN skips. So a value that is not finite in one column
/// of `factor` must leave nothing finite in that column of `product`.
void spread_non_finite(const float* factor, std::int64_t factor_rows, float* product, std::int64_t product_rows,
                       std::int64_t columns) {
  std::vector<bool> tainted(columns);
  for (std::int64_t i = 0; i < factor_rows * columns; ++i) {
    if (!std::isfinite(factor[i])) tainted[i % columns] = true;
  }
  for (std::int64_t i = 0; i < product_rows * columns; ++i) {
    if (tainted[i % columns] && std::isfinite(product[i])) product[i] = NAN;
  }
}

}  // namespace

Kernel onednn_input_gradient(const Window& window, std::int64_t filters, int threads) {
  return build(&OneDnn::input_gradient, window, filters, threads);
}

Kernel onednn_filter_gradient(const Window& window, std::int64_t filters, int threads) {
  Kernel kernel = build(&OneDnn::filter_gradient, window, filters, threads);
  if (!window.is_padded()) return kernel;
  const std::int64_t taps = window.height.size * window.width.size * window.channels;
  kernel.run = [=, run = kernel.run](const Frame& frame) {
    run(frame);
    if (may_be_non_finite(frame.out<float>(), taps * filters))
      spread_non_finite(frame.in<float>(2), window.batch * window.output_pixels(), frame.out<float>(), taps, filters);
  };
  return kernel;
}

}  // namespace tfcpp::kernels
