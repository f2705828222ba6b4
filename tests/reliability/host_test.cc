// What the program around tfcpp may do: fork, exit, and limit its threads.
#include <sys/wait.h>
#include <unistd.h>

#include <latch>

#include "support/expect.h"
#include "support/memory.h"
#include "support/process.h"
#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace {

namespace raw = tf::raw_ops;
using tf::FailedPreconditionError;

/// Large enough for libtensorflow to use its threads.
tf::Tensor product_in_libtensorflow() {
  const tf::Scope backend = tf::use_backend(tf::Backend::tensorflow);
  return tf::matmul(tf::ones({300, 300}), tf::ones({300, 300}));
}

int status_of_fork(const std::function<void()>& child) {
  if (fork() == 0) {
    alarm(60);
    child();
    std::exit(0);
  }
  int status = -1;
  wait(&status);
  return status;
}

TEST(Fork, LeavesTheEngineWorkingAndLibtensorflowAnError) {
  in_new_process(
      [] {
        const tf::Tensor x = tf::ones({300, 300});
        const tf::Tensor expected = tf::matmul(x, x);
        EXPECT_EQ(status_of_fork([&] { EXPECT_TRUE(is_close(product_in_libtensorflow(), expected)); }), 0);
        tf::Tensor foreign = product_in_libtensorflow();
        const auto child = [&] {
          EXPECT_TRUE(is_close(tf::matmul(x, x), foreign));
          EXPECT_THAT(product_in_libtensorflow, throws<FailedPreconditionError>("fork"));
          foreign = {};
        };
        EXPECT_EQ(status_of_fork(child), 0);
        EXPECT_TRUE(is_close(product_in_libtensorflow(), expected));
      },
      "^(==[^\n]* was not suspended[^\n]*\n)*$");  // LeakSanitizer misses the parent's threads.
}

TEST(Exit, OtherThreadsMayBeInsideEitherBackEnd) {
  in_new_process([] {
    static std::latch started(4);
    const auto keep_at = [](const std::function<void()>& work) {
      std::thread([work] {
        work();
        started.count_down();
        try {
          while (true) work();
        } catch (const FailedPreconditionError&) {
          while (true) pause();
        }
      }).detach();
    };
    keep_at(product_in_libtensorflow);
    keep_at([] { raw::StringUpper(tf::constant("a")); });
    keep_at([] { tf::matmul(tf::ones({300, 300}), tf::ones({300, 300})); });
    keep_at([] {
      for (const tf::Tensor& x : tf::data::Dataset::range(9).map([](const tf::Tensor& i) { return i * 2; }).prefetch(2))
        EXPECT_EQ(x.item<std::int64_t>() % 2, 0);
    });
    started.wait();
  });
}

TEST(Threads, OneMeansThatOneComputes) {
  in_new_process([] {
    const auto count_threads = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); };
    const auto before = count_threads();
    tf::config::set_threads(1);
    tf::matmul(tf::ones({300, 300}), tf::ones({300, 300}));
    EXPECT_EQ(count_threads(), before);
    product_in_libtensorflow();
    EXPECT_LE(count_threads(), before + 4);
  });
}

TEST(LogicalDevices, TakeOpsAndPassTensorsBetweenThem) {
  in_new_process([] {
    tf::config::set_logical_cpu_count(2);
    const auto on = [](const char* name, const auto& work) {
      const tf::Scope placing = tf::device(name);
      return work();
    };
    const tf::Variable total({0.F, 0.F});
    const auto across = [&](const tf::Tensor& x) {
      const tf::Tensor there = on("/CPU:1", [&] { return x * 2 + total; });
      return on("/CPU:0", [&] { return there + 1; });
    };
    const tf::Tensor x = tf::constant({1.F, 2.F});
    EXPECT_TRUE(is_close(across(x), {3, 5}));
    on("/CPU:1", [&] { total.assign_add(x); });
    EXPECT_TRUE(is_close(tf::function(across)(x), {4, 7}));
    EXPECT_THAT([&] { on("/CPU:2", [&] { return x + x; }); }, throws<tf::Error>("CPU:2"));
    EXPECT_EQ(tf::config::list_physical_devices("CPU").size(), 1);
    EXPECT_THAT([] { tf::config::set_logical_cpu_count(3); }, throws<FailedPreconditionError>("have started"));

    const tf::Graph graph;
    const tf::Scope building = graph.as_default();
    const tf::Tensor y = on("/CPU:1", [] { return tf::constant(2.F) * 2; }) + 1;
    EXPECT_TRUE(is_close(tf::Session(graph).run(y), 5));
  });
}

TEST(Memory, VariablesOfDistinctNamesAndShapesLeaveNothingInLibtensorflow) {
  const auto use_one = [count = 0](int) mutable {
    const tf::Tensor empty = tf::Tensor::uninitialized(tf::float32, {++count, 0});
    const tf::Variable variable(empty, {.name = "v" + std::to_string(count)});
    raw::ResourceScatterMax(variable.handle(), tf::constant(0), tf::constant(1.F));
  };
  EXPECT_LT(tf::testing::growth(50'000, use_one), 256 << 10);
}

TEST(State, NewFunctionsAndTablesAreNeverTakenForOldOnes) {
  const tf::Scope backend = tf::use_backend(tf::Backend::tensorflow);
  for (int i = 0; i < 3; ++i) {
    const auto add = [&](const tf::Tensor& x) { return x + i; };
    const tf::ConcreteFunction function = tf::function(add).get_concrete_function(tf::constant(0));
    EXPECT_TRUE(is_close(raw::StatefulPartitionedCall({tf::constant(1)}, {tf::int32}, function)[0], 1 + i));
    const tf::Tensor table = raw::AnonymousMutableHashTable(tf::int32, tf::int32);
    raw::LookupTableInsertV2(table, tf::constant({i}), tf::constant({i}));
    EXPECT_TRUE(is_close(raw::LookupTableSizeV2(table), 1));
  }
}

}  // namespace
