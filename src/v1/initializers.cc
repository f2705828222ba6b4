#include "tfcpp/v1/initializers.h"

#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp {
namespace {

namespace initializers = keras::initializers;

/// A seed that follows from the graph's and from the name of what is being made, if the graph has one.
keras::Seed seed_from_graph() {
  if (executing_eagerly()) return {};
  const Graph graph = get_default_graph();
  if (!graph.seed()) return {};
  return static_cast<std::int64_t>(
      std::hash<std::string>()(detail::concat(*graph.seed(), ' ', graph.unique_name("seed"))));
}

/// A Keras initializer repeats itself, so each call gets a new one.
template <class Make, class Options>
v1::Initializer afresh(Make make, const Options& options) {
  return [make, options](const Shape& shape, DType dtype) {
    Options seeded = options;
    if (!seeded.seed) seeded.seed = seed_from_graph();
    return make(seeded)(shape, dtype);
  };
}

}  // namespace

v1::Initializer v1::truncated_normal_initializer(const TruncatedNormalOptions& options) {
  return afresh(initializers::truncated_normal,
                initializers::RandomNormalOptions{options.mean, options.stddev, options.seed});
}
v1::Initializer v1::glorot_uniform_initializer(const initializers::FanOptions& options) {
  return afresh(initializers::glorot_uniform, options);
}
v1::Initializer v1::orthogonal_initializer(const initializers::OrthogonalOptions& options) {
  return afresh(initializers::orthogonal, options);
}
v1::Initializer v1::variance_scaling_initializer(const initializers::VarianceScalingOptions& options) {
  return afresh(initializers::variance_scaling, options);
}

v1::Initializer constant_initializer(const Operand& value) {
  return [value](const Shape& shape, DType dtype) {
    const Tensor values = cast(value.to_tensor(dtype), dtype);
    return values.rank() == 0 ? fill(shape, values) : reshape(values, shape);
  };
}
v1::Initializer zeros_initializer() { return initializers::zeros(); }
v1::Initializer ones_initializer() { return initializers::ones(); }
v1::Initializer random_uniform_initializer(const initializers::RandomUniformOptions& options) {
  return afresh(initializers::random_uniform, options);
}
v1::Initializer random_normal_initializer(const initializers::RandomNormalOptions& options) {
  return afresh(initializers::random_normal, options);
}

}  // namespace tfcpp
