#include "tfcpp/core/file.h"

#include <sys/stat.h>

#include <filesystem>

#include "support/expect.h"
#include "support/process.h"

namespace {

TEST(Replacement, LeavesAPipeAlone) {
  const TemporaryFolder folder;
  const std::string path = folder / "pipe";
  ASSERT_EQ(mkfifo(path.c_str(), S_IRUSR | S_IWUSR), 0);
  EXPECT_THAT([&] { tf::detail::replace_file(path, "text"); }, throws<tf::FailedPreconditionError>("not a file"));
  EXPECT_TRUE(std::filesystem::is_fifo(path));
}

}  // namespace
