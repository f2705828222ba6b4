#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/sparse_tensor.h"
#include "tfcpp/ops/text.h"

namespace tfcpp {

struct PartitionOptions {
  bool validate = true;
};

struct RowCountOptions {
  /// Unset, it is the least that holds the values.
  std::optional<Operand> nrows{};
  bool validate = true;
};

/// A division of a sequence of values into rows. Its tensors are int64, unless it is made from an int32 tensor.
class RowPartition {
 public:
  static RowPartition from_row_splits(const Operand& row_splits, const PartitionOptions& options = {});
  static RowPartition from_row_lengths(const Operand& row_lengths, const PartitionOptions& options = {});
  static RowPartition from_value_rowids(const Operand& value_rowids, const RowCountOptions& options = {});

  /// Where each row starts, and then where the last one ends.
  const Tensor& row_splits() const { return row_splits_; }
  Tensor row_starts() const;
  Tensor row_limits() const;
  Tensor row_lengths() const;
  /// The row of each value.
  Tensor value_rowids() const;
  /// The position of each value in its row.
  Tensor offsets_in_rows() const;
  Tensor nrows() const;
  Tensor nvals() const;
  DType dtype() const { return row_splits_.dtype(); }

  auto components() { return std::tie(row_splits_); }
  auto components() const { return std::tie(row_splits_); }

 private:
  explicit RowPartition(Tensor row_splits) : row_splits_(std::move(row_splits)) {}

  Tensor row_splits_;
};

struct FromTensorOptions {
  /// How much of each row to keep.
  std::optional<Operand> lengths{};
  /// A value to drop from the end of each row.
  std::optional<Operand> padding{};
  int ragged_rank = 1;
};

struct ToTensorOptions {
  /// Unset, it is zero or the empty string.
  std::optional<Operand> default_value{};
  /// Axes are padded or cut to this. Where it is unknown, they are as long as their longest row.
  Shape shape = Shape::unknown();
  std::string name{};
};

class RaggedOrDense;

/// A tensor whose rows differ in length: flat values, and a partition for each ragged axis.
///
/// Where Python would give a plain tensor, as for a row of a ragged matrix, the result has `ragged_rank` 0 and converts
/// to `Tensor`.
class RaggedTensor {
 public:
  RaggedTensor() = default;
  /// With no ragged axis.
  explicit RaggedTensor(Tensor dense) : flat_values_(std::move(dense)) {}
  RaggedTensor(const RaggedOrDense& values, const RowPartition& rows, const PartitionOptions& options = {});

  static RaggedTensor from_row_splits(const RaggedOrDense& values, const Operand& row_splits,
                                      const PartitionOptions& options = {});
  static RaggedTensor from_row_lengths(const RaggedOrDense& values, const Operand& row_lengths,
                                       const PartitionOptions& options = {});
  static RaggedTensor from_row_starts(const RaggedOrDense& values, const Operand& row_starts,
                                      const PartitionOptions& options = {});
  static RaggedTensor from_row_limits(const RaggedOrDense& values, const Operand& row_limits,
                                      const PartitionOptions& options = {});
  static RaggedTensor from_value_rowids(const RaggedOrDense& values, const Operand& value_rowids,
                                        const RowCountOptions& options = {});
  static RaggedTensor from_uniform_row_length(const RaggedOrDense& values, const Operand& uniform_row_length,
                                              const RowCountOptions& options = {});
  static RaggedTensor from_tensor(const Tensor& tensor, const FromTensorOptions& options = {});
  /// From a sparse matrix whose rows have no gaps.
  static RaggedTensor from_sparse(const SparseTensor& st_input);

  DType dtype() const { return flat_values_.dtype(); }
  /// A ragged axis is unknown.
  Shape shape() const;
  int rank() const { return shape().rank(); }
  int ragged_rank() const { return static_cast<int>(partitions_.size()); }
  /// The rows joined end to end, which has one ragged axis less.
  RaggedTensor values() const;
  const Tensor& flat_values() const { return flat_values_; }
  /// The outermost partition.
  const RowPartition& row_partition() const;
  const Tensor& row_splits() const { return row_partition().row_splits(); }
  std::vector<Tensor> nested_row_splits() const;
  Tensor row_starts() const { return row_partition().row_starts(); }
  Tensor row_limits() const { return row_partition().row_limits(); }
  Tensor row_lengths() const { return row_partition().row_lengths(); }
  Tensor value_rowids() const { return row_partition().value_rowids(); }
  Tensor nrows() const;
  /// The shape of `to_tensor()`.
  Tensor bounding_shape() const;

  RaggedTensor with_values(const RaggedOrDense& new_values) const;
  RaggedTensor with_flat_values(const RaggedOrDense& new_values) const;
  /// Joins the axes from `outer_axis` to `inner_axis` into one.
  RaggedTensor merge_dims(int outer_axis, int inner_axis) const;

  Tensor to_tensor(const ToTensorOptions& options = {}) const;
  SparseTensor to_sparse() const;
  /// An error unless `ragged_rank` is 0.
  operator Tensor() const;

  /// As for a tensor, but a ragged axis takes a position only once the axes before it have taken one.
  RaggedTensor operator[](const Index& index) const { return subscript({index}); }
  template <std::convertible_to<Index>... Indices>
  RaggedTensor operator()(const Indices&... indices) const {
    return subscript({Index(indices)...});
  }
  RaggedTensor subscript(const std::vector<Index>& indices) const;

  auto components() { return std::tie(flat_values_, partitions_); }
  auto components() const { return std::tie(flat_values_, partitions_); }

 private:
  Tensor flat_values_;
  std::vector<RowPartition> partitions_;
};

/// An argument that is a ragged tensor, a tensor, a string, or braces of numbers or strings.
class RaggedOrDense : public RaggedTensor {
 public:
  RaggedOrDense(RaggedTensor ragged) : RaggedTensor(std::move(ragged)) {}
  template <std::convertible_to<Text> T>
    requires(!std::derived_from<T, RaggedTensor>)
  RaggedOrDense(const T& dense) : RaggedTensor(Text(dense).tensor()) {}
  RaggedOrDense(std::initializer_list<Literal> items) : RaggedTensor(Literal(items).to_tensor()) {}
};

/// Prints as Python does: `<tf.RaggedTensor [[1, 2], [3]]>`.
std::ostream& operator<<(std::ostream& out, const RaggedTensor& tensor);

namespace detail {

using BinaryOperator = Tensor (*)(const Operand&, const Operand&);
/// A dense operand broadcasts. Two ragged ones must have the same rows.
RaggedTensor elementwise(BinaryOperator op, const RaggedTensor& a, const RaggedTensor& b);

template <class A, class B>
concept EitherRagged = (std::derived_from<A, RaggedTensor> || std::derived_from<B, RaggedTensor>) &&
                       std::convertible_to<A, Operand> && std::convertible_to<B, Operand>;

template <class A, class B>
RaggedTensor elementwise(BinaryOperator op, const A& a, const B& b) {
  if constexpr (!std::derived_from<A, RaggedTensor>)
    return elementwise(op, RaggedTensor(Operand(a).to_tensor(b.dtype())), b);
  else if constexpr (!std::derived_from<B, RaggedTensor>)
    return elementwise(op, a, RaggedTensor(Operand(b).to_tensor(a.dtype())));
  else
    return elementwise(op, RaggedTensor(a), RaggedTensor(b));
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define TFCPP_RAGGED_OPERATOR(symbol)                         \
  template <class A, class B>                                 \
    requires detail::EitherRagged<A, B>                       \
  RaggedTensor operator symbol(const A& a, const B& b) {      \
    return detail::elementwise(tfcpp::operator symbol, a, b); \
  }
// NOLINTEND(bugprone-macro-parentheses)
TFCPP_RAGGED_OPERATOR(+)
TFCPP_RAGGED_OPERATOR(-)
TFCPP_RAGGED_OPERATOR(*)
TFCPP_RAGGED_OPERATOR(/)
TFCPP_RAGGED_OPERATOR(%)
TFCPP_RAGGED_OPERATOR(<)
TFCPP_RAGGED_OPERATOR(<=)
TFCPP_RAGGED_OPERATOR(>)
TFCPP_RAGGED_OPERATOR(>=)
TFCPP_RAGGED_OPERATOR(==)
TFCPP_RAGGED_OPERATOR(!=)
#undef TFCPP_RAGGED_OPERATOR

inline RaggedTensor operator-(const RaggedTensor& x) { return x.with_flat_values(-x.flat_values()); }

}  // namespace tfcpp
