#include "core/variable_storage.h"

namespace tfcpp {
namespace {

std::uint64_t next_version() {
  static constinit std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

VariableStorage::VariableStorage(TensorSpec spec, VariableTraits traits)
    : spec_(std::move(spec)), traits_(std::move(traits)), id_(next_version()) {}

const Buffer& VariableStorage::buffer() const {
  if (!is_initialized())
    throw FailedPreconditionError("Variable '", traits_.name,
                                  "' has no value in this session. Run its initializer first");
  if (restore_) {
    buffer_ = restore_();
    restore_ = nullptr;
  }
  return buffer_;
}

Tensor VariableStorage::read() const {
  const std::scoped_lock lock(mutex_);
  return {spec_.dtype, spec_.shape, buffer()};
}

void VariableStorage::assign(const Tensor& value) {
  check_assignable(value.spec());
  const std::scoped_lock lock(mutex_);
  replace(value.buffer());
}

void check_assignable(const std::string& name, const TensorSpec& spec, const TensorSpec& value) {
  if (value.dtype != spec.dtype || !value.shape.is_compatible_with(spec.shape)) {
    throw InvalidArgumentError("Variable '", name, "' holds ", spec, " and cannot take a value of ", value);
  }
}

void VariableStorage::replace(Buffer buffer) {
  buffer_ = std::move(buffer);
  restore_ = nullptr;
  version_ = next_version();
}

void VariableStorage::put_away(std::function<Buffer()> restore) {
  restore_ = std::move(restore);
  buffer_ = {};
}

}  // namespace tfcpp
