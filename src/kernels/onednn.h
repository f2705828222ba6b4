#pragma once

#include <oneapi/dnnl/dnnl_threadpool_iface.hpp>

#include "kernels/thread_pool.h"

namespace tfcpp::kernels {

/// Lets oneDNN run on `threads` of our pool.
class OneDnnThreads : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit OneDnnThreads(int threads) : threads_(threads) {}

  int get_num_threads() const override { return threads_; }
  bool get_in_parallel() const override { return false; }
  std::uint64_t get_flags() const override { return 0; }
  void parallel_for(int count, const std::function<void(int, int)>& task) override {
    kernels::parallel_for(count, [&](int index) { task(index, count); });
  }
  void wait() override {}

 private:
  int threads_;
};

}  // namespace tfcpp::kernels
