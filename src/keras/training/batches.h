#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfcpp/keras/fit_options.h"

namespace tfcpp::keras {

/// Throws if a function is being traced. `what` names the caller, here and below.
void require_eager(const std::string& what);

/// The number of samples, on which every tensor must agree.
std::int64_t count_samples(const Samples& samples, const std::string& what);

/// `batch` with the weights of its targets' classes, if there are any.
Samples weigh_classes(Samples batch, const ClassWeight& weights);

/// A range of samples, cut into batches as they are asked for. The last batch may be short.
class Batches {
 public:
  Batches(Samples samples, const std::string& what);

  /// Gives up the last `fraction` of the samples, and returns them.
  Batches split_off(double fraction);
  /// Unset, the size is the one that makes `steps` batches, or else 32.
  void set_batch_size(std::optional<std::int64_t> size, std::optional<std::int64_t> steps);
  /// Puts the samples in the random order that `seed` decides.
  void shuffle(std::uint64_t seed);

  std::int64_t count() const;
  Samples operator[](std::int64_t batch) const;

 private:
  Samples samples_;
  std::int64_t batch_size_ = 32;
  std::int64_t begin_ = 0;
  std::int64_t end_;
  std::vector<std::int32_t> order_;  // Empty until shuffled.
};

}  // namespace tfcpp::keras
