#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

namespace tfcpp {

/// Dimensions, given as numbers or as a tensor that computes them.
class Sizes {
 public:
  Sizes(std::initializer_list<std::int64_t> dims) : Sizes(std::vector(dims)) {}
  Sizes(const std::vector<std::int64_t>& dims);
  Sizes(const Shape& shape);
  Sizes(Tensor dims) : dims_(std::move(dims)) {}

  const Tensor& tensor() const { return dims_; }

 private:
  Tensor dims_;
};

struct ConstantOptions {
  DType dtype = invalid;
  /// A single value fills the shape; others are reshaped to it.
  std::optional<Shape> shape{};
  std::string name{};
};

/// From a number, a string or nested braces. As in Python, real numbers become float32.
Tensor constant(const Literal& value, const ConstantOptions& options = {});

namespace detail {
Tensor constant_from(const Tensor& values, const ConstantOptions& options);
}

/// From a vector, span or array, which keeps its element type as a NumPy array would.
template <std::ranges::sized_range Range>
  requires Element<std::ranges::range_value_t<Range>> && (!std::convertible_to<const Range&, Literal>)
Tensor constant(const Range& values, const ConstantOptions& options = {}) {
  return detail::constant_from(Tensor::copy_of(values), options);
}

struct DTypeOptions {
  /// Unset, it is float32 for a new tensor and the input's dtype otherwise.
  DType dtype = invalid;
  std::string name{};
};

Tensor zeros(const Sizes& shape, const DTypeOptions& options = {});
Tensor ones(const Sizes& shape, const DTypeOptions& options = {});
Tensor zeros_like(const Tensor& input, const DTypeOptions& options = {});
Tensor ones_like(const Tensor& input, const DTypeOptions& options = {});
Tensor fill(const Sizes& dims, const Operand& value, const NameOptions& options = {});

struct RangeOptions {
  Operand delta = 1;
  /// Unset, it is the widest of the arguments' dtypes.
  DType dtype = invalid;
  std::string name{};
};
Tensor range(const Operand& limit);
Tensor range(const Operand& start, const Operand& limit, const RangeOptions& options = {});

struct OneHotOptions {
  Operand on_value = 1;
  Operand off_value = 0;
  int axis = -1;
  DType dtype = float32;
  std::string name{};
};
Tensor one_hot(const Tensor& indices, std::int64_t depth, const OneHotOptions& options = {});

struct ShapeOptions {
  DType out_type = int32;
  std::string name{};
};
Tensor shape(const Tensor& input, const ShapeOptions& options = {});
Tensor size(const Tensor& input, const ShapeOptions& options = {});
Tensor rank(const Tensor& input, const NameOptions& options = {});

Tensor identity(const Tensor& input, const NameOptions& options = {});
Tensor stop_gradient(const Tensor& input, const NameOptions& options = {});
/// One dimension may be -1, for what the others leave.
Tensor reshape(const Tensor& tensor, const Sizes& shape, const NameOptions& options = {});
Tensor expand_dims(const Tensor& input, int axis, const NameOptions& options = {});
Tensor broadcast_to(const Tensor& input, const Sizes& shape, const NameOptions& options = {});
Tensor tile(const Tensor& input, const Sizes& multiples, const NameOptions& options = {});
Tensor concat(const std::vector<Tensor>& values, int axis, const NameOptions& options = {});
/// `x` where `condition` holds and `y` elsewhere, with broadcasting.
Tensor where(const Tensor& condition, const Operand& x, const Operand& y, const NameOptions& options = {});

struct SqueezeOptions {
  Axes axis{};
  std::string name{};
};
Tensor squeeze(const Tensor& input, const SqueezeOptions& options = {});

struct TransposeOptions {
  /// Unset, the axes are reversed.
  Axes perm{};
  bool conjugate = false;
  std::string name{};
};
Tensor transpose(const Tensor& a, const TransposeOptions& options = {});

struct AxisOptions {
  int axis = 0;
  std::string name{};
};
Tensor stack(const std::vector<Tensor>& values, const AxisOptions& options = {});
std::vector<Tensor> unstack(const Tensor& value, const AxisOptions& options = {});
Tensor gather(const Tensor& params, const Operand& indices, const AxisOptions& options = {});

}  // namespace tfcpp
