// Making, reading and replacing diagonals.
#include "ops/arguments.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

Tensor padding_for(const Tensor& x, const std::optional<Operand>& given) {
  return given ? given->to_tensor(x.dtype()) : zeros({}, {x.dtype()});
}

}  // namespace

inline namespace linalg {

Tensor eye(const Operand& num_rows, const EyeOptions& options) {
  const Tensor rows = as_int32(num_rows);
  const Tensor columns = options.num_columns ? as_int32(*options.num_columns) : rows;
  const Tensor matrix = cast(expand_dims(range(rows), 1) == range(columns), options.dtype);
  return broadcast_to(matrix, {options.batch_shape.tensor(), rows, columns}, {options.name});
}

Tensor diag(const Tensor& diagonal, const DiagOptions& options) {
  return raw_ops::MatrixDiagV3(diagonal, as_int32(options.k), as_int32(options.num_rows), as_int32(options.num_cols),
                               padding_for(diagonal, options.padding_value), {options.align.name(), options.name});
}

Tensor diag_part(const Tensor& input, const DiagPartOptions& options) {
  return raw_ops::MatrixDiagPartV3(input, as_int32(options.k), padding_for(input, options.padding_value),
                                   {options.align.name(), options.name});
}

Tensor set_diag(const Tensor& input, const Operand& diagonal, const SetDiagOptions& options) {
  return raw_ops::MatrixSetDiagV3(input, diagonal.to_tensor(input.dtype()), as_int32(options.k),
                                  {options.align.name(), options.name});
}

Tensor band_part(const Tensor& input, const Operand& num_lower, const Operand& num_upper, const NameOptions& options) {
  return raw_ops::MatrixBandPart(input, as_int32(num_lower), as_int32(num_upper), options);
}

Tensor tensor_diag(const Tensor& diagonal, const NameOptions& options) { return raw_ops::Diag(diagonal, options); }
Tensor tensor_diag_part(const Tensor& input, const NameOptions& options) { return raw_ops::DiagPart(input, options); }
Tensor trace(const Tensor& x, const NameOptions& options) {
  return reduce_sum(diag_part(x), {.axis = -1, .name = options.name});
}

}  // namespace linalg
}  // namespace tfcpp
