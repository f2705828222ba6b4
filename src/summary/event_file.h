#pragma once

#include <filesystem>
#include <mutex>

#include "core/proto/event.pb.h"

namespace tfcpp::summary {

/// A new file of events. Nothing is buffered, so a program that crashes loses none.
class EventFile {
 public:
  EventFile(const std::filesystem::path& folder, const std::string& suffix);
  EventFile(const EventFile&) = delete;
  EventFile& operator=(const EventFile&) = delete;
  ~EventFile();

  /// Stamps `event` with the time. If it cannot be written whole, none of it is.
  void write(proto::Event event);
  void flush();
  void close();

 private:
  [[noreturn]] void fail(int number) const;

  std::string path_;
  std::mutex mutex_;
  int descriptor_ = -1;
  std::int64_t size_ = 0;
};

}  // namespace tfcpp::summary
