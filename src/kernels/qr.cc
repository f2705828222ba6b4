#include "kernels/qr.h"

#include <cmath>
#include <limits>
#include <span>

namespace tfcpp::kernels {
namespace {

/// Applies `1 - tau v v'` to the part of `matrix` from row and column `corner` on.
void reflect(float* matrix, std::int64_t columns, std::int64_t corner, std::span<const float> v, float tau) {
  std::vector<float> sums(columns - corner);
  const auto row_at = [&](std::size_t i) { return matrix + (corner + i) * columns + corner; };
  for (std::size_t i = 0; i < v.size(); ++i) {
    const float* row = row_at(i);
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += v[i] * row[j];
  }
  for (std::size_t i = 0; i < v.size(); ++i) {
    float* row = row_at(i);
    const float factor = tau * v[i];
    for (std::size_t j = 0; j < sums.size(); ++j) row[j] -= factor * sums[j];
  }
}

/// Turns a column into the vector of the reflection that clears all but its first element, and returns `tau`.
float make_reflection(std::vector<float>& column) {
  double tail = 0;
  for (const float x : std::span(column).subspan(1)) tail += double{x} * x;
  const double head = column[0];
  if (tail <= std::numeric_limits<float>::min()) return 0;
  const double beta = (head >= 0 ? -1 : 1) * std::sqrt(head * head + tail);
  for (float& x : column) x = static_cast<float>(x / (head - beta));
  column[0] = 1;
  return static_cast<float>((beta - head) / beta);
}

}  // namespace

Kernel thin_qr(std::int64_t rows, std::int64_t columns) {
  return {.run = [=](const Frame& frame) {
    auto* q = frame.out<float>(0);
    std::copy_n(frame.in<float>(0), rows * columns, q);
    std::vector<std::vector<float>> vectors(columns);
    std::vector<float> taus(columns);
    for (std::int64_t k = 0; k < columns; ++k) {
      for (std::int64_t row = k; row < rows; ++row) vectors[k].push_back(q[row * columns + k]);
      taus[k] = make_reflection(vectors[k]);
      reflect(q, columns, k, vectors[k], taus[k]);
    }
    for (std::int64_t i = 0; i < columns * columns; ++i) frame.out<float>(1)[i] = i % columns < i / columns ? 0 : q[i];

    for (std::int64_t i = 0; i < rows * columns; ++i) q[i] = i % columns == i / columns ? 1 : 0;
    for (std::int64_t k = columns; k-- > 0;) reflect(q, columns, k, vectors[k], taus[k]);
  }};
}

}  // namespace tfcpp::kernels
