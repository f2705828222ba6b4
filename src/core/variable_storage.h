#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "tfcpp/core/tensor.h"

namespace tfcpp {

/// A variable's memory, held by its resource tensor. Its shape and dtype never change.
class VariableStorage : public Opaque {
 public:
  VariableStorage(const Tensor& initial_value, std::string name, bool trainable);

  /// The variable behind `handle`, or null if `handle` is any other tensor.
  static VariableStorage* of(const Tensor& handle) {
    return handle.dtype() == resource && !handle.is_symbolic() ? handle.buffer().object<VariableStorage>() : nullptr;
  }

  const TensorSpec& spec() const { return spec_; }
  const std::string& name() const { return name_; }
  bool trainable() const { return trainable_; }
  /// Never reused in the process, unlike an address.
  std::uint64_t id() const { return id_; }

  Tensor read() const;
  void assign(const Tensor& value);
  /// Throws unless a value with this shape and dtype may be assigned.
  void check_assignable(const TensorSpec& value) const;

  /// Guards the three functions below, for a read and a write that belong together.
  std::mutex& mutex() const { return mutex_; }
  const Buffer& buffer() const { return buffer_; }
  /// Names the present value. No other value of any variable has the same version, and none has version 0.
  std::uint64_t version() const { return version_; }
  void replace(Buffer buffer);

 private:
  TensorSpec spec_;
  std::string name_;
  bool trainable_;
  std::uint64_t id_;
  mutable std::mutex mutex_;
  Buffer buffer_;
  std::uint64_t version_;
};

}  // namespace tfcpp
