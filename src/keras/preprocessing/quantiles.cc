#include "keras/preprocessing/quantiles.h"

#include <algorithm>
#include <cmath>

#include "tfcpp/core/error.h"

namespace tfcpp::keras {

void Quantiles::add(std::vector<float> values) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    throw InvalidArgumentError("adapt: expected finite numbers. Fill in or leave out the others");
  std::ranges::sort(values);
  const double step = std::max(static_cast<double>(values.size()) / (1 / epsilon_), 1.0);
  for (auto i = static_cast<std::size_t>(step - 1); i < values.size(); i += static_cast<std::size_t>(step))
    points_.push_back({values[i], static_cast<float>(step)});
  std::ranges::stable_sort(points_, {}, &Point::value);
  points_ = thinned(points_, epsilon_);
}

/// One point for each `share` of the weight, by interpolation.
std::vector<Quantiles::Point> Quantiles::thinned(const std::vector<Point>& points, double share) {
  if (static_cast<double>(points.size()) * share < 1) return points;
  std::vector<float> totals;
  totals.reserve(points.size());
  for (const Point& point : points) totals.push_back((totals.empty() ? 0 : totals.back()) + point.weight);
  const auto fraction = [&](float total) -> double { return total / totals.back(); };

  std::vector<Point> fewer(static_cast<std::size_t>(std::ceil(1 / share)));
  double previous_total = 0;
  for (std::size_t i = 0; i < fewer.size(); ++i) {
    const double wanted = share + (static_cast<double>(i) * share);
    const auto above =
        static_cast<std::size_t>(std::ranges::upper_bound(totals, wanted, {}, fraction) - totals.begin());
    const std::size_t low = std::max<std::size_t>(above, 1) - 1;
    const std::size_t high = std::min(above, points.size() - 1);
    const double from = fraction(totals[low]);
    const double part = low == high ? 0 : (wanted - from) / (fraction(totals[high]) - from);
    const double total = std::lerp(totals[low], totals[high], part);
    fewer[i] = {static_cast<float>(std::lerp(points[low].value, points[high].value, part)),
                static_cast<float>(total - previous_total)};
    previous_total = total;
  }
  return fewer;
}

std::vector<double> Quantiles::boundaries(std::int64_t bins) const {
  if (points_.empty()) throw InvalidArgumentError("adapt: expected some data, got none");
  const std::vector<Point> ends = thinned(points_, 1 / static_cast<double>(bins));
  // For some numbers of bins, such as 49, rounding gives one end too many.
  std::vector<double> values(std::min(std::ssize(ends), bins) - 1);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = ends[i].value;
  return values;
}

}  // namespace tfcpp::keras
