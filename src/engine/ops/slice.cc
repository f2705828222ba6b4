#include <bit>

#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/copy.h"

namespace tfcpp::engine {
namespace {

/// What a subscript takes from one axis of the input.
struct Range {
  std::int64_t start = 0;
  std::int64_t step = 1;
  std::int64_t count = 0;
};

struct Slicing {
  SmallVector<Range, 6> ranges;  // One for each axis of the input.
  Dims output;
};

/// Python's `slice.indices`.
Range clamp_range(std::optional<std::int64_t> begin, std::optional<std::int64_t> end, std::int64_t step,
                  std::int64_t size) {
  if (size < 0) return {.count = -1};
  const std::int64_t lowest = step > 0 ? 0 : -1;
  const std::int64_t highest = size + lowest;
  const auto bound = [&](std::optional<std::int64_t> given, std::int64_t open) {
    return given ? std::clamp(*given < 0 ? *given + size : *given, lowest, highest) : open;
  };
  const std::int64_t start = bound(begin, step > 0 ? lowest : highest);
  const std::int64_t distance = bound(end, step > 0 ? highest : lowest) - start;
  if (distance == 0 || (distance > 0) != (step > 0)) return {};
  const std::int64_t count = 1 + (distance - (step > 0 ? 1 : -1)) / step;
  return {start, count > 1 ? step : 1, count};
}

/// For the Slice op, which takes a start and a size for each axis.
std::optional<Slicing> resolve_box(const OpView& view) {
  const Shape& shape = view.shape(0);
  const auto begin = view.ints(1);
  const auto sizes = view.ints(2);
  if (!begin || !sizes || view.shape(1) != Shape{shape.rank()} || view.shape(2) != view.shape(1)) return std::nullopt;
  Slicing slicing;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const std::int64_t start = (*begin)[axis];
    const std::int64_t size = (*sizes)[axis];
    if (start < 0 || size < -1 || (shape[axis] >= 0 && std::max<std::int64_t>(size, 0) > shape[axis] - start))
      return std::nullopt;
    slicing.ranges.push_back({.start = start, .count = size < 0 && shape[axis] >= 0 ? shape[axis] - start : size});
    slicing.output.push_back(slicing.ranges.back().count);
  }
  return slicing;
}

std::optional<Slicing> resolve_subscript(const OpView& view, const Shape& shape) {
  constexpr std::size_t kMaskBits = 31;
  const auto begin = view.ints(1);
  const auto end = view.ints(2);
  const auto steps = view.ints(3);
  if (!begin || !end || !steps || !shape.has_rank() || view.shape(1).rank() != 1 || view.shape(2) != view.shape(1) ||
      view.shape(3) != view.shape(1) || begin->size() > kMaskBits)
    return std::nullopt;

  const int parts = static_cast<int>(begin->size());
  const auto mask = [&](const char* name) { return static_cast<std::uint64_t>(view.attr<std::int64_t>(name)); };
  const std::uint64_t ellipses = mask("ellipsis_mask");
  const std::uint64_t new_axes = mask("new_axis_mask");
  if (std::popcount(ellipses) > 1 || (ellipses & new_axes) != 0 || (ellipses | new_axes) >> parts != 0)
    return std::nullopt;
  const int skipped = shape.rank() - (parts - std::popcount(ellipses | new_axes));
  if (skipped < 0) view.fail("too many indices for shape ", shape);

  Slicing slicing;
  const auto size = [&] { return shape[std::ssize(slicing.ranges)]; };
  const auto take = [&](const Range& range) {
    slicing.ranges.push_back(range);
    slicing.output.push_back(range.count);
  };
  for (int i = 0; i < parts; ++i) {
    const auto has = [&](std::uint64_t bits) { return (bits >> i & 1U) != 0; };
    const std::int64_t step = (*steps)[i];
    if (has(ellipses)) {
      for (int n = 0; n < skipped; ++n) take({.count = size()});
    } else if (has(new_axes)) {
      slicing.output.push_back(1);
    } else if (step == 0 || (step < 0 && has(mask("shrink_axis_mask")))) {
      return std::nullopt;
    } else if (has(mask("shrink_axis_mask"))) {
      const std::int64_t index = (*begin)[i];
      if (size() >= 0 && (index < -size() || index >= size()))
        view.fail("index ", index, " is out of range for axis ", slicing.ranges.size(), " of ", shape);
      slicing.ranges.push_back({.start = index < 0 ? index + size() : index, .count = 1});
    } else {
      take(clamp_range(has(mask("begin_mask")) ? std::nullopt : std::optional((*begin)[i]),
                       has(mask("end_mask")) ? std::nullopt : std::optional((*end)[i]), step, size()));
    }
  }
  while (std::ssize(slicing.ranges) < shape.rank()) take({.count = size()});
  return slicing;
}

std::optional<Slicing> resolve(const OpView& view) {
  return view.op.name == "Slice" ? resolve_box(view) : resolve_subscript(view, view.shape(0));
}

/// With steps of 1, it is padding.
class SliceGradient final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto shape = view.ints(0) ? listed_shape(view, 0) : std::nullopt;
    const auto slicing = shape && shape->rank() > 0 ? resolve_subscript(view, *shape) : std::nullopt;
    if (!slicing || !view.shape(4).is_compatible_with(slicing->output) || view.shape(4).num_elements() == 0 ||
        std::ranges::any_of(slicing->ranges, [](const Range& range) { return range.step != 1; }))
      return std::nullopt;
    return one_output(*shape, view.dtype(4));
  }
  bool supports(const OpView& view) const override { return is_plain(view.dtype(4)); }

  std::vector<int> expand(const OpView& view, const std::vector<int>& inputs, Expander& plan) const override {
    const Shape shape = listed_shape(view, 0).value();
    const Slicing slicing = resolve_subscript(view, shape).value();
    Dims box;
    Dims amounts;
    for (const auto& [start, step, count] : slicing.ranges) {
      amounts.push_back(start);
      amounts.push_back(shape[std::ssize(box)] - start - count);
      box.push_back(count);
    }
    return {plan.apply(
        "Pad", {plan.reshape(inputs[4], box), plan.constant(Tensor::copy_of(amounts, Shape{shape.rank(), 2}))}, {})};
  }
};

class Slice final : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto slicing = resolve(view);
    return slicing ? std::optional(one_output(slicing->output, view.dtype(0))) : std::nullopt;
  }

  bool supports(const OpView& view) const override { return is_plain(view.dtype(0)); }

  bool is_view(const OpView& view) const override {
    const kernels::StridedView taken = elements(view);
    return taken.as_block() && taken.size() == view.shape(0).num_elements();
  }

  std::optional<Blocks> as_blocks(const OpView& view, const Specs& /*outputs*/) const override {
    const auto start = elements(view).as_block();
    return start ? std::optional(Blocks{0, {*start * size_of(view.dtype(0))}}) : std::nullopt;
  }

  kernels::Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return kernels::copy_view(elements(view), size_of(view.dtype(0)), threads);
  }

  /// Only a subscript that leaves the first axis open at both ends means the same for fewer rows.
  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    if (view.op.name == "Slice") return std::nullopt;
    const auto has = [&](const char* mask) { return (view.attr<std::int64_t>(mask) & 1) != 0; };
    const bool is_open = has("ellipsis_mask") ? view.shape(0).rank() >= view.shape(1)[0]
                                              : has("begin_mask") && has("end_mask") && !has("new_axis_mask") &&
                                                    !has("shrink_axis_mask") && view.ints(3).value()[0] == 1;
    return is_open ? std::optional(RowSplit{{true, false, false, false}}) : std::nullopt;
  }

 private:
  static kernels::StridedView elements(const OpView& view) {
    const Slicing slicing = resolve(view).value();
    Dims strides = kernels::dense_strides(view.shape(0));
    Dims dims;
    std::int64_t offset = 0;
    for (const auto& [start, step, count] : slicing.ranges) {
      offset += start * strides[dims.size()];
      strides[dims.size()] *= step;
      dims.push_back(count);
    }
    return {dims, strides, offset};
  }
};

}  // namespace

void add_slice_ops(Registry& registry) {
  for (const char* op : {"Slice", "StridedSlice"}) registry.add<Slice>(op);
  registry.add<SliceGradient>("StridedSliceGrad");
}

}  // namespace tfcpp::engine
