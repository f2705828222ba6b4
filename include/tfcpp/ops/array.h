#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

namespace tfcpp {

/// Dimensions, given as numbers or as a tensor that computes them. Braces may mix the two: `{tf::shape(x)[0], -1}`.
class Sizes {
 public:
  /// A number, a scalar tensor, or a vector tensor that stands for several dimensions.
  struct Part {
    template <std::integral T>
    Part(T size) : tensor(Literal(size).to_tensor(std::in_range<std::int32_t>(size) ? int32 : int64)) {}
    Part(Tensor sizes) : tensor(std::move(sizes)) {}
    Tensor tensor;
  };

  Sizes() : Sizes(Shape()) {}
  Sizes(std::initializer_list<std::int64_t> dims);
  Sizes(std::initializer_list<Part> parts);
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

struct ConvertOptions {
  /// A tensor must already have it.
  DType dtype = invalid;
  /// The dtype that a literal takes if it can.
  DType dtype_hint = invalid;
  std::string name{};
};
/// A tensor as it is, a variable's value, or a literal as a constant.
Tensor convert_to_tensor(const Operand& value, const ConvertOptions& options = {});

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
Tensor range(const Operand& limit, const RangeOptions& options = {});
Tensor range(const Operand& start, const Operand& limit, const RangeOptions& options = {});

struct OneHotOptions {
  /// Unset, they are 1 and 0.
  std::optional<Operand> on_value{};
  std::optional<Operand> off_value{};
  int axis = -1;
  /// Unset, it is that of the values, or else float32.
  DType dtype = invalid;
  std::string name{};
};
Tensor one_hot(const Tensor& indices, const Operand& depth, const OneHotOptions& options = {});

struct ShapeOptions {
  DType out_type = int32;
  std::string name{};
};
Tensor shape(const Tensor& input, const ShapeOptions& options = {});
std::vector<Tensor> shape_n(const std::vector<Tensor>& input, const ShapeOptions& options = {});
Tensor size(const Tensor& input, const ShapeOptions& options = {});
Tensor rank(const Tensor& input, const NameOptions& options = {});
Tensor broadcast_dynamic_shape(const Sizes& shape_x, const Sizes& shape_y, const NameOptions& options = {});
/// `x`, after checking its shape: now as far as it is known, and again when it is computed.
Tensor ensure_shape(const Tensor& x, const Shape& shape, const NameOptions& options = {});

Tensor identity(const Tensor& input, const NameOptions& options = {});
std::vector<Tensor> identity_n(const std::vector<Tensor>& input, const NameOptions& options = {});
Tensor stop_gradient(const Tensor& input, const NameOptions& options = {});
/// One dimension may be -1, for what the others leave.
Tensor reshape(const Tensor& tensor, const Sizes& shape, const NameOptions& options = {});
Tensor expand_dims(const Tensor& input, int axis, const NameOptions& options = {});
Tensor broadcast_to(const Tensor& input, const Sizes& shape, const NameOptions& options = {});
Tensor tile(const Tensor& input, const Sizes& multiples, const NameOptions& options = {});
Tensor concat(const std::vector<Tensor>& values, int axis, const NameOptions& options = {});
/// `x` where `condition` holds and `y` elsewhere, with broadcasting.
Tensor where(const Tensor& condition, const Operand& x, const Operand& y, const NameOptions& options = {});
/// The coordinates of the true or nonzero elements, one to a row.
Tensor where(const Tensor& condition);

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
/// `num` values from `start` to `stop` inclusive, evenly spaced along a new axis. Integers give float64.
Tensor linspace(const Operand& start, const Operand& stop, const Operand& num, const AxisOptions& options = {});

struct UnstackOptions {
  /// The size of the axis, where the shape does not tell.
  std::optional<std::int64_t> num{};
  int axis = 0;
  std::string name{};
};
std::vector<Tensor> unstack(const Tensor& value, const UnstackOptions& options = {});

struct GatherOptions {
  /// Unset, it is the first axis after the batch's.
  std::optional<int> axis{};
  /// How many leading axes `params` and `indices` share.
  int batch_dims = 0;
  std::string name{};
};
Tensor gather(const Tensor& params, const Operand& indices, const GatherOptions& options = {});

}  // namespace tfcpp
