#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/reduce.h"

namespace tfcpp::engine {
namespace {

using kernels::AxisFlags;
using kernels::Kernel;
using kernels::Reduction;

class Reduce : public NativeOp {
 public:
  explicit Reduce(Reduction reduction) : reduction_(reduction) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& shape = view.shape(0);
    const auto reduced = shape.has_rank() ? reduced_axes(view) : std::nullopt;
    if (!reduced) return std::nullopt;
    const AttrValue* keep = view.attrs.find("keep_dims");
    Dims dims;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (!(*reduced)[axis])
        dims.push_back(shape[axis]);
      else if (keep != nullptr && keep->get<bool>())
        dims.push_back(1);
    }
    return one_output(dims, view.dtype(0));
  }

  bool supports(const OpView& view) const override {
    return kernels::can_reduce(view.dtype(0)) && (reduction_ != Reduction::mean || is_floating(view.dtype(0)));
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return kernels::reduce(reduction_, *view.inputs[0].spec, reduced_axes(view).value(), threads);
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    RowSplit split{RowSplit::Flags(view.inputs.size(), false), reduced_axes(view).value()[0] != 0};
    split.inputs[0] = true;
    return split.summed && reduction_ != Reduction::sum ? std::nullopt : std::optional(split);
  }

 protected:
  virtual std::optional<AxisFlags> reduced_axes(const OpView& view) const {
    const auto axes = view.ints(1);
    if (!axes || view.shape(1).rank() > 1) return std::nullopt;
    AxisFlags reduced(view.shape(0).rank(), false);
    for (const std::int64_t axis : *axes) {
      if (std::exchange(reduced[checked_axis(view, axis, view.shape(0).rank())], true)) return std::nullopt;
    }
    return reduced;
  }

 private:
  Reduction reduction_;
};

class BiasAddGrad final : public Reduce {
 public:
  BiasAddGrad() : Reduce(Reduction::sum) {}

 protected:
  std::optional<AxisFlags> reduced_axes(const OpView& view) const override {
    if (view.attr<std::string>("data_format") != "NHWC" || view.shape(0).rank() < 2) return std::nullopt;
    AxisFlags reduced(view.shape(0).rank(), true);
    reduced.back() = false;
    return reduced;
  }
};

class ArgMax final : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    if (!scalar_int(view, 1) || view.shape(0).rank() < 1) return std::nullopt;
    return one_output(splice(view.shape(0), axis_of(view), 1, {}), view.attr<DType>("output_type"));
  }

  bool supports(const OpView& view) const override {
    const DType output = view.attr<DType>("output_type");
    return kernels::can_reduce(view.dtype(0)) && (output == int32 || output == int64);
  }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    return kernels::argmax(*view.inputs[0].spec, axis_of(view), outputs[0].dtype, threads);
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    return axis_of(view) > 0 ? std::optional(RowSplit{{true, false}}) : std::nullopt;
  }

 private:
  static int axis_of(const OpView& view) {
    return checked_axis(view, scalar_int(view, 1).value(), view.shape(0).rank());
  }
};

}  // namespace

void add_reduction_ops(Registry& registry) {
  registry.add<Reduce>("Sum", Reduction::sum);
  registry.add<Reduce>("Mean", Reduction::mean);
  registry.add<Reduce>("Prod", Reduction::product);
  registry.add<Reduce>("Max", Reduction::maximum);
  registry.add<Reduce>("Min", Reduction::minimum);
  registry.add<BiasAddGrad>("BiasAddGrad");
  registry.add<ArgMax>("ArgMax");
}

}  // namespace tfcpp::engine
