#include "tfcpp/graph/session.h"

#include <future>
#include <thread>

#include "support/expect.h"
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/raw_ops.h"

namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using tf::Tensor;

class Session : public testing::Test {
 protected:
  /// A loop that would take many minutes.
  static Tensor endless() {
    return tf::while_loop([](const Tensor& i) { return i < INT64_MAX; }, [](const Tensor& i) { return i + 1; },
                          tf::constant(std::int64_t{0}));
  }
  /// Zero, from an op that only libtensorflow's session can run.
  static Tensor stateful_zero() { return tf::random::uniform({}) * 0; }

  const tf::Graph graph;
  const tf::Scope scope = graph.as_default();
  const Tensor x = tf::placeholder(tf::float32, {-1}, {.name = "x"});
  const Tensor y = tf::reduce_sum(x * x, {.name = "y"});
  const tf::Session session{graph};
};

/// Runs `test` on the engine, and again in libtensorflow.
void on_both_backends(const std::function<void()>& test) {
  for (const tf::Backend backend : {tf::Backend::native, tf::Backend::tensorflow}) {
    SCOPED_TRACE(backend == tf::Backend::native ? "native" : "libtensorflow");
    const auto chosen = tf::use_backend(backend);
    test();
  }
}

TEST_F(Session, FeedsAndFetchesByTensorOrName) {
  const Tensor scale = tf::placeholder_with_default(2.F, {});
  const Tensor text = tf::placeholder(tf::string, {});
  on_both_backends([&] {
    const auto results = session.run({"y:0", tf::no_op(), y * scale, x}, {{"x:0", {1, 2}}});
    EXPECT_TRUE(is_close(results[0], 5) && !results[1].defined() && is_close(results[2], 10) &&
                is_close(results[3], {1, 2}));
    EXPECT_TRUE(is_close(session.run(y * scale, {{y, 7}, {scale, 3}}), 21));
    EXPECT_TRUE(is_close(session.run(text + text, {{text, tf::constant("ab")}}), "abab"));
  });
  EXPECT_THAT(session.explain().fallback_ops, ElementsAre("Add"));
}

TEST_F(Session, SaysWhatIsWrong) {
  on_both_backends([&] {
    EXPECT_THAT([&] { session.run("why:0"); }, throws<tf::NotFoundError>("'why'"));
    EXPECT_THAT([&] { session.run(y); }, throws<tf::InvalidArgumentError>("value for placeholder 'x:0'"));
    EXPECT_THAT([&] { session.run(y, {{x, 1}}); },
                throws<tf::InvalidArgumentError>("'x:0', which is float32(None,): the value is float32()"));
    EXPECT_THAT([&] { session.run(y, {{x, tf::constant({1})}}); },
                throws<tf::InvalidArgumentError>("the value is int32(1,)"));
    EXPECT_THAT([&] { session.run(y, {{"x", {1}}}); }, throws<tf::InvalidArgumentError>("such as 'x:0'"));
    EXPECT_THAT([&] { tf::Session(tf::Graph()).run(y); },
                throws<tf::InvalidArgumentError>("'y:0' belongs to another graph"));
    EXPECT_THROW(session.run(tf::gather(x, 5), {{x, {1}}}), tf::InvalidArgumentError);
  });
}

TEST_F(Session, HoldsItsOwnVariables) {
  const tf::Variable v({1.F, 2.F}, {.name = "v",
                                    .synchronization = tf::VariableSynchronization::on_write,
                                    .aggregation = tf::VariableAggregation::sum});
  EXPECT_EQ(tf::Variable::from_handle(std::get<Tensor>(graph.get_collection(tf::GraphKeys::TRAINABLE_VARIABLES).at(0)))
                .name(),
            "v");
  EXPECT_EQ(v.synchronization(), tf::VariableSynchronization::on_write);
  EXPECT_EQ(v.aggregation(), tf::VariableAggregation::sum);
  EXPECT_TRUE(v.trainable());
  on_both_backends([&] {
    const tf::Session own;
    const auto running = own.as_default();
    EXPECT_THROW(v.eval(), tf::FailedPreconditionError);
    v.initializer().run();
    const Tensor before = v.eval();
    EXPECT_TRUE(is_close(own.run(v.assign_add({1, 1}).assign_sub({0, 5})), {2, -2}));
    own.run({}, {{x, {7, 8}}}, {.targets = {v.assign(x)}});
    EXPECT_TRUE(is_close(v.sparse_read({1, 1}).eval(), {8, 8}));
    EXPECT_TRUE(is_close(v[0].eval(), 7));
    EXPECT_TRUE(is_close(before, {1, 2}));
  });
}

TEST_F(Session, CarriesVariablesToLibtensorflowAndBack) {
  const tf::Variable v(1.F);
  const Tensor natively = v.assign(v * 2);
  const Tensor in_tensorflow = v.assign_add(1 + stateful_zero());
  session.run(v.initializer());
  std::vector<Tensor> seen;
  for (const Tensor& step : {natively, in_tensorflow, in_tensorflow, natively, in_tensorflow})
    seen.push_back(session.run(step));
  EXPECT_TRUE(is_close(tf::get_static_value(tf::stack(seen)), {2, 3, 4, 8, 9}));
  EXPECT_THAT(session.explain().fallback_ops, ElementsAre("RandomUniform"));
}

TEST_F(Session, KeepsAFunctionsSideEffectsInOrder) {
  const tf::Variable v(1.F);
  const auto step = tf::function([&] { return v.assign(v * 10), v.assign_add(1), tf::constant(0); });
  const Tensor once = step();
  const tf::Operation twice = tf::in_program_order([&] { step(), step(); });
  on_both_backends([&] {
    session.run(v.initializer());
    session.run(once);
    session.run(twice);
    EXPECT_TRUE(is_close(session.run(v), 1111));
  });
}

TEST_F(Session, TrainsThroughALoopOnTheEngine) {
  const tf::Variable w(1.F);
  const Tensor power = std::get<1>(
      tf::while_loop([](const Tensor& i, const Tensor&) { return i < 3; },
                     [&](const Tensor& i, const Tensor& p) {
                       return std::tuple(i + 1, tf::cond(i > 0, [&] { return p * w; }, [&] { return p + 0; }));
                     },
                     std::tuple(tf::constant(0), y)));
  session.run(w.assign(3));
  EXPECT_TRUE(is_close(session.run(power, {{x, {1, 2}}}), 45));
  const auto first = tf::gradients(power, {w, x});
  const Tensor second = tf::gradients(first[0], {w})[0];
  const tf::Graph copy;
  copy.import_graph_def(graph.as_graph_def());
  on_both_backends([&] {
    for (const tf::Session& each : {session, tf::Session(copy)}) {
      each.run(w.initializer().name(), {{w.nodes().initial_value.name(), 3}});
      const auto values = each.run({first[0].name(), first[1].name(), second.name()}, {{"x:0", {1, 2}}});
      EXPECT_TRUE(is_close(values[0], 30));
      EXPECT_TRUE(is_close(values[1], {18, 36}));
      EXPECT_TRUE(is_close(values[2], 10));
    }
  });
  EXPECT_THAT(session.explain().fallback_ops, IsEmpty());
}

TEST_F(Session, GradientsTakeTheirOptions) {
  const Tensor twice = y * 2;
  const Tensor unused = tf::constant({1.F, 1.F});
  const auto run = [&](const std::vector<Tensor>& gradients) { return session.run(gradients.at(0), {{x, {1, 2}}}); };
  EXPECT_TRUE(is_close(run(tf::gradients({y, twice}, {x}, {.grad_ys = {tf::constant(10.F), {}}})), {24, 48}));
  EXPECT_TRUE(is_close(run(tf::gradients(twice + y, {y}, {.stop_gradients = {twice}})), 1));
  EXPECT_TRUE(is_close(run(tf::gradients(tf::stop_gradient(twice) + y, {y})), 1));
  EXPECT_TRUE(is_close(run(tf::gradients(y, {unused}, {.unconnected_gradients = "zero"})), {0, 0}));
  EXPECT_FALSE(tf::gradients(y, {unused})[0].defined());
}

TEST_F(Session, UsesRegisteredGradients) {
  const Tensor result = tf::raw_ops::Mod(y, y) + tf::raw_ops::TruncateMod(y, y);
  EXPECT_THAT([&] { tf::gradients(result, {y}); }, throws<tf::NotFoundError>("Mod has no gradient rule"));
  tf::no_gradient("TruncateMod");
  tf::register_gradient("Mod", [](const tf::GradientContext& op) {
    return std::vector{op.output_gradients[0] * op.inputs[0], Tensor()};
  });
  EXPECT_TRUE(is_close(session.run(tf::gradients(result, {y})[0], {{y, 2.5}}), 2.5));
  EXPECT_THROW(tf::no_gradient("Mul"), tf::AlreadyExistsError);
}

TEST_F(Session, TimesOut) {
  const Tensor loop = endless();
  const tf::Session impatient({.operation_timeout = 20ms});
  on_both_backends([&] {
    EXPECT_THROW(session.run(loop, {}, {.timeout = 20ms}), tf::DeadlineExceededError);
    EXPECT_THROW(impatient.run(loop), tf::DeadlineExceededError);
    EXPECT_TRUE(is_close(session.run(y, {{x, {2}}}, {.timeout = 1min}), 4));
  });
}

TEST_F(Session, ClosingEndsItsRuns) {
  const Tensor loop = endless();
  auto running = std::async(std::launch::async, [&] { session.run(loop); });
  while (session.explain().plans.empty()) std::this_thread::yield();
  session.close();
  EXPECT_THROW(running.get(), tf::CancelledError);
  EXPECT_THAT([&] { session.run(y, {{x, {2}}}); }, throws<tf::FailedPreconditionError>("closed"));
}

TEST_F(Session, TakesItsConfiguration) {
  const auto placed = graph.device("/CPU:1");
  const Tensor z = y + 1;
  const auto run = [&](const tf::SessionOptions& options) { return tf::Session(options).run(z, {{x, {2}}}); };
  EXPECT_THAT([&] { run({}); }, throws<tf::InvalidArgumentError>("CPU:1"));
  EXPECT_TRUE(is_close(run({.device_count = {{"CPU", 2}}, .inter_op_parallelism_threads = 1}), 5));
  EXPECT_TRUE(is_close(run({.allow_soft_placement = true}), 5));
}

TEST_F(Session, OnlyTheThreadThatErrsSeesErrors) {
  constexpr int kThreads = 8;
  constexpr int kRuns = 100;
  const tf::Variable count(0.F);
  const std::array steps{count.assign_add(1).value(), count.assign_add(1 + stateful_zero()).value()};
  const Tensor picked = tf::gather(x, 3);
  session.run(count.initializer());
  std::vector<std::jthread> threads;
  threads.emplace_back([&] {
    const auto building = graph.as_default();
    for (int i = 0; i < kRuns; ++i) {
      EXPECT_THROW(session.run(y), tf::InvalidArgumentError);
      EXPECT_THROW(session.run("absent:0"), tf::NotFoundError);
      EXPECT_THROW(session.run(i % 10 == 0 ? picked + stateful_zero() : picked + i, {{x, {1}}}),
                   tf::InvalidArgumentError);
    }
  });
  for (int thread = 1; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      for (int i = 0; i < kRuns; ++i)
        EXPECT_EQ(session.run({y, steps[(i + thread) % 5 == 0]}, {{x, {thread, i}}})[0].item<float>(),
                  thread * thread + i * i);
    });
  }
  threads.clear();
  EXPECT_TRUE(is_close(session.run(count), (kThreads - 1) * kRuns));
}

}  // namespace
