#include <map>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace {

using tf::constant;
using tf::InvalidArgumentError;
using tf::Tensor;

TEST(Function, TracesOnceForEachSignature) {
  const auto scale = tf::function([](const Tensor& x, int factor) { return x * factor; });
  EXPECT_TRUE(is_close(scale(constant({1, 2}), 2), {2, 4}));
  EXPECT_TRUE(is_close(scale(constant({3, 4}), 2), {6, 8}));
  EXPECT_EQ(scale.tracing_count(), 1);
  EXPECT_TRUE(is_close(scale(constant({1}), 2), {2}));
  EXPECT_TRUE(is_close(scale(constant({1.5}), 2), {3}));
  EXPECT_TRUE(is_close(scale(constant({1}), 3), {3}));
  EXPECT_EQ(scale.tracing_count(), 4);
}

TEST(Function, KeepsTheStructureOfArgumentsAndResults) {
  using Named = std::map<std::string, Tensor>;
  const auto f =
      tf::function([](const Named& named, const std::vector<Tensor>& list, const std::optional<Tensor>& extra) {
        return std::tuple(Named{{named.begin()->first, tf::add_n(list) + named.begin()->second}},
                          extra.value_or(Tensor()), list.size());
      });
  const auto [sums, absent, count] =
      f(Named{{"a", constant(1)}}, std::vector{constant(2), constant(3)}, std::optional<Tensor>());
  EXPECT_TRUE(is_close(sums.at("a"), 6));
  EXPECT_FALSE(absent.defined());
  EXPECT_EQ(count, 2);
  const auto other = f(Named{{"b", constant(1)}}, std::vector{constant(2)}, std::optional(constant(3)));
  EXPECT_TRUE(is_close(std::get<0>(other).at("b"), 3));
  EXPECT_TRUE(is_close(std::get<1>(other), 3));
}

TEST(Function, TakesStringsAsPartOfTheSignature) {
  const auto greet = tf::function([](const std::string& name) { return constant("hello ") + constant(name); });
  EXPECT_TRUE(is_close(greet("a"), "hello a"));
  EXPECT_TRUE(is_close(greet("b"), "hello b"));
}

TEST(Function, CapturesTensorsByValueAndVariablesByReference) {
  Tensor offset = constant(1.F);
  std::optional<tf::Variable> scale(std::in_place, 2.F);
  const auto f = tf::function([&](const Tensor& x) { return *scale * x + offset; });
  EXPECT_TRUE(is_close(f(constant(10.F)), 21));
  offset = constant(100.F);
  scale->assign(3);
  scale.reset();
  EXPECT_TRUE(is_close(f(constant(10.F)), 31));
}

TEST(Function, TellsVariableArgumentsApart) {
  const auto bump = tf::function([](const tf::Variable& v) { v.assign_add(1); });
  const tf::Variable a(0);
  const tf::Variable b(10);
  for (const tf::Variable& v : {a, b, a}) bump(v);
  EXPECT_TRUE(is_close(a, 2));
  EXPECT_TRUE(is_close(b, 11));
}

TEST(Function, MayCreateVariablesOnItsFirstCallOnly) {
  std::optional<tf::Variable> total;
  const auto accumulate = tf::function([&](const Tensor& x) {
    if (!total) total.emplace(10 * x);
    return total->assign_add(x).value();
  });
  EXPECT_TRUE(is_close(accumulate(constant(1)), 11));
  EXPECT_TRUE(is_close(accumulate(constant(2)), 13));
  const auto always = tf::function([] { return tf::Variable(1).value(); });
  EXPECT_THAT([&] { always(); }, throws<InvalidArgumentError>("creates a variable every time"));
}

TEST(Function, AnInputSignatureServesEveryCallThatFits) {
  const auto total = tf::function([](const Tensor& x) { return tf::reduce_sum(x, {.axis = 0}); },
                                  {.input_signature = {{{-1, 2}}}, .name = "total"});
  for (const int rows : {1, 3, 0}) EXPECT_TRUE(is_close(total(tf::ones({rows, 2})), {rows, rows}));
  EXPECT_EQ(total.tracing_count(), 1);
  EXPECT_THAT([&] { total(tf::ones({2})); },
              throws<InvalidArgumentError>("total: expected tensors float32(None, 2), got float32(2,)"));
}

TEST(Function, AConcreteFunctionKnowsAndChecksItsTypes) {
  const auto concrete = tf::function([](const Tensor& x) {
                          return tf::argmax(x, {.axis = 1});
                        }).get_concrete_function(tf::TensorSpec{{-1, 3}});
  EXPECT_THAT(concrete.output_specs(), testing::ElementsAre(tf::TensorSpec{{-1}, tf::int64}));
  EXPECT_TRUE(is_close(concrete({constant({{1.F, 3.F, 2.F}})})[0], {1}));
  EXPECT_THAT([&] { concrete({}); }, throws<InvalidArgumentError>("expected 1 tensors, got 0"));
  EXPECT_THAT([&] { concrete({constant({{1, 2, 3}})}); }, throws<InvalidArgumentError>("got int32(1, 3)"));
}

TEST(Function, SideEffectsHappenInProgramOrder) {
  const TemporaryFolder folder;
  const tf::Variable v(1.F);
  const auto triple = tf::function([&] { v.assign(v * 3); });
  const auto f = tf::function([&] {
    const Tensor before = v;
    v.assign_add(1);
    triple();
    const Tensor between = v;
    v.assign_sub(1);
    tf::io::write_file(folder / "log", constant("first"));
    tf::io::write_file(folder / "log", constant("second"));
    return std::tuple(before, between, tf::io::read_file(folder / "log"));
  });
  for (const int start : {1, 5}) {
    const auto [before, between, text] = f();
    EXPECT_TRUE(is_close(before, start));
    EXPECT_TRUE(is_close(between, 3 * (start + 1)));
    EXPECT_TRUE(is_close(text, "second"));
  }
  EXPECT_TRUE(is_close(v, 17));
}

TEST(Function, AFailedAssertionStopsWhatFollows) {
  const tf::Variable calls(0);
  const auto f = tf::function([&](const Tensor& x) {
    tf::raw_ops::Assert(x > 0, {constant("x must be positive")});
    calls.assign_add(1);
  });
  f(constant(1));
  EXPECT_THAT([&] { f(constant(-1)); }, throws<InvalidArgumentError>("x must be positive"));
  EXPECT_TRUE(is_close(calls, 1));
}

TEST(Function, GradientsPassThroughACall) {
  const tf::Variable w(3.F);
  const Tensor captured = constant(5.F);
  const Tensor x = constant(2.F);
  const auto f = tf::function([&](const Tensor& input) { return w * input * input * captured; });
  f(x);
  tf::GradientTape tape;
  tape.watch({x, captured});
  EXPECT_TRUE(is_close(tf::stack(tape.gradient(f(x), {x, w, captured})), {60, 20, 12}));
}

TEST(Function, SymbolicTensorsHaveNoValuesAndCannotEscape) {
  Tensor escaped;
  const auto f = tf::function([&](const Tensor& x) {
    EXPECT_FALSE(tf::executing_eagerly());
    EXPECT_THAT([&] { x.item<int>(); }, throws<tf::FailedPreconditionError>("symbolic"));
    escaped = x + 1;
    const tf::Scope eager = tf::init_scope();
    EXPECT_EQ((constant(1) + 1).item<int>(), 2);
  });
  f(constant(1));
  EXPECT_THAT([&] { escaped + 1; }, throws<InvalidArgumentError>("cannot leave"));
  EXPECT_THAT([&] { tf::function([&] { return escaped + 1; })(); }, throws<InvalidArgumentError>("another graph"));
}

TEST(Function, AFailedTraceLeavesTheThreadEager) {
  const auto f = tf::function([](const Tensor& x) { return tf::matmul(x, x); });
  EXPECT_THROW(f(tf::ones({2, 3})), InvalidArgumentError);
  EXPECT_TRUE(tf::executing_eagerly());
  EXPECT_TRUE(is_close(f(constant({{3.F}})), {{9}}));
}

TEST(Function, ThreadsShareItsTraces) {
  const auto total = tf::function([](const Tensor& x) { return tf::reduce_sum(x * 2); });
  on_threads(4, [&](int thread) {
    for (int size = 1; size <= 60; ++size) {
      EXPECT_TRUE(is_close(total(tf::fill({size % 3 + 1}, 0.5 * thread)), (size % 3 + 1) * thread));
    }
  });
  EXPECT_EQ(total.tracing_count(), 3);
}

}  // namespace
