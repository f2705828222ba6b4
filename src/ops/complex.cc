#include "tfcpp/ops/complex.h"

#include <numbers>

#include "ops/arguments.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {

Tensor complex(const Operand& real, const Operand& imag, const NameOptions& options) {
  const DType dtype = Operand::common_dtype(real, imag);
  return raw_ops::Complex(real.to_tensor(dtype), imag.to_tensor(dtype), {complex_dtype(dtype), options.name});
}

inline namespace math {

Tensor real(const Tensor& input, const NameOptions& options) {
  return is_complex(input.dtype()) ? raw_ops::Real(input, {real_dtype(input.dtype()), options.name}) : input;
}

Tensor imag(const Tensor& input, const NameOptions& options) {
  if (!is_complex(input.dtype())) return zeros_like(input, {.name = options.name});
  return raw_ops::Imag(input, {real_dtype(input.dtype()), options.name});
}

Tensor angle(const Tensor& input, const NameOptions& options) {
  if (!is_complex(input.dtype())) return where(input < 0, std::numbers::pi, zeros_like(input), options);
  return raw_ops::Angle(input, {real_dtype(input.dtype()), options.name});
}

Tensor conj(const Tensor& x, const NameOptions& options) {
  return is_complex(x.dtype()) ? raw_ops::Conj(x, options) : x;
}

}  // namespace math
}  // namespace tfcpp
