#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/keras/callback.h"

namespace tfcpp::keras {

/// Reports one pass over the data on standard output. On a terminal the line is redrawn as the pass goes; anywhere
/// else it is written once, with no control characters.
class ProgressBar {
 public:
  ProgressBar(std::string title, std::optional<std::int64_t> steps, int verbose);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `logs` are read only if the line is due to be redrawn.
  void advance(std::int64_t done, const BatchLogs& logs);
  std::int64_t done() const { return done_; }
  void finish(const Logs& logs);

 private:
  using Clock = std::chrono::steady_clock;
  std::string line(const Logs& logs) const;

  std::string title_;
  std::optional<std::int64_t> steps_;
  bool silent_;
  bool animated_;
  bool line_is_open_ = false;
  std::int64_t done_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_ = start_;
};

/// Writes a line on standard output, in the place of any bar that is being drawn.
void print_line(const std::string& text);

}  // namespace tfcpp::keras
