#pragma once

#include <string_view>

#include "kernels/kernel.h"
#include "kernels/thread_pool.h"
#include "kernels/window.h"

/// `libtfcpp_onednn.so`. oneDNN is several times the size of the library, and only training needs it.
namespace tfcpp::kernels {

struct OneDnn {
  using Build = Kernel (*)(const Window& window, std::int64_t filters, int threads);
  Build input_gradient = nullptr;
  Build filter_gradient = nullptr;
};

extern "C" void tfcpp_start_onednn(decltype(&parallel_for) pool, std::string_view instruction_cap, OneDnn* functions);

}  // namespace tfcpp::kernels
