#pragma once

#include <utility>
#include <vector>

#include "tfcpp/keras/config.h"

namespace tfcpp::keras {

/// An option that takes one number or several: `0.5` or `{0.3, 0.7}`. The default, Python's `None`, has none.
class Numbers {
 public:
  Numbers() = default;
  Numbers(double number) : numbers_{number} {}
  Numbers(std::initializer_list<double> numbers) : numbers_(numbers) {}
  Numbers(std::vector<double> numbers) : numbers_(std::move(numbers)) {}

  const std::vector<double>& list() const { return numbers_; }
  bool empty() const { return numbers_.empty(); }

  Config get_config() const { return empty() ? Config() : Config(numbers_); }
  static Numbers from_config(const Config& config);

 private:
  std::vector<double> numbers_;
};

}  // namespace tfcpp::keras
