#include "summary/event_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>

#include "core/clock.h"
#include "core/record_framing.h"
#include "core/text_format.h"
#include "tfcpp/core/file.h"

namespace tfcpp::summary {
namespace {

/// TensorBoard reads a folder's files in the order of their names, so those of one process and second are numbered.
std::string new_file_name(const std::string& suffix) {
  static constinit std::atomic<int> count = 0;
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), HOST_NAME_MAX);
  std::string number = std::to_string(count++);
  number.insert(0, std::max<std::int64_t>(0, 6 - std::ssize(number)), '0');
  return detail::concat("events.out.tfevents.", static_cast<std::int64_t>(seconds_since_1970()), '.', host.data(), '.',
                        getpid(), '.', number, suffix);
}

}  // namespace

EventFile::EventFile(const std::filesystem::path& folder, const std::string& suffix)
    : path_(folder / new_file_name(suffix)) {
  if (folder.empty()) throw InvalidArgumentError("create_file_writer: expected the name of a folder, got none");
  detail::make_folder_for(path_);
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail(errno);
  proto::Event first;
  first.set_file_version("brain.Event:2");
  try {
    write(first);
  } catch (...) {
    ::close(descriptor_);
    throw;
  }
}

EventFile::~EventFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void EventFile::write(proto::Event event) {
  event.set_wall_time(seconds_since_1970());
  std::string record;
  frame_record(to_bytes(event, "event"), [&](std::string_view piece) { record += piece; });
  const std::scoped_lock lock(mutex_);
  if (descriptor_ < 0) throw FailedPreconditionError("Cannot write '", path_, "': its summary writer is closed");
  for (std::size_t done = 0; done < record.size();) {
    const ssize_t count = pwrite(descriptor_, record.data() + done, record.size() - done, size_ + done);
    if (count >= 0) {
      done += count;
    } else if (const int number = errno; number != EINTR) {
      // A reader would stop at half a record, and miss all that follow.
      std::ignore = ftruncate(descriptor_, size_);
      fail(number);
    }
  }
  size_ += std::ssize(record);
}

void EventFile::flush() {
  const std::scoped_lock lock(mutex_);
  if (descriptor_ >= 0 && fdatasync(descriptor_) != 0) fail(errno);
}

void EventFile::close() {
  flush();
  const std::scoped_lock lock(mutex_);
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
}

void EventFile::fail(int number) const { detail::throw_errno(number, "Cannot write '" + path_ + "'"); }

}  // namespace tfcpp::summary
