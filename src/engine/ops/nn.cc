#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "engine/ops/window.h"
#include "kernels/pool.h"
#include "kernels/softmax.h"
#include "kernels/window_gradients.h"

namespace tfcpp::engine {
namespace {

using kernels::Kernel;
using kernels::Window;

/// A float32 op that treats each row by itself.
class RowWise : public NativeOp {
 public:
  bool supports(const OpView& view) const override { return view.attr<DType>("T") == float32; }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    return view.shape(0).rank() > 1 ? std::optional(RowSplit{RowSplit::Flags(view.inputs.size(), true)}) : std::nullopt;
  }
};

class AveragePoolGradient final : public RowWise {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto images = listed_shape(view, 0);
    const auto window = images ? pool_window(view, *images) : std::nullopt;
    if (!window || !output_shape(*window, window->channels).is_compatible_with(view.shape(1))) return std::nullopt;
    return one_output(*images, view.dtype(1));
  }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    return kernels::average_pool_gradient(pool_window(view, outputs[0].shape).value(), threads);
  }

  std::optional<RowSplit> split_rows(const OpView& /*view*/, const Specs& /*outputs*/) const override {
    return RowSplit{{false, true}};
  }
};

/// A pool, or with three inputs MaxPool's gradient.
class Pool final : public RowWise {
 public:
  using Make = Kernel (*)(const Window&, int);
  explicit Pool(Make make) : make_(make) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const auto window = pool_window(view, view.shape(0));
    if (!window) return std::nullopt;
    const Shape output = output_shape(*window, window->channels);
    if (view.inputs.size() == 1) return one_output(output, view.dtype(0));
    if (!output.is_compatible_with(view.shape(1)) || !output.is_compatible_with(view.shape(2))) return std::nullopt;
    return one_output(view.shape(0), view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return make_(pool_window(view, view.shape(0)).value(), threads);
  }

 private:
  Make make_;
};

class Softmax final : public RowWise {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    return view.shape(0).rank() != 0 ? std::optional(one_output(view.shape(0), view.dtype(0))) : std::nullopt;
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    const Shape& shape = view.shape(0);
    return (view.op.name == "Softmax" ? kernels::softmax : kernels::log_softmax)(shape.num_elements() / shape[-1],
                                                                                 shape[-1], threads);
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
  bool is_data(std::size_t /*input*/) const override { return true; }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return kernels::sparse_cross_entropy(view.shape(0)[0], view.shape(0)[1], view.dtype(1), threads);
  }
};

}  // namespace

void add_nn_ops(Registry& registry) {
  registry.add<Pool>("MaxPool", kernels::max_pool);
  registry.add<Pool>(
      "MaxPoolGrad",
      +[](const Window& window, int threads) { return kernels::max_pool_gradient(window, false, threads); });
  registry.add<Pool>("AvgPool", kernels::average_pool);
  registry.add<AveragePoolGradient>("AvgPoolGrad");
  for (const char* op : {"Softmax", "LogSoftmax"}) registry.add<Softmax>(op);
  registry.add<SparseCrossEntropy>("SparseSoftmaxCrossEntropyWithLogits");
}

}  // namespace tfcpp::engine
