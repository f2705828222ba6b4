// What the table of cases cannot compare with Python: lifetimes, threads, exceptions and graphs.
#include <malloc.h>

#include <atomic>
#include <future>
#include <set>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/core/config.h"
#include "tfcpp/data/data.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/random.h"

namespace {

using ::testing::ElementsAre;
using tf::Tensor;
using tf::data::Dataset;
using Numbers = tf::data::DatasetOf<>;
using In = const Tensor&;

std::vector<std::int64_t> numbers(const Numbers& dataset) {
  std::vector<std::int64_t> values;
  for (In value : dataset) values.push_back(value.item<std::int64_t>());
  return values;
}

/// 0, 1, 2 and so on, for ever. `visit` sees each before it is given.
Numbers counting(const std::function<void(std::int64_t)>& visit = [](std::int64_t) {}) {
  const auto next = [visit, n = std::int64_t{0}]() mutable {
    visit(n);
    return std::optional(tf::constant(n++));
  };
  return Dataset::from_generator(next, tf::TensorSpec{{}, tf::int64});
}

struct Unusual {
  std::int64_t at;
};

TEST(Dataset, IteratorsEndAndShareTheirPosition) {
  const auto iterator = Dataset::from_tensor_slices(tf::constant({1, 2}), tf::constant({"a", "b"})).iter();
  const auto [number, text] = tf::function([&] { return iterator.get_next(); })();
  EXPECT_TRUE(is_close(number, 1) && is_close(text, "a"));
  EXPECT_TRUE(is_close(std::get<1>(iterator.get_next_as_optional().value()), "b"));
  EXPECT_FALSE(iterator.get_next_as_optional());
  EXPECT_THROW(iterator.get_next(), tf::OutOfRangeError);

  const auto shared = Dataset::range(400).map([](In n) { return n + 1; }).iter();
  std::atomic<std::int64_t> sum = 0;
  on_threads(4, [&](int) {
    while (const auto value = shared.get_next_as_optional()) sum += value->item<std::int64_t>();
  });
  EXPECT_EQ(sum, 400 * 401 / 2);
}

TEST(Dataset, MistakesAreExplained) {
  using Invalid = tf::InvalidArgumentError;
  using Pair = std::tuple<Tensor, Tensor>;
  const Numbers three = Dataset::range(3);
  EXPECT_THAT([&] { three.as<Pair>().begin(); }, throws<Invalid>("read as a tuple of 2"));
  EXPECT_THAT([&] { three.window(2).batch(2); }, throws<Invalid>("flat_map"));
  EXPECT_THAT([&] { three.take(tf::constant(1.5)); }, throws<Invalid>("count to be one integer"));
  EXPECT_THAT([&] { three.map(std::negate(), {.num_parallel_calls = 0}); }, throws<Invalid>("positive or AUTOTUNE"));
  EXPECT_THAT([&] { three.reduce(tf::constant(0), [](In, In n) { return n; }); }, throws<Invalid>("but becomes"));
  EXPECT_THAT([&] { three.element_spec()["x"]; }, throws<Invalid>("no key 'x'"));
  EXPECT_THAT([&] { tf::function([&] { numbers(three); })(); },
              throws<tf::FailedPreconditionError>("cannot be traced"));
  EXPECT_THAT([] { numbers(tf::data::TextLineDataset("/no/such/file")); }, throws<tf::NotFoundError>("/no/such/file"));
  const auto wrong = Dataset::from_generator([] { return std::optional(tf::zeros({3})); }, tf::TensorSpec{{2}});
  EXPECT_THAT([&] { wrong.begin(); }, throws<Invalid>("but the generator gave"));
}

TEST(Dataset, GeneratorsAreLazyAndRunOnTheCallersThread) {
  int calls = 0;
  const Numbers endless = counting([&, caller = std::this_thread::get_id()](std::int64_t) {
    ++calls;
    EXPECT_EQ(std::this_thread::get_id(), caller);
  });
  EXPECT_EQ(calls, 0);
  EXPECT_THAT(numbers(endless.take(2).repeat(2)), ElementsAre(0, 1, 0, 1));
  EXPECT_EQ(calls, 4);

  const auto open = [] {
    return [left = std::make_unique<std::int64_t>(2)] {
      return --*left < 0 ? std::nullopt : std::optional(tf::constant(*left));
    };
  };
  EXPECT_THAT(numbers(Dataset::from_generator(open, tf::TensorSpec{{}, tf::int64}).repeat(2)), ElementsAre(1, 0, 1, 0));
}

TEST(Dataset, AGeneratorsExceptionReachesTheCallerInItsTurn) {
  const Numbers failing = counting([](std::int64_t n) {
    if (n == 2) throw Unusual{n};
  });
  const auto iterator = failing.map(std::negate(), {.num_parallel_calls = 2}).prefetch(4).iter();
  EXPECT_TRUE(is_close(iterator.get_next(), 0));
  EXPECT_TRUE(is_close(iterator.get_next(), -1));
  EXPECT_THAT([&] { iterator.get_next(); }, ::testing::Throws<Unusual>(::testing::Field(&Unusual::at, 2)));
  EXPECT_FALSE(iterator.get_next_as_optional());
  EXPECT_THROW(failing.reduce(tf::constant(0L), std::plus()), Unusual);
  EXPECT_THAT(numbers(failing.ignore_errors()), ElementsAre(0, 1));

  const Numbers overrunning = counting([](std::int64_t) { Dataset::range(0).iter().get_next(); });
  EXPECT_THAT([&] { numbers(overrunning); }, throws<tf::InvalidArgumentError>("threw OutOfRangeError"));
}

TEST(Dataset, FunctionsAreTracedOnceAndUseLiveVariables) {
  const tf::Variable scale(1L);
  const tf::Variable seen(0L);
  int traces = 0;
  const Numbers scaled = Dataset::range(3).flat_map([&](In n) {
    return Dataset::from_tensors(n).map([&](In same) {
      ++traces;
      seen.assign_add(1);
      return same * scale + n;
    });
  });
  EXPECT_THAT(numbers(scaled), ElementsAre(0, 2, 4));
  scale.assign(10);
  EXPECT_THAT(numbers(scaled), ElementsAre(0, 11, 22));
  EXPECT_TRUE(is_close(seen, 6));
  EXPECT_EQ(traces, 1);
}

TEST(Dataset, RandomnessDiffersBetweenElementsAndPasses) {
  in_new_process([] {
    const auto draw = [](In) { return tf::random::uniform({}, {.maxval = INT64_MAX, .dtype = tf::int64}); };
    const auto drawn = numbers(Dataset::range(300).map(draw, {.num_parallel_calls = 4}).repeat(2));
    EXPECT_EQ(std::set(drawn.begin(), drawn.end()).size(), 600);
    const auto shuffled = numbers(Dataset::range(2).flat_map([](In) { return Dataset::range(30).shuffle(30); }));
    EXPECT_FALSE(std::equal(shuffled.begin(), shuffled.begin() + 30, shuffled.begin() + 30));
  });
}

TEST(Dataset, WhatItHoldsLivesAsLongAsAnIterator) {
  auto held = std::make_shared<int>();
  const std::weak_ptr watched = held;
  auto iterator =
      std::optional(counting([kept = std::move(held)](std::int64_t) {}).map(std::negate()).prefetch(2).iter());
  for (int n = 0; n < 9; ++n) EXPECT_TRUE(is_close(iterator->get_next(), -n));
  EXPECT_FALSE(watched.expired());
  iterator.reset();
  EXPECT_TRUE(watched.expired());
}

TEST(Dataset, ThousandsLeaveNothingBehindAndEachRunsItsOwnFunction) {
  const auto make_and_drop = [](std::int64_t first, std::int64_t count) {
    for (std::int64_t n = first; n < first + count; ++n) {
      // No op makes it, since the engine's own bounded caches would fill with the new shapes.
      const Tensor rows = Tensor::copy_of(std::vector<std::int64_t>(9 * n, 1), tf::Shape{9, n});
      const Numbers sums = Dataset::zip(Dataset::from_tensor_slices(rows), counting())
                               .shuffle(2)
                               .cache()
                               .map([&](In row, In) { return tf::reduce_sum(row) + n; }, {.num_parallel_calls = 2})
                               .prefetch(1);
      ASSERT_EQ((*sums.begin()).item<std::int64_t>(), 2 * n);
    }
  };
  const auto allocated = [] { return static_cast<double>(mallinfo().uordblks); };
  make_and_drop(1, 200);
  const double before = allocated();
  make_and_drop(201, 2000);
  EXPECT_LT((allocated() - before) / 2000, 200) << "bytes for each";
}

TEST(Dataset, AStateThatIsPassedOnGainsNoOwners) {
  const auto same = [](In state, In) { return tf::reshape(state, {-1}); };
  EXPECT_TRUE(is_close(Dataset::range(60'000).reduce(tf::constant({1, 2}), same), {1, 2}));
}

TEST(Dataset, NestedPipelinesNeedOnlyOneThread) {
  in_new_process([] {
    tf::config::set_threads(1);
    const tf::data::MapOptions parallel{.num_parallel_calls = 2};
    const auto sum_below = [&](In n) {
      return Dataset::range(n).map(std::negate(), parallel).reduce(n * 0, std::minus());
    };
    const auto only = [&](In n) { return Dataset::from_tensors(n).map(sum_below, parallel).get_single_element(); };
    EXPECT_THAT(numbers(Dataset::range(5).map(only, parallel)), ElementsAre(0, 0, 1, 3, 6));
    EXPECT_TRUE(is_close(Dataset::range(4, 5).map(only, parallel).get_single_element(), 6));
  });
}

TEST(Dataset, AProcessMayExitWhileItsThreadsWork) {
  in_new_process([] {
    const auto work = [](In n) { return tf::execute("AsString", {tf::fill({999}, n)})[0]; };
    static const auto lasting = counting().map(work, {.num_parallel_calls = 3}).prefetch(100'000).iter();
    lasting.get_next();
    const auto reading = Dataset::counter().map(work).prefetch(100'000).begin();
    std::exit(0);
  });
  in_new_process([] {
    std::promise<void> blocked;
    const Numbers stuck = counting([&](std::int64_t n) {
      if (n == 0) return;
      blocked.set_value();
      while (true) pause();
    });
    const auto reading = stuck.prefetch(2).begin();
    blocked.get_future().wait();
    std::exit(0);
  });
}

TEST(Dataset, SessionsReadOneShotAndInitializableIterators) {
  const tf::Graph graph;
  const auto scope = graph.as_default();
  const auto pairs = Dataset::zip(Dataset::range(4).shuffle(1).cache().map([](In n) { return n * n; }), counting());
  const auto [square, count] =
      tf::v1::data::make_one_shot_iterator(pairs.batch(3, {.drop_remainder = true})).get_next();
  EXPECT_EQ(square.shape(), tf::Shape{3});
  const Tensor sum = square + count;

  const Tensor limit = tf::placeholder(tf::int64, tf::Shape());
  const tf::Variable offset(10L);
  const Numbers fed = Dataset::range(limit).map([&](In n) { return n + limit + offset; }).batch(9);
  EXPECT_THAT([&] { tf::v1::data::make_one_shot_iterator(fed); }, throws<tf::InvalidArgumentError>("initializable"));
  const auto iterator = tf::v1::data::make_initializable_iterator(fed);
  const Tensor next = iterator.get_next();

  const tf::Session session(graph);
  EXPECT_TRUE(is_close(session.run(sum), {0, 2, 6}));
  EXPECT_THROW(session.run(sum), tf::OutOfRangeError);
  session.run(offset.initializer());
  session.run(iterator.initializer(), {{limit, 2}});
  EXPECT_TRUE(is_close(session.run(next), {12, 13}));
  session.run(iterator.initializer(), {{limit, 1}});
  session.run(offset.assign(20).value());
  EXPECT_TRUE(is_close(session.run(next), {21}));
}

TEST(Records, AFileAppearsWholeOrNotAtAll) {
  const TemporaryFolder folder;
  const std::string path = folder / "records";
  const auto records = [&] { return tf::data::TFRecordDataset(path).batch(9).get_single_element(); };
  tf::io::TFRecordWriter(path).write("old");
  const auto interrupted = [&] {
    tf::io::TFRecordWriter writer(path);
    writer.write("new");
    throw std::runtime_error("interrupted");
  };
  EXPECT_THROW(interrupted(), std::runtime_error);
  EXPECT_TRUE(is_close(records(), {"old"}));

  tf::io::TFRecordWriter writer(path);
  writer.write("");
  writer.write("new");
  writer.close();
  EXPECT_TRUE(is_close(records(), {"", "new"}));
  EXPECT_THROW(writer.write(""), tf::FailedPreconditionError);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  EXPECT_THROW(records(), tf::DataLossError);
  EXPECT_THROW(tf::io::TFRecordWriter(folder / "no/folder"), tf::NotFoundError);
  EXPECT_THROW(tf::train::Example::FromString("\xFF"), tf::Error);
}

}  // namespace
