#include <set>

#include "autodiff/backward.h"
#include "autodiff/gradient_cases.h"
#include "autodiff/op_cases.h"
#include "core/schema.h"
#include "support/expect.h"
#include "tfcpp/autodiff/gradients.h"

namespace {

using tf::Tensor;
using tf::testing::draw;
using tf::testing::GradientCase;
using tf::testing::gradients_of;
using tf::testing::Inputs;
using tf::testing::Scalar;

// A central difference errs by about step^2 from truncation, and by 1e-16 / step of the function from rounding.
constexpr double kStep = 1e-5;
constexpr double kTolerance = 1e-6;

const std::string kOpCases = SOURCE_FOLDER "/tests/autodiff/op_cases.txt";

Tensor direction_for(const Tensor& x, std::size_t seed) { return tf::cast(draw(x.shape(), -1, 1, seed), x.dtype()); }

/// The derivative of `f` in one direction, whose own gradient is a second derivative.
Scalar slope(const Scalar& f, const Inputs& at) {
  Inputs direction;
  for (const Tensor& x : at) direction.push_back(direction_for(x, 100 + direction.size()));
  return [=](const Inputs& x) {
    Inputs terms = gradients_of(f, x);
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = tf::reduce_sum(terms[i] * direction[i]);
    return tf::add_n(terms);
  };
}

/// A wrong element anywhere shows in the derivative along a random direction.
void check_against_finite_differences(const Scalar& f, const Inputs& x, const Inputs& gradients) {
  const tf::Scope reference = tf::use_backend(tf::Backend::tensorflow);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Tensor direction = direction_for(x[i], 200 + i);
    const auto moved_by = [&](double distance) {
      Inputs moved = x;
      moved[i] += distance * direction;
      return f(moved);
    };
    // Only linear ops come here in float32. Their objective is quadratic, for which any step is exact.
    const auto [step, tolerance] = x[i].dtype() == tf::float32 ? std::pair(1., 1e-4) : std::pair(kStep, kTolerance);
    EXPECT_EQ(gradients[i].spec(), x[i].spec());
    EXPECT_TRUE(
        is_close(tf::reduce_sum(gradients[i] * direction), (moved_by(step) - moved_by(-step)) / (2 * step), tolerance))
        << "input " << i;
  }
}

enum class Known : std::uint8_t { shapes, ranks, nothing };

tf::ConcreteFunction traced(const tf::ConcreteFunction::Body& body, const Inputs& x, Known known) {
  std::vector<tf::TensorSpec> specs;
  for (const Tensor& input : x) {
    const tf::Shape vague = known == Known::ranks ? tf::Dims(input.rank(), -1) : tf::Shape::unknown();
    specs.push_back({known == Known::shapes ? input.shape() : vague, input.dtype()});
  }
  return {body, specs};
}

void check_derivative(const GradientCase& test, const Scalar& f, int order) {
  const Inputs& x = test.inputs;
  const auto differentiate = [&](const Inputs& inputs) { return gradients_of(f, inputs); };
  const Inputs eager = differentiate(x);
  if (order <= test.orders) check_against_finite_differences(f, x, eager);
  if (!test.is_traceable) return;

  const auto expect_same = [&](const char* way, const Inputs& gradients) {
    for (std::size_t i = 0; i < x.size(); ++i)
      EXPECT_TRUE(is_close(gradients[i], eager[i], x[i].dtype() == tf::float32 ? 1e-4 : 1e-9))
          << way << ", input " << i;
  };
  expect_same("traced", traced(differentiate, x, Known::shapes)(x));
  if (!test.needs_shapes) expect_same("with unknown sizes", traced(differentiate, x, Known::ranks)(x));
  if (order > 1) return;
  if (!test.needs_shapes) expect_same("with unknown ranks", traced(differentiate, x, Known::nothing)(x));
  const auto call = traced([&](const Inputs& inputs) { return Inputs{f(inputs)}; }, x, Known::shapes);
  expect_same("through a call", gradients_of([&](const Inputs& inputs) { return call(inputs)[0]; }, x));
}

void check(const std::vector<GradientCase>& cases) {
  EXPECT_FALSE(cases.empty());
  for (const GradientCase& test : cases) {
    SCOPED_TRACE(test.name);
    const Scalar f = tf::testing::objective(test);
    EXPECT_NO_THROW(check_derivative(test, f, 1));
    if (test.orders < 2) continue;
    SCOPED_TRACE("second derivative");
    EXPECT_NO_THROW(check_derivative(test, slope(f, test.inputs), 2));
  }
}

std::vector<std::string> families() {
  std::vector<std::string> names;
  std::ifstream file(kOpCases);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("== ")) names.push_back(line.substr(3));
  }
  return names;
}

class OpGradients : public testing::TestWithParam<std::string> {};

TEST_P(OpGradients, MatchFiniteDifferences) { check(tf::testing::read_op_cases(kOpCases, GetParam())); }

INSTANTIATE_TEST_SUITE_P(, OpGradients, testing::ValuesIn(families()), [](const auto& each) { return each.param; });

TEST(GradientRules, FunctionsAndVariablesMatchFiniteDifferences) { check(tf::testing::gradient_cases()); }

/// Ops that libtensorflow cannot run here, though a stored graph may have them, and the op that stands in for each.
const std::map<std::string, std::string> kStandIns{
    {"AccumulateNV2", "AddN x(2,3) x(2,3)"},
    {"ApproxTopK", "TopKV2 x(2,4) 2"},
    {"CTCLossV2", "CTCLoss x(4,1,3) [[0,0]]L [1] [4]"},
    {"QuantizeAndDequantize", "QuantizeAndDequantizeV2 x(2,3) 0.0 0.0"},
    {"TopK", "TopKV2 x(2,4) 2"},
};

TEST(GradientRules, OpsWithoutAKernelMatchTheirStandIns) {
  for (const auto& [type, line] : kStandIns) {
    GradientCase test{.name = type};
    const tf::testing::OpChain chain(line, tf::float32, test);
    const auto tape = tf::Tape::start(false);
    for (const Tensor& input : test.inputs) tape->watch(input);
    chain(test.inputs);
    const tf::RecordedOp ran = tape->ops()[0];
    tape->finish();

    const tf::OpDef& op = tf::schema::get(type);
    tf::RecordedOp renamed{&op, {}, {}, ran.outputs};
    if (type.ends_with("TopK")) renamed.attrs.set("k", 2);
    if (type == "AccumulateNV2") renamed.attrs.set("shape", ran.outputs[0].shape());
    renamed.inputs = {ran.inputs.begin(), ran.inputs.begin() + std::max(op.inputs.size(), test.inputs.size())};
    const tf::autodiff::Target target{ran.outputs[0], direction_for(ran.outputs[0], 1)};
    const auto gradient = [&](const tf::RecordedOp& recorded) {
      return tf::autodiff::backward({&recorded, 1}, {&target, 1}, test.inputs, "none").back().to_dense();
    };
    EXPECT_TRUE(is_close(gradient(renamed), gradient(ran))) << type;
  }
}

TEST(GradientRules, PreventGradientRefuses) {
  const auto f = [](const Inputs& x) { return tf::execute("PreventGradient", x, {{"message", "not here"}})[0]; };
  EXPECT_THAT([&] { gradients_of(f, {tf::constant(1.)}); }, throws<tf::NotFoundError>("not here"));
}

TEST(GradientRules, SomeImageOpsGiveNoneAsInPython) {
  const Tensor images = tf::ones({1, 2, 2, 3});
  const auto has_gradient = [&](const char* op, const Inputs& inputs) {
    tf::GradientTape tape;
    tape.watch(images);
    const Tensor result = tf::execute(op, inputs)[0];
    return tape.gradient(result, images).defined();
  };
  EXPECT_FALSE(has_gradient("HSVToRGB", {images}));
  EXPECT_FALSE(has_gradient("ExtractGlimpse", {images, tf::constant({1, 1}), tf::zeros({1, 2})}));
  EXPECT_FALSE(has_gradient("DrawBoundingBoxes", {images, tf::zeros({1, 1, 4})}));
}

// Registered rules last as long as the process, so the built-in ones are listed before any test runs.
const std::vector<std::string> kBuiltIn = tf::op_types_with_gradients();

TEST(GradientRules, EachHasACase) {
  std::set<std::string> checked{"PreventGradient", "HSVToRGB", "ExtractGlimpse", "DrawBoundingBoxes"};
  for (const auto& [type, line] : kStandIns) checked.insert(type);
  for (const auto& cases : {tf::testing::read_op_cases(kOpCases), tf::testing::gradient_cases()}) {
    for (const GradientCase& test : cases) {
      if (test.orders > 0 || test.is_in_python) checked.insert(test.ops.begin(), test.ops.end());
    }
  }
  for (const std::string& op : kBuiltIn) EXPECT_TRUE(checked.contains(op)) << op << " has no case in op_cases.txt";
}

TEST(GradientRules, CoverPythonsGradients) {
  std::ifstream list(SOURCE_FOLDER "/../shared/parity/gradients.tsv");
  if (!list) GTEST_SKIP() << "../shared/parity/gradients.tsv is absent";
  int required = 0;
  for (std::string when, op; list >> when >> op;) {
    if (when != "now") continue;
    ++required;
    EXPECT_TRUE(std::ranges::binary_search(kBuiltIn, op)) << op << " has no rule";
  }
  EXPECT_GT(required, 0);
}

}  // namespace
