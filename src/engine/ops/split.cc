// Ops that cut a tensor into several.
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/copy.h"

namespace tfcpp::engine {
namespace {

class Split final : public NativeOp {
 public:
  /// Where the op takes its tensor and its axis. Unpack has the axis as an attribute.
  Split(std::size_t value_input, std::optional<std::size_t> axis_input) : value_(value_input), axis_(axis_input) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& shape = view.shape(value_);
    if (shape.rank() < 1 || (axis_ && !scalar_int(view, *axis_))) return std::nullopt;
    const int axis = axis_of(view);
    const auto sizes = sizes_of(view, shape[axis]);
    if (!sizes) return std::nullopt;
    Specs specs;
    for (const std::int64_t size : *sizes)
      specs.push_back({axis_ ? shape.with_dim(axis, size) : splice(shape, axis, 1, {}), view.dtype(value_)});
    return specs;
  }

  bool supports(const OpView& view) const override { return is_plain(view.dtype(value_)); }

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const std::int64_t rows = product(view.shape(value_).begin(), view.shape(value_).begin() + axis_of(view));
    std::vector<std::size_t> row_bytes;
    for (const auto& [shape, dtype] : outputs) row_bytes.push_back(shape.num_elements() / rows * size_of(dtype));
    return kernels::split(value_, rows, std::move(row_bytes), threads);
  }

  std::optional<Blocks> as_blocks(const OpView& view, const Specs& outputs) const override {
    if (product(view.shape(value_).begin(), view.shape(value_).begin() + axis_of(view)) > 1) return std::nullopt;
    Blocks blocks{value_};
    std::size_t next = 0;
    for (const auto& [shape, dtype] : outputs)
      blocks.offsets.push_back(std::exchange(next, next + shape.num_elements() * size_of(dtype)));
    return blocks;
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    RowSplit split{RowSplit::Flags(view.inputs.size(), false)};
    split.inputs[value_] = true;
    return axis_of(view) > 0 ? std::optional(split) : std::nullopt;
  }

 private:
  int axis_of(const OpView& view) const {
    return checked_axis(view, axis_ ? scalar_int(view, *axis_).value() : view.attr<std::int64_t>("axis"),
                        view.shape(value_).rank());
  }

  std::optional<Dims> sizes_of(const OpView& view, std::int64_t length) const {
    const std::int64_t count = view.attr<std::int64_t>(axis_ ? "num_split" : "num");
    if (!axis_) return may_equal(length, count) ? std::optional(Dims(count, 1)) : std::nullopt;
    if (view.op.name == "Split") {
      if (length > 0 && length % count != 0) return std::nullopt;
      return Dims(count, length < 0 ? -1 : length / count);
    }
    auto sizes = view.ints(1);
    if (!sizes || view.shape(1) != Shape{count} || length < 0 || std::ranges::min(*sizes) < -1 ||
        std::ranges::max(*sizes) > length)
      return std::nullopt;
    const auto rest = [&] { return length - std::reduce(sizes->begin(), sizes->end()); };
    if (auto* open = std::ranges::find(*sizes, -1); open != sizes->end()) *open += rest();
    return rest() == 0 && std::ranges::min(*sizes) >= 0 ? sizes : std::nullopt;
  }

  std::size_t value_;
  std::optional<std::size_t> axis_;
};

}  // namespace

void add_split_ops(Registry& registry) {
  registry.add<Split>("Split", 1, 0);
  registry.add<Split>("SplitV", 0, 2);
  registry.add<Split>("Unpack", 0, std::nullopt);
}

}  // namespace tfcpp::engine
