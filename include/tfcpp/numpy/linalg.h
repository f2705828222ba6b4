#pragma once

#include "tfcpp/numpy/array.h"

namespace tfcpp::np {

Tensor dot(const ArrayLike& a, const ArrayLike& b);
Tensor matmul(const ArrayLike& x1, const ArrayLike& x2);
Tensor outer(const ArrayLike& a, const ArrayLike& b);

/// Integers give float64 here.
namespace linalg {

/// A number, which may be infinite, or "fro" or "nuc" for a matrix.
struct NormOrder {
  NormOrder() = default;
  NormOrder(double order) : p(order) {}
  NormOrder(int order) : p(order) {}
  NormOrder(const char* order) : name(order) {}

  std::optional<double> p;
  std::string name;
};

struct NormOptions {
  NormOrder ord{};
  /// One axis for vectors, or two for matrices.
  Axes axis{};
  bool keepdims = false;
};
Tensor norm(const ArrayLike& x, const NormOptions& options = {});

Tensor det(const ArrayLike& a);
Tensor inv(const ArrayLike& a);
/// `b` is one vector, or matrices.
Tensor solve(const ArrayLike& a, const ArrayLike& b);

struct LstsqOptions {
  /// Singular values up to this fraction of the largest count as zero. Unset, it is epsilon times the larger size.
  std::optional<double> rcond{};
};
struct Lstsq {
  Tensor x;
  /// The squared error for each column of `b`. It is empty unless `a` is tall and of full rank.
  Tensor residuals;
  Tensor rank;
  Tensor s;
};
Lstsq lstsq(const ArrayLike& a, const ArrayLike& b, const LstsqOptions& options = {});

}  // namespace linalg
}  // namespace tfcpp::np
