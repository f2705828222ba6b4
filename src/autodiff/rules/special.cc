// Special functions, and the samplers whose draws are differentiable in their parameters.
#include <numbers>

#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;
using std::numbers::sqrt2;

Tensor erf_gradient(S s) { return s.grad() * (2 * inv_sqrtpi) * exp(-square(s.in(0))); }

Tensor igamma_shape_gradient(S s) { return s.grad() * raw::IgammaGradA(s.in(0), s.in(1)); }
Tensor igamma_limit_gradient(S s) {
  return s.grad() * exp(-s.in(1) + (s.in(0) - 1) * log(s.in(1)) - raw::Lgamma(s.in(0)));
}

Tensor betainc_gradient(S s) {
  const Tensor& a = s.in(0);
  const Tensor& b = s.in(1);
  const Tensor log_beta = raw::Lgamma(a) + raw::Lgamma(b) - raw::Lgamma(a + b);
  return s.grad() * exp(raw::Xlog1py(b - 1, -s.in(2)) + raw::Xlogy(a - 1, s.in(2)) - log_beta);
}

/// `numerator / denominator`, which tends to `limit` as both vanish.
Tensor ratio(const Tensor& numerator, const Tensor& denominator, double limit) {
  const Tensor vanishes = denominator == 0;
  return where(vanishes, limit, numerator / where(vanishes, 1, denominator));
}

Tensor out_over_in(S s) { return ratio(s.out(), s.in(0), 0.5); }

template <std::size_t Alpha>
Tensor gamma_sample_gradient(S s) {
  return widened(s.grad()) * raw::RandomGammaGrad(widened(s.in(Alpha)), widened(s.out()));
}

/// A draw is `mean + stddev * z`, where `z` keeps its quantile between the two standardised bounds. As in
/// Python, those bounds count as fixed when the mean or the deviation moves.
std::vector<Tensor> truncated_normal_gradients(S s) {
  const auto standard = [&](const Tensor& x) { return (x - s.in(2)) / s.in(3); };
  const auto below = [](const Tensor& x) { return raw::Erfc(-x / sqrt2); };
  const Tensor z = standard(s.out());
  const Tensor low = standard(s.in(4));
  const Tensor high = standard(s.in(5));
  // Mirrored into the left tail, where the distribution function keeps its precision.
  const Tensor side = where(low > 0, -ones_like(low), 1);
  const Tensor quantile = (below(side * z) - below(side * low)) / (below(side * high) - below(side * low));
  const auto pull = [&](const Tensor& bound, const Tensor& share) {
    return exp(0.5 * (square(z) - square(bound)) + log(maximum(share, 0)));
  };
  return {{}, {}, s.grad(), s.grad() * z, s.grad() * pull(low, 1 - quantile), s.grad() * pull(high, quantile)};
}

}  // namespace

Rules special_rules() {
  // clang-format off
  return {
      {"Erf", {{erf_gradient}}},
      {"Erfc", {{[](S s) { return -erf_gradient(s); }}}},
      {"Erfinv", {{[](S s) { return s.grad() * (0.5 / inv_sqrtpi) * exp(square(s.out())); }}}},
      {"Ndtri", {{[](S s) { return s.grad() * (sqrt2 / inv_sqrtpi) * exp(0.5 * square(s.out())); }}}},
      {"Lgamma", {{[](S s) { return s.grad() * raw::Digamma(s.in(0)); }}}},
      {"Digamma", {{[](S s) { return widened(s.grad()) * raw::Polygamma(ones_like(widened(s.in(0))), widened(s.in(0))); }}}},
      {"Polygamma", broadcasting({nullptr, [](S s) { return s.grad() * raw::Polygamma(s.in(0) + 1, s.in(1)); }})},
      {"Zeta", broadcasting({unknown_derivative, [](S s) { return -s.grad() * s.in(0) * raw::Zeta(s.in(0) + 1, s.in(1)); }})},
      {"Igamma", broadcasting({igamma_shape_gradient, igamma_limit_gradient})},
      {"Igammac", broadcasting({[](S s) { return -igamma_shape_gradient(s); }, [](S s) { return -igamma_limit_gradient(s); }})},
      {"Betainc", broadcasting({unknown_derivative, unknown_derivative, betainc_gradient})},
      {"Dawsn", {{[](S s) { return s.grad() * (1 - 2 * s.in(0) * s.out()); }}}},
      {"Expint", {{[](S s) { return s.grad() * exp(s.in(0)) / s.in(0); }}}},
      {"FresnelCos", {{[](S s) { return s.grad() * cos(pi / 2 * square(s.in(0))); }}}},
      {"FresnelSin", {{[](S s) { return s.grad() * sin(pi / 2 * square(s.in(0))); }}}},
      {"Spence", {{[](S s) { return s.grad() * ratio(log(s.in(0)), 1 - s.in(0), -1); }}}},

      {"BesselI0", {{[](S s) { return s.grad() * raw::BesselI1(s.in(0)); }}}},
      {"BesselI1", {{[](S s) { return s.grad() * (raw::BesselI0(s.in(0)) - out_over_in(s)); }}}},
      {"BesselI0e", {{[](S s) { return s.grad() * (raw::BesselI1e(s.in(0)) - sign(s.in(0)) * s.out()); }}}},
      {"BesselI1e", {{[](S s) { return s.grad() * (raw::BesselI0e(s.in(0)) - sign(s.in(0)) * s.out() - out_over_in(s)); }}}},
      {"BesselJ0", {{[](S s) { return -s.grad() * raw::BesselJ1(s.in(0)); }}}},
      {"BesselJ1", {{[](S s) { return s.grad() * (raw::BesselJ0(s.in(0)) - out_over_in(s)); }}}},
      {"BesselK0", {{[](S s) { return -s.grad() * raw::BesselK1(s.in(0)); }}}},
      {"BesselK1", {{[](S s) { return -s.grad() * (raw::BesselK0(s.in(0)) + s.out() / s.in(0)); }}}},
      {"BesselK0e", {{[](S s) { return s.grad() * (s.out() - raw::BesselK1e(s.in(0))); }}}},
      {"BesselK1e", {{[](S s) { return s.grad() * (s.out() - s.out() / s.in(0) - raw::BesselK0e(s.in(0))); }}}},
      {"BesselY0", {{[](S s) { return -s.grad() * raw::BesselY1(s.in(0)); }}}},
      {"BesselY1", {{[](S s) { return s.grad() * (raw::BesselY0(s.in(0)) - s.out() / s.in(0)); }}}},

      {"RandomGamma", broadcasting({nullptr, gamma_sample_gradient<1>})},
      {"StatelessRandomGammaV2", broadcasting({nullptr, nullptr, gamma_sample_gradient<2>})},
      {"StatelessRandomGammaV3", broadcasting({nullptr, nullptr, nullptr, nullptr, gamma_sample_gradient<4>})},
      {"StatelessParameterizedTruncatedNormal", {.joint = truncated_normal_gradients, .broadcasts = true}},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
