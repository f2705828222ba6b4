// When and where summaries are written. tests/parity/test_summary.py checks what they hold.
#include "tfcpp/summary/summary.h"

#include <sys/resource.h>

#include <csignal>
#include <cstring>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/saving/module.h"
#include "tfcpp/saving/saved_model.h"
#include "tfcpp/v1/summary.h"

namespace {

namespace summary = tf::summary;
using testing::ElementsAre;
using testing::HasSubstr;

/// The serialized events of a folder's only file, after the one that gives its version.
std::vector<std::string> events_in(const std::string& folder) {
  const std::string bytes = tf::detail::read_file(std::filesystem::directory_iterator(folder)->path());
  std::vector<std::string> events;
  for (std::uint64_t at = 0, length = 0; at != bytes.size(); at += length + 16) {
    std::memcpy(&length, &bytes.at(at + 7) - 7, sizeof length);
    if (at > 0) events.push_back(bytes.substr(at + 12, length));
  }
  return events;
}

/// Matches an event by its tag, and by a step from 1 to 127, which follows the nine bytes of its time.
auto is_event(const std::string& tag, char step) {
  const auto step_of = [](const std::string& event) { return event.substr(9, 2); };
  return testing::AllOf(HasSubstr(tag), testing::ResultOf(step_of, std::string{'\x10', step}));
}

TEST(Summary, GoesToTheThreadsWriterAtItsStep) {
  in_new_process([] {
    const TemporaryFolder folder;
    EXPECT_TRUE(is_close(summary::scalar("nowhere", 1), false));
    const auto outer = summary::create_file_writer(folder / "outer");
    const tf::Variable step(3);
    outer.set_as_default({.step = step});
    {
      const tf::Scope scope = summary::create_file_writer(folder / "inner").as_default({.step = 7});
      EXPECT_TRUE(is_close(summary::text("first", "words"), true));
      on_threads(1, [](int) { summary::scalar("nowhere", 1, {.step = 1}); });
      const tf::Scope muted = summary::create_noop_writer().as_default();
      summary::scalar("nowhere", 1);
    }
    step.assign_add(1);
    summary::histogram("second", {1.0, 2.0});
    {
      const tf::Scope never = summary::record_if(false);
      summary::scalar("nowhere", 1);
    }
    summary::scalar("third", 1, {.step = 9});
    EXPECT_THAT(events_in(folder / "inner"), ElementsAre(is_event("first", 7)));
    EXPECT_THAT(events_in(folder / "outer"), ElementsAre(is_event("second", 4), is_event("third", 9)));
    EXPECT_THAT(tf::detail::read_file("/proc/self/maps"), testing::Not(HasSubstr("libtensorflow")));
    summary::flush();
    outer.close();
    EXPECT_THAT([] { summary::scalar("late", 1); }, throws<tf::FailedPreconditionError>("closed"));
  });
}

TEST(Summary, IsWrittenByEachCallOfAFunction) {
  const TemporaryFolder folder;
  const tf::Variable step(0);
  const tf::Scope scope = summary::create_file_writer(folder / "").as_default({.step = step});
  const auto body = [&](const tf::Tensor& loss) {
    step.assign_add(1);
    const tf::Scope sometimes = summary::record_if([&] { return step % 2 == 0; });
    return summary::scalar("loss", loss);
  };
  const auto train = tf::function(body, {.input_signature = {{tf::Shape::unknown()}}});
  for (int i = 1; i <= 5; ++i) EXPECT_TRUE(is_close(train(tf::constant(1.0)), i % 2 == 0));
  EXPECT_THAT([&] { train(tf::ones({2})); }, throws<tf::InvalidArgumentError>("'loss': expected a real scalar"));
  EXPECT_THAT(events_in(folder / ""), ElementsAre(is_event("loss", 2), is_event("loss", 4)));

  const tf::Module root;
  const tf::saved_model::SaveOptions options{.signatures = {{"key", tf::saved_model::signature(body, {{"x", {}}})}}};
  EXPECT_THAT([&] { tf::saved_model::save(root, folder / "model", options); },
              throws<tf::UnimplementedError>("summary"));
}

TEST(Summary, RefusesBadArguments) {
  const TemporaryFolder folder;
  const tf::Scope scope = summary::create_file_writer(folder / "").as_default();
  using Invalid = tf::InvalidArgumentError;
  EXPECT_THAT([] { summary::scalar("a", 1); }, throws<Invalid>("'a': expected a step"));
  EXPECT_THAT([] { summary::scalar("a", 1, {.step = tf::constant({1, 2})}); }, throws<Invalid>("integer scalar"));
  EXPECT_THAT([] { summary::scalar("a", {1, 2}, {.step = 1}); }, throws<Invalid>("a real scalar"));
  EXPECT_THAT([] { summary::scalar("\xff", 1, {.step = 1}); }, throws<Invalid>("UTF-8"));
  EXPECT_THAT([] { summary::text("a", tf::constant(1), {.step = 1}); }, throws<Invalid>("strings"));
  EXPECT_THAT([] { summary::histogram("a", 1, {.step = 1, .buckets = -1}); }, throws<Invalid>("buckets"));
  EXPECT_THAT([] { summary::image("a", tf::ones({2, 2, 1}), {.step = 1}); }, throws<Invalid>("[batch, height"));
  EXPECT_THAT([] { summary::image("a", tf::ones({1, 2, 2, 5}), {.step = 1}); }, throws<Invalid>("1 to 4 channels"));
  EXPECT_THAT([] { summary::audio("a", tf::ones({1, 2, 0}), 0, {.step = 1}); }, throws<Invalid>("'a'"));
  EXPECT_THAT([] { summary::experimental::write_raw_pb(tf::constant("junk"), {1}); }, throws<tf::Error>("summary"));
  EXPECT_THAT(events_in(folder / ""), ElementsAre());
}

TEST(Summary, KeepsItsFileReadableAcrossThreadsAndAFullDisk) {
  in_new_process([] {
    const TemporaryFolder folder;
    const auto writer = summary::create_file_writer(folder / "");
    on_threads(4, [&](int) {
      const tf::Scope scope = writer.as_default({.step = 1});
      for (int i = 0; i < 50; ++i) summary::scalar("value", i);
    });
    ASSERT_NE(std::signal(SIGXFSZ, SIG_IGN), SIG_ERR);
    const rlimit limit{.rlim_cur = 50'000, .rlim_max = 50'000};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    const tf::Scope scope = writer.as_default({.step = 1});
    EXPECT_THAT([] { summary::text("long", std::string(50'000, 'x')); },
                throws<tf::ResourceExhaustedError>("tfevents"));
    summary::scalar("value", 0);
    EXPECT_THAT(events_in(folder / ""), testing::AllOf(testing::SizeIs(201), testing::Each(is_event("value", 1))));
  });
}

TEST(Summary, ComesFromASessionInTensorFlow1) {
  const TemporaryFolder folder;
  const tf::Graph graph;
  const tf::Scope scope = graph.as_default();
  EXPECT_FALSE(tf::v1::summary::merge_all().defined());
  const tf::Tensor loss = tf::v1::summary::scalar("the loss", 1.0);
  tf::v1::summary::histogram("weights", {1.0, 2.0});
  const tf::Session session(graph);
  const tf::v1::summary::FileWriter writer(folder / "");
  writer.add_summary(session.run(tf::v1::summary::merge_all()), 1);
  writer.add_summary(session.run(tf::v1::summary::merge({loss})), 2);
  writer.add_graph(graph);
  EXPECT_THAT(events_in(folder / ""), ElementsAre(testing::AllOf(is_event("the_loss", 1), HasSubstr("weights")),
                                                  is_event("the_loss", 2), HasSubstr("MergeSummary")));
  EXPECT_THAT([&] { writer.add_summary(loss); }, throws<tf::InvalidArgumentError>("session"));
  graph.add_to_collection("notes", std::string("text"));
  EXPECT_THAT([] { tf::v1::summary::merge_all({.key = "notes"}); }, throws<tf::InvalidArgumentError>("only tensors"));
}

}  // namespace
