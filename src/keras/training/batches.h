#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// Throws if a function is being traced. `what` names the caller.
void require_eager(const std::string& what);

/// A range of samples, cut into batches as they are asked for. The last batch may be short.
class Batches {
 public:
  /// Inputs alone, of which there may be none. `what` names the caller in errors.
  Batches(const Tensor& x, std::int64_t batch_size, const std::string& what);
  Batches(const Samples& samples, std::int64_t batch_size, const std::string& what);

  /// Gives up the last `fraction` of the samples, and returns them.
  Batches split_off(double fraction);
  /// Puts the samples in a new random order.
  void shuffle();

  std::int64_t count() const;
  Samples operator[](std::int64_t batch) const;

 private:
  Samples samples_;
  std::int64_t batch_size_;
  std::int64_t begin_ = 0;
  std::int64_t end_;
  std::vector<std::int32_t> order_;  // Empty until shuffled.
};

}  // namespace tfcpp::keras
