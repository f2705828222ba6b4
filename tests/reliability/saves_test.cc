// No save loses a model: not to a kill, a full disk or a later version.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "support/expect.h"
#include "support/formats.h"
#include "support/process.h"
#include "tfcpp/core/file.h"

namespace {

namespace fs = std::filesystem;
namespace keras = tf::keras;
using tf::testing::Format;
using tf::testing::formats;

constexpr std::int64_t kCount = 20'000;

tf::Tensor version(int number) { return tf::random::stateless_uniform({kCount}, {number, 0}); }

/// Runs `work` in a child until a SIGKILL ends it, which is sent after `delay` if there is one.
void run_until_killed(const std::function<void()>& work, std::optional<std::chrono::microseconds> delay = {}) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(1);
  }
  if (delay) {
    std::this_thread::sleep_for(*delay);
    kill(child, SIGKILL);
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);
}

TEST(Saves, LeaveTheOldOrTheNewFileAfterAKill) {
  in_new_process([] {
    std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
    const std::array versions{version(0), version(1)};
    for (const Format& format : formats()) {
      // These two open libtensorflow, after which a child cannot.
      if (format.file == "session" || format.file == "records.tfrecord") continue;
      const TemporaryFolder folder;
      const std::string path = folder / format.file;
      format.save(path, versions[0]);
      if (fs::is_directory(path)) tf::detail::replace_file(path + "/notes.txt", "mine");
      const auto keep_saving = [&] {
        for (std::size_t i = 1;; ++i) format.save(path, versions[i % 2]);
      };
      for (int round = 0; round < 20; ++round) {
        run_until_killed(keep_saving, std::chrono::microseconds(random() % 30'000));
        const tf::Tensor loaded = format.load(path, kCount);
        EXPECT_TRUE(std::ranges::any_of(versions, [&](const tf::Tensor& saved) {
          return std::ranges::equal(saved.bytes(), loaded.bytes());
        })) << format.file;
      }
      EXPECT_EQ(fs::exists(path + "/notes.txt"), fs::is_directory(path));
    }
  });
}

TEST(Saves, OfASessionLeaveAWholeCheckpointAfterAKill) {
  in_new_process([] {
    const std::array versions{version(0), version(1)};
    const auto& all = formats();
    const Format& format = *std::ranges::find(all, std::string("session"), &Format::file);
    const TemporaryFolder folder;
    const std::string path = folder / format.file;
    const auto keep_saving = [&] {
      for (std::size_t i = 0;; ++i) format.save(path, versions[i % 2]);
    };
    // Each child has to open libtensorflow first, so the wait grows until they get as far as saving.
    for (int checked = 0, wait = 100; checked < 12; wait += 13) {
      run_until_killed(keep_saving, std::chrono::milliseconds(wait));
      if (!fs::exists(path + ".index")) continue;
      const tf::train::CheckpointReader reader(path);
      const tf::Tensor loaded = reader.get_tensor(reader.get_variable_to_shape_map().begin()->first);
      EXPECT_TRUE(std::ranges::any_of(
          versions, [&](const tf::Tensor& saved) { return std::ranges::equal(saved.bytes(), loaded.bytes()); }));
      ++checked;
    }
  });
}

TEST(Saves, LeaveTheOldFileAndNothingElseOnAFullDisk) {
  in_new_process([] {
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    const auto allow = [](rlim_t bytes) {
      const rlimit limit{bytes, RLIM_INFINITY};
      setrlimit(RLIMIT_FSIZE, &limit);
    };
    for (const Format& format : formats()) {
      const TemporaryFolder folder;
      const auto count_files = [&] { return std::distance(fs::recursive_directory_iterator(folder / ""), {}); };
      format.save(folder / format.file, version(0));
      const auto files = count_files();
      allow(kCount);
      EXPECT_THROW(format.save(folder / format.file, version(1)), tf::Error) << format.file;
      allow(RLIM_INFINITY);
      EXPECT_TRUE(is_close(format.load(folder / format.file, kCount), version(0))) << format.file;
      EXPECT_EQ(count_files(), files) << format.file;
    }
  });
}

TEST(Saves, KeepAFilePrivateAndALinkALink) {
  for (const Format& format : formats()) {
    const TemporaryFolder folder;
    const std::string path = folder / format.file;
    const std::string link = folder / ("latest_" + format.file);
    format.save(path, tf::zeros({2}));
    if (!fs::exists(path)) continue;  // It is a prefix.
    fs::permissions(path, fs::perms::owner_all);
    fs::create_symlink(path, link);
    format.save(link, tf::ones({2}));
    EXPECT_TRUE(is_close(format.load(path, 2), {1, 1})) << format.file;
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all) << format.file;
  }
}

TEST(Saves, LetAKilledFitResumeToTheSameWeights) {
  in_new_process([] {
    const TemporaryFolder folder;
    const auto train = [&](int steps_to_live) {
      keras::set_random_seed(1);
      const auto model =
          keras::sequential({keras::layers::dense(4), keras::layers::dropout(0.5), keras::layers::dense(1)});
      model->compile({.optimizer = "adam", .loss = "mse"});
      const auto killer = keras::callbacks::lambda_callback({.on_train_batch_begin = [&](std::int64_t) {
        if (steps_to_live-- == 0) std::ignore = std::raise(SIGKILL);
      }});
      const tf::Tensor x = tf::random::stateless_uniform({8, 1}, {1, 2});
      const auto backup = keras::callbacks::backup_and_restore(folder / "backup", {.save_freq = 1});
      model->fit(x, x, {.batch_size = 2, .epochs = 3, .verbose = 0, .callbacks = {backup, killer}});
      return model->get_weights()[0];
    };
    const tf::Tensor expected = train(-1);
    for (const int steps : {3, 6}) run_until_killed([&] { train(steps); });
    EXPECT_TRUE(is_close(train(4), expected));
  });
}

// Each folder of fixtures/ was written by an earlier version, and never changes.
const tf::Tensor& fixture_numbers() {
  static const tf::Tensor numbers = tf::constant({1.5F, -2.F, 0.25F});
  return numbers;
}

TEST(Fixtures, OfEveryVersionOpen) {
  for (const fs::path& folder : fs::directory_iterator(FIXTURES_FOLDER)) {
    for (const Format& format : formats())
      EXPECT_TRUE(is_close(format.load(folder / format.file, 3), fixture_numbers())) << folder / format.file;
  }
}

TEST(Fixtures, DISABLED_AreWrittenForThisVersion) {
  const fs::path folder = fs::path(FIXTURES_FOLDER) / tf::version();
  ASSERT_TRUE(fs::create_directories(folder));
  for (const Format& format : formats()) format.save(folder / format.file, fixture_numbers());
}

TEST(Saves, KeepACheckpointsDataPrivate) {
  for (const Format& format : formats()) {
    if (format.file != "checkpoint" && format.file != "session") continue;
    const TemporaryFolder folder;
    const std::string prefix = folder / format.file;
    const std::string data = prefix + ".data-00000-of-00001";
    const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write;
    format.save(prefix, tf::zeros({2}));
    fs::permissions(data, mode);
    format.save(prefix, tf::ones({2}));
    EXPECT_EQ(fs::status(data).permissions(), mode) << format.file;
  }
}

}  // namespace
