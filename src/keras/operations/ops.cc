#include "tfcpp/keras/ops.h"

#include "keras/operations/operation.h"

namespace tfcpp::keras {
namespace {

Config tagged(const char* tag, const Config& config) { return Config::dict({{"class_name", tag}, {"config", config}}); }

Config subscript_form(const Index& index) {
  if (index.kind == Index::Kind::position) return index.start;
  if (index.kind == Index::Kind::new_axis) return {};
  if (index.kind == Index::Kind::ellipsis) return tagged("__ellipsis__", Config::dict());
  return tagged("__slice__", Config::dict({{"start", index.start}, {"stop", index.stop}, {"step", index.step}}));
}

KerasTensor plain(const char* name, const std::vector<KerasOperand>& arguments) {
  return ops::apply(name, arguments)[0];
}

KerasTensor with(const char* name, const KerasTensor& x, const char* attribute, const Config& value) {
  return ops::apply(name, {x}, Config::dict({{attribute, value}}))[0];
}

KerasTensor reduce(const char* name, const KerasTensor& x, const ops::ReduceOptions& options) {
  return ops::apply(name, {x}, Config::dict({{"axis", to_config(options.axis)}, {"keepdims", options.keepdims}}))[0];
}

KerasTensors along(const char* name, const std::vector<KerasOperand>& arguments, const ops::AxisOptions& options,
                   Config attributes = Config::dict()) {
  if (options.axis) attributes.set("axis", *options.axis);
  return ops::apply(name, arguments, attributes);
}

}  // namespace

KerasOperand::KerasOperand(const KerasTensors& values) : tensors(values.items()) {
  const Config place = tagged(kTensorTag, {});
  form = values.size() == 1 && !values.is_list() ? place : Config(std::vector(values.size(), place));
}

KerasOperand::KerasOperand(const Tensor& value)
    : form(tagged("__tensor__", Config::dict({{"value", to_config(value)}, {"dtype", to_config(value.dtype())}}))) {}

KerasTensor KerasTensor::subscript(const std::vector<Index>& indices) const {
  Config key = Config::list();
  for (const Index& index : indices) key.append(subscript_form(index));
  return plain("GetItem", {*this, key});
}

KerasTensor operator-(const KerasTensor& x) { return plain("Negative", {x}); }
KerasTensor operator~(const KerasTensor& x) { return plain("LogicalNot", {x}); }

namespace ops {

KerasTensors apply(const std::string& name, const std::vector<KerasOperand>& arguments, const Config& attributes) {
  Config args = Config::list();
  std::vector<KerasTensor> inputs;
  for (const KerasOperand& argument : arguments) {
    args.append(argument.form);
    inputs.insert(inputs.end(), argument.tensors.begin(), argument.tensors.end());
  }
  if (inputs.empty()) throw InvalidArgumentError(name, ": expected a KerasTensor. Use tf:: ops on plain tensors");
  return make<Operation>(name, attributes, Config::dict({{"args", args}, {"kwargs", Config::dict()}}))
      ->call_all(KerasTensors(inputs));
}

std::vector<std::string> names() {
  std::vector<std::string> all;
  for (const auto& [name, rule] : operation_rules()) {
    if (!rule.module.empty()) all.push_back(name);
  }
  return all;
}

KerasTensor add(const KerasOperand& x1, const KerasOperand& x2) { return plain("Add", {x1, x2}); }
KerasTensor subtract(const KerasOperand& x1, const KerasOperand& x2) { return plain("Subtract", {x1, x2}); }
KerasTensor multiply(const KerasOperand& x1, const KerasOperand& x2) { return plain("Multiply", {x1, x2}); }
KerasTensor divide(const KerasOperand& x1, const KerasOperand& x2) { return plain("Divide", {x1, x2}); }
KerasTensor power(const KerasOperand& x1, const KerasOperand& x2) { return plain("Power", {x1, x2}); }
KerasTensor maximum(const KerasOperand& x1, const KerasOperand& x2) { return plain("Maximum", {x1, x2}); }
KerasTensor minimum(const KerasOperand& x1, const KerasOperand& x2) { return plain("Minimum", {x1, x2}); }
KerasTensor matmul(const KerasOperand& x1, const KerasOperand& x2) { return plain("Matmul", {x1, x2}); }
KerasTensor einsum(const std::string& subscripts, const std::vector<KerasOperand>& operands) {
  return ops::apply("Einsum", operands, Config::dict({{"subscripts", subscripts}}))[0];
}
KerasTensor where(const KerasOperand& condition, const KerasOperand& x1, const KerasOperand& x2) {
  return plain("Where", {condition, x1, x2});
}
KerasTensor clip(const KerasTensor& x, double x_min, double x_max) {
  return ops::apply("Clip", {x}, Config::dict({{"x_min", x_min}, {"x_max", x_max}}))[0];
}
KerasTensor cast(const KerasTensor& x, DType dtype) { return with("Cast", x, "dtype", to_config(dtype)); }

KerasTensor abs(const KerasTensor& x) { return plain("Absolute", {x}); }
KerasTensor square(const KerasTensor& x) { return plain("Square", {x}); }
KerasTensor sqrt(const KerasTensor& x) { return plain("Sqrt", {x}); }
KerasTensor exp(const KerasTensor& x) { return plain("Exp", {x}); }
KerasTensor log(const KerasTensor& x) { return plain("Log", {x}); }
KerasTensor sin(const KerasTensor& x) { return plain("Sin", {x}); }
KerasTensor cos(const KerasTensor& x) { return plain("Cos", {x}); }
KerasTensor tanh(const KerasTensor& x) { return plain("Tanh", {x}); }
KerasTensor sigmoid(const KerasTensor& x) { return plain("Sigmoid", {x}); }
KerasTensor relu(const KerasTensor& x) { return plain("Relu", {x}); }
KerasTensor silu(const KerasTensor& x) { return plain("Silu", {x}); }
KerasTensor stop_gradient(const KerasTensor& x) { return plain("StopGradient", {x}); }

KerasTensor sum(const KerasTensor& x, const ReduceOptions& options) { return reduce("Sum", x, options); }
KerasTensor mean(const KerasTensor& x, const ReduceOptions& options) { return reduce("Mean", x, options); }
KerasTensor max(const KerasTensor& x, const ReduceOptions& options) { return reduce("Max", x, options); }
KerasTensor min(const KerasTensor& x, const ReduceOptions& options) { return reduce("Min", x, options); }
KerasTensor var(const KerasTensor& x, const ReduceOptions& options) { return reduce("Var", x, options); }
KerasTensor any(const KerasTensor& x, const ReduceOptions& options) { return reduce("Any", x, options); }
KerasTensor argmax(const KerasTensor& x, const ReduceOptions& options) { return reduce("Argmax", x, options); }

KerasTensor softmax(const KerasTensor& x, const AxisOptions& options) { return along("Softmax", {x}, options)[0]; }
KerasTensor normalize(const KerasTensor& x, const AxisOptions& options) { return along("Normalize", {x}, options)[0]; }
KerasTensor one_hot(const KerasTensor& x, std::int64_t num_classes, const AxisOptions& options) {
  return along("OneHot", {x}, options, Config::dict({{"num_classes", num_classes}}))[0];
}
KerasTensor take(const KerasOperand& x, const KerasOperand& indices, const AxisOptions& options) {
  return along("Take", {x, indices}, options)[0];
}
KerasTensor squeeze(const KerasTensor& x, const AxisOptions& options) { return along("Squeeze", {x}, options)[0]; }
KerasTensor concatenate(const KerasTensors& xs, const AxisOptions& options) {
  return along("Concatenate", {KerasTensors(xs.items())}, options)[0];
}
KerasTensor stack(const KerasTensors& xs, const AxisOptions& options) {
  return along("Stack", {KerasTensors(xs.items())}, options)[0];
}
KerasTensors split(const KerasTensor& x, std::int64_t sections, const AxisOptions& options) {
  return along("Split", {x}, options, Config::dict({{"indices_or_sections", sections}}));
}

KerasTensor reshape(const KerasTensor& x, const std::vector<std::int64_t>& newshape) {
  return with("Reshape", x, "newshape", newshape);
}
KerasTensor transpose(const KerasTensor& x, const Axes& axes) {
  return with("Transpose", x, "axes", axes.given() ? Config(axes.list()) : Config());
}
KerasTensor expand_dims(const KerasTensor& x, const Axes& axis) {
  return with("ExpandDims", x, "axis", to_config(axis));
}
KerasTensor tile(const KerasTensor& x, const std::vector<std::int64_t>& repeats) {
  return with("Tile", x, "repeats", repeats);
}
KerasTensor pad(const KerasTensor& x, const std::vector<std::vector<std::int64_t>>& pad_width) {
  return with("Pad", x, "pad_width", pad_width);
}

}  // namespace ops
}  // namespace tfcpp::keras
