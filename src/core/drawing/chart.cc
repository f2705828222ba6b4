// Line charts as SVG.
#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "core/drawing/svg.h"

namespace tfcpp::drawing {
namespace {

// A chart's frame, and the room around it for its title, legend and labels.
constexpr double kWidth = 380;
constexpr double kHeight = 220;
constexpr double kLeft = 64;
constexpr double kTop = 52;
constexpr double kBottom = 56;
constexpr std::size_t kColumns = 2;
/// A longer curve has dots only where a line would not show.
constexpr std::size_t kMaxDots = 40;

/// Larger values would overflow an axis's arithmetic.
bool is_drawable(double value) { return std::abs(value) < 1e300; }

/// A range, widened to multiples of a round step.
class Axis {
 public:
  Axis(const std::vector<Curve>& curves, double Point::* coordinate, double least_step) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Curve& curve : curves) {
      for (const Point& point : curve.points) {
        if (!is_drawable(point.*coordinate)) continue;
        low = std::min(low, point.*coordinate);
        high = std::max(high, point.*coordinate);
      }
    }
    if (low > high) low = high = 0;
    if (high - low <= std::max(1e-4 * std::abs(high), 1e-300)) {  // A flat curve goes through the middle.
      const double room = std::abs(high) < 1e-300 ? 1 : std::abs(high) / 10;
      low -= room;
      high += room;
    }
    const double rough = std::max(least_step, (high - low) / 6);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    step_ = decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
    first_ = std::floor(low / step_);
    steps_ = std::max(1, static_cast<int>(std::ceil(high / step_) - first_));
  }

  std::vector<double> ticks() const {
    std::vector<double> values(steps_ + 1);
    for (int i = 0; i <= steps_; ++i) values[i] = (first_ + i) * step_;
    return values;
  }
  double fraction(double value) const { return (value / step_ - first_) / steps_; }

 private:
  double step_;
  double first_;  // In steps.
  int steps_;
};

std::string curve_svg(const Curve& curve, const Axis& across, const Axis& up) {
  const auto& points = curve.points;
  const auto has = [&](std::size_t i) { return i < points.size() && is_drawable(points[i].y); };
  std::string path;
  std::string dots;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!has(i)) continue;
    const Point at{kWidth * across.fraction(points[i].x), kHeight * (1 - up.fraction(points[i].y))};
    const bool continues = i > 0 && has(i - 1);
    path += std::format("{}{:.1f} {:.1f}", continues ? 'L' : 'M', at.x, at.y);
    if (points.size() <= kMaxDots || (!continues && !has(i + 1)))
      dots += std::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)", at.x, at.y, hex(curve.color));
  }
  return std::format("<path class=\"curve\" stroke=\"{}\" d=\"{}\"/>{}\n", hex(curve.color), path, dots);
}

std::string chart_svg(const Chart& chart) {
  const Axis across(chart.curves, &Point::x, 1);
  const Axis up(chart.curves, &Point::y, 0);
  std::string svg = std::format(R"(<rect width="{}" height="{}" fill="#fff"/>)", kWidth, kHeight);
  svg += text_svg("heading start", {0, -32}, shortened(chart.title));
  svg += text_svg("label", {kWidth / 2, kHeight + 34}, chart.x_label);
  for (const double tick : across.ticks()) {
    const double x = kWidth * across.fraction(tick);
    svg += std::format(R"(<path class="grid" d="M{:.1f} 0V{}"/>)", x, kHeight);
    svg += text_svg("tick", {x, kHeight + 16}, std::format("{:.0f}", tick));
  }
  for (const double tick : up.ticks()) {
    const double y = kHeight * (1 - up.fraction(tick));
    svg += std::format(R"(<path class="grid" d="M0 {:.1f}H{}"/>)", y, kWidth);
    svg += text_svg("tick end", {-8, y + 4}, std::format("{:g}", tick));
  }
  double x = 0;
  for (const Curve& curve : chart.curves) {
    svg += std::format(R"(<rect x="{:.1f}" y="-17" width="14" height="4" fill="{}"/>)", x, hex(curve.color));
    svg += text_svg("start", {x + 20, -11}, curve.name) + curve_svg(curve, across, up);
    x += 36 + kLineCharacter * characters_in(curve.name);
  }
  return svg;
}

}  // namespace

std::string to_svg(const std::vector<Chart>& charts) {
  const auto corner = [](std::size_t column, std::size_t row) {
    return Point{static_cast<double>(column) * (kLeft + kWidth + kMargin),
                 kMargin / 2 + static_cast<double>(row) * (kTop + kHeight + kBottom)};
  };
  std::string body;
  for (std::size_t i = 0; i < charts.size(); ++i) {
    const Point at = corner(i % kColumns, i / kColumns);
    body += moved(chart_svg(charts[i]), at.x + kLeft, at.y + kTop);
  }
  const Point size = corner(std::min(charts.size(), kColumns), (charts.size() + kColumns - 1) / kColumns);
  return svg_file(size.x, size.y, body);
}

}  // namespace tfcpp::drawing
