#pragma once

#include "tfcpp/numpy/array.h"

/// NumPy's global generator: after `seed`, these give NumPy's numbers. They draw at once, so a trace keeps one draw.
namespace tfcpp::np::random {

/// From 0 to 2^32 - 1.
void seed(std::int64_t value);

/// From [0, 1).
Tensor random(const ShapeLike& size = {});
Tensor standard_normal(const ShapeLike& size = {});
template <std::integral... Sizes>
Tensor rand(Sizes... dims) {
  return random(Shape(Dims{static_cast<std::int64_t>(dims)...}));
}
template <std::integral... Sizes>
Tensor randn(Sizes... dims) {
  return standard_normal(Shape(Dims{static_cast<std::int64_t>(dims)...}));
}

struct SizeOptions {
  /// Unset, it is the shape that the parameters broadcast to.
  std::optional<ShapeLike> size{};
};
Tensor uniform(const ArrayLike& low = 0, const ArrayLike& high = 1, const SizeOptions& options = {});
Tensor normal(const ArrayLike& loc = 0, const ArrayLike& scale = 1, const SizeOptions& options = {});

struct RandintOptions {
  ShapeLike size{};
  DType dtype = int64;
};
/// From 0, or `low`, up to but not including `high`.
Tensor randint(std::int64_t high, const RandintOptions& options = {});
Tensor randint(std::int64_t low, std::int64_t high, const RandintOptions& options = {});

/// Along the first axis. A number stands for its `arange`, here and in `choice`.
Tensor permutation(const ArrayLike& x);
void shuffle(Tensor& x);

/// What `RandomState(seed).permutation(size)` gives for each size in turn. The global generator is not used.
std::vector<Tensor> seeded_permutations(std::int64_t seed, const std::vector<std::int64_t>& sizes);

struct ChoiceOptions {
  ShapeLike size{};
  bool replace = true;
  /// The probabilities. Unset, they are equal.
  std::optional<ArrayLike> p{};
};
Tensor choice(const ArrayLike& a, const ChoiceOptions& options = {});

}  // namespace tfcpp::np::random
