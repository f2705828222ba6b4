#include "keras/training/batches.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

#include "keras/support/checks.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

template <class Function>
Samples map_samples(const Samples& samples, Function function) {
  return {samples.x.map(function), samples.y.map(function), samples.sample_weight.map(function)};
}

}  // namespace

void require_eager(const std::string& what) {
  if (!executing_eagerly())
    throw FailedPreconditionError(what, " cannot be traced. Inside tf::function, call the model itself");
}

std::int64_t count_samples(const Samples& samples, const std::string& what) {
  require_eager(what);
  if (samples.x.empty()) throw InvalidArgumentError(what, ": expected a tensor for x, got none");
  std::optional<std::int64_t> count;
  const auto check = [&](const Tensors& tensors, const char* name) {
    for (const Tensor& tensor : tensors) {
      if (!tensor.defined())
        throw InvalidArgumentError(what, ": expected a tensor for ", name, ", got an undefined one");
      if (tensor.rank() < 1)
        throw InvalidArgumentError(what, ": expected ", name, " to have samples along its first axis, got a scalar");
      if (count && count != tensor.shape()[0]) {
        throw InvalidArgumentError(what, ": expected a row of ", name, " for each of the ", *count,
                                   " samples in x, got ", tensor.shape()[0]);
      }
      count = tensor.shape()[0];
    }
  };
  check(samples.x, "x");
  check(samples.y, "y");
  check(samples.sample_weight, "sample_weight");
  return count.value_or(0);
}

Samples weigh_classes(Samples batch, const ClassWeight& weights) {
  if (weights.empty()) return batch;
  if (!batch.sample_weight.empty()) throw InvalidArgumentError("Expected class_weight or sample_weight, got both");
  if (batch.y.size() != 1)
    throw InvalidArgumentError("class_weight needs one target, got ", batch.y.size(), ". Use sample_weight");
  Tensor classes = cast(batch.y[0], float64);
  if (classes.rank() > 1)
    classes = classes.shape()[-1] == 1 ? squeeze(classes, {.axis = -1}) : argmax(classes, {.axis = -1});
  std::vector<double> values;
  values.reserve(classes.size());
  for (const auto label : cast(round(classes), int64).to_vector<std::int64_t>())
    values.push_back(weights.contains(label) ? weights.at(label) : 1);
  batch.sample_weight = reshape(cast(Tensor::copy_of(values), float32), classes.shape());
  return batch;
}

Batches::Batches(Samples samples, const std::string& what)
    : samples_(std::move(samples)), end_(count_samples(samples_, what)) {}

Batches Batches::split_off(double fraction) {
  const std::int64_t size = end_ - begin_;
  const auto kept = static_cast<std::int64_t>(static_cast<double>(size) * (1 - fraction));
  if (kept == 0 || kept == size) {
    throw InvalidArgumentError("fit: a validation_split of ", fraction, " leaves ", kept, " of ", size,
                               " samples to train on, but both parts need some. Change it, or pass more samples");
  }
  Batches rest = *this;
  end_ = rest.begin_ = begin_ + kept;
  return rest;
}

void Batches::set_batch_size(std::optional<std::int64_t> size, std::optional<std::int64_t> steps) {
  if (size)
    batch_size_ = require_positive(*size, "batch_size");
  else if (steps && *steps > 0)
    batch_size_ = 1 + std::max<std::int64_t>(end_ - begin_ - 1, 0) / *steps;
}

void Batches::shuffle(std::uint64_t seed) {
  if (end_ > std::numeric_limits<std::int32_t>::max())
    throw InvalidArgumentError("fit: expected under 2^31 samples to shuffle, got ", end_, ". Pass {.shuffle = false}");
  order_.resize(end_ - begin_);
  std::iota(order_.begin(), order_.end(), static_cast<std::int32_t>(begin_));
  std::ranges::shuffle(order_, std::mt19937_64(seed));
}

std::int64_t Batches::count() const {
  // No samples make one empty batch, from which a prediction gets its shape.
  return 1 + std::max<std::int64_t>(end_ - begin_ - 1, 0) / batch_size_;
}

Samples Batches::operator[](std::int64_t batch) const {
  const std::int64_t offset = batch * batch_size_;
  const std::int64_t size = std::min(batch_size_, end_ - begin_ - offset);
  if (!order_.empty()) {
    const Tensor indices = Tensor::copy_of(std::span(order_).subspan(offset, size));
    return map_samples(samples_, [&](const Tensor& all) { return gather(all, indices); });
  }
  if (size == samples_.x[0].shape()[0]) return samples_;
  const Index rows = slice(begin_ + offset, begin_ + offset + size);
  return map_samples(samples_, [&](const Tensor& all) { return all[rows]; });
}

}  // namespace tfcpp::keras
