#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/philox.h"

namespace tfcpp::engine {
namespace {

class KeyAndCounter final : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    if (!view.shape(0).is_compatible_with({2})) view.fail("expected a seed of two integers, got shape ", view.shape(0));
    return Specs{{{1}, uint64}, {{2}, uint64}};
  }

  kernels::Kernel build(const OpView& view, const Specs& /*outputs*/, int /*threads*/) const override {
    return kernels::key_and_counter(view.dtype(0));
  }
};

class Draw final : public NativeOp {
 public:
  using Make = kernels::Kernel (*)(std::int64_t, int);
  explicit Draw(Make make) : make_(make) {}

  std::optional<Specs> infer(const OpView& view) const override {
    constexpr std::int64_t kPhilox = 1;
    constexpr std::int64_t kAnyAlgorithm = 3;
    const auto shape = listed_shape(view, 0);
    const auto algorithm = scalar_int(view, 3);
    if (!shape || view.shape(1) != Shape{1} || view.shape(2) != Shape{2} ||
        (algorithm != kPhilox && algorithm != kAnyAlgorithm))
      return std::nullopt;
    return one_output(*shape, view.attr<DType>("dtype"));
  }

  bool supports(const OpView& view) const override { return view.attr<DType>("dtype") == float32; }

  kernels::Kernel build(const OpView& /*view*/, const Specs& outputs, int threads) const override {
    return make_(outputs[0].shape.num_elements(), threads);
  }

 private:
  Make make_;
};

}  // namespace

void add_random_ops(Registry& registry) {
  registry.add<KeyAndCounter>("StatelessRandomGetKeyCounter");
  registry.add<Draw>("StatelessRandomUniformV2", kernels::uniform_floats);
  registry.add<Draw>("StatelessRandomNormalV2", kernels::normal_floats);
}

}  // namespace tfcpp::engine
