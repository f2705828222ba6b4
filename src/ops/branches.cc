#include "ops/arguments.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/ops/branches_and_folds.h"
#include "tfcpp/ops/debugging.h"

namespace tfcpp {

Tensor detail::branch_position(const Tensor& index, std::size_t count, bool has_default) {
  if (count == 0) throw InvalidArgumentError("switch_case: expected at least one branch");
  const Tensor wanted = ensure_shape(as_int32(index), {});
  return where((wanted >= 0) & (wanted < count), wanted, has_default ? count : count - 1);
}

Tensor detail::first_true(const Flat& predicates, bool exclusive, bool has_default) {
  if (predicates.empty()) throw InvalidArgumentError("case_: expected at least one predicate and branch");
  const Tensor flags = ensure_shape(convert_to_tensor(stack(predicates), {.dtype = bool_}), {-1});
  const Tensor marks = cast(flags, int32);
  GraphElements checks;
  if (exclusive) checks.emplace_back(Assert(reduce_sum(marks) <= 1, {flags}, {"case_: several predicates hold", -1}));
  if (!has_default)
    checks.emplace_back(Assert(reduce_any(flags), {}, {"case_: no predicate holds, and there is no default"}));
  const Scope checked = control_dependencies(checks);
  return argmax(tfcpp::concat({marks, ones({1}, {int32})}, 0), {.output_type = int32});
}

}  // namespace tfcpp
