#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "engine/ops/window.h"
#include "kernels/convolution.h"
#include "kernels/matmul.h"
#include "kernels/pool.h"
#include "kernels/softmax.h"

namespace tfcpp::engine {
namespace {

using kernels::Kernel;
using kernels::Window;

class Float32Op : public NativeOp {
 public:
  bool supports(const OpView& view) const override { return view.attr<DType>("T") == float32; }
};

class MatMul final : public Float32Op {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& a = view.shape(0);
    const Shape& b = view.shape(1);
    if (a.rank() != 2 || b.rank() != 2) return std::nullopt;
    const kernels::MatMulShape shape = shape_of(view);
    if (!may_equal(shape.depth, b[shape.transpose_b ? 1 : 0])) {
      view.fail("cannot multiply ", a, shape.transpose_a ? " transposed" : "", " by ", b,
                shape.transpose_b ? " transposed" : "", ": the inner dimensions differ");
    }
    return one_output({shape.rows, shape.columns}, view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return kernels::matmul(shape_of(view), threads);
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    const kernels::MatMulShape shape = shape_of(view);
    if (shape.transpose_a && shape.transpose_b) return std::nullopt;
    return RowSplit{{true, shape.transpose_a}, shape.transpose_a};
  }

 private:
  static kernels::MatMulShape shape_of(const OpView& view) {
    const bool a = view.attr<bool>("transpose_a");
    const bool b = view.attr<bool>("transpose_b");
    return {view.shape(0)[a ? 1 : 0], view.shape(0)[a ? 0 : 1], view.shape(1)[b ? 0 : 1], a, b};
  }
};

/// A convolution or one of its two gradients. All take the images first and the filter second; a gradient takes only
/// the shape of the one that it computes.
class Convolution final : public Float32Op {
 public:
  enum class Result : std::uint8_t { images, filter, output };
  explicit Convolution(Result result) : result_(result) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const auto images = result_ == Result::images ? listed_shape(view, 0) : view.shape(0);
    const auto filter = result_ == Result::filter ? listed_shape(view, 1) : view.shape(1);
    if (!images || !filter || filter->rank() != 4) return std::nullopt;
    const auto window = window_of(view, *images, (*filter)[0], (*filter)[1]);
    // Fewer channels in the filter make a grouped convolution.
    if (!window || !may_equal(window->channels, (*filter)[2])) return std::nullopt;
    const Shape output = output_shape(*window, (*filter)[3]);
    if (result_ != Result::output && !output.is_compatible_with(view.shape(2))) return std::nullopt;
    return one_output(result_ == Result::images   ? *images
                      : result_ == Result::filter ? *filter
                                                  : output,
                      view.attr<DType>("T"));
  }

  bool supports(const OpView& view) const override {
    return Float32Op::supports(view) && view.inputs.back().spec->shape.num_elements() > 0;
  }
  bool is_slow_to_build() const override { return true; }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const Shape& images = result_ == Result::images ? outputs[0].shape : view.shape(0);
    const Shape& filter = result_ == Result::filter ? outputs[0].shape : view.shape(1);
    const auto make = result_ == Result::images   ? kernels::convolution_input_gradient
                      : result_ == Result::filter ? kernels::convolution_filter_gradient
                                                  : kernels::convolution;
    return make(window_of(view, images, filter[0], filter[1]).value(), filter[3], threads);
  }

  std::optional<RowSplit> split_rows(const OpView& /*view*/, const Specs& /*outputs*/) const override {
    if (result_ == Result::output) return RowSplit{{true, false}};
    return RowSplit{{result_ == Result::filter, false, true}, result_ == Result::filter};
  }

 private:
  Result result_;
};

/// An op that treats each row by itself.
class RowWise : public Float32Op {
 public:
  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    return view.shape(0).rank() > 1 ? std::optional(RowSplit{RowSplit::Flags(view.inputs.size(), true)}) : std::nullopt;
  }
};

/// MaxPool, or with three inputs its gradient.
class MaxPool final : public RowWise {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto window = window_for(view);
    if (!window) return std::nullopt;
    const Shape output = output_shape(*window, window->channels);
    if (view.inputs.size() == 1) return one_output(output, view.dtype(0));
    if (!output.is_compatible_with(view.shape(1)) || !output.is_compatible_with(view.shape(2))) return std::nullopt;
    return one_output(view.shape(0), view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return (view.inputs.size() == 1 ? kernels::max_pool : kernels::max_pool_gradient)(window_for(view).value(),
                                                                                      threads);
  }

 private:
  static std::optional<Window> window_for(const OpView& view) {
    const auto& size = view.attr<std::vector<std::int64_t>>("ksize");
    return size.size() == 4 && size[0] == 1 && size[3] == 1 ? window_of(view, view.shape(0), size[1], size[2])
                                                            : std::nullopt;
  }
};

class Softmax final : public RowWise {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    return view.shape(0).rank() != 0 ? std::optional(one_output(view.shape(0), view.dtype(0))) : std::nullopt;
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    const Shape& shape = view.shape(0);
    return kernels::softmax(shape.num_elements() / shape[-1], shape[-1], view.op.name == "LogSoftmax", threads);
  }
};

class SparseCrossEntropy final : public RowWise {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& logits = view.shape(0);
    const Shape& labels = view.shape(1);
    if (logits.rank() != 2 || labels.rank() != 1 || !may_equal(logits[0], labels[0])) return std::nullopt;
    return Specs{{{logits[0]}, view.dtype(0)}, {logits, view.dtype(0)}};
  }

  bool may_fail() const override { return true; }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return kernels::sparse_cross_entropy(view.shape(0)[0], view.shape(0)[1], view.dtype(1), threads);
  }
};

}  // namespace

void add_nn_ops(Registry& registry) {
  registry.add<MatMul>("MatMul");
  registry.add<Convolution>("Conv2D", Convolution::Result::output);
  registry.add<Convolution>("Conv2DBackpropInput", Convolution::Result::images);
  registry.add<Convolution>("Conv2DBackpropFilter", Convolution::Result::filter);
  for (const char* op : {"MaxPool", "MaxPoolGrad"}) registry.add<MaxPool>(op);
  for (const char* op : {"Softmax", "LogSoftmax"}) registry.add<Softmax>(op);
  registry.add<SparseCrossEntropy>("SparseSoftmaxCrossEntropyWithLogits");
}

}  // namespace tfcpp::engine
