// Each formula keeps Keras's order of operations, so that it rounds as Python does.
#include "tfcpp/keras/schedules.h"

#include <algorithm>
#include <numbers>

#include "keras/config/builtin.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace optimizers::schedules {
namespace {

Tensor single(double value) { return constant(value, {.dtype = float32}); }

template <class Options, class... Rest>
Arguments decay_arguments(const Options& options, double initial_learning_rate, const char* steps_name, double steps,
                          const Rest&... rest) {
  return arguments(options, "initial_learning_rate", initial_learning_rate, steps_name,
                   require_positive(steps, steps_name), rest...);
}

Tensor periods(const Tensor& step, double decay_steps, bool staircase) {
  return staircase ? floor(step / decay_steps) : step / decay_steps;
}

/// From 2 down to 0 as `fraction` goes from 0 to 1.
Tensor raised_cosine(const Tensor& fraction) { return 1 + cos(std::numbers::pi * fraction); }

Tensor polynomial(const Tensor& step, double initial, double decay_steps, const PolynomialDecayOptions& options) {
  const Tensor fraction = options.cycle ? step / (decay_steps * where(step == 0, 1, math::ceil(step / decay_steps)))
                                        : minimum(step, decay_steps) / decay_steps;
  return (single(initial) - options.end_learning_rate) * pow(1 - fraction, options.power) + options.end_learning_rate;
}

Tensor cosine(const Tensor& step, double initial, double decay_steps, const CosineDecayOptions& options) {
  const auto decayed = [&](double top, const Tensor& since_top) {
    const Tensor height = 0.5 * raised_cosine(minimum(since_top, decay_steps) / decay_steps);
    return top * ((1 - options.alpha) * height + options.alpha);
  };
  if (!options.warmup_target) return decayed(initial, step);
  const Tensor warming = (single(*options.warmup_target) - initial) * (step / options.warmup_steps) + initial;
  return where(step < options.warmup_steps, warming, decayed(*options.warmup_target, step - options.warmup_steps));
}

Tensor restarting(const Tensor& step, double initial, double first_steps, const CosineDecayRestartsOptions& options) {
  Tensor fraction = step / first_steps;
  Tensor restarts;
  if (static_cast<float>(options.t_mul) == 1) {
    restarts = floor(fraction);
    fraction = fraction - restarts;
  } else {
    const Tensor growth = single(options.t_mul);
    restarts = floor(math::log(1 - fraction * (1 - growth)) / math::log(growth));
    const Tensor period = pow(growth, restarts);
    fraction = (fraction - (1 - period) / (1 - growth)) / period;
  }
  const Tensor height = 0.5 * pow(options.m_mul, restarts) * raised_cosine(fraction);
  return initial * ((1 - single(options.alpha)) * height + options.alpha);
}

}  // namespace

Formula::Formula(Arguments arguments, std::function<Tensor(const Tensor&)> rate)
    : LearningRateSchedule(std::move(arguments)), rate_(std::move(rate)) {}

Tensor Formula::call(const Tensor& step) const { return rate_(cast(step, float32)); }

ExponentialDecay::ExponentialDecay(double initial_learning_rate, double decay_steps, double decay_rate,
                                   const ExponentialDecayOptions& options)
    : Formula(decay_arguments(options, initial_learning_rate, "decay_steps", decay_steps, "decay_rate", decay_rate),
              [=](const Tensor& step) {
                return initial_learning_rate * pow(decay_rate, periods(step, decay_steps, options.staircase));
              }) {}

InverseTimeDecay::InverseTimeDecay(double initial_learning_rate, double decay_steps, double decay_rate,
                                   const InverseTimeDecayOptions& options)
    : Formula(decay_arguments(options, initial_learning_rate, "decay_steps", decay_steps, "decay_rate", decay_rate),
              [=](const Tensor& step) {
                return initial_learning_rate / (1 + decay_rate * periods(step, decay_steps, options.staircase));
              }) {}

PolynomialDecay::PolynomialDecay(double initial_learning_rate, double decay_steps,
                                 const PolynomialDecayOptions& options)
    : Formula(decay_arguments(options, initial_learning_rate, "decay_steps", decay_steps),
              [=](const Tensor& step) { return polynomial(step, initial_learning_rate, decay_steps, options); }) {}

CosineDecay::CosineDecay(double initial_learning_rate, double decay_steps, const CosineDecayOptions& options)
    : Formula(decay_arguments(options, initial_learning_rate, "decay_steps", decay_steps),
              [=](const Tensor& step) { return cosine(step, initial_learning_rate, decay_steps, options); }) {
  require_non_negative(options.warmup_steps, "warmup_steps");
}

CosineDecayRestarts::CosineDecayRestarts(double initial_learning_rate, double first_decay_steps,
                                         const CosineDecayRestartsOptions& options)
    : Formula(decay_arguments(options, initial_learning_rate, "first_decay_steps", first_decay_steps),
              [=](const Tensor& step) { return restarting(step, initial_learning_rate, first_decay_steps, options); }) {
  require_positive(options.t_mul, "t_mul");
}

PiecewiseConstantDecay::PiecewiseConstantDecay(const std::vector<double>& boundaries, const std::vector<double>& values,
                                               const PiecewiseConstantDecayOptions& options)
    : LearningRateSchedule(arguments(options, "boundaries", boundaries, "values", values)),
      boundaries_(boundaries),
      values_(values) {
  if (values.size() != boundaries.size() + 1) {
    throw InvalidArgumentError("PiecewiseConstantDecay: expected ", boundaries.size() + 1, " values for ",
                               boundaries.size(), " boundaries, got ", values.size());
  }
  if (!std::ranges::is_sorted(boundaries))
    throw InvalidArgumentError("PiecewiseConstantDecay: expected rising boundaries, got ", detail::join(boundaries));
}

Tensor PiecewiseConstantDecay::call(const Tensor& step) const {
  Tensor rate = single(values_[0]);
  for (std::size_t i = 0; i < boundaries_.size(); ++i) {
    const Tensor boundary = cast(constant(boundaries_[i], {.dtype = float64}), step.dtype());
    rate = where(step > boundary, values_[i + 1], rate);
  }
  return rate;
}

Handle<ExponentialDecay> exponential_decay(double initial_learning_rate, double decay_steps, double decay_rate,
                                           const ExponentialDecayOptions& options) {
  return make<ExponentialDecay>(initial_learning_rate, decay_steps, decay_rate, options);
}
Handle<InverseTimeDecay> inverse_time_decay(double initial_learning_rate, double decay_steps, double decay_rate,
                                            const InverseTimeDecayOptions& options) {
  return make<InverseTimeDecay>(initial_learning_rate, decay_steps, decay_rate, options);
}
Handle<PolynomialDecay> polynomial_decay(double initial_learning_rate, double decay_steps,
                                         const PolynomialDecayOptions& options) {
  return make<PolynomialDecay>(initial_learning_rate, decay_steps, options);
}
Handle<CosineDecay> cosine_decay(double initial_learning_rate, double decay_steps, const CosineDecayOptions& options) {
  return make<CosineDecay>(initial_learning_rate, decay_steps, options);
}
Handle<CosineDecayRestarts> cosine_decay_restarts(double initial_learning_rate, double first_decay_steps,
                                                  const CosineDecayRestartsOptions& options) {
  return make<CosineDecayRestarts>(initial_learning_rate, first_decay_steps, options);
}
Handle<PiecewiseConstantDecay> piecewise_constant_decay(const std::vector<double>& boundaries,
                                                        const std::vector<double>& values,
                                                        const PiecewiseConstantDecayOptions& options) {
  return make<PiecewiseConstantDecay>(boundaries, values, options);
}

}  // namespace optimizers::schedules

ClassList schedule_classes() {
  using namespace optimizers::schedules;
  const char* const rate = "initial_learning_rate";
  return {builtin<exponential_decay>(rate, "decay_steps", "decay_rate"),
          builtin<inverse_time_decay>(rate, "decay_steps", "decay_rate"),
          builtin<polynomial_decay>(rate, "decay_steps"),
          builtin<cosine_decay>(rate, "decay_steps"),
          builtin<cosine_decay_restarts>(rate, "first_decay_steps"),
          builtin<piecewise_constant_decay>("boundaries", "values")};
}

}  // namespace tfcpp::keras
