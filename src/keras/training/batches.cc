#include "keras/training/batches.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "keras/support/checks.h"
#include "keras/support/seeds.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::keras {
namespace {

std::int64_t count_samples(const Tensor& data, const std::string& what, const char* argument) {
  require_eager(what);
  if (!data.defined()) throw InvalidArgumentError(what, ": expected a tensor for ", argument, ", got an undefined one");
  if (data.rank() < 1)
    throw InvalidArgumentError(what, ": expected ", argument, " to have samples along its first axis, got a scalar");
  return data.shape()[0];
}

}  // namespace

void require_eager(const std::string& what) {
  if (!executing_eagerly())
    throw FailedPreconditionError(what, " cannot be traced. Inside tf::function, call the model itself");
}

Batches::Batches(const Tensor& x, std::int64_t batch_size, const std::string& what)
    : samples_{.x = x}, batch_size_(require_positive(batch_size, "batch_size")), end_(count_samples(x, what, "x")) {}

Batches::Batches(const Samples& samples, std::int64_t batch_size, const std::string& what)
    : Batches(samples.x, batch_size, what) {
  if (const std::int64_t targets = count_samples(samples.y, what, "y"); targets != end_)
    throw InvalidArgumentError(what, ": expected a target in y for each of the ", end_, " samples in x, got ", targets);
  if (end_ == 0) throw InvalidArgumentError(what, ": expected at least one sample, got x of shape ", samples.x.shape());
  samples_.y = samples.y;
}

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

void Batches::shuffle() {
  if (end_ > std::numeric_limits<std::int32_t>::max())
    throw InvalidArgumentError("fit: expected under 2^31 samples to shuffle, got ", end_, ". Pass {.shuffle = false}");
  order_.resize(end_ - begin_);
  std::iota(order_.begin(), order_.end(), static_cast<std::int32_t>(begin_));
  keras::shuffle(order_);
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
    return {gather(samples_.x, indices), gather(samples_.y, indices)};
  }
  if (size == samples_.x.shape()[0]) return samples_;
  const Index rows = slice(begin_ + offset, begin_ + offset + size);
  return {samples_.x[rows], samples_.y.defined() ? samples_.y[rows] : Tensor()};
}

}  // namespace tfcpp::keras
