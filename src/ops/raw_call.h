#pragma once

#include <vector>

#include "core/op_def.h"
#include "ops/borrowed_tensors.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp::raw_ops {

/// An op's outputs, handed out in the order of its schema.
class RawResults {
 public:
  RawResults(Tensors outputs, SmallVector<std::size_t, 2> list_lengths)
      : outputs_(std::move(outputs)), list_lengths_(std::move(list_lengths)) {}
  ~RawResults();

  Tensor tensor();
  std::vector<Tensor> list();

 private:
  Tensors outputs_;
  SmallVector<std::size_t, 2> list_lengths_;
  std::size_t next_ = 0;
  std::size_t next_list_ = 0;
};

/// Collects the arguments of a generated function. It is all out of line, since some 1,400 functions use it.
class RawCall {
 public:
  explicit RawCall(int op_index);
  ~RawCall();

  /// Inputs come in the order of the schema, and must outlive the call.
  RawCall& input(const Tensor& tensor);
  RawCall& input(const std::vector<Tensor>& list);

  template <class T>
  [[gnu::noinline]] RawCall& attr(int index, const T& value) {
    if constexpr (std::same_as<T, Tensor>) {
      if (!value.defined()) return *this;
    }
    // Most calls leave these alone, and setting them is much of a small op's time.
    if constexpr (std::same_as<T, bool> || std::same_as<T, std::string>) {
      if (const T* usual = op_.attrs[index].default_value.template get_if<T>(); usual != nullptr && *usual == value)
        return *this;
    }
    attrs_.set(op_.attrs[index].name, value);
    return *this;
  }

  RawResults run(const std::string& name);
  /// For an op without outputs. The result is undefined if it ran eagerly.
  Operation run_for_effect(const std::string& name);

 private:
  const OpDef& op_;
  BorrowedTensors inputs_;
  Attrs attrs_;
  std::size_t next_arg_ = 0;
};

}  // namespace tfcpp::raw_ops
