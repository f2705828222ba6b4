#pragma once

#include <limits>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/ops/array.h"

/// NumPy's functions on tensors, with NumPy 2's dtypes and defaults.
namespace tfcpp::np {

using ndarray = Tensor;
using enum DType;
using tfcpp::newaxis;

inline constexpr double e = std::numbers::e;
inline constexpr double euler_gamma = std::numbers::egamma;
inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double pi = std::numbers::pi;

/// An argument: a tensor, a variable, a range of elements, a number, a string, or nested braces.
/// Numbers are int64 and float64, as Python's are. A lone one gives way to an array of its kind.
class ArrayLike {
 public:
  template <class T>
    requires std::convertible_to<const T&, Tensor>
  ArrayLike(const T& tensor) : tensor_(tensor) {}  // NOLINT(modernize-pass-by-value): not every `T` can be copied.
  template <class T>
    requires std::convertible_to<const T&, Literal>
  ArrayLike(const T& scalar) : literal_(scalar), is_scalar_(true) {}
  ArrayLike(std::initializer_list<Literal> items) : literal_(Literal(items)) {}
  template <std::ranges::sized_range Range>
    requires Element<std::ranges::range_value_t<Range>> && (!std::convertible_to<const Range&, Literal>)
  ArrayLike(const Range& values) : tensor_(Tensor::copy_of(values)) {}

  DType dtype() const;
  bool is_python_scalar() const { return is_scalar_; }
  /// Cast to `dtype`, if that is given. A literal integer must fit.
  Tensor to_tensor(DType dtype = invalid) const;

 private:
  Tensor tensor_;
  std::optional<Literal> literal_;
  bool is_scalar_ = false;
};

/// One size, or several.
struct ShapeLike : Sizes {
  using Sizes::Sizes;
  ShapeLike() = default;
  template <std::integral T>
  ShapeLike(T size) : Sizes(Shape{static_cast<std::int64_t>(size)}) {}
};

/// The smallest dtype that holds the values of both.
DType promote_types(DType a, DType b);
/// The dtype in which arguments meet.
DType result_type(const ArrayLike& a, const ArrayLike& b);

struct DTypeOptions {
  /// Unset, it is float64 for a new array, and otherwise follows from the arguments.
  DType dtype = invalid;
};

/// A tensor with values. A graph's tensor is evaluated in the default session.
Tensor array(const ArrayLike& object, const DTypeOptions& options = {});
/// The same, but a symbolic tensor stays so.
Tensor asarray(const ArrayLike& a, const DTypeOptions& options = {});
Tensor astype(const ArrayLike& x, DType dtype);
int ndim(const ArrayLike& a);
/// The elements' bytes, in row-major order.
std::string tobytes(const ArrayLike& a);

struct FromBufferOptions {
  DType dtype = float64;
  /// How many elements, or -1 for all.
  std::int64_t count = -1;
  /// In bytes.
  std::int64_t offset = 0;
};
/// A copy of the bytes.
Tensor frombuffer(std::span<const std::byte> buffer, const FromBufferOptions& options = {});
Tensor frombuffer(std::string_view buffer, const FromBufferOptions& options = {});

Tensor zeros(const ShapeLike& shape, const DTypeOptions& options = {});
Tensor ones(const ShapeLike& shape, const DTypeOptions& options = {});
/// It holds zeros.
Tensor empty(const ShapeLike& shape, const DTypeOptions& options = {});
Tensor full(const ShapeLike& shape, const ArrayLike& fill_value, const DTypeOptions& options = {});
Tensor zeros_like(const ArrayLike& a, const DTypeOptions& options = {});
Tensor ones_like(const ArrayLike& a, const DTypeOptions& options = {});
Tensor empty_like(const ArrayLike& a, const DTypeOptions& options = {});
Tensor full_like(const ArrayLike& a, const ArrayLike& fill_value, const DTypeOptions& options = {});

Tensor arange(const ArrayLike& stop, const DTypeOptions& options = {});
Tensor arange(const ArrayLike& start, const ArrayLike& stop, const DTypeOptions& options = {});
Tensor arange(const ArrayLike& start, const ArrayLike& stop, const ArrayLike& step, const DTypeOptions& options = {});

struct LinspaceOptions {
  bool endpoint = true;
  DType dtype = invalid;
};
Tensor linspace(const ArrayLike& start, const ArrayLike& stop, std::int64_t num = 50,
                const LinspaceOptions& options = {});

struct EyeOptions {
  /// The columns. Unset, it is square.
  std::optional<std::int64_t> M{};
  /// How far above the main diagonal the ones are.
  std::int64_t k = 0;
  DType dtype = float64;
};
Tensor eye(std::int64_t N, const EyeOptions& options = {});
Tensor identity(std::int64_t n, const DTypeOptions& options = {});

struct DiagonalOptions {
  std::int64_t k = 0;
};
/// A vector as a matrix's diagonal, or a matrix's diagonal as a vector.
Tensor diag(const ArrayLike& v, const DiagonalOptions& options = {});
Tensor tril(const ArrayLike& m, const DiagonalOptions& options = {});
Tensor triu(const ArrayLike& m, const DiagonalOptions& options = {});

struct MeshgridOptions {
  /// Whether each result keeps a size of 1 on the others' axes.
  bool sparse = false;
  /// "xy" or "ij".
  std::string indexing = "xy";
};
std::vector<Tensor> meshgrid(const std::vector<ArrayLike>& xi, const MeshgridOptions& options = {});

// The options of functions along one axis. Unset, the axis is that of the flattened array.
struct FlatAxisOptions {
  std::optional<int> axis{};
};
struct FirstAxisOptions {
  int axis = 0;
};
struct LastAxisOptions {
  std::optional<int> axis = -1;
};

}  // namespace tfcpp::np
