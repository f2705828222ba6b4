// Ops that make and combine masks, written out in others.
#include "core/schema.h"
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "tfcpp/core/literal.h"

namespace tfcpp::engine {
namespace {

using Ids = std::vector<int>;

/// 0, 1, 2 and so on along one of `rank` axes.
int positions(Expander& plan, std::int64_t count, int axis, int rank, DType dtype) {
  const auto number = [&](std::int64_t value) { return plan.constant(Literal(value).to_tensor(dtype)); };
  const Shape shape = Shape(Dims(rank, 1)).with_dim(axis, count);
  return plan.reshape(plan.apply("Range", {number(0), number(count), number(1)}, {}), shape);
}

/// All or Any, as the least or the greatest of zeros and ones.
class Logical final : public CompositeOp {
 public:
  explicit Logical(const char* reduction) : reduction_(reduction) {}

  std::optional<Specs> infer(const OpView& view) const override {
    return find_native(schema::get(reduction_))->infer(view);
  }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const int numbers = plan.apply("Cast", {inputs[0]}, {{"DstT", int32}});
    const int extreme = plan.apply(reduction_, {numbers, inputs[1]}, {{"keep_dims", view.attr<bool>("keep_dims")}});
    return {plan.apply("Cast", {extreme}, {{"DstT", bool_}})};
  }

 private:
  const char* reduction_;
};

class OneHot final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto depth = scalar_int(view, 1);
    const std::int64_t axis = view.attr<std::int64_t>("axis");
    if (!depth || *depth < 0 || view.shape(0).rank() < 0 || axis < -1 || axis > view.shape(0).rank() ||
        view.shape(2).rank() != 0 || view.shape(3).rank() != 0)
      return std::nullopt;
    return one_output(splice(view.shape(0), axis_of(view), 0, {*depth}), view.dtype(2));
  }
  bool supports(const OpView& view) const override {
    return (view.dtype(0) == int32 || view.dtype(0) == int64) && has_loops(view.dtype(2));
  }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const int indices = plan.reshape(inputs[0], splice(view.shape(0), axis_of(view), 0, {1}));
    const int classes =
        positions(plan, scalar_int(view, 1).value(), axis_of(view), view.shape(0).rank() + 1, view.dtype(0));
    return {plan.apply("SelectV2", {plan.apply("Equal", {indices, classes}, {}), inputs[2], inputs[3]}, {})};
  }

 private:
  static int axis_of(const OpView& view) {
    return view.attr<std::int64_t>("axis") < 0 ? view.shape(0).rank()
                                               : static_cast<int>(view.attr<std::int64_t>("axis"));
  }
};

class BandPart final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& shape = view.shape(0);
    if (shape.rank() < 2 || !scalar_int(view, 1) || !scalar_int(view, 2) || scalar_int(view, 1) > shape[-2] ||
        scalar_int(view, 2) > shape[-1])
      return std::nullopt;
    return Specs{*view.inputs[0].spec};
  }
  bool supports(const OpView& view) const override { return has_loops(view.dtype(0)); }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const int rows = positions(plan, view.shape(0)[-2], 0, 2, view.dtype(1));
    const int columns = positions(plan, view.shape(0)[-1], 1, 2, view.dtype(1));
    const int zero = plan.apply("Cast", {plan.constant(Literal(false).to_tensor())}, {{"DstT", view.dtype(0)}});
    int kept = inputs[0];
    for (const std::size_t side : {1, 2}) {
      if (scalar_int(view, side) < 0) continue;
      const int distance = plan.apply("Sub", side == 1 ? Ids{rows, columns} : Ids{columns, rows}, {});
      kept = plan.apply("SelectV2", {plan.apply("LessEqual", {distance, inputs[side]}, {}), kept, zero}, {});
    }
    return {kept};
  }
};

}  // namespace

void add_mask_ops(Registry& registry) {
  registry.add<Logical>("All", "Min");
  registry.add<Logical>("Any", "Max");
  registry.add<OneHot>("OneHot");
  registry.add<BandPart>("MatrixBandPart");
}

}  // namespace tfcpp::engine
