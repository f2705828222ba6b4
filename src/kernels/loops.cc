#include "kernels/loops.h"

#include <cmath>
#include <cstring>

#include "core/immortal.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/loops.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

using Table = std::vector<LoopEntry>;

template <class... T>
struct Types {};
constexpr Types<float> kFloat;
constexpr Types<float, double> kReals;
constexpr Types<float, double, std::int32_t, std::int64_t> kNumbers;
constexpr Types<float, double, std::int32_t, std::int64_t, bool> kNumbersAndBool;
constexpr Types<bool> kBool;

template <class T, class Formula, int Arity>
void vector_loop(void* out, const void* a, const void* b, const void* /*c*/, std::size_t count) {
  const hn::ScalableTag<T> d;
  for_each_vector(d, count, [&](std::size_t i, auto access) HWY_ATTR {
    const auto x = access.load(static_cast<const T*>(a) + i);
    if constexpr (Arity == 1)
      access.store(Formula()(d, x), static_cast<T*>(out) + i);
    else
      access.store(Formula()(d, x, access.load(static_cast<const T*>(b) + i)), static_cast<T*>(out) + i);
  });
}

/// For a formula whose chain of dependent instructions is too long for the processor to overlap with the next vector's.
template <class Formula>
HWY_FLATTEN void interleaved_loop(void* out, const void* a, const void* b, const void* c, std::size_t count) {
  constexpr int kVectors = 4;
  const hn::ScalableTag<float> d;
  const auto* from = static_cast<const float*>(a);
  auto* to = static_cast<float*>(out);
  for (const std::size_t step = kVectors * hn::Lanes(d); count >= step; count -= step, from += step, to += step) {
    hn::Vec<decltype(d)> results[kVectors];  // NOLINT(modernize-avoid-c-arrays)
    unrolled<kVectors>([&](auto v) HWY_ATTR { results[v] = Formula()(d, hn::LoadU(d, from + v * hn::Lanes(d))); });
    unrolled<kVectors>([&](auto v) HWY_ATTR { hn::StoreU(results[v], d, to + v * hn::Lanes(d)); });
  }
  vector_loop<float, Formula, 1>(to, from, b, c, count);
}

/// The compiler vectorises bytes, but not `bool`.
template <class T>
using Lane = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;

/// For formulas whose types differ in width, which the compiler vectorises well.
template <class Out, class Formula, class... In>
void scalar_loop(void* out, const void* a, const void* b, const void* c, std::size_t count) {
  const std::array inputs{a, b, c};
  [&]<std::size_t... N>(std::index_sequence<N...>) HWY_ATTR {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < count; ++i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse)
      static_cast<Lane<Out>*>(out)[i] = static_cast<Out>(Formula()(static_cast<const Lane<In>*>(inputs[N])[i]...));
    }
  }(std::index_sequence_for<In...>());
}

template <int Arity, class Formula, class... T>
void add_vector(Table& table, std::string_view op, Types<T...> /*types*/, Formula /*formula*/) {
  (table.push_back({op, dtype_of<T>, dtype_of<T>, vector_loop<T, Formula, Arity>}), ...);
}

template <class Formula>
void add_interleaved(Table& table, std::string_view op, Formula /*formula*/) {
  table.push_back({op, float32, float32, interleaved_loop<Formula>});
}

template <int Arity, class Formula, class... T>
void add_predicate(Table& table, std::string_view op, Types<T...> /*types*/, Formula /*formula*/) {
  if constexpr (Arity == 1)
    (table.push_back({op, dtype_of<T>, bool_, scalar_loop<bool, Formula, T>}), ...);
  else
    (table.push_back({op, dtype_of<T>, bool_, scalar_loop<bool, Formula, T, T>}), ...);
}

template <class M, class D>
HWY_INLINE auto one_where(D d, M mask) {
  return hn::IfThenElseZero(mask, hn::Set(d, 1));
}

// clang-format off
// Formulas that take less time than loading and storing their operands, and so are also done in pairs.
constexpr auto add = [](auto, auto a, auto b) HWY_ATTR { return hn::Add(a, b); };
constexpr auto subtract = [](auto, auto a, auto b) HWY_ATTR { return hn::Sub(a, b); };
constexpr auto multiply = [](auto, auto a, auto b) HWY_ATTR { return hn::Mul(a, b); };
constexpr auto divide = [](auto, auto a, auto b) HWY_ATTR { return hn::Div(a, b); };
constexpr auto negate = [](auto, auto x, auto...) HWY_ATTR { return hn::Neg(x); };
constexpr auto square = [](auto, auto x, auto...) HWY_ATTR { return hn::Mul(x, x); };
constexpr auto root = [](auto, auto x, auto...) HWY_ATTR { return hn::Sqrt(x); };

void add_arithmetic(Table& t) {
  add_vector<2>(t, "Add", kNumbers, add);
  add_vector<2>(t, "AddV2", kNumbers, add);
  add_vector<2>(t, "Sub", kNumbers, subtract);
  add_vector<2>(t, "Mul", kNumbers, multiply);
  add_vector<2>(t, "Div", kReals, divide);
  add_vector<2>(t, "RealDiv", kReals, divide);
  add_vector<2>(t, "DivNoNan", kReals, [](auto d, auto a, auto b) HWY_ATTR {
    return hn::IfThenZeroElse(hn::Eq(b, hn::Zero(d)), hn::Div(a, b)); });
  add_vector<2>(t, "Maximum", kNumbers, [](auto, auto a, auto b) HWY_ATTR { return maximum(a, b); });
  add_vector<2>(t, "Minimum", kNumbers, [](auto, auto a, auto b) HWY_ATTR { return minimum(a, b); });
  add_vector<2>(t, "SquaredDifference", kNumbers, [](auto, auto a, auto b) HWY_ATTR {
    return hn::Mul(hn::Sub(a, b), hn::Sub(a, b)); });

  add_vector<1>(t, "Neg", kNumbers, negate);
  add_vector<1>(t, "Abs", kNumbers, [](auto, auto x) HWY_ATTR { return hn::Abs(x); });
  add_vector<1>(t, "Square", kNumbers, square);
  add_vector<1>(t, "Floor", kReals, [](auto, auto x) HWY_ATTR { return hn::Floor(x); });
  add_vector<1>(t, "Ceil", kReals, [](auto, auto x) HWY_ATTR { return hn::Ceil(x); });
  add_vector<1>(t, "Sqrt", kReals, root);
  add_vector<1>(t, "Rsqrt", kReals, [](auto d, auto x) HWY_ATTR { return hn::Div(hn::Set(d, 1), hn::Sqrt(x)); });
  add_vector<1>(t, "Reciprocal", kReals, [](auto d, auto x) HWY_ATTR { return hn::Div(hn::Set(d, 1), x); });
  add_vector<1>(t, "Sign", kReals, [](auto d, auto x) HWY_ATTR {
    return hn::IfThenElse(hn::Gt(hn::Abs(x), hn::Zero(d)), hn::CopySign(hn::Set(d, 1), x), hn::Abs(x)); });
  add_vector<1>(t, "Exp", kFloat, [](auto d, auto x) HWY_ATTR { return exponential(d, x); });
  add_vector<1>(t, "Log", kFloat, [](auto d, auto x) HWY_ATTR { return logarithm(d, x); });
  add_vector<1>(t, "Log1p", kFloat, [](auto d, auto x) HWY_ATTR { return logarithm_of_one_plus(d, x); });
  add_interleaved(t, "Erf", [](auto d, auto x) HWY_ATTR { return error_function(d, x); });
  add_interleaved(t, "Erfc", [](auto d, auto x) HWY_ATTR { return complementary_error_function(d, x); });

  const auto power = [](auto a, auto b) HWY_ATTR { return std::pow(a, b); };
  t.push_back({"Pow", float32, float32, scalar_loop<float, decltype(power), float, float>});
  t.push_back({"Pow", float64, float64, scalar_loop<double, decltype(power), double, double>});
}

void add_activations(Table& t) {
  add_vector<1>(t, "Relu", kReals, [](auto d, auto x) HWY_ATTR { return maximum(x, hn::Zero(d)); });
  add_vector<1>(t, "Relu6", kReals, [](auto d, auto x) HWY_ATTR {
    return minimum(maximum(x, hn::Zero(d)), hn::Set(d, 6)); });
  add_vector<1>(t, "Tanh", kFloat, [](auto d, auto x) HWY_ATTR { return hyperbolic_tangent(d, x); });
  add_interleaved(t, "Sigmoid", [](auto d, auto x) HWY_ATTR { return sigmoid(d, x); });
  add_interleaved(t, "Silu", [](auto d, auto x) HWY_ATTR { return hn::Mul(x, sigmoid(d, x)); });
  add_interleaved(t, "Gelu", [](auto d, auto x) HWY_ATTR {
    const auto tail = complementary_error_function(d, hn::Mul(x, hn::Set(d, -std::numbers::sqrt2_v<float> / 2)));
    return hn::Mul(hn::Mul(hn::Set(d, 0.5F), x), tail); });
  add_vector<1>(t, "Elu", kFloat, [](auto d, auto x) HWY_ATTR {
    return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Sub(exponential(d, x), hn::Set(d, 1)), x); });
  add_vector<1>(t, "Selu", kFloat, [](auto d, auto x) HWY_ATTR {
    const auto below = hn::Mul(hn::Set(d, 1.7580993408473768F), hn::Sub(exponential(d, x), hn::Set(d, 1)));
    return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), below, hn::Mul(hn::Set(d, 1.0507009873554805F), x)); });
  add_vector<1>(t, "Softplus", kFloat, [](auto d, auto x) HWY_ATTR {
    return hn::Add(maximum(x, hn::Zero(d)), logarithm_of_one_plus(d, exponential(d, hn::Neg(hn::Abs(x))))); });
  add_vector<1>(t, "Softsign", kReals, [](auto d, auto x) HWY_ATTR { return hn::Div(x, hn::Add(hn::Abs(x), hn::Set(d, 1))); });
  // Products and not selections, so that an infinite gradient gives NaN where TensorFlow's does.
  add_vector<2>(t, "ReluGrad", kReals, [](auto d, auto g, auto x) HWY_ATTR {
    return hn::Mul(g, one_where(d, hn::Gt(x, hn::Zero(d)))); });
  add_vector<2>(t, "Relu6Grad", kReals, [](auto d, auto g, auto x) HWY_ATTR {
    return hn::Mul(g, one_where(d, hn::And(hn::Gt(x, hn::Zero(d)), hn::Lt(x, hn::Set(d, 6))))); });
}

void add_predicates(Table& t) {
  add_predicate<2>(t, "Equal", kNumbersAndBool, [](auto a, auto b) HWY_ATTR { return a == b; });
  add_predicate<2>(t, "NotEqual", kNumbersAndBool, [](auto a, auto b) HWY_ATTR { return a != b; });
  add_predicate<2>(t, "Less", kNumbers, [](auto a, auto b) HWY_ATTR { return a < b; });
  add_predicate<2>(t, "LessEqual", kNumbers, [](auto a, auto b) HWY_ATTR { return a <= b; });
  add_predicate<2>(t, "Greater", kNumbers, [](auto a, auto b) HWY_ATTR { return a > b; });
  add_predicate<2>(t, "GreaterEqual", kNumbers, [](auto a, auto b) HWY_ATTR { return a >= b; });
  add_predicate<2>(t, "LogicalAnd", kBool, [](auto a, auto b) HWY_ATTR { return a & b; });
  add_predicate<2>(t, "LogicalOr", kBool, [](auto a, auto b) HWY_ATTR { return a | b; });
  add_predicate<1>(t, "LogicalNot", kBool, [](auto x) HWY_ATTR { return x == 0; });
  add_predicate<1>(t, "IsNan", kReals, [](auto x) HWY_ATTR { return std::isnan(x); });
  add_predicate<1>(t, "IsFinite", kReals, [](auto x) HWY_ATTR { return std::isfinite(x); });
}
// clang-format on

struct Same {
  HWY_INLINE auto operator()(auto x) const { return x; }
};

struct Select {
  HWY_INLINE auto operator()(std::uint8_t condition, auto a, auto b) const { return condition != 0 ? a : b; }
};

template <class From, class... To>
void add_casts(Table& table, Types<To...> /*types*/) {
  (table.push_back({"Cast", dtype_of<From>, dtype_of<To>, scalar_loop<To, Same, From>}), ...);
}

template <class... T>
void add_moves(Table& table, Types<T...> types) {
  (table.push_back({"Identity", dtype_of<T>, dtype_of<T>, scalar_loop<T, Same, T>}), ...);
  (table.push_back({"SelectV2", dtype_of<T>, dtype_of<T>, scalar_loop<T, Select, bool, T, T>}), ...);
  (add_casts<T>(table, types), ...);
  add_casts<std::uint8_t>(table, types);
  add_casts<std::int64_t>(table, Types<std::uint64_t>());
}

void narrow_loop(void* out, const void* a, const void* /*b*/, const void* /*c*/, std::size_t count) {
  round_to_bfloat16(static_cast<const float*>(a), count, static_cast<hwy::bfloat16_t*>(out));
}

struct Widen {
  HWY_INLINE float operator()(std::uint16_t bits) const {
    return hwy::BitCastScalar<float>(std::uint32_t{bits} << 16U);
  }
};

template <class First, class Second, std::size_t Side>
void paired_loop(void* out, const void* a, const void* b, const void* c, std::size_t count) {
  const hn::ScalableTag<float> d;
  for_each_vector(d, count, [&](std::size_t i, auto access) HWY_ATTR {
    const auto load = [&](const void* from) HWY_ATTR { return access.load(static_cast<const float*>(from) + i); };
    const auto inner = First()(d, load(a), load(b));
    access.store(Side == 0 ? Second()(d, inner, load(c)) : Second()(d, load(c), inner), static_cast<float*>(out) + i);
  });
}

template <int Arity, class First, class... Second>
Loop choose_second(Loop first, Loop second, std::size_t side, First /*formula*/, Second... /*formulas*/) {
  if (first != vector_loop<float, First, Arity>) return nullptr;
  for (const auto& [plain, left, right] : {std::array<Loop, 3>{
           vector_loop<float, Second, 2>, paired_loop<First, Second, 0>, paired_loop<First, Second, 1>}...}) {
    if (second == plain) return side == 0 ? left : right;
  }
  return nullptr;
}

Loop choose_paired_loop(Loop first, Loop second, std::size_t side) {
  const auto binary = [&](auto formula) {
    return choose_second<2>(first, second, side, formula, add, subtract, multiply, divide);
  };
  const auto unary = [&](auto formula) {
    return choose_second<1>(first, second, side, formula, add, subtract, multiply, divide);
  };
  for (const Loop loop :
       {binary(add), binary(subtract), binary(multiply), binary(divide), unary(negate), unary(square), unary(root)}) {
    if (loop != nullptr) return loop;
  }
  return nullptr;
}

Table make_loops() {
  Table table;
  add_arithmetic(table);
  add_activations(table);
  add_predicates(table);
  add_moves(table, kNumbersAndBool);
  table.push_back({"Cast", float32, bfloat16, narrow_loop});
  table.push_back({"Cast", bfloat16, float32, scalar_loop<float, Widen, std::uint16_t>});
  return table;
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(make_loops);
HWY_EXPORT(choose_paired_loop);

const std::vector<LoopEntry>& all_loops() {
  static const Immortal<std::vector<LoopEntry>> table(HWY_DYNAMIC_DISPATCH(make_loops)());
  return *table;
}

Loop find_loop(std::string_view op, DType input, DType output) {
  for (const LoopEntry& entry : all_loops()) {
    if (entry.input == input && entry.output == output && entry.op == op) return entry.loop;
  }
  return nullptr;
}

Loop find_paired_loop(Loop first, Loop second, std::size_t side) {
  return HWY_DYNAMIC_DISPATCH(choose_paired_loop)(first, second, side);
}

}  // namespace tfcpp::kernels
#endif
