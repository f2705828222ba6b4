#pragma once

#include <optional>
#include <vector>

#include "tfcpp/core/devices.h"
#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp {

/// A failed check is an `InvalidArgumentError`: at once if ops are eager, and in program order in a traced function. In
/// a `Graph`, fetch the operation that a check returns, or make it a control dependency.
namespace debugging {

struct AssertOptions {
  std::string message{};
  /// How many elements of each tensor the error shows. -1 shows all.
  int summarize = 3;
  std::string name{};
};

/// `condition` is a bool scalar, and the error shows `data`.
Operation Assert(const Operand& condition, const std::vector<Tensor>& data, const AssertOptions& options = {});

// Each holds for every element, with broadcasting.
Operation assert_equal(const Operand& x, const Operand& y, const AssertOptions& options = {});
Operation assert_none_equal(const Operand& x, const Operand& y, const AssertOptions& options = {});
Operation assert_less(const Operand& x, const Operand& y, const AssertOptions& options = {});
Operation assert_less_equal(const Operand& x, const Operand& y, const AssertOptions& options = {});
Operation assert_greater(const Operand& x, const Operand& y, const AssertOptions& options = {});
Operation assert_greater_equal(const Operand& x, const Operand& y, const AssertOptions& options = {});
Operation assert_positive(const Operand& x, const AssertOptions& options = {});
Operation assert_negative(const Operand& x, const AssertOptions& options = {});
Operation assert_non_negative(const Operand& x, const AssertOptions& options = {});
Operation assert_non_positive(const Operand& x, const AssertOptions& options = {});

struct AssertNearOptions {
  /// Unset, each is ten times the dtype's epsilon.
  std::optional<Operand> rtol{};
  std::optional<Operand> atol{};
  std::string message{};
  int summarize = 3;
  std::string name{};
};
Operation assert_near(const Operand& x, const Operand& y, const AssertNearOptions& options = {});

struct MessageOptions {
  std::string message{};
  std::string name{};
};
// A rank that is already known is checked at once.
Operation assert_rank(const Tensor& x, int rank, const MessageOptions& options = {});
Operation assert_rank_at_least(const Tensor& x, int rank, const MessageOptions& options = {});
Operation assert_rank_in(const Tensor& x, const std::vector<int>& ranks, const MessageOptions& options = {});
Operation assert_scalar(const Tensor& tensor, const MessageOptions& options = {});

struct AssertTypeOptions {
  std::string message{};
};
void assert_type(const Tensor& tensor, DType tf_type, const AssertTypeOptions& options = {});
void assert_integer(const Tensor& x, const AssertTypeOptions& options = {});

// Each gives its input, and fails if that has a NaN or an infinity.
Tensor check_numerics(const Tensor& tensor, const std::string& message, const NameOptions& options = {});
Tensor assert_all_finite(const Tensor& x, const std::string& message, const NameOptions& options = {});

}  // namespace debugging

using debugging::Assert;
using debugging::assert_equal;
using debugging::assert_greater;
using debugging::assert_less;
using debugging::assert_rank;

struct PrintOptions {
  /// "stderr", "stdout", or "file://PATH" to append to a file.
  std::string output_stream = "stderr";
  /// How many elements to show at each end of each axis. -1 shows all.
  int summarize = 3;
  std::string sep = " ";
  std::string end = "\n";
  std::string name{};
};

namespace detail {

struct Printer {
  struct Item {
    Tensor tensor{};
    std::string text = "None";
  };

  template <class T>
  void add(const T& item) {
    if constexpr (std::same_as<T, PrintOptions>)
      options = item;
    else if constexpr (std::convertible_to<T, Tensor>)
      items.push_back({.tensor = item});
    else if constexpr (std::same_as<T, bool>)
      add(item ? "True" : "False");
    else
      items.push_back({.text = concat(item)});
  }
  Operation print() const;

  std::vector<Item> items;
  PrintOptions options;
};

}  // namespace detail

/// Prints tensors, variables and anything that streams, each time that the op runs. `PrintOptions{...}` may come last.
template <class... Items>
Operation print(const Items&... items) {
  detail::Printer printer;
  (printer.add(items), ...);
  return printer.print();
}

}  // namespace tfcpp
