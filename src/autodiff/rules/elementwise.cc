// Arithmetic and the elementary functions.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

Tensor negated(S s) { return -s.grad(); }
Tensor zero(S s) { return zeros_like(s.in(s.wanted)); }

Rule quotient() {
  return broadcasting({[](S s) { return s.grad() / s.in(1); }, [](S s) { return s.grad() * (-s.out() / s.in(1)); }});
}

Tensor pow_exponent_gradient(S s) {
  const Tensor has_log = is_complex(s.in(0).dtype()) ? s.in(0) != 0 : s.in(0) > 0;
  return s.grad() * s.out() * where(has_log, log(where(has_log, s.in(0), 1)), 0);
}

/// For an op that is `x * f(y)`, and zero wherever `x` is.
Tensor guarded_factor_gradient(S s) { return s.grad() * again(s, cast(s.in(0) != 0, s.in(0).dtype())); }

Tensor atan2_scale(S s) { return s.grad() / (square(s.in(0)) + square(s.in(1))); }

Tensor below_range(S s) { return s.in(0) < s.in(1); }
Tensor above_range(S s) { return s.in(0) > s.in(2); }

/// For a gradient op that is `dy * h(conj(y))`. `Slope` is the derivative of `h`.
template <Tensor (*Slope)(const Tensor&)>
Rule conjugating_gradient_op() {
  return {{[](S s) { return conjugated(s.grad()) * s.in(1) * Slope(conjugated(s.in(0))); },
           [](S s) { return sibling(s, s.type(), {conjugated(s.in(0)), s.grad()}); }}};
}
Tensor reciprocal_slope(const Tensor& y) { return -2 * y; }
Tensor sqrt_slope(const Tensor& y) { return -0.5 / square(y); }
Tensor rsqrt_slope(const Tensor& y) { return -1.5 * square(y); }

Tensor as_imaginary(const Tensor& x) { return complex_from(zeros_like(x), x); }

}  // namespace

Rules elementwise_rules() {
  // clang-format off
  return holomorphic_and({
      {"Mul", broadcasting({[](S s) { return s.grad() * s.in(1); }, [](S s) { return s.in(0) * s.grad(); }})},
      {"MulNoNan", broadcasting({[](S s) { return raw::MulNoNan(s.grad(), s.in(1)); },
                                 [](S s) { return raw::MulNoNan(s.in(0), s.grad()); }})},
      {"Div", quotient()},
      {"RealDiv", quotient()},
      {"DivNoNan", broadcasting({[](S s) { return divide_no_nan(s.grad(), s.in(1)); },
                                 [](S s) { return s.grad() * divide_no_nan(-s.out(), s.in(1)); }})},
      {"Pow", broadcasting({[](S s) { return s.grad() * s.in(1) * pow(s.in(0), s.in(1) - 1); }, pow_exponent_gradient})},
      {"Xdivy", broadcasting({guarded_factor_gradient, [](S s) { return s.grad() * raw::Xdivy(-s.in(0), square(s.in(1))); }})},
      {"Xlogy", broadcasting({guarded_factor_gradient, [](S s) { return s.grad() * raw::Xdivy(s.in(0), s.in(1)); }})},
      {"Xlog1py", broadcasting({guarded_factor_gradient, [](S s) { return s.grad() * raw::Xdivy(s.in(0), s.in(1) + 1); }})},

      {"Square", {{[](S s) { return s.grad() * (s.in(0) * 2); }}}},
      {"Sqrt", {{[](S s) { return 0.5 * s.grad() / s.out(); }}}},
      {"Rsqrt", {{[](S s) { return -0.5 * s.grad() * s.out() * square(s.out()); }}}},
      {"Reciprocal", {{[](S s) { return -s.grad() * square(s.out()); }}}},
      {"Inv", {{[](S s) { return -s.grad() * square(s.out()); }}}},
      {"Exp", {{[](S s) { return s.grad() * s.out(); }}}},
      {"Expm1", {{[](S s) { return s.grad() * exp(s.in(0)); }}}},
      {"Log", {{[](S s) { return s.grad() / s.in(0); }}}},
      {"Log1p", {{[](S s) { return s.grad() / (1 + s.in(0)); }}}},
      {"Sin", {{[](S s) { return s.grad() * cos(s.in(0)); }}}},
      {"Cos", {{[](S s) { return -s.grad() * sin(s.in(0)); }}}},
      {"Tan", {{[](S s) { return s.grad() * (1 + square(s.out())); }}}},
      {"Asin", {{[](S s) { return s.grad() / sqrt(1 - square(s.in(0))); }}}},
      {"Acos", {{[](S s) { return -s.grad() / sqrt(1 - square(s.in(0))); }}}},
      {"Atan", {{[](S s) { return s.grad() / (1 + square(s.in(0))); }}}},
      {"Sinh", {{[](S s) { return s.grad() * raw::Cosh(s.in(0)); }}}},
      {"Cosh", {{[](S s) { return s.grad() * raw::Sinh(s.in(0)); }}}},
      {"Tanh", {{[](S s) { return s.grad() * (1 - square(s.out())); }}}},
      {"Asinh", {{[](S s) { return s.grad() / raw::Cosh(s.out()); }}}},
      {"Acosh", {{[](S s) { return s.grad() / raw::Sinh(s.out()); }}}},
      {"Atanh", {{[](S s) { return s.grad() / (1 - square(s.in(0))); }}}},
      {"Sigmoid", {{[](S s) { return s.grad() * s.out() * (1 - s.out()); }}}},
      {"TanhGrad", {{[](S s) { return -2 * s.grad() * s.in(1) * s.in(0); },
                     [](S s) { return raw::TanhGrad(s.in(0), s.grad()); }}}},
      {"SigmoidGrad", {{[](S s) { return s.grad() * s.in(1) * (1 - 2 * s.in(0)); },
                        [](S s) { return raw::SigmoidGrad(s.in(0), s.grad()); }}}},
  }, {
      {"Add", broadcasting({same, same})},
      {"AddV2", broadcasting({same, same})},
      {"AddN", repeating({same})},
      {"AccumulateNV2", repeating({same})},
      {"Sub", broadcasting({same, negated})},
      {"Neg", {{negated}}},
      {"Cast", {{same}}},
      {"FloorMod", broadcasting({same, [](S s) { return s.grad() * -floordiv(s.in(0), s.in(1)); }})},
      {"Maximum", broadcasting({[](S s) { return where(s.in(0) >= s.in(1), s.grad(), 0); },
                                [](S s) { return where(s.in(0) >= s.in(1), 0, s.grad()); }})},
      {"Minimum", broadcasting({[](S s) { return where(s.in(0) <= s.in(1), s.grad(), 0); },
                                [](S s) { return where(s.in(0) <= s.in(1), 0, s.grad()); }})},
      {"ClipByValue", broadcasting({[](S s) { return where(below_range(s) | above_range(s), 0, s.grad()); },
                                    [](S s) { return where(below_range(s), s.grad(), 0); },
                                    [](S s) { return where(above_range(s), s.grad(), 0); }})},
      {"SquaredDifference", broadcasting({[](S s) { return 2 * without_imaginary(s.grad()) * (s.in(0) - s.in(1)); },
                                          [](S s) { return 2 * without_imaginary(s.grad()) * (s.in(1) - s.in(0)); }})},
      {"Atan2", broadcasting({[](S s) { return s.in(1) * atan2_scale(s); }, [](S s) { return -s.in(0) * atan2_scale(s); }})},
      {"NextAfter", broadcasting({same, zero})},
      {"Abs", {{[](S s) { return s.grad() * sign(s.in(0)); }}}},
      {"Sign", {{zero}}},
      {"Floor", {}}, {"Ceil", {}}, {"Round", {}}, {"Rint", {}}, {"FloorDiv", {}}, {"TruncateDiv", {}},

      {"ReciprocalGrad", conjugating_gradient_op<reciprocal_slope>()},
      {"InvGrad", conjugating_gradient_op<reciprocal_slope>()},
      {"SqrtGrad", conjugating_gradient_op<sqrt_slope>()},
      {"RsqrtGrad", conjugating_gradient_op<rsqrt_slope>()},

      {"Complex", broadcasting({[](S s) { return real_part(s.grad()); }, [](S s) { return imaginary_part(s.grad()); }})},
      {"Real", {{same}}},
      {"Imag", {{[](S s) { return as_imaginary(s.grad()); }}}},
      {"Conj", {{[](S s) { return conjugated(s.grad()); }}}},
      {"ComplexAbs", {{[](S s) { return cast(divide_no_nan(s.grad(), s.out()), s.in(0).dtype()) * s.in(0); }}}},
      {"Angle", {{[](S s) { return as_imaginary(s.grad()) / conjugated(s.in(0)); }}}},
  });
  // clang-format on
}

}  // namespace tfcpp::autodiff
