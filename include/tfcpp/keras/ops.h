#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "tfcpp/keras/config.h"
#include "tfcpp/keras/keras_tensor.h"

namespace tfcpp::keras {

/// An operation's argument: a Keras tensor, a constant tensor, or a number, which takes the other arguments' dtype.
struct KerasOperand {
  KerasOperand(const KerasTensor& value) : KerasOperand(KerasTensors(value)) {}
  KerasOperand(const KerasTensors& values);
  KerasOperand(const Tensor& value);
  KerasOperand(Config value) : form(std::move(value)) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  KerasOperand(T number) : form(number) {}

  /// As a file has it, with a place for each of `tensors`.
  Config form;
  std::vector<KerasTensor> tensors;
};

/// Operations on the tensors of a functional model. Inside a layer's `call`, use `tf::` ops.
namespace ops {

/// Adds an operation by the name of Python's class: `apply("Roll", {x}, Config::dict({{"shift", 1}}))`.
KerasTensors apply(const std::string& name, const std::vector<KerasOperand>& arguments,
                   const Config& attributes = Config::dict());
/// The names that `apply` and files may use.
std::vector<std::string> names();

KerasTensor add(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor subtract(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor multiply(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor divide(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor power(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor maximum(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor minimum(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor matmul(const KerasOperand& x1, const KerasOperand& x2);
KerasTensor einsum(const std::string& subscripts, const std::vector<KerasOperand>& operands);
KerasTensor where(const KerasOperand& condition, const KerasOperand& x1, const KerasOperand& x2);
KerasTensor clip(const KerasTensor& x, double x_min, double x_max);
KerasTensor cast(const KerasTensor& x, DType dtype);

KerasTensor abs(const KerasTensor& x);
KerasTensor square(const KerasTensor& x);
KerasTensor sqrt(const KerasTensor& x);
KerasTensor exp(const KerasTensor& x);
KerasTensor log(const KerasTensor& x);
KerasTensor sin(const KerasTensor& x);
KerasTensor cos(const KerasTensor& x);
KerasTensor tanh(const KerasTensor& x);
KerasTensor sigmoid(const KerasTensor& x);
KerasTensor relu(const KerasTensor& x);
KerasTensor silu(const KerasTensor& x);
KerasTensor stop_gradient(const KerasTensor& x);

struct ReduceOptions {
  Axes axis{};
  bool keepdims = false;
};
KerasTensor sum(const KerasTensor& x, const ReduceOptions& options = {});
KerasTensor mean(const KerasTensor& x, const ReduceOptions& options = {});
KerasTensor max(const KerasTensor& x, const ReduceOptions& options = {});
KerasTensor min(const KerasTensor& x, const ReduceOptions& options = {});
KerasTensor var(const KerasTensor& x, const ReduceOptions& options = {});
KerasTensor any(const KerasTensor& x, const ReduceOptions& options = {});
KerasTensor argmax(const KerasTensor& x, const ReduceOptions& options = {});

struct AxisOptions {
  /// Unset, it is Python's default for the function.
  std::optional<int> axis{};
};
KerasTensor softmax(const KerasTensor& x, const AxisOptions& options = {});
KerasTensor normalize(const KerasTensor& x, const AxisOptions& options = {});
KerasTensor one_hot(const KerasTensor& x, std::int64_t num_classes, const AxisOptions& options = {});
KerasTensor take(const KerasOperand& x, const KerasOperand& indices, const AxisOptions& options = {});
KerasTensor squeeze(const KerasTensor& x, const AxisOptions& options = {});
KerasTensor concatenate(const KerasTensors& xs, const AxisOptions& options = {});
KerasTensor stack(const KerasTensors& xs, const AxisOptions& options = {});
KerasTensors split(const KerasTensor& x, std::int64_t sections, const AxisOptions& options = {});

/// `newshape` includes the batch, usually as -1.
KerasTensor reshape(const KerasTensor& x, const std::vector<std::int64_t>& newshape);
KerasTensor transpose(const KerasTensor& x, const Axes& axes = Axes());
KerasTensor expand_dims(const KerasTensor& x, const Axes& axis);
KerasTensor tile(const KerasTensor& x, const std::vector<std::int64_t>& repeats);
/// With zeros. `pad_width` has the amounts before and after for each axis.
KerasTensor pad(const KerasTensor& x, const std::vector<std::vector<std::int64_t>>& pad_width);

}  // namespace ops

template <class A, class B>
concept KerasOperands = (std::same_as<A, KerasTensor> || std::same_as<B, KerasTensor>) &&
                        std::convertible_to<A, KerasOperand> && std::convertible_to<B, KerasOperand>;

#define TFCPP_KERAS_OPERATOR(symbol, name)              \
  template <class A, class B>                           \
    requires KerasOperands<A, B>                        \
  KerasTensor operator symbol(const A& a, const B& b) { \
    return ops::apply(name, {a, b})[0];                 \
  }
TFCPP_KERAS_OPERATOR(+, "Add")
TFCPP_KERAS_OPERATOR(-, "Subtract")
TFCPP_KERAS_OPERATOR(*, "Multiply")
TFCPP_KERAS_OPERATOR(/, "TrueDivide")
TFCPP_KERAS_OPERATOR(%, "Mod")
TFCPP_KERAS_OPERATOR(<, "Less")
TFCPP_KERAS_OPERATOR(<=, "LessEqual")
TFCPP_KERAS_OPERATOR(>, "Greater")
TFCPP_KERAS_OPERATOR(>=, "GreaterEqual")
TFCPP_KERAS_OPERATOR(==, "Equal")
TFCPP_KERAS_OPERATOR(!=, "NotEqual")
TFCPP_KERAS_OPERATOR(&, "LogicalAnd")
TFCPP_KERAS_OPERATOR(|, "LogicalOr")
TFCPP_KERAS_OPERATOR(^, "LogicalXor")
#undef TFCPP_KERAS_OPERATOR
KerasTensor operator-(const KerasTensor& x);
KerasTensor operator~(const KerasTensor& x);

}  // namespace tfcpp::keras
