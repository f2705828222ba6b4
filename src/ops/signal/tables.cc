// Windows and the mel matrix. They are worked out at once, in float64, and are constants in a graph.
#include <cmath>
#include <numbers>
#include <numeric>

#include "tfcpp/ops/signal.h"

namespace tfcpp::signal {
namespace {

using std::numbers::pi;

/// A float64 vector of `formula` at 0, 1, and so on.
template <class Formula>
Tensor tabulate(std::int64_t length, Formula formula) {
  if (length < 0) throw InvalidArgumentError("Expected a window_length that is not negative, got ", length);
  Tensor table = Tensor::uninitialized(float64, {length});
  const auto values = table.mutable_values<double>();
  for (std::int64_t i = 0; i < length; ++i) values[i] = formula(i);
  return table;
}

Tensor as_constant(const Tensor& table, DType dtype, const std::string& name) {
  if (!is_floating(dtype)) throw InvalidArgumentError("Expected a floating-point dtype, got ", dtype);
  return constant(table.values<double>(), {dtype, table.shape(), name});
}

Tensor raised_cosine(std::int64_t length, double level, const CosineWindowOptions& options) {
  // As in TensorFlow, a window of odd length is symmetric even when it is to be periodic.
  const std::int64_t period = options.periodic && length % 2 == 0 ? length : length - 1;
  const auto height = [&](double i) { return length == 1 ? 1 : level - (1 - level) * std::cos(2 * pi * i / period); };
  return as_constant(tabulate(length, height), options.dtype, options.name);
}

Tensor kaiser(std::int64_t length, double beta) {
  constexpr double kLargestBeta = 700;  // The Bessel function overflows soon after.
  if (!(beta >= 0 && beta <= kLargestBeta))
    throw InvalidArgumentError("Expected a beta from 0 to ", kLargestBeta, ", got ", beta);
  const double peak = std::cyl_bessel_i(0, beta);
  return tabulate(length, [&](double i) {
    const double offset = length == 1 ? 0 : 2 * i / (length - 1) - 1;
    return std::cyl_bessel_i(0, beta * std::sqrt(1 - offset * offset)) / peak;
  });
}

double mel_of(double hertz) { return 1127 * std::log1p(hertz / 700); }

}  // namespace

Tensor hann_window(std::int64_t window_length, const CosineWindowOptions& options) {
  return raised_cosine(window_length, 0.5, options);
}

Tensor hamming_window(std::int64_t window_length, const CosineWindowOptions& options) {
  return raised_cosine(window_length, 0.54, options);
}

Tensor vorbis_window(std::int64_t window_length, const DTypeOptions& options) {
  const auto height = [&](double i) {
    return std::sin(pi / 2 * std::pow(std::sin(pi * (i + 0.5) / window_length), 2));
  };
  return as_constant(tabulate(window_length, height), options.dtype == invalid ? float32 : options.dtype, options.name);
}

Tensor kaiser_window(std::int64_t window_length, const KaiserWindowOptions& options) {
  return as_constant(kaiser(window_length, options.beta), options.dtype, options.name);
}

Tensor kaiser_bessel_derived_window(std::int64_t window_length, const KaiserWindowOptions& options) {
  const std::int64_t middle = window_length >> 1;
  auto sums = kaiser(middle + 1, options.beta).to_vector<double>();
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const auto height = [&](std::int64_t i) { return std::sqrt(sums[std::min(i, 2 * middle - 1 - i)] / sums.back()); };
  return as_constant(tabulate(2 * middle, height), options.dtype, options.name);
}

Tensor linear_to_mel_weight_matrix(const MelOptions& options) {
  const std::int64_t bands = options.num_mel_bins;
  const std::int64_t bins = options.num_spectrogram_bins;
  const double nyquist = options.sample_rate / 2;
  if (bands < 1 || bins < 1)
    throw InvalidArgumentError("Expected positive num_mel_bins and num_spectrogram_bins, got ", bands, " and ", bins);
  if (!(0 <= options.lower_edge_hertz && options.lower_edge_hertz < options.upper_edge_hertz &&
        options.upper_edge_hertz <= nyquist)) {
    throw InvalidArgumentError("Expected 0 <= lower_edge_hertz < upper_edge_hertz <= sample_rate / 2, got ",
                               options.lower_edge_hertz, ", ", options.upper_edge_hertz, " and ", nyquist);
  }
  // The bands are triangles, evenly spaced in mel, each reaching to the peaks of its neighbours.
  const double lowest = mel_of(options.lower_edge_hertz);
  const double spacing = (mel_of(options.upper_edge_hertz) - lowest) / (bands + 1);
  const Shape shape{bins, bands};
  const Tensor weights = tabulate(shape.num_elements(), [&](std::int64_t i) {
    const std::int64_t bin = i / bands;
    const double position = (mel_of(bin == 0 ? 0 : nyquist * bin / (bins - 1)) - lowest) / spacing;
    return std::max(0.0, 1 - std::abs(position - (i % bands + 1)));
  });
  return as_constant(Tensor(float64, shape, weights.buffer()), options.dtype, options.name);
}

}  // namespace tfcpp::signal
