#include "numpy/promotion.h"

#include "ops/arguments.h"
#include "tfcpp/core/dtype_info.h"

namespace tfcpp::np {
namespace {

DType larger(DType a, DType b) { return size_of(a) < size_of(b) ? b : a; }

DType promote_integers(DType a, DType b) {
  if (is_unsigned(a) == is_unsigned(b)) return larger(a, b);
  const DType positive = is_unsigned(a) ? a : b;
  const DType holding_it = positive == uint8 ? int16 : positive == uint16 ? int32 : int64;
  return positive == uint64 ? float64 : larger(holding_it, is_unsigned(a) ? b : a);
}

/// The dtype in which a Python scalar meets an array.
DType with_scalar(DType array, DType scalar) {
  if (array == string || scalar == string) return promote_types(array, scalar);
  if (kind_of(scalar) <= kind_of(array)) return array;
  return is_complex(scalar) && is_floating(array) ? promote_types(array, complex64) : scalar;
}

}  // namespace

int kind_of(DType dtype) { return is_complex(dtype) ? 3 : is_floating(dtype) ? 2 : dtype == bool_ ? 0 : 1; }

DType smallest_inexact(DType dtype) {
  if (is_inexact(dtype)) return dtype;
  return size_of(dtype) == 1 ? float16 : size_of(dtype) == 2 ? float32 : float64;
}

DType inexact_or_double(DType dtype) { return is_inexact(dtype) ? dtype : float64; }

DType working_type(DType dtype) {
  if (dtype == uint32) return int64;
  if (!is_plain(dtype) || size_of(dtype) >= 4) return dtype;
  return is_floating(dtype) ? float32 : int32;
}

DType promote_types(DType a, DType b) {
  if (a == b) return a;
  if (!is_plain(a) || !is_plain(b)) throw InvalidArgumentError("No dtype holds both ", a, " and ", b);
  if (a == bool_ || b == bool_) return a == bool_ ? b : a;
  if (!is_inexact(a) && !is_inexact(b)) return promote_integers(a, b);
  if (is_floating(a) && is_floating(b) && size_of(a) == size_of(b)) return float32;  // float16 and bfloat16.
  if (!is_inexact(a)) std::swap(a, b);
  const DType real = larger(real_dtype(a), smallest_inexact(real_dtype(b)));
  if (!is_complex(a) && !is_complex(b)) return real;
  return real == float64 ? complex128 : complex64;
}

DType result_type(const ArrayLike& a, const ArrayLike& b) {
  if (a.is_python_scalar() == b.is_python_scalar()) return promote_types(a.dtype(), b.dtype());
  return a.is_python_scalar() ? with_scalar(b.dtype(), a.dtype()) : with_scalar(a.dtype(), b.dtype());
}

DType ArrayLike::dtype() const {
  if (!literal_) return tensor_.dtype();
  const DType natural = literal_->natural_dtype();
  if (natural == uint64 &&
      std::ranges::any_of(literal_->to_tensor().to_vector<std::uint64_t>(), [](auto n) { return n > INT64_MAX; }))
    return uint64;
  return is_complex(natural) ? complex128 : is_floating(natural) ? float64 : is_integer(natural) ? int64 : natural;
}

Tensor ArrayLike::to_tensor(DType dtype) const {
  const DType own = this->dtype();
  if (dtype == invalid) dtype = own;
  if ((own == string) != (dtype == string))
    throw InvalidArgumentError("Cannot cast ", own, " to ", dtype, ". Use tf::strings::to_number or as_string");
  if (!literal_) return tf::cast(tensor_, dtype);
  const bool converts = own != bool_ && kind_of(own) <= kind_of(dtype);
  return converts ? literal_->to_tensor(dtype) : tf::cast(literal_->to_tensor(own), dtype);
}

std::pair<Tensor, int> along(const Tensor& a, std::optional<int> axis) {
  if (!axis) return {tf::reshape(a, {-1}), 0};
  known_rank(a, "A NumPy function with an axis");
  return {a, a.shape().axis_index(*axis)};
}

Tensor with_trailing_axes(const Tensor& a, int count) {
  return count == 0 ? a : with_trailing_axes(tf::expand_dims(a, -1), count - 1);
}

}  // namespace tfcpp::np
