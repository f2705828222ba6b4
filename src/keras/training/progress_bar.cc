#include "keras/training/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <utility>

#include "tfcpp/distribute/distribute.h"

namespace tfcpp::keras {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{200};
constexpr std::int64_t kBarWidth = 20;
constexpr std::string_view kEraseLine = "\r\033[K";

bool on_terminal() { return isatty(STDOUT_FILENO) != 0; }

/// The columns that a line may fill and not wrap, which would put its start out of a carriage return's reach.
std::size_t usable_columns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1U : std::string::npos;
}

std::string duration_text(double seconds) {
  if (seconds >= 1) return detail::concat(std::fixed, std::setprecision(1), seconds, "s");
  if (seconds >= 1e-3) return detail::concat(std::lround(seconds * 1e3), "ms");
  return detail::concat(std::lround(seconds * 1e6), "us");
}

std::string figure_text(double value) {
  const bool tiny = value != 0 && std::abs(value) < 1e-3;
  return detail::concat(tiny ? std::scientific : std::fixed, std::setprecision(4), value);
}

}  // namespace

ProgressBar::ProgressBar(std::string title, std::optional<std::int64_t> steps, int verbose)
    : title_(std::move(title)),
      steps_(steps),
      silent_(verbose == 0 || !distribute::is_chief()),
      animated_(!silent_ && verbose == 1 && on_terminal()) {}

ProgressBar::~ProgressBar() {
  if (line_is_open_) std::cout << '\n' << std::flush;  // An error cut the pass short.
}

void ProgressBar::advance(std::int64_t done, const BatchLogs& logs) {
  done_ = done;
  if (!animated_ || Clock::now() - last_drawn_ < kRedrawInterval) return;
  std::cout << kEraseLine << line(logs.all()).substr(0, usable_columns()) << std::flush;
  line_is_open_ = true;
  last_drawn_ = Clock::now();
}

void ProgressBar::finish(const Logs& logs) {
  if (silent_) return;
  steps_ = done_;
  std::cout << detail::concat(line_is_open_ ? kEraseLine : "", line(logs), '\n') << std::flush;
  line_is_open_ = false;
}

std::string ProgressBar::line(const Logs& logs) const {
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  const double per_step = elapsed / static_cast<double>(std::max<std::int64_t>(done_, 1));
  std::string text = detail::concat(title_, done_, "/", steps_ ? std::to_string(*steps_) : "Unknown");
  if (done_ < steps_) {
    const std::int64_t filled = kBarWidth * done_ / *steps_;
    text += detail::concat(" [", std::string(filled, '='), std::string(kBarWidth - filled, ' '), "] ",
                           duration_text(per_step * static_cast<double>(*steps_ - done_)), " left");
  } else {
    text += detail::concat(" - ", duration_text(elapsed), " - ", duration_text(per_step), "/step");
  }
  for (const auto& [name, value] : logs) text += detail::concat(" - ", name, ": ", figure_text(value));
  return text;
}

void print_line(const std::string& text) {
  if (!distribute::is_chief()) return;
  std::cout << detail::concat(on_terminal() ? kEraseLine : "", text, '\n') << std::flush;
}

}  // namespace tfcpp::keras
