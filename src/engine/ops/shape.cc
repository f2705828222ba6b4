// Ops that read or change a shape, and leave the elements alone.
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"

namespace tfcpp::engine {
namespace {

class View final : public NativeOp {
 public:
  using Rule = std::optional<Shape> (*)(const OpView&);
  explicit View(Rule rule) : rule_(rule) {}

  Role role() const override { return Role::view; }
  std::optional<Specs> infer(const OpView& view) const override {
    const auto shape = rule_(view);
    return shape ? std::optional(one_output(*shape, view.dtype(0))) : std::nullopt;
  }
  // A handle's shape is kept by libtensorflow too, so it cannot be changed here.
  bool supports(const OpView& view) const override {
    return (view.dtype(0) != resource && view.dtype(0) != variant) || rule_(view) == view.shape(0);
  }

 private:
  Rule rule_;
};

std::optional<Shape> unchanged(const OpView& view) { return view.shape(0); }

std::optional<Shape> as_declared(const OpView& view) {
  const auto& declared = view.attr<Shape>("shape");
  if (!declared.is_compatible_with(view.shape(0)))
    view.fail("expected a default of shape ", declared, ", got ", view.shape(0));
  return view.shape(0).merge_with(declared);
}

std::optional<Shape> as_ensured(const OpView& view) {
  const auto& declared = view.attr<Shape>("shape");
  return declared.is_compatible_with(view.shape(0)) ? std::optional(view.shape(0).merge_with(declared)) : std::nullopt;
}

std::optional<Shape> reshaped(const OpView& view) {
  auto dims = view.shape(1).rank() == 1 ? view.ints(1) : std::nullopt;
  if (!dims) return listed_shape(view, 1);
  const std::int64_t count = view.shape(0).num_elements();
  const auto refuse = [&] {
    view.fail("cannot give a tensor of shape ", view.shape(0), " the shape [", detail::join(*dims), "]");
  };
  if (std::ranges::count(*dims, -1) > 1 || std::ranges::any_of(*dims, [](std::int64_t dim) { return dim < -1; }))
    refuse();
  if (count < 0) return Shape(*dims);
  if (auto* open = std::ranges::find(*dims, -1); open != dims->end()) {
    const std::int64_t rest = Shape(*dims).with_dim(open - dims->begin(), 1).num_elements();
    if (rest == 0) return std::nullopt;
    if (count % rest != 0) refuse();
    *open = count / rest;
  }
  if (Shape(*dims).num_elements() != count) refuse();
  return Shape(*dims);
}

std::optional<Shape> expanded(const OpView& view) {
  const auto axis = scalar_int(view, 1);
  if (!axis || !view.shape(0).has_rank()) return std::nullopt;
  return splice(view.shape(0), checked_axis(view, *axis, view.shape(0).rank() + 1), 0, {1});
}

std::optional<Shape> squeezed(const OpView& view) {
  const Shape& shape = view.shape(0);
  const auto& axes = view.attr<std::vector<std::int64_t>>("squeeze_dims");
  if (!shape.has_rank() || (axes.empty() && !shape.is_fully_defined())) return Shape::unknown();
  SmallVector<std::uint8_t, 8> listed(shape.rank(), false);
  for (const std::int64_t axis : axes) listed[checked_axis(view, axis, shape.rank())] = true;
  Dims dims;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (listed[axis] && !may_equal(shape[axis], 1)) view.fail("expected axis ", axis, " of ", shape, " to have size 1");
    if (axes.empty() ? shape[axis] != 1 : !listed[axis]) dims.push_back(shape[axis]);
  }
  return Shape(dims);
}

class ShapeQuery final : public NativeOp {
 public:
  Role role() const override { return Role::shape; }
  std::optional<Specs> infer(const OpView& view) const override {
    return one_output(view.op.name == "Shape" ? Shape{view.shape(0).rank()} : Shape{},
                      view.op.output_types(view.attrs)[0]);
  }
  // A variant may report a shape of its own, and a size may be too large for int32.
  bool supports(const OpView& view) const override {
    return view.dtype(0) != variant &&
           (view.op.output_types(view.attrs)[0] == int64 ||
            (view.shape(0).num_elements() <= INT32_MAX &&
             std::ranges::all_of(view.shape(0), [](std::int64_t dim) { return dim <= INT32_MAX; })));
  }
};

/// Range, for integers that are known.
class IntegerRange final : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto number = scalar_int(view, i);
      if (!number || std::abs(*number / 2) > INT32_MAX) return std::nullopt;
    }
    const std::int64_t distance = scalar_int(view, 1).value() - scalar_int(view, 0).value();
    const std::int64_t step = scalar_int(view, 2).value();
    if (step == 0 || (distance != 0 && (distance < 0) != (step < 0))) return std::nullopt;
    return one_output({kernels::ceil_div(std::abs(distance), std::abs(step))}, view.dtype(0));
  }
  bool supports(const OpView& view) const override { return view.dtype(0) == int32 || view.dtype(0) == int64; }
  bool takes_empty() const override { return true; }

  kernels::Kernel build(const OpView& view, const Specs& outputs, int /*threads*/) const override {
    return {[start = scalar_int(view, 0).value(), step = scalar_int(view, 2).value(), count = outputs[0].shape[0],
             wide = view.dtype(0) == int64](const kernels::Frame& frame) {
      for (std::int64_t i = 0; i < count; ++i) {
        if (wide)
          frame.out<std::int64_t>()[i] = start + i * step;
        else
          frame.out<std::int32_t>()[i] = static_cast<std::int32_t>(start + i * step);
      }
    }};
  }
};

/// For each of two shapes, the axes along which it is broadcast. A plan folds it, once it knows its batch size.
class BroadcastAxes final : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto axes = axes_of(view);
    if (!axes) return std::nullopt;
    return Specs{{{std::ssize((*axes)[0])}, view.dtype(0)}, {{std::ssize((*axes)[1])}, view.dtype(0)}};
  }
  bool supports(const OpView& view) const override { return view.dtype(0) == int32; }
  bool takes_empty() const override { return true; }

  kernels::Kernel build(const OpView& view, const Specs& /*outputs*/, int /*threads*/) const override {
    return {[axes = axes_of(view).value()](const kernels::Frame& frame) {
      for (std::size_t i = 0; i < axes.size(); ++i) std::ranges::copy(axes[i], frame.out<std::int32_t>(i));
    }};
  }

 private:
  using AxisLists = std::array<std::vector<std::int32_t>, 2>;

  static std::optional<AxisLists> axes_of(const OpView& view) {
    const auto a = view.ints(0);
    const auto b = view.ints(1);
    if (!a || !b || view.shape(0).rank() != 1 || view.shape(1).rank() != 1) return std::nullopt;
    AxisLists axes;
    if (*a == *b) return axes;
    const std::size_t rank = std::max(a->size(), b->size());
    for (std::size_t axis = 0; axis < rank; ++axis) {
      const auto size_in = [&](const Dims& dims) {
        return axis + dims.size() < rank ? 1 : dims[axis + dims.size() - rank];
      };
      if (size_in(*a) == 1) axes[0].push_back(static_cast<std::int32_t>(axis));
      if (size_in(*b) == 1) axes[1].push_back(static_cast<std::int32_t>(axis));
      if (size_in(*a) != 1 && size_in(*b) != 1 && size_in(*a) != size_in(*b)) return std::nullopt;
    }
    return axes;
  }
};

}  // namespace

void add_shape_ops(Registry& registry) {
  for (const char* op : {"Identity", "PreventGradient", "Snapshot", "StopGradient"}) registry.add<View>(op, unchanged);
  registry.add<View>("EnsureShape", as_ensured);
  registry.add<IntegerRange>("Range");
  registry.add<View>("PlaceholderWithDefault", as_declared);
  registry.add<View>("Reshape", reshaped);
  registry.add<View>("ExpandDims", expanded);
  registry.add<View>("Squeeze", squeezed);
  registry.add<BroadcastAxes>("BroadcastGradientArgs");
  for (const char* op : {"Shape", "Size", "Rank"}) registry.add<ShapeQuery>(op);
}

}  // namespace tfcpp::engine
