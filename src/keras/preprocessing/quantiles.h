#pragma once

#include <cstdint>
#include <vector>

namespace tfcpp::keras {

/// Keras's estimate of quantiles, in memory that does not grow with the number of batches.
class Quantiles {
 public:
  explicit Quantiles(double epsilon) : epsilon_(epsilon) {}

  void add(std::vector<float> values);
  /// The values between `bins` equal shares. With fewer values than bins, there are fewer.
  std::vector<double> boundaries(std::int64_t bins) const;

 private:
  /// A value that stands for `weight` values up to it.
  struct Point {
    float value;
    float weight;
  };
  static std::vector<Point> thinned(const std::vector<Point>& points, double share);

  double epsilon_;
  std::vector<Point> points_;
};

}  // namespace tfcpp::keras
