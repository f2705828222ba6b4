#include "tfcpp/ops/debugging.h"

#include "ops/arguments.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

using debugging::AssertOptions;
using debugging::MessageOptions;
using Comparison = Tensor (*)(const Operand&, const Operand&, const NameOptions&);

Tensor text(const std::string& words) { return Literal(words).to_tensor(); }

std::string lead_in(const std::string& message) { return message.empty() ? "" : message + ": "; }

Operation assert_all(const Tensor& holds, const std::string& condition, const Tensor& x, const Tensor& y,
                     const AssertOptions& options) {
  std::vector<Tensor> data{text("Expected " + condition + " for every element"), text("x ="), x};
  if (y.defined()) data.insert(data.end(), {text("y ="), y});
  return Assert(reduce_all(holds), data, options);
}

Operation assert_order(Comparison compare, const char* symbol, const Operand& x, const Operand& y,
                       const AssertOptions& options) {
  const DType dtype = Operand::common_dtype(x, y);
  return assert_all(compare(x, y, {}), detail::concat("x ", symbol, " y"), x.to_tensor(dtype), y.to_tensor(dtype),
                    options);
}

Operation assert_sign(Comparison compare, const char* symbol, const Operand& x, const AssertOptions& options) {
  return assert_all(compare(x, 0, {}), detail::concat("x ", symbol, " 0"), x.to_tensor(), {}, options);
}

Operation assert_rank_is(const std::function<Tensor(const Tensor&)>& fits, const std::string& wanted, const Tensor& x,
                         const MessageOptions& options) {
  const std::string complaint = lead_in(options.message) + "Expected rank " + wanted + ", got shape ";
  const Tensor verdict = fits(rank(x));
  if (!x.shape().has_rank())
    return Assert(verdict, {text(complaint), shape(x)}, {.summarize = -1, .name = options.name});
  if (!get_static_value(verdict).item<bool>()) throw InvalidArgumentError(complaint, x.shape());
  return no_op({options.name});
}

}  // namespace

namespace debugging {

Operation Assert(const Operand& condition, const std::vector<Tensor>& data, const AssertOptions& options) {
  const Tensor flag = condition.to_tensor();
  if (executing_eagerly() && flag.spec() == TensorSpec{{}, bool_} && flag.item<bool>()) return {};
  std::vector<Tensor> shown = data;
  if (!options.message.empty() || shown.empty()) shown.insert(shown.begin(), text(options.message));
  return raw_ops::Assert(flag, shown,
                         {options.summarize < 0 ? INT32_MAX : std::max(options.summarize, 1), options.name});
}

Operation assert_equal(const Operand& x, const Operand& y, const AssertOptions& options) {
  return assert_order(equal, "==", x, y, options);
}
Operation assert_none_equal(const Operand& x, const Operand& y, const AssertOptions& options) {
  return assert_order(not_equal, "!=", x, y, options);
}
Operation assert_less(const Operand& x, const Operand& y, const AssertOptions& options) {
  return assert_order(less, "<", x, y, options);
}
Operation assert_less_equal(const Operand& x, const Operand& y, const AssertOptions& options) {
  return assert_order(less_equal, "<=", x, y, options);
}
Operation assert_greater(const Operand& x, const Operand& y, const AssertOptions& options) {
  return assert_order(greater, ">", x, y, options);
}
Operation assert_greater_equal(const Operand& x, const Operand& y, const AssertOptions& options) {
  return assert_order(greater_equal, ">=", x, y, options);
}
Operation assert_positive(const Operand& x, const AssertOptions& options) {
  return assert_sign(greater, ">", x, options);
}
Operation assert_negative(const Operand& x, const AssertOptions& options) { return assert_sign(less, "<", x, options); }
Operation assert_non_negative(const Operand& x, const AssertOptions& options) {
  return assert_sign(greater_equal, ">=", x, options);
}
Operation assert_non_positive(const Operand& x, const AssertOptions& options) {
  return assert_sign(less_equal, "<=", x, options);
}

Operation assert_near(const Operand& x, const Operand& y, const AssertNearOptions& options) {
  const DType dtype = Operand::common_dtype(x, y);
  const DType real = real_dtype(dtype);
  if (!is_floating(real)) throw InvalidArgumentError("assert_near: expected real or complex numbers, got ", dtype);
  const Operand usual = 10 * limits_of(real).epsilon;
  const Tensor target = y.to_tensor(dtype);
  const Tensor bound = options.atol.value_or(usual) + options.rtol.value_or(usual) * abs(target);
  return assert_all(abs(x - target) <= bound, "x near y", x.to_tensor(dtype), target,
                    {options.message, options.summarize, options.name});
}

Operation assert_rank(const Tensor& x, int rank, const MessageOptions& options) {
  return assert_rank_in(x, {rank}, options);
}
Operation assert_scalar(const Tensor& tensor, const MessageOptions& options) { return assert_rank(tensor, 0, options); }

Operation assert_rank_at_least(const Tensor& x, int rank, const MessageOptions& options) {
  return assert_rank_is([&](const Tensor& actual) { return actual >= rank; }, detail::concat(rank, " or more"), x,
                        options);
}

Operation assert_rank_in(const Tensor& x, const std::vector<int>& ranks, const MessageOptions& options) {
  const auto fits = [&](const Tensor& actual) { return reduce_any(actual == Tensor::copy_of(ranks)); };
  return assert_rank_is(fits, detail::join(ranks, " or "), x, options);
}

void assert_type(const Tensor& tensor, DType tf_type, const AssertTypeOptions& options) {
  if (tensor.dtype() != tf_type)
    throw InvalidArgumentError(lead_in(options.message), "Expected ", tf_type, ", got ", tensor.dtype());
}

void assert_integer(const Tensor& x, const AssertTypeOptions& options) {
  if (!is_integer(x.dtype()))
    throw InvalidArgumentError(lead_in(options.message), "Expected integers, got ", x.dtype());
}

Tensor check_numerics(const Tensor& tensor, const std::string& message, const NameOptions& options) {
  return raw_ops::CheckNumerics(tensor, message, options);
}
Tensor assert_all_finite(const Tensor& x, const std::string& message, const NameOptions& options) {
  return check_numerics(x, message, options);
}

}  // namespace debugging

Operation detail::Printer::print() const {
  std::vector<Tensor> texts(items.size());
  std::ranges::transform(items, texts.begin(), [&](const Item& item) {
    if (!item.tensor.defined()) return text(item.text);
    // As in Python, a string tensor is quoted unless it is all that is printed.
    if (items.size() == 1 && item.tensor.spec() == TensorSpec{{}, string}) return item.tensor;
    return raw_ops::StringFormat({item.tensor}, {.summarize = options.summarize});
  });
  const Tensor line = texts.empty() ? text("") : raw_ops::StringJoin(texts, {.separator = options.sep});
  return raw_ops::PrintV2(line, {options.output_stream, options.end, options.name});
}

}  // namespace tfcpp
