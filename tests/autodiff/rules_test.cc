#include <random>
#include <set>

#include "autodiff/gradient_cases.h"
#include "autodiff/rule.h"
#include "support/expect.h"

namespace {

using tf::Tensor;
using tf::testing::GradientCase;
using tf::testing::Inputs;
using Scalar = std::function<Tensor(const Inputs&)>;

// A central difference errs by about step^2 from truncation, and by 1e-16 / step of the function from rounding.
constexpr double kStep = 1e-5;
constexpr double kTolerance = 1e-6;

Tensor draw(const tf::Shape& shape, double lowest, unsigned seed) {
  std::mt19937 generator(seed);
  Tensor values = tf::Tensor::uninitialized(tf::float64, shape);
  for (double& value : values.mutable_values<double>()) value = std::uniform_real_distribution(lowest, 2.)(generator);
  return values;
}

Inputs draw_inputs(const GradientCase& test, unsigned seed) {
  Inputs inputs;
  for (const tf::Shape& shape : test.shapes) inputs.push_back(draw(shape, test.lowest, seed + inputs.size()));
  return inputs;
}

Inputs gradients_of(const Scalar& f, const Inputs& x) {
  tf::GradientTape tape;
  tape.watch(x);
  return tape.gradient(f(x), x, {.unconnected_gradients = "zero"});
}

/// A weighted sum of the case's result. It is not linear, so that the gradient arriving at the op varies too.
Scalar objective(const GradientCase& test) {
  const Tensor weights = draw(test.function(draw_inputs(test, 0)).shape(), -2, 100);
  return [=](const Inputs& x) {
    const Tensor y = test.function(x);
    return tf::reduce_sum(weights * (y + 0.1 * y * y));
  };
}

/// The objective's derivative in one direction, whose own gradient is a second derivative.
Scalar slope(const GradientCase& test) {
  return [f = objective(test), direction = draw_inputs(test, 200)](const Inputs& x) {
    Inputs terms = gradients_of(f, x);
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = tf::reduce_sum(terms[i] * direction[i]);
    return tf::add_n(terms);
  };
}

Tensor finite_differences(const Scalar& f, const Inputs& x, std::size_t input) {
  const tf::Scope reference = tf::use_backend(tf::Backend::tensorflow);
  Tensor result = tf::Tensor::uninitialized(tf::float64, x[input].shape());
  for (std::int64_t i = 0; i < result.size(); ++i) {
    const auto moved_by = [&](double step) {
      Inputs moved = x;
      moved[input].mutable_values<double>()[i] += step;
      return f(moved).item<double>();
    };
    result.mutable_values<double>()[i] = (moved_by(kStep) - moved_by(-kStep)) / (2 * kStep);
  }
  return result;
}

void check_gradients(const Scalar& f, const Inputs& x) {
  std::vector<tf::TensorSpec> any_batch;
  for (const Tensor& input : x)
    any_batch.push_back({input.rank() > 0 ? input.shape().with_dim(0, -1) : input.shape(), input.dtype()});
  const auto differentiate = [&](const Inputs& inputs) { return gradients_of(f, inputs); };
  const std::map<std::string, Inputs> ways{
      {"eager", differentiate(x)},
      {"traced", tf::function(differentiate)(x)},
      {"traced with an unknown leading dimension", tf::function(differentiate, {.input_signature = any_batch})(x)},
      {"through a call", gradients_of(tf::function(f), x)},
  };
  for (std::size_t input = 0; input < x.size(); ++input) {
    const Tensor expected = finite_differences(f, x, input);
    for (const auto& [way, gradients] : ways)
      EXPECT_TRUE(is_close(gradients[input], expected, kTolerance)) << way << ", input " << input;
  }
}

TEST(GradientRules, EachHasACase) {
  std::set<std::string> reached;
  for (const GradientCase& test : tf::testing::gradient_cases()) {
    const Inputs x = draw_inputs(test, 0);
    const Scalar f = slope(test);
    const auto tape = tf::Tape::start(true);
    for (const Tensor& input : x) tape->watch(input);
    f(x);
    for (const tf::RecordedOp& op : tape->ops()) reached.insert(op.op->name);
    tape->finish();
  }
  for (const auto& [op, rule] : tf::autodiff::rules())
    EXPECT_TRUE(reached.contains(op)) << op << " has no case in gradient_cases.h";
}

/// Takes the number of a case.
class Gradient : public testing::TestWithParam<std::size_t> {
 protected:
  const GradientCase test = tf::testing::gradient_cases()[GetParam()];
};

TEST_P(Gradient, MatchesFiniteDifferencesToSecondOrder) {
  check_gradients(objective(test), draw_inputs(test, 0));
  SCOPED_TRACE("second derivative");
  check_gradients(slope(test), draw_inputs(test, 0));
}

INSTANTIATE_TEST_SUITE_P(, Gradient, testing::Range<std::size_t>(0, tf::testing::gradient_cases().size()),
                         [](const auto& each) { return tf::testing::gradient_cases()[each.param].name; });

}  // namespace
