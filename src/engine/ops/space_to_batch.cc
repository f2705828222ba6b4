// Python writes a dilated convolution as a plain one between these two ops.
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"

namespace tfcpp::engine {
namespace {

using Ids = std::vector<int>;

/// The same elements in space, in the batch, and in between, where each block has axes of its own.
struct Layouts {
  Dims space;  // With the padding.
  Dims batched;
  Dims split;    // As `space`, with each blocked axis cut in two.
  Dims order;    // The axes of `split`, as they lie in `batched`.
  Dims amounts;  // Of padding, before and after each axis of `space`.
};

std::optional<Layouts> layouts_of(const OpView& view, bool from_space) {
  const Shape& input = view.shape(0);
  const auto blocks = view.ints(1);
  const auto amounts = view.ints(2);
  if (!blocks || !amounts || blocks->empty() || view.shape(1).rank() != 1 ||
      view.shape(2) != Shape{std::ssize(*blocks), 2} || input.num_elements() <= 0 ||
      input.rank() <= std::ssize(*blocks) || std::ranges::min(*blocks) < 1 || std::ranges::min(*amounts) < 0 ||
      std::max(std::ranges::max(*blocks), std::ranges::max(*amounts)) > INT16_MAX)
    return std::nullopt;
  const std::int64_t copies = Shape(*blocks).num_elements();
  if (!from_space && input[0] % copies != 0) return std::nullopt;
  const std::int64_t batch = from_space ? input[0] : input[0] / copies;

  Layouts layouts{{batch}, {Shape{batch, copies}.num_elements()}, {batch}, {}, {0, 0}};
  Dims others{0};
  for (int axis = 1; axis < input.rank(); ++axis) {
    const bool is_blocked = axis <= std::ssize(*blocks);
    const std::int64_t block = is_blocked ? (*blocks)[axis - 1] : 1;
    const std::int64_t before = is_blocked ? (*amounts)[2 * axis - 2] : 0;
    const std::int64_t after = is_blocked ? (*amounts)[2 * axis - 1] : 0;
    const std::int64_t size = from_space ? before + input[axis] + after : input[axis] * block;
    if (size % block != 0 || size < before + after) return std::nullopt;
    layouts.space.push_back(size);
    layouts.batched.push_back(size / block);
    for (const std::int64_t amount : {before, after}) layouts.amounts.push_back(amount);
    others.push_back(std::ssize(layouts.split));
    layouts.split.push_back(size / block);
    if (!is_blocked) continue;
    layouts.order.push_back(std::ssize(layouts.split));
    layouts.split.push_back(block);
  }
  for (const std::int64_t axis : others) layouts.order.push_back(axis);
  return layouts;
}

int apply_with(Expander& plan, std::string_view type, int value, const Dims& numbers) {
  return plan.apply(type, {value, plan.constant(Tensor::copy_of(numbers))}, {});
}

class SpaceToBatch final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto layouts = layouts_of(view, true);
    return layouts ? std::optional(one_output(layouts->batched, view.dtype(0))) : std::nullopt;
  }
  bool supports(const OpView& view) const override { return is_plain(view.dtype(0)); }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const Layouts layouts = layouts_of(view, true).value();
    const int amounts = plan.constant(Tensor::copy_of(layouts.amounts, Shape{view.shape(0).rank(), 2}));
    const int split = apply_with(plan, "Reshape", plan.apply("Pad", {inputs[0], amounts}, {}), layouts.split);
    return {apply_with(plan, "Reshape", apply_with(plan, "Transpose", split, layouts.order), layouts.batched)};
  }
};

class BatchToSpace final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto layouts = layouts_of(view, false);
    return layouts ? std::optional(one_output(cropped(*layouts), view.dtype(0))) : std::nullopt;
  }
  bool supports(const OpView& view) const override { return is_plain(view.dtype(0)); }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const Layouts layouts = layouts_of(view, false).value();
    Dims stored;
    Dims inverse(layouts.order.size(), 0);
    for (const std::int64_t axis : layouts.order) {
      inverse[axis] = std::ssize(stored);
      stored.push_back(layouts.split[axis]);
    }
    Dims starts;
    for (std::size_t i = 0; i < layouts.amounts.size(); i += 2) starts.push_back(layouts.amounts[i]);
    const int split = apply_with(plan, "Transpose", apply_with(plan, "Reshape", inputs[0], stored), inverse);
    return {plan.apply("Slice",
                       {apply_with(plan, "Reshape", split, layouts.space), plan.constant(Tensor::copy_of(starts)),
                        plan.constant(Tensor::copy_of(cropped(layouts)))},
                       {})};
  }

 private:
  static Dims cropped(const Layouts& layouts) {
    Dims dims = layouts.space;
    for (std::size_t i = 0; i < layouts.amounts.size(); ++i) dims[i / 2] -= layouts.amounts[i];
    return dims;
  }
};

}  // namespace

void add_space_to_batch_ops(Registry& registry) {
  registry.add<SpaceToBatch>("SpaceToBatchND");
  registry.add<BatchToSpace>("BatchToSpaceND");
}

}  // namespace tfcpp::engine
