// Ops that rearrange elements.
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/copy.h"
#include "kernels/gather.h"

namespace tfcpp::engine {
namespace {

using kernels::Kernel;

class Rearrangement : public NativeOp {
 public:
  bool supports(const OpView& view) const override { return is_plain(view.dtype(0)); }
  bool is_data(std::size_t input) const override { return input == 0; }
};

class Transpose final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& shape = view.shape(0);
    const auto order = view.ints(1);
    if (!order || view.shape(1) != Shape{shape.rank()}) return std::nullopt;
    Dims dims;
    for (const std::int64_t axis : *order) {
      if (axis < 0 || axis >= shape.rank() || std::ranges::count(*order, axis) > 1) return std::nullopt;
      dims.push_back(shape[axis]);
    }
    return one_output(dims, view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const Dims dense = kernels::dense_strides(view.shape(0));
    Dims strides = view.ints(1).value();
    for (std::int64_t& stride : strides) stride = dense[stride];
    return kernels::copy_view({outputs[0].shape.dims(), strides}, size_of(view.dtype(0)), threads);
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    return view.ints(1).value()[0] == 0 ? std::optional(RowSplit{{true, false}}) : std::nullopt;
  }

  bool is_view(const OpView& view) const override {
    const Dims order = view.ints(1).value();
    return std::ranges::is_sorted(
        std::views::filter(order, [&](std::int64_t axis) { return view.shape(0)[axis] > 1; }));
  }
};

class Reverse final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto axes = view.shape(1).rank() == 1 ? view.ints(1) : std::nullopt;
    if (!axes || view.shape(0).rank() < 1) return std::nullopt;
    Dims seen(view.shape(0).rank(), 0);
    for (const std::int64_t axis : *axes) {
      if (seen[checked_axis(view, axis, view.shape(0).rank())]++ > 0) return std::nullopt;
    }
    return Specs{*view.inputs[0].spec};
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    const Shape& shape = view.shape(0);
    const Dims axes = view.ints(1).value();
    Dims strides = kernels::dense_strides(shape);
    std::int64_t offset = 0;
    for (const std::int64_t axis : axes) {
      std::int64_t& stride = strides[checked_axis(view, axis, shape.rank())];
      offset += (shape[axis] - 1) * std::exchange(stride, -stride);
    }
    return kernels::copy_view({shape.dims(), strides, offset}, size_of(view.dtype(0)), threads);
  }
};

class Tile final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto times = listed_shape(view, 1);
    if (!times || !view.ints(1) || times->rank() != view.shape(0).rank()) return std::nullopt;
    Dims dims = view.shape(0).dims();
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] > 0) dims[axis] = Shape{dims[axis], (*times)[axis]}.num_elements();  // Which checks for overflow.
    }
    return one_output(dims, view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const Shape& shape = view.shape(0);
    const Dims dense = kernels::dense_strides(shape);
    Dims dims;
    Dims strides;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      for (const std::int64_t size : {outputs[0].shape[axis] / shape[axis], shape[axis]}) dims.push_back(size);
      for (const std::int64_t stride : {std::int64_t{0}, dense[axis]}) strides.push_back(stride);
    }
    return kernels::copy_view({dims, strides}, size_of(view.dtype(0)), threads);
  }
};

/// DiagPart, of a square matrix.
class Diagonal final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& shape = view.shape(0);
    return shape.rank() == 2 && shape[0] == shape[1] ? std::optional(one_output({shape[0]}, view.dtype(0)))
                                                     : std::nullopt;
  }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    return kernels::copy_view({outputs[0].shape.dims(), {outputs[0].shape[0] + 1}}, size_of(view.dtype(0)), threads);
  }
};

/// Pad, or with a third input for the value, PadV2.
class Pad final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto amounts = view.ints(1);
    Dims dims = view.shape(0).has_rank() ? view.shape(0).dims() : Dims();
    if (!amounts || dims.empty() || view.shape(1) != Shape{std::ssize(dims), 2} || std::ranges::min(*amounts) < 0 ||
        std::ranges::max(*amounts) > INT32_MAX || (view.inputs.size() > 2 && view.shape(2).rank() != 0))
      return std::nullopt;
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] >= 0) dims[axis] += (*amounts)[2 * axis] + (*amounts)[2 * axis + 1];
    }
    return one_output(dims, view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const Dims amounts = view.ints(1).value();
    Dims before;
    for (std::size_t i = 0; i < amounts.size(); i += 2) before.push_back(amounts[i]);
    return kernels::pad(*view.inputs[0].spec, before, outputs[0].shape, view.inputs.size() > 2, threads);
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& outputs) const override {
    RowSplit split{RowSplit::Flags(view.inputs.size(), false)};
    split.inputs[0] = true;
    return outputs[0].shape[0] == view.shape(0)[0] ? std::optional(split) : std::nullopt;
  }
};

/// Joins the first `count` inputs along `axis` of the output.
Kernel build_join(const OpView& view, std::size_t count, int axis, int threads) {
  const std::int64_t rows = product(view.shape(0).begin(), view.shape(0).begin() + axis);
  std::vector<std::size_t> row_bytes(count);
  for (std::size_t i = 0; i < count; ++i) row_bytes[i] = view.shape(i).num_elements() / rows * size_of(view.dtype(0));
  return kernels::concatenate(rows, row_bytes, threads);
}

class Concat final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const std::size_t count = view.inputs.size() - 1;
    if (!scalar_int(view, count) || view.shape(0).rank() < 1) return std::nullopt;
    const int axis = axis_of(view);
    Shape shape = view.shape(0).with_dim(axis, -1);
    std::int64_t length = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Shape& part = view.shape(i);
      if (part.rank() != shape.rank()) return std::nullopt;
      if (!shape.is_compatible_with(part))
        view.fail("expected shapes that differ only on axis ", axis, ", got ", view.shape(0), " and ", part);
      shape = shape.merge_with(part.with_dim(axis, -1));
      length = length < 0 || part[axis] < 0 ? -1 : length + part[axis];
    }
    return one_output(shape.with_dim(axis, length), view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return build_join(view, view.inputs.size() - 1, axis_of(view), threads);
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    if (axis_of(view) == 0) return std::nullopt;
    RowSplit split{RowSplit::Flags(view.inputs.size(), true)};
    split.inputs.back() = false;
    return split;
  }

 private:
  static int axis_of(const OpView& view) {
    return checked_axis(view, scalar_int(view, view.inputs.size() - 1).value(), view.shape(0).rank());
  }
};

class Pack final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    if (!view.shape(0).has_rank()) return std::nullopt;
    const Shape shape = shared_shape(view);
    return one_output(splice(shape, axis_of(view), 0, {std::ssize(view.inputs)}), view.dtype(0));
  }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return build_join(view, view.inputs.size(), axis_of(view), threads);
  }

 private:
  static int axis_of(const OpView& view) {
    return checked_axis(view, view.attr<std::int64_t>("axis"), view.shape(0).rank() + 1);
  }
};

class Gather final : public Rearrangement {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    if (view.attr<std::int64_t>("batch_dims") != 0 || !scalar_int(view, 2) || view.shape(0).rank() < 1 ||
        !view.shape(1).has_rank())
      return std::nullopt;
    return one_output(splice(view.shape(0), axis_of(view), 1, view.shape(1).dims()), view.dtype(0));
  }

  bool supports(const OpView& view) const override {
    return Rearrangement::supports(view) && (view.dtype(1) == int32 || view.dtype(1) == int64);
  }
  bool may_fail() const override { return true; }
  bool is_data(std::size_t input) const override { return input < 2; }

  Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    const Shape& shape = view.shape(0);
    const std::int64_t* axis = shape.begin() + axis_of(view);
    return kernels::gather({.outer = product(shape.begin(), axis),
                            .choices = *axis,
                            .indices = view.shape(1).num_elements(),
                            .slice_bytes = product(axis + 1, shape.end()) * size_of(view.dtype(0)),
                            .index_type = view.dtype(1)},
                           threads);
  }

 private:
  static int axis_of(const OpView& view) {
    return checked_axis(view, scalar_int(view, 2).value(), view.shape(0).rank());
  }
};

}  // namespace

void add_array_ops(Registry& registry) {
  registry.add<Transpose>("Transpose");
  registry.add<Reverse>("ReverseV2");
  registry.add<Tile>("Tile");
  registry.add<Diagonal>("DiagPart");
  for (const char* op : {"Pad", "PadV2"}) registry.add<Pad>(op);
  registry.add<Concat>("ConcatV2");
  registry.add<Pack>("Pack");
  registry.add<Gather>("GatherV2");
}

}  // namespace tfcpp::engine
