#include "v1/common.h"

namespace {

using GraphQueues = InGraph;

TEST(Queues, FifoKeepsOrderAndCloses) {
  const tf::queue::FIFOQueue queue(10, {tf::float32, tf::string}, {.shapes = {{}, {}}});
  queue.enqueue({1, tf::constant("a")});
  queue.enqueue_many({{2, 3, 4}, tf::constant({"b", "c", "d"})});
  EXPECT_TRUE(is_close(queue.size(), 4));
  EXPECT_TRUE(is_close(queue.dequeue()[1], "a"));
  EXPECT_TRUE(is_close(queue.dequeue_many(2)[0], {2, 3}));

  queue.close();
  EXPECT_TRUE(queue.is_closed().item<bool>());
  EXPECT_THROW(queue.enqueue({1, tf::constant("a")}), tf::CancelledError);
  EXPECT_EQ(queue.dequeue_up_to(5)[0].shape(), tf::Shape{1});
  EXPECT_THROW(queue.dequeue(), tf::OutOfRangeError);
}

TEST(Queues, PaddingFifoPadsWithZeros) {
  const tf::queue::PaddingFIFOQueue queue(10, {tf::int32}, {tf::Shape{-1}});
  queue.enqueue({tf::constant({1})});
  queue.enqueue({tf::constant({2, 3})});
  EXPECT_TRUE(is_close(queue.dequeue_many(2)[0], {{1, 0}, {2, 3}}));
}

TEST(Queues, PriorityGivesTheLowestFirst) {
  const tf::queue::PriorityQueue queue(10, {tf::string}, {.shapes = {tf::Shape()}});
  queue.enqueue_many({{2, 4, 1}, tf::constant({"b", "c", "a"})});
  EXPECT_TRUE(is_close(queue.dequeue_many(3)[1], {"a", "b", "c"}));
}

TEST(Queues, RandomShuffleFollowsItsSeed) {
  const auto shuffled = [](std::int64_t seed) {
    const tf::queue::RandomShuffleQueue queue(20, 0, {tf::int32}, {.shapes = {tf::Shape()}, .seed = seed});
    queue.enqueue_many({tf::range(20)});
    return queue.dequeue_many(20)[0].to_vector<int>();
  };
  EXPECT_THAT(shuffled(1), testing::UnorderedElementsAreArray(tf::range(20).to_vector<int>()));
  EXPECT_EQ(shuffled(1), shuffled(1));
  EXPECT_NE(shuffled(1), shuffled(2));
}

TEST(Queues, EachEagerQueueIsItsOwnAndIsFreed) {
  const tf::queue::FIFOQueue other(10, {tf::float32});
  alignas(tf::Buffer::alignment) static const std::array<float, 16> values{};
  bool released = false;
  {
    const tf::queue::FIFOQueue queue(10, {tf::float32});
    queue.enqueue({tf::Tensor::borrow(std::span(values), {16}, [&] { released = true; })});
    EXPECT_TRUE(is_close(other.size(), 0));
    EXPECT_FALSE(released);
  }
  EXPECT_TRUE(released);
  EXPECT_TRUE(is_close(tf::queue::FIFOQueue(10, {tf::float32}).size(), 0));
}

TEST(Queues, ATracedFunctionKeepsItsQueue) {
  std::optional<tf::queue::FIFOQueue> queue(std::in_place, 10, std::vector{tf::int32});
  const auto rotate = tf::function([&](const tf::Tensor& x) {
    queue->enqueue({x});
    return queue->dequeue()[0];
  });
  queue->enqueue({1});
  EXPECT_TRUE(is_close(rotate(tf::constant(2)), 1));
  queue.reset();
  EXPECT_TRUE(is_close(rotate(tf::constant(3)), 2));
}

TEST(Queues, AStaticQueueLetsTheProcessExit) {
  in_new_process([] {
    static std::optional<tf::queue::FIFOQueue> queue;
    queue.emplace(10, std::vector{tf::int32}).enqueue({1});
    EXPECT_TRUE(is_close(queue->size(), 1));
  });
}

TEST(Queues, BadElementsAreNamed) {
  const tf::queue::FIFOQueue queue(10, {tf::int32}, {.shapes = {tf::Shape{2}}});
  EXPECT_THAT([&] { queue.enqueue({1, 2}); }, throws<tf::InvalidArgumentError>("1 components, got 2"));
  EXPECT_THAT([&] { queue.enqueue({tf::zeros({2})}); }, throws<tf::InvalidArgumentError>("float32"));
  EXPECT_THAT([&] { queue.enqueue_many({tf::range(2)}); }, throws<tf::InvalidArgumentError>("(None, 2)"));
  EXPECT_THAT([] { tf::queue::FIFOQueue(1, {tf::int32}, {.shapes = {tf::Shape{-1}}}); },
              throws<tf::InvalidArgumentError>("full shapes"));
  EXPECT_THROW(tf::queue::FIFOQueue(1, {tf::int32}).dequeue_many(1), tf::InvalidArgumentError);
}

TEST_F(GraphQueues, PassElementsBetweenThreads) {
  const tf::queue::FIFOQueue queue(2, {tf::int32}, {.shapes = {tf::Shape()}});
  const tf::Tensor x = tf::placeholder(tf::int32, {});
  const tf::Operation push = queue.enqueue({x});
  const tf::Tensor batch = queue.dequeue_many(5)[0];
  EXPECT_EQ(batch.shape(), tf::Shape{5});
  {
    const std::jthread producer([&] {
      for (int i = 0; i < 6; ++i) session.run(push, {{x, i}});
    });
    EXPECT_TRUE(is_close(session.run(batch), {0, 1, 2, 3, 4}));
  }
  EXPECT_TRUE(is_close(session.run(queue.size()), 1));
  EXPECT_TRUE(is_close(tf::Session().run(queue.size()), 0));
  session.run(queue.close());
  EXPECT_THROW(session.run(batch), tf::OutOfRangeError);
}

TEST_F(GraphQueues, AreSharedByName) {
  session.run(tf::queue::FIFOQueue(2, {tf::int32}, {.shared_name = "q"}).enqueue({7}));
  EXPECT_TRUE(is_close(session.run(tf::queue::FIFOQueue(2, {tf::int32}, {.shared_name = "q"}).dequeue()[0]), 7));
}

}  // namespace
