#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/execute.h"

namespace {

using tf::Tensor;
using Flat = std::vector<Tensor>;

tf::ConcreteFunction traced(const tf::ConcreteFunction::Body& body, const Flat& arguments) {
  std::vector<tf::TensorSpec> specs(arguments.size());
  std::ranges::transform(arguments, specs.begin(), &Tensor::spec);
  return {body, specs};
}

/// The last result of an op in a traced function, which is replayed because a tape records.
Tensor replayed(const char* op, const Flat& inputs, const tf::Attrs& attrs) {
  const tf::ConcreteFunction function = traced([&](const Flat& all) { return tf::execute(op, all, attrs); }, inputs);
  tf::GradientTape tape;
  tape.watch(inputs.back());
  return function(inputs).back();
}

TEST(Replay, ABranchTakesAnyPredicate) {
  const Tensor x = tf::constant(1.F);
  const tf::Attrs attrs{{"then_branch", traced([](const Flat& v) { return Flat{v[0] * 2}; }, {x})},
                        {"else_branch", traced([](const Flat& v) { return Flat{v[0] * 3}; }, {x})},
                        {"Tout", std::vector<tf::DType>(1, tf::float32)}};
  for (const Tensor& yes : {tf::constant(-7), tf::constant(0.5F), tf::constant("a"), tf::zeros({2})})
    EXPECT_TRUE(is_close(replayed("StatelessIf", {yes, x}, attrs), 2)) << yes;
  for (const Tensor& no : {tf::constant(0), tf::constant(""), tf::zeros({0})})
    EXPECT_TRUE(is_close(replayed("StatelessIf", {no, x}, attrs), 3)) << no;
}

TEST(Replay, ALoopTakesANumberAsItsCondition) {
  const Flat start{tf::constant(3), tf::constant(1.F)};
  const tf::Attrs attrs{{"cond", traced([](const Flat& v) { return Flat{v[0]}; }, start)},
                        {"body", traced([](const Flat& v) { return Flat{v[0] - 1, v[1] * 2}; }, start)}};
  EXPECT_TRUE(is_close(replayed("StatelessWhile", start, attrs), 8));
}

}  // namespace
