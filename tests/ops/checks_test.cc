// What the table of cases cannot compare with Python: messages, graphs, and calls that only tfcpp refuses.
#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/branches_and_folds.h"
#include "tfcpp/ops/debugging.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/rearrange.h"

namespace {

using tf::Tensor;
using Refusal = tf::InvalidArgumentError;

TEST(Debugging, AFailedCheckShowsItsMessageAndValues) {
  const auto check = [] { tf::assert_less(tf::range(9), 5, {.message = "too many", .summarize = -1}); };
  EXPECT_THAT(check, throws<Refusal>("[too many] [Expected x < y for every element] [x =] [0 1 2 3 4 5 6 7 8]"));
  EXPECT_THAT([] { tf::assert_rank(tf::ones({3}), 2, {.message = "logits"}); },
              throws<Refusal>("logits: Expected rank 2, got shape (3,)"));
}

TEST(Debugging, AGraphRunsACheckThatItDependsOn) {
  const tf::Graph graph;
  const auto building = graph.as_default();
  const Tensor x = tf::placeholder(tf::float32);
  const Tensor y = tf::tuple({x * 2}, {.control_inputs = {tf::debugging::assert_positive(x)}})[0];
  const tf::Session session(graph);
  EXPECT_TRUE(is_close(session.run(y, {{x, 3}}), 6));
  EXPECT_THAT([&] { session.run(y, {{x, -3}}); }, throws<Refusal>("x > 0"));
}

TEST(Debugging, PrintRunsAtEachCallInProgramOrder) {
  const tf::Variable count(0);
  const auto step = tf::function([&] {
    tf::print("before", count);
    count.assign_add(1);
    tf::print("after", count);
  });
  testing::internal::CaptureStderr();
  step();
  step();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "before 0\nafter 1\nbefore 1\nafter 2\n");
}

TEST(Debugging, ThePlacementLogSaysWhatComputes) {
  const Tensor x = tf::ones({2, 2});
  const auto native = tf::use_backend(tf::Backend::native);
  testing::internal::CaptureStderr();
  tf::debugging::set_log_device_placement(true);
  tf::add(x, x);
  tf::linalg::det(x);
  tf::debugging::set_log_device_placement(false);
  tf::add(x, x);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "Executing op AddV2 in the engine\nExecuting op MatrixDeterminant in libtensorflow\n");
}

TEST(Checks, MismatchesThatPythonLetsPassAreRefused) {
  EXPECT_THAT([] { tf::tensordot(tf::ones({2, 3}), tf::ones({3, 2}), 2); }, throws<Refusal>("do not match"));
  EXPECT_THAT([] { tf::linalg::lstsq(tf::eye(2), tf::eye(2), {.l2_regularizer = 1, .fast = false}); },
              throws<Refusal>("needs fast"));
  const auto masked = tf::function([](const Tensor& x, const Tensor& mask) { return x[mask]; },
                                   {.input_signature = {{{-1}, tf::float32}, {{-1}, tf::bool_}}});
  EXPECT_THROW(masked(tf::ones({3}), tf::ones({2}, {tf::bool_})), Refusal);
  EXPECT_THAT([] { tf::case_({{tf::constant(false), [] { return tf::ones({}); }}}); }, throws<Refusal>("no default"));
  const std::pair<Tensor, tf::BranchFn<Tensor>> taken{tf::constant(true), [] { return tf::ones({}); }};
  EXPECT_THAT([&] { tf::case_({taken, taken}, {.exclusive = true}); }, throws<Refusal>("several"));
  EXPECT_THAT([] { tf::repeat(tf::ones({2}), {2, -1}); }, throws<Refusal>("expected counts"));
}

TEST(Checks, BranchesAndFoldsHaveGradients) {
  const auto slope = tf::function([](const Tensor& x, const Tensor& index) {
    tf::GradientTape tape;
    tape.watch(x);
    const auto product = [&] { return tf::foldl(std::multiplies(), x); };
    return tape.gradient(tf::switch_case(index, {[&] { return x[index]; }, product, [&] { return -x[index]; }}), x);
  });
  const Tensor x = tf::constant({2., 3., 5.});
  EXPECT_TRUE(is_close(slope(x, tf::constant(1)), {15, 10, 6}));
  EXPECT_TRUE(is_close(slope(x, tf::constant(2)), {0, 0, -1}));
}

TEST(Graph, ATensorKnowsItsPlace) {
  const tf::Graph graph;
  const auto building = graph.as_default();
  const auto placed = tf::device("/cpu:0");
  const Tensor second = tf::unstack(tf::ones({2}))[1];
  EXPECT_EQ(second.value_index(), 1);
  EXPECT_EQ(second.device(), "/device:CPU:0");
}

TEST(Graph, EagerIsTheDefaultAndInitScopeReturnsToIt) {
  EXPECT_TRUE(tf::executing_eagerly());
  tf::function([] {
    EXPECT_FALSE(tf::executing_eagerly());
    const auto outside = tf::init_scope();
    EXPECT_FALSE(tf::ones({2}).is_symbolic());
  })();
  const auto building = tf::Graph().as_default();
  EXPECT_FALSE(tf::executing_eagerly());
}

TEST(Operators, EachIsItsOp) {
  const Tensor x = tf::constant({-7., 2.});
  EXPECT_TRUE(is_close(tf::stack({x + 2, x - 2, x * 2, x / 2, x % 2, -x}),
                       {{-5, 4}, {-9, 0}, {-14, 4}, {-3.5, 1}, {1, 0}, {7, -2}}));
  EXPECT_TRUE(is_close(tf::stack({x < 2, x <= 2, x > 2, x >= 2}),
                       {{true, false}, {true, true}, {false, false}, {false, true}}));
}

}  // namespace
