#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

#include "tfcpp/core/tensor.h"

namespace tfcpp {

/// What a variable was declared as, whether it is eager or in a graph.
struct VariableTraits {
  std::string name;
  bool trainable = false;
  std::uint8_t synchronization = 0;
  std::uint8_t aggregation = 0;
};

/// Throws unless the variable `name`, which holds `spec`, may be given such a `value`.
void check_assignable(const std::string& name, const TensorSpec& spec, const TensorSpec& value);

/// A variable's memory, held by its resource tensor. Its shape and dtype never change.
class VariableStorage : public Opaque {
 public:
  /// It has no value until it is assigned one.
  VariableStorage(TensorSpec spec, VariableTraits traits);

  /// The variable behind `handle`, or null if `handle` is any other tensor.
  static VariableStorage* of(const Tensor& handle) {
    return handle.dtype() == resource && !handle.is_symbolic() ? handle.buffer().object<VariableStorage>() : nullptr;
  }

  const TensorSpec& spec() const { return spec_; }
  const VariableTraits& traits() const { return traits_; }
  /// Never reused in the process, unlike an address.
  std::uint64_t id() const { return id_; }

  Tensor read() const;
  void assign(const Tensor& value);
  void check_assignable(const TensorSpec& value) const { tfcpp::check_assignable(traits_.name, spec_, value); }

  /// Guards the functions below, for a read and a write that belong together.
  std::mutex& mutex() const { return mutex_; }
  bool is_initialized() const { return version_ != 0; }
  /// Throws if it has no value.
  const Buffer& buffer() const;
  /// Names the present value. No other value of any variable has the same version, and none has version 0.
  std::uint64_t version() const { return version_; }
  void replace(Buffer buffer);
  /// Frees its memory because the value is kept in another form, from which `restore` makes it again if it is needed.
  void put_away(std::function<Buffer()> restore);

 private:
  TensorSpec spec_;
  VariableTraits traits_;
  std::uint64_t id_;
  mutable std::mutex mutex_;
  mutable Buffer buffer_;
  mutable std::function<Buffer()> restore_;
  std::uint64_t version_ = 0;
};

}  // namespace tfcpp
