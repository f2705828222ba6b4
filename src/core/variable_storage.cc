#include "core/variable_storage.h"

namespace tfcpp {
namespace {

std::uint64_t next_version() {
  static constinit std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

VariableStorage::VariableStorage(const Tensor& initial_value, std::string name, bool trainable)
    : spec_(initial_value.spec()),
      name_(std::move(name)),
      trainable_(trainable),
      id_(next_version()),
      buffer_(initial_value.buffer()),
      version_(id_) {}

Tensor VariableStorage::read() const {
  const std::scoped_lock lock(mutex_);
  return {spec_.dtype, spec_.shape, buffer_};
}

void VariableStorage::assign(const Tensor& value) {
  check_assignable(value.spec());
  const std::scoped_lock lock(mutex_);
  replace(value.buffer());
}

void VariableStorage::check_assignable(const TensorSpec& value) const {
  if (value.dtype != spec_.dtype || !value.shape.is_compatible_with(spec_.shape)) {
    throw InvalidArgumentError("Variable '", name_, "' holds ", spec_, " and cannot take a value of ", value);
  }
}

void VariableStorage::replace(Buffer buffer) {
  buffer_ = std::move(buffer);
  version_ = next_version();
}

}  // namespace tfcpp
