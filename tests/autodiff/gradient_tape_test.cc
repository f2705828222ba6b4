#include "tfcpp/autodiff/gradient_tape.h"

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/raw_ops.h"

TEST(GradientTape, WatchesTrainableVariables) {
  const tf::Variable w({1.F, 2.F});
  const tf::Variable frozen(3.F, {.trainable = false});
  tf::GradientTape tape;
  const auto gradients = tape.gradient(tf::reduce_sum(w * w * frozen), {w, frozen});
  EXPECT_TRUE(is_close(gradients[0], {6, 12}));
  EXPECT_FALSE(gradients[1].defined());
}

TEST(GradientTape, SeesTheVariablesInACalledCase) {
  const tf::Variable w(3.F);
  const auto power = tf::function([&](const tf::Tensor& index) {
    const tf::ConcreteFunction square([&](const std::vector<tf::Tensor>&) { return std::vector{w * w}; }, {});
    const tf::ConcreteFunction cube([&](const std::vector<tf::Tensor>&) { return std::vector{w * w * w}; }, {});
    const std::vector<tf::FunctionRef> branches{square, cube};
    return tf::execute("Case", {index, w.handle()}, {{"branches", branches}, {"Tout", std::vector{tf::float32}}})[0];
  });
  for (const int index : {0, 1, 2, -1}) {
    tf::GradientTape tape;
    EXPECT_TRUE(is_close(tape.gradient(power(tf::constant(index)), w), index == 0 ? 6 : 27)) << index;
  }
}

TEST(GradientTape, WorksInsideATracedFunction) {
  const tf::Variable w(1.F);
  const auto step = tf::function([&](const tf::Tensor& x) {
    tf::GradientTape tape;
    w.assign_sub(0.25 * tape.gradient(tf::reduce_mean(tf::square(w * x)), w));
  });
  step(tf::constant({1.F, 1.F}));
  step(tf::constant({1.F, 1.F}));
  EXPECT_TRUE(is_close(w, 0.25));
}

TEST(GradientTape, FollowsOnlyWhatItWatches) {
  const tf::Variable w(3.F);
  const tf::Tensor x = tf::constant(2.F);
  tf::GradientTape tape({.watch_accessed_variables = false});
  tape.watch(x);
  const auto gradients = tape.gradient(w * x, {x, w});
  EXPECT_TRUE(is_close(gradients[0], 3));
  EXPECT_FALSE(gradients[1].defined());
}

TEST(GradientTape, AnswersOnceUnlessPersistent) {
  const tf::Variable x(3.F);
  tf::GradientTape once;
  tf::GradientTape persistent({.persistent = true});
  const tf::Tensor y = x * x;
  const tf::Tensor z = y * y;
  EXPECT_TRUE(is_close(once.gradient(y, x), 6));
  EXPECT_THAT([&] { once.gradient(y, x); }, throws<tf::FailedPreconditionError>("persistent"));
  EXPECT_TRUE(is_close(persistent.gradient(z, x), 108));
  EXPECT_TRUE(is_close(persistent.gradient(z, y), 18));
}

TEST(GradientTape, NestsForHigherDerivatives) {
  const tf::Variable x(2.F);
  tf::GradientTape third;
  tf::GradientTape second;
  tf::GradientTape first;
  EXPECT_TRUE(is_close(third.gradient(second.gradient(first.gradient(x * x * x * x, x), x), x), 48));
}

TEST(GradientTape, PausedAndStoppedPathsAreConstants) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  const tf::Tensor unrecorded = [&] {
    const tf::Scope paused = tape.stop_recording();
    return x * x;
  }();
  EXPECT_TRUE(is_close(tape.gradient(x * unrecorded + x * tf::stop_gradient(x), x), 12));
}

TEST(GradientTape, UnconnectedSourcesGetNothingOrZeros) {
  const tf::Variable used(1.F);
  const tf::Variable unused({1.F, 2.F});
  const tf::Tensor integer = tf::constant(2);
  tf::GradientTape tape({.persistent = true});
  tape.watch(integer);
  const tf::Tensor y = used * tf::cast(integer, tf::float32);
  EXPECT_FALSE(tape.gradient(y, unused).defined());
  EXPECT_FALSE(tape.gradient(y, integer).defined());
  EXPECT_TRUE(is_close(tape.gradient(y, unused, {.unconnected_gradients = "zero"}), {0, 0}));
}

TEST(GradientTape, OutputGradientsWeighTheTarget) {
  const tf::Variable x({1.F, 2.F});
  tf::GradientTape tape({.persistent = true});
  const tf::Tensor y = x * x;
  EXPECT_TRUE(is_close(tape.gradient(y, x, {.output_gradients = tf::constant({10.F, -1.F})}), {20, -4}));
  EXPECT_THROW(tape.gradient(y, x, {.output_gradients = tf::ones({3})}), tf::InvalidArgumentError);
}

TEST(GradientTape, UsesTheValueThatWasRead) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  const tf::Tensor y = x * x;
  x.assign_add(100);
  EXPECT_TRUE(is_close(tape.gradient(y, x), 6));
}

TEST(GradientTape, RecordsOnlyItsOwnThread) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  tf::Tensor elsewhere;
  on_threads(1, [&](int) { elsewhere = x * x; });
  EXPECT_TRUE(is_close(tape.gradient(elsewhere + x, x), 1));
}

TEST(GradientTape, AnOpWithoutARuleIsNamed) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  const tf::Tensor y = tf::raw_ops::TruncateMod(x, x);
  EXPECT_THAT([&] { tape.gradient(y, x); }, throws<tf::NotFoundError>("TruncateMod has no gradient rule"));
}

TEST(GradientTape, ReachesVariablesInsideATracedLoopEachTime) {
  const tf::Variable w(2.F);
  const auto derivatives = tf::function([&](const tf::Tensor& x) {
    tf::GradientTape outer;
    tf::GradientTape inner({.persistent = true});
    const tf::Tensor y =
        tf::while_loop([](const tf::Tensor& h) { return h < 5; }, [&](const tf::Tensor& h) { return h * w; }, x);
    const tf::Tensor first = inner.gradient(y, w);
    return tf::stack({first, inner.gradient(y, w), outer.gradient(first, w)});
  });
  EXPECT_TRUE(is_close(derivatives(tf::constant(1.F)), {12, 12, 12}));
}

TEST(GradientTape, ListsItsVariablesAndResets) {
  const tf::Variable a(1.F, {.name = "a"});
  const tf::Variable b(2.F, {.name = "b"});
  tf::GradientTape tape;
  const tf::Tensor before = b.value() * b.value();
  const tf::Tensor sum = before + a;
  EXPECT_THAT(tape.watched_variables(), testing::ElementsAre(testing::Property(&tf::Variable::name, "b"),
                                                             testing::Property(&tf::Variable::name, "a")));
  tape.reset();
  EXPECT_TRUE(tape.watched_variables().empty());
  EXPECT_TRUE(is_close(tape.gradient(sum * b, b), 5));
}

namespace {

/// Runs `f` eagerly, traced, and traced for a vector of any length.
template <class F>
void expect_every_way(F f, const tf::Tensor& x, const tf::Literal& expected) {
  EXPECT_TRUE(is_close(f(x), expected, 1e-6));
  EXPECT_TRUE(is_close(tf::function(f)(x), expected, 1e-6));
  EXPECT_TRUE(is_close(tf::function(f, {.input_signature = {{x.shape().with_dim(0, -1)}}})(x), expected, 1e-6));
}

TEST(GradientTape, LetsGoOfResultsThatNobodyHolds) {
  const tf::Tensor x = tf::constant(3.F);
  tf::GradientTape tape;
  tape.watch(x);
  const tf::Tensor square = x * x;
  const std::weak_ptr dropped = tf::exp(square + 1).shared_data();
  const tf::Tensor cube = square * x;
  EXPECT_TRUE(dropped.expired());
  EXPECT_TRUE(is_close(tape.gradient(cube, x), 27));
}

}  // namespace

TEST(Jacobian, HasTheTargetsShapeAndThenTheSources) {
  const auto jacobian = [](const tf::Tensor& x) {
    tf::GradientTape tape;
    tape.watch(x);
    return tape.jacobian(tf::expand_dims(x * x[0], 0), x);
  };
  expect_every_way(jacobian, tf::constant({2., 3.}), {{{4, 0}, {3, 2}}});
}

TEST(Jacobian, OfAGradientIsAHessianEvenThroughALoop) {
  const auto hessian = [](const tf::Tensor& x) {
    tf::GradientTape outer;
    tf::GradientTape inner;
    outer.watch(x);
    inner.watch(x);
    const tf::Tensor cube =
        tf::while_loop([](const tf::Tensor&) { return tf::constant(true); },
                       [&](const tf::Tensor& h) { return h * x[0]; }, x[1], {.maximum_iterations = 2});
    return outer.jacobian(inner.jacobian(cube, x), x);
  };
  expect_every_way(hessian, tf::constant({2., 3.}), {{6, 4}, {4, 0}});
}

TEST(Jacobian, CoversVariablesUnconnectedSourcesAndEmptyTargets) {
  const tf::Variable w({1.F, 2.F});
  const tf::Variable unused(1.F);
  tf::GradientTape tape({.persistent = true});
  const tf::Tensor y = tf::gather(w, {1, 1, 0}) * 3;
  const auto both = tape.jacobian(y, {w, unused});
  EXPECT_TRUE(is_close(both[0], {{0, 3}, {0, 3}, {3, 0}}));
  EXPECT_FALSE(both[1].defined());
  EXPECT_FALSE(tape.jacobian(y, unused).defined());
  EXPECT_TRUE(is_close(tape.jacobian(y, unused, {.unconnected_gradients = "zero"}), {0, 0, 0}));
  EXPECT_EQ(tape.jacobian(y[tf::slice(0, 0)], w).shape(), tf::Shape({0, 2}));
  EXPECT_THAT([&] { tape.jacobian(tf::constant(1), w); }, throws<tf::InvalidArgumentError>("floating"));
}

TEST(Jacobian, OfABatchKeepsTheRowsApart) {
  const auto jacobian = [](const tf::Tensor& x) {
    tf::GradientTape tape;
    tape.watch(x);
    return tape.batch_jacobian(tf::concat({x * x, x(tf::all, tf::slice(0, 1))}, 1), x);
  };
  expect_every_way(jacobian, tf::constant({{1., 2.}, {3., 4.}}), {{{2, 0}, {0, 4}, {1, 0}}, {{6, 0}, {0, 8}, {1, 0}}});
  tf::GradientTape tape;
  EXPECT_THAT([&] { tape.batch_jacobian(tf::ones({2, 1}), tf::ones({3, 1})); },
              throws<tf::InvalidArgumentError>("one batch size"));
}
