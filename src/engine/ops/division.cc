// Integer division, as in arithmetic on shapes. It may fail, so it is not one of the elementwise loops.
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/thread_pool.h"

namespace tfcpp::engine {
namespace {

/// The quotient rounds down, and the remainder has the divisor's sign.
template <class T>
std::pair<T, T> divide(T a, T b) {
  if (b == 0) throw InvalidArgumentError("Integer division by zero");
  if (b == -1) return {static_cast<T>(-static_cast<std::uint64_t>(a)), 0};  // The processor traps on the lowest number.
  const T remainder = a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? std::pair(a / b - 1, remainder + b)
                                                      : std::pair(a / b, remainder);
}

class FloorDivision final : public NativeOp {
 public:
  explicit FloorDivision(bool gives_remainder) : gives_remainder_(gives_remainder) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& a = view.shape(0);
    const Shape& b = view.shape(1);
    if (a != b && a.rank() != 0 && b.rank() != 0) return std::nullopt;
    return one_output(a.rank() != 0 ? a : b, view.dtype(0));
  }

  bool supports(const OpView& view) const override { return view.dtype(0) == int32 || view.dtype(0) == int64; }
  bool is_data(std::size_t /*input*/) const override { return true; }
  bool may_fail() const override { return true; }

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const std::int64_t count = outputs[0].shape.num_elements();
    return view.dtype(0) == int32 ? build_for<std::int32_t>(view, count, threads)
                                  : build_for<std::int64_t>(view, count, threads);
  }

 private:
  template <class T>
  kernels::Kernel build_for(const OpView& view, std::int64_t count, int threads) const {
    const auto step = [&](std::size_t input) { return view.shape(input).rank() == 0 ? 0 : 1; };
    return {[=, a = step(0), b = step(1), gives_remainder = gives_remainder_](const kernels::Frame& frame) {
      kernels::parallel_ranges(
          count, kernels::threads_for(count, threads), [&](std::int64_t begin, std::int64_t end, int) {
            for (std::int64_t i = begin; i < end; ++i) {
              const auto [quotient, remainder] = divide(frame.in<T>(0)[i * a], frame.in<T>(1)[i * b]);
              frame.out<T>()[i] = gives_remainder ? remainder : quotient;
            }
          });
    }};
  }

  bool gives_remainder_;
};

}  // namespace

void add_division_ops(Registry& registry) {
  registry.add<FloorDivision>("FloorDiv", false);
  registry.add<FloorDivision>("FloorMod", true);
}

}  // namespace tfcpp::engine
