#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace tfcpp::testing {

/// Runs `body` in a new process, which must meet its expectations, exit cleanly, and write what the regular expression
/// `standard_error` describes.
inline void in_new_process(const std::function<void()>& body, const std::string& standard_error = "^$") {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto child = [&] {
    GTEST_FLAG_SET(throw_on_failure, true);  // Its failures are otherwise not reported.
    body();
    std::exit(0);
  };
  EXPECT_EXIT(child(), ::testing::ExitedWithCode(0), standard_error);
}

/// Runs `body(0)` to `body(count - 1)` at once, each on its own thread.
inline void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::jthread(body, i);
}

/// An empty folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder() { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "tfcpp-XXXXXX";
};

}  // namespace tfcpp::testing

using tfcpp::testing::in_new_process;
using tfcpp::testing::on_threads;
using tfcpp::testing::TemporaryFolder;
