// The only code that calls oneDNN. It is a module of its own, and uses nothing of the library's but headers.
#include "kernels/onednn/module.h"

#include <atomic>
#include <oneapi/dnnl/dnnl.hpp>
#include <oneapi/dnnl/dnnl_threadpool.hpp>

#include "core/immortal.h"

namespace tfcpp::kernels {
namespace {

constinit std::atomic<decltype(&parallel_for)> run_tasks = nullptr;

/// Lets oneDNN run on `threads` of our pool.
class OneDnnThreads : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit OneDnnThreads(int threads) : threads_(threads) {}

  int get_num_threads() const override { return threads_; }
  bool get_in_parallel() const override { return false; }
  std::uint64_t get_flags() const override { return 0; }
  void parallel_for(int count, const std::function<void(int, int)>& task) override {
    run_tasks.load()(count, [&](int index) { task(index, count); });
  }
  void wait() override {}

 private:
  int threads_;
};

using Layout = dnnl::memory::desc;
using Tag = dnnl::memory::format_tag;

const dnnl::engine& cpu() {
  static const Immortal<dnnl::engine> engine(dnnl::engine::kind::cpu, 0);
  return *engine;
}

struct Argument {
  int role;
  const Layout& layout;
  const void* data;
};

/// A oneDNN primitive on a fixed number of threads, with its scratch memory supplied by the caller.
class Primitive {
 public:
  /// `describe` makes a primitive descriptor from the attributes that it is given.
  template <class Describe>
  Primitive(int threads, Describe describe) : threads_(threads) {
    dnnl_threadpool_interop_set_max_concurrency(threads);
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    const dnnl::primitive_desc description = describe(attributes);
    primitive_ = dnnl::primitive(description.get());
    scratch_ = description.scratchpad_desc();
    filter_ = description.weights_desc(0).is_zero() ? description.diff_weights_desc(0) : description.weights_desc(0);
  }

  std::size_t scratch_bytes() const { return aligned(scratch_.get_size()); }
  /// The layout in which it wants the filter.
  const Layout& filter() const { return filter_; }

  void run(std::initializer_list<Argument> arguments, std::byte* scratch) const {
    std::unordered_map<int, dnnl::memory> memories;
    for (const auto& [role, layout, data] : arguments)
      memories.emplace(role, dnnl::memory(layout, cpu(), const_cast<void*>(data)));
    memories.emplace(DNNL_ARG_SCRATCHPAD, dnnl::memory(scratch_, cpu(), scratch));
    OneDnnThreads pool(threads_);
    primitive_.execute(dnnl::threadpool_interop::make_stream(cpu(), &pool), memories);
  }

 private:
  int threads_;
  dnnl::primitive primitive_;
  Layout scratch_;
  Layout filter_;
};

/// Copies a filter from one layout to another.
class Relayout {
 public:
  Relayout(const Layout& from, const Layout& to) : from_(from), to_(to) {
    dnnl_threadpool_interop_set_max_concurrency(1);
    reorder_ = dnnl::reorder(dnnl::reorder::primitive_desc(cpu(), from, cpu(), to));
  }

  void operator()(const void* in, void* out) const {
    dnnl::memory source(from_, cpu(), const_cast<void*>(in));
    dnnl::memory target(to_, cpu(), out);
    OneDnnThreads pool(1);
    reorder_.execute(dnnl::threadpool_interop::make_stream(cpu(), &pool), source, target);
  }

 private:
  Layout from_;
  Layout to_;
  dnnl::reorder reorder_;
};

/// A convolution in oneDNN's terms.
struct Problem {
  Problem(const Window& w, std::int64_t filters, int most_threads)
      : images({w.batch, w.channels, w.height.input, w.width.input}, kFloat, Tag::nhwc),
        output({w.batch, filters, w.height.output, w.width.output}, kFloat, Tag::nhwc),
        filter({filters, w.channels, w.height.size, w.width.size}, kFloat, Tag::hwio),
        any_filter(filter.get_dims(), kFloat, Tag::any),
        strides{w.height.stride, w.width.stride},
        gaps{w.height.dilation - 1, w.width.dilation - 1},
        before{w.height.pad_before, w.width.pad_before},
        after{w.height.pad_after(), w.width.pad_after()},
        threads(
            threads_to_multiply(static_cast<double>(w.taps_applied()) * static_cast<double>(filters), most_threads)) {}

  dnnl::convolution_forward::primitive_desc forward(const dnnl::primitive_attr& attributes) const {
    return {
        cpu(),     dnnl::prop_kind::forward_training, kDirect, images, any_filter, output, strides, gaps, before, after,
        attributes};
  }

  template <class Backward>
  Primitive backward() const {
    return {threads, [&](const dnnl::primitive_attr& attributes) {
              return typename Backward::primitive_desc(cpu(), kDirect, images, any_filter, output, strides, gaps,
                                                       before, after, forward(attributes), attributes);
            }};
  }

  static constexpr auto kFloat = dnnl::memory::data_type::f32;
  static constexpr auto kDirect = dnnl::algorithm::convolution_direct;
  Layout images, output, filter, any_filter;
  dnnl::memory::dims strides, gaps, before, after;
  int threads;
};

Kernel input_gradient(const Window& window, std::int64_t filters, int threads) {
  const Problem problem(window, filters, threads);
  const Primitive primitive = problem.backward<dnnl::convolution_backward_data>();
  const auto run = [=](const Frame& frame) {
    primitive.run({{DNNL_ARG_DIFF_DST, problem.output, frame.inputs[2]},
                   {DNNL_ARG_WEIGHTS, primitive.filter(), frame.packed[0]},
                   {DNNL_ARG_DIFF_SRC, problem.images, frame.outputs[0]}},
                  frame.scratch);
  };
  return {.run = run,
          .scratch_bytes = primitive.scratch_bytes(),
          .packings = {{1, primitive.filter().get_size(), "", Relayout(problem.filter, primitive.filter())}}};
}

Kernel filter_gradient(const Window& window, std::int64_t filters, int threads) {
  const Problem problem(window, filters, threads);
  const Primitive primitive = problem.backward<dnnl::convolution_backward_weights>();
  const auto run = [=, relayout = Relayout(primitive.filter(), problem.filter)](const Frame& frame) {
    std::byte* blocked = frame.scratch + primitive.scratch_bytes();
    primitive.run({{DNNL_ARG_SRC, problem.images, frame.inputs[0]},
                   {DNNL_ARG_DIFF_DST, problem.output, frame.inputs[2]},
                   {DNNL_ARG_DIFF_WEIGHTS, primitive.filter(), blocked}},
                  frame.scratch);
    relayout(blocked, frame.outputs[0]);
  };
  return {.run = run, .scratch_bytes = primitive.scratch_bytes() + primitive.filter().get_size()};
}

}  // namespace

void tfcpp_start_onednn(decltype(&parallel_for) pool, std::string_view instruction_cap, OneDnn* functions) {
  run_tasks = pool;
  if (!instruction_cap.empty())
    dnnl_set_max_cpu_isa(instruction_cap == "avx2" ? dnnl_cpu_isa_avx2 : dnnl_cpu_isa_sse41);
  *functions = {input_gradient, filter_gradient};
}

}  // namespace tfcpp::kernels
