// The draws follow NumPy's legacy generator, whose sequences are frozen.
#include "tfcpp/numpy/random.h"

#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>
#include <random>

#include "core/immortal.h"
#include "numpy/promotion.h"
#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/core/dtype_info.h"

namespace tfcpp::np::random {
namespace {

class Generator {
 public:
  explicit Generator(std::uint32_t seed) : twister_(seed) {}

  double fraction() {
    const auto high = static_cast<double>(twister_() >> 5U);
    return (high * 0x1p26 + static_cast<double>(twister_() >> 6U)) * 0x1p-53;
  }

  /// Marsaglia's polar method, which makes two at a time.
  double gaussian() {
    if (spare_gaussian_) return std::exchange(spare_gaussian_, std::nullopt).value();
    while (true) {
      const double x = 2 * fraction() - 1;
      const double y = 2 * fraction() - 1;
      const double square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double scale = std::sqrt(-2 * std::log(square) / square);
      spare_gaussian_ = scale * x;
      return scale * y;
    }
  }

  /// The unused part of a word, from which narrow integers are cut.
  struct Bits {
    unsigned width = 32;
    unsigned left = 0;
    std::uint64_t word = 0;
  };

  /// From 0 to `last`, by masking and trying again.
  std::uint64_t up_to(std::uint64_t last, Bits& bits) {
    while (last > 0) {
      if (bits.left == 0) bits = {bits.width, 32, twister_()};
      std::uint64_t drawn = std::exchange(bits.word, bits.word >> bits.width);
      bits.left -= bits.width;
      if (last > UINT32_MAX) drawn = drawn << 32U | twister_();
      drawn &= UINT64_MAX >> std::countl_zero(last);
      if (drawn <= last) return drawn;
    }
    return 0;
  }

 private:
  std::mt19937 twister_;
  std::optional<double> spare_gaussian_;
};

Generator seeded(std::int64_t seed) {
  if (!std::in_range<std::uint32_t>(seed)) throw InvalidArgumentError("Expected a seed from 0 to 2^32 - 1, got ", seed);
  return Generator(seed);
}

struct Shared {
  std::mutex mutex;
  Generator generator{std::random_device()()};
};

Shared& shared() {
  static const Immortal<Shared> instance;
  return *instance;
}

Shape known(const ShapeLike& size) {
  const auto dims = static_ints(size.tensor());
  if (!dims || !Shape(*dims).is_fully_defined())
    throw InvalidArgumentError("Expected a size that is known, and not negative");
  return *dims;
}

template <class T, class Draw>
Tensor drawn(const Shape& shape, Draw draw) {
  Tensor tensor = Tensor::uninitialized(dtype_of<T>, shape);
  const std::scoped_lock lock(shared().mutex);
  for (T& value : tensor.mutable_values<T>()) value = std::invoke(draw, shared().generator);
  return tensor;
}

/// `offset + scale * draws`, with a draw for each element.
Tensor scaled(Tensor (*draws)(const ShapeLike&), const Tensor& offset, const Tensor& scale,
              const SizeOptions& options) {
  const Shape natural = broadcast_static_shape(offset.shape(), scale.shape());
  const Shape shape = options.size ? known(*options.size) : natural;
  if (broadcast_static_shape(natural, shape) != shape)
    throw InvalidArgumentError("Parameters of shape ", natural, " do not broadcast to the size ", shape);
  return offset + scale * draws(shape);
}

Tensor shuffled_positions(std::int64_t count, Generator& generator) {
  Tensor order = Tensor::uninitialized(int64, {count});
  const auto positions = order.mutable_values<std::int64_t>();
  std::iota(positions.begin(), positions.end(), 0);
  Generator::Bits bits;
  for (std::int64_t i = count - 1; i > 0; --i) std::swap(positions[i], positions[generator.up_to(i, bits)]);
  return order;
}

Tensor shuffled_positions(std::int64_t count) {
  const std::scoped_lock lock(shared().mutex);
  return shuffled_positions(count, shared().generator);
}

/// A number stands for the positions below it.
std::int64_t population_size(const Tensor& a) {
  if (a.rank() == 0 && !is_integer(a.dtype()))
    throw InvalidArgumentError("Expected an integer or an array, got ", a.spec());
  const std::int64_t size = a.rank() == 0 ? tf::cast(a, int64).item<std::int64_t>() : a.shape()[0];
  if (size < 0) throw InvalidArgumentError("Expected a number of items that is known, and not negative");
  return size;
}

Tensor members(const Tensor& a, const Tensor& positions) {
  return a.rank() == 0 ? positions : tf::gather(a, positions);
}

std::vector<std::int64_t> weighted_positions(std::vector<double> weights, std::int64_t count, bool replace) {
  std::vector<std::int64_t> positions;
  std::vector<double> below(weights.size());
  while (std::ssize(positions) < count) {
    std::partial_sum(weights.begin(), weights.end(), below.begin());
    const double total = below.back();
    if (total == 0) throw InvalidArgumentError("choice: fewer than ", count, " items have a probability above 0");
    for (double& sum : below) sum /= total;
    for (const double fraction : random(count - std::ssize(positions)).to_vector<double>()) {
      const auto position = std::ranges::upper_bound(below, fraction) - below.begin();
      if (replace || std::exchange(weights[position], 0) > 0) positions.push_back(position);
    }
  }
  return positions;
}

}  // namespace

void seed(std::int64_t value) {
  const std::scoped_lock lock(shared().mutex);
  shared().generator = seeded(value);
}

Tensor random(const ShapeLike& size) { return drawn<double>(known(size), &Generator::fraction); }
Tensor standard_normal(const ShapeLike& size) { return drawn<double>(known(size), &Generator::gaussian); }

Tensor uniform(const ArrayLike& low, const ArrayLike& high, const SizeOptions& options) {
  return scaled(random, low.to_tensor(float64), high.to_tensor(float64) - low.to_tensor(float64), options);
}

Tensor normal(const ArrayLike& loc, const ArrayLike& scale, const SizeOptions& options) {
  const Tensor given = scale.to_tensor(float64);
  const Tensor spread = tf::checked(given, ~(given < 0), "normal: expected a scale of 0 or more");
  return scaled(standard_normal, loc.to_tensor(float64), spread, options);
}

Tensor randint(std::int64_t high, const RandintOptions& options) { return randint(0, high, options); }

Tensor randint(std::int64_t low, std::int64_t high, const RandintOptions& options) {
  const DType dtype = options.dtype;
  if (!is_integer(dtype) || low >= high || low < limits_of(dtype).min || high - 1 > limits_of(dtype).max)
    throw InvalidArgumentError("randint: expected low < high, in the range of an integer dtype, got ", low, ", ", high,
                               " and ", dtype);
  Generator::Bits bits{.width = std::min<unsigned>(32, 8 * size_of(dtype))};
  const std::uint64_t last = static_cast<std::uint64_t>(high - 1) - low;
  const auto draw = [&](Generator& generator) { return low + generator.up_to(last, bits); };
  return tf::cast(drawn<std::int64_t>(known(options.size), draw), dtype);
}

Tensor permutation(const ArrayLike& x) {
  const Tensor a = x.to_tensor();
  return members(a, shuffled_positions(population_size(a)));
}

void shuffle(Tensor& x) {
  if (x.rank() == 0) throw InvalidArgumentError("shuffle: expected at least one axis, got a scalar");
  x = permutation(x);
}

std::vector<Tensor> seeded_permutations(std::int64_t seed, const std::vector<std::int64_t>& sizes) {
  Generator generator = seeded(seed);
  std::vector<Tensor> orders;
  orders.reserve(sizes.size());
  for (const std::int64_t size : sizes) orders.push_back(shuffled_positions(size, generator));
  return orders;
}

Tensor choice(const ArrayLike& a, const ChoiceOptions& options) {
  const Tensor items = a.to_tensor();
  const std::int64_t population = population_size(items);
  const Shape shape = known(options.size);
  const std::int64_t count = shape.num_elements();
  if (items.rank() > 1 || (count > population && (!options.replace || population == 0)))
    throw InvalidArgumentError("choice: cannot take ", count, " from ", population, " items, which must be one vector");
  if (!options.p && options.replace)
    return members(items, randint(std::max<std::int64_t>(population, 1), {.size = shape}));
  if (!options.p) return members(items, tf::reshape(shuffled_positions(population)[slice(0, count)], shape));

  const auto weights = array(*options.p, {float64}).to_vector<double>();
  const long double tolerance = std::sqrt(limits_of(inexact_or_double(options.p->dtype())).epsilon);
  if (std::ssize(weights) != population || !std::ranges::all_of(weights, [](double p) { return p >= 0; }) ||
      std::abs(std::accumulate(weights.begin(), weights.end(), 0.0L) - 1) > tolerance)
    throw InvalidArgumentError("choice: expected p to hold ", population, " probabilities that sum to 1");
  return members(items, Tensor::copy_of(weighted_positions(weights, count, options.replace), shape));
}

}  // namespace tfcpp::np::random
