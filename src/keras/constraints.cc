#include "tfcpp/keras/constraints.h"

#include "keras/config/builtin.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace constraints {

Tensor NonNeg::call(const Tensor& weight) const { return weight * cast(weight >= 0, weight.dtype()); }

MinMaxNorm::MinMaxNorm(const MinMaxNormOptions& options) : MinMaxNorm(arguments(options), options) {}
MinMaxNorm::MinMaxNorm(Arguments arguments, MinMaxNormOptions options)
    : Constraint(std::move(arguments)), options_(std::move(options)) {}
MaxNorm::MaxNorm(double max_value, const NormOptions& options)
    : MinMaxNorm(arguments(options, "max_value", max_value), {.max_value = max_value, .axis = options.axis}) {}
UnitNorm::UnitNorm(const NormOptions& options)
    : MinMaxNorm(arguments(options), {.min_value = 1, .max_value = 1, .axis = options.axis}) {}

Tensor MinMaxNorm::call(const Tensor& weight) const {
  const Tensor norms = sqrt(reduce_sum(square(weight), {.axis = options_.axis, .keepdims = true}));
  const Tensor within = minimum(maximum(norms, options_.min_value), options_.max_value);
  const Tensor wanted = options_.rate == 1 ? within : options_.rate * within + (1 - options_.rate) * norms;
  return weight * (wanted / (backend::epsilon() + norms));
}

Handle<NonNeg> non_neg() { return make<NonNeg>(); }
Handle<MinMaxNorm> min_max_norm(const MinMaxNormOptions& options) { return make<MinMaxNorm>(options); }
Handle<MaxNorm> max_norm(double max_value, const NormOptions& options) { return make<MaxNorm>(max_value, options); }
Handle<UnitNorm> unit_norm(const NormOptions& options) { return make<UnitNorm>(options); }

}  // namespace constraints

ClassList constraint_classes() {
  using namespace constraints;
  return {builtin<non_neg>(), builtin<min_max_norm>(), builtin<max_norm>(Defaulted{"max_value", 2}),
          builtin<unit_norm>()};
}

}  // namespace tfcpp::keras
