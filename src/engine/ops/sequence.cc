// Ops that go through a tensor's rows in order.
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/qr.h"
#include "kernels/segment_sum.h"

namespace tfcpp::engine {
namespace {

class SegmentSum final : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& data = view.shape(0);
    const Shape& ids = view.shape(1);
    const auto count = scalar_int(view, 2);
    if (!count || *count < 0 || ids.rank() < 0 || data.rank() < ids.rank() ||
        !ids.is_compatible_with(Dims(data.begin(), data.begin() + ids.rank())))
      return std::nullopt;
    return one_output(splice(data, 0, ids.rank(), {*count}), view.dtype(0));
  }

  bool supports(const OpView& view) const override {
    return kernels::find_loop("AddV2", view.dtype(0), view.dtype(0)) != nullptr &&
           (view.dtype(1) == int32 || view.dtype(1) == int64);
  }
  bool may_fail() const override { return true; }
  bool is_data(std::size_t input) const override { return input < 2; }

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const Shape& sums = outputs[0].shape;
    return kernels::segment_sum(
        {view.shape(1).num_elements(), sums[0], sums.num_elements() / sums[0], view.dtype(0), view.dtype(1)}, threads);
  }
};

/// Enough for an orthogonal initializer, so that making a recurrent layer does not open libtensorflow.
class Qr final : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& shape = view.shape(0);
    if (shape.rank() != 2 || !shape.is_fully_defined() || shape[0] < shape[1] || view.attr<bool>("full_matrices"))
      return std::nullopt;
    return Specs{{shape, view.dtype(0)}, {{shape[1], shape[1]}, view.dtype(0)}};
  }

  bool supports(const OpView& view) const override {
    constexpr std::int64_t kMostElements = 1 << 18;
    return view.dtype(0) == float32 && view.shape(0).num_elements() <= kMostElements;
  }

  kernels::Kernel build(const OpView& view, const Specs& /*outputs*/, int /*threads*/) const override {
    return kernels::thin_qr(view.shape(0)[0], view.shape(0)[1]);
  }
};

}  // namespace

void add_sequence_ops(Registry& registry) {
  registry.add<SegmentSum>("UnsortedSegmentSum");
  registry.add<Qr>("Qr");
}

}  // namespace tfcpp::engine
