#include "tfcpp/keras/regularizers.h"

#include "keras/config/builtin.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace regularizers {

L1L2::L1L2(const L1L2Options& options) : L1L2(arguments(options), options) {}
L1L2::L1L2(Arguments arguments, const L1L2Options& options) : Regularizer(std::move(arguments)), options_(options) {
  require_non_negative(options.l1, "l1");
  require_non_negative(options.l2, "l2");
}
L1::L1(double l1) : L1L2(arguments("l1", l1), {.l1 = l1}) {}
L2::L2(double l2) : L1L2(arguments("l2", l2), {.l2 = l2}) {}

Tensor L1L2::call(const Tensor& x) const {
  Tensor penalty = zeros({}, {.dtype = x.dtype()});
  if (options_.l1 != 0) penalty += options_.l1 * reduce_sum(abs(x));
  if (options_.l2 != 0) penalty += options_.l2 * reduce_sum(square(x));
  return penalty;
}

OrthogonalRegularizer::OrthogonalRegularizer(const OrthogonalOptions& options)
    : Regularizer(arguments(options)), options_(options) {
  require_non_negative(options.factor, "factor");
}

Tensor OrthogonalRegularizer::call(const Tensor& x) const {
  if (x.rank() != 2) throw InvalidArgumentError("OrthogonalRegularizer: expected a matrix, got shape ", x.shape());
  const Tensor vectors = options_.mode == OrthogonalModeSet::rows ? x : transpose(x);
  const Tensor units =
      vectors / maximum(sqrt(reduce_sum(square(vectors), {.axis = 1, .keepdims = true})), backend::epsilon());
  const Tensor positions = range(shape(units)[0]);
  const Tensor cosines = where(expand_dims(positions, 1) == positions, 0, matmul(units, units, {.transpose_b = true}));
  const Tensor count = cast(shape(units)[0], x.dtype());
  return options_.factor * reduce_sum(abs(cosines)) / (count * (count - 1));
}

Handle<L1L2> l1_l2(const L1L2Options& options) { return make<L1L2>(options); }
Handle<L1> l1(double l1) { return make<L1>(l1); }
Handle<L2> l2(double l2) { return make<L2>(l2); }
Handle<OrthogonalRegularizer> orthogonal_regularizer(const OrthogonalOptions& options) {
  return make<OrthogonalRegularizer>(options);
}

}  // namespace regularizers

ClassList regularizer_classes() {
  using namespace regularizers;
  return {builtin<l1>(Defaulted{"l1", 0.01}), builtin<l2>(Defaulted{"l2", 0.01}), builtin<l1_l2>(),
          builtin<orthogonal_regularizer>()};
}

}  // namespace tfcpp::keras
