#pragma once

#include <vector>

#include "tfcpp/autodiff/indexed_slices.h"

namespace tfcpp::autodiff {

/// The gradients that have reached one tensor. Slices are kept apart until the end, so that many gathers from one
/// table cost at most one dense gradient.
class GradientSum {
 public:
  void add(const Gradient& gradient);
  /// Sparse if every part was.
  Gradient total() const;

 private:
  Tensor dense_;
  std::vector<IndexedSlices> slices_;
};

}  // namespace tfcpp::autodiff
