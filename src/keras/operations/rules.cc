// What each of Python's operation classes computes.
#include "keras/operations/operation.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/activations.h"
#include "tfcpp/numpy/indexing.h"
#include "tfcpp/numpy/linalg.h"
#include "tfcpp/numpy/math.h"
#include "tfcpp/numpy/shapes.h"
#include "tfcpp/numpy/statistics.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/rearrange.h"
#include "tfcpp/ops/sort.h"
#include "tfcpp/ops/special_math.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp::keras {
namespace {

using Call = OperationCall;
using Compute = std::function<Tensors(Call&)>;
using Integers = std::vector<std::int64_t>;
using Axis = std::optional<int>;

// What an operation turns its input into first.
using Conversion = Tensor (*)(const Tensor&);
Tensor as_is(const Tensor& x) { return x; }
Tensor floats(const Tensor& x) { return is_floating(x.dtype()) ? x : cast(x, backend::floatx()); }
Tensor bools(const Tensor& x) { return cast(x, bool_); }
Tensor summable(const Tensor& x) {
  if (is_floating(x.dtype()) || size_of(x.dtype()) >= 4) return x;
  return cast(x, x.dtype() == uint8 || x.dtype() == uint16 ? uint32 : int32);
}

Compute unary(Tensor (*op)(const Tensor&, const NameOptions&), Conversion convert = floats) {
  return [=](Call& c) { return op(convert(c.x()), {}); };
}
Compute activation(const char* name) {
  return [=](Call& c) { return ActivationFunction(name)(c.x()); };
}

using Binary = Tensor (*)(const Operand&, const Operand&, const NameOptions&);
Compute binary(Binary op, bool inexact = false) {
  return [=](Call& c) {
    const auto both = c.promoted({c.arg(0, "x1"), c.arg(1, "x2")}, inexact);
    return op(both[0], both[1], {});
  };
}
Compute logical(Binary op) {
  return [=](Call& c) { return op(bools(c.x()), bools(c.tensor(c.arg(1))), {}); };
}
Compute product(Tensor (*op)(const np::ArrayLike&, const np::ArrayLike&)) {
  return [=](Call& c) {
    const auto both = c.promoted({c.arg(0), c.arg(1)});
    return op(both[0], both[1]);
  };
}

ReduceOptions reduced_axes(Call& c) { return {c.take<Axes>("axis"), c.take<bool>("keepdims", false)}; }
Compute reduction(Tensor (*op)(const Tensor&, const ReduceOptions&), Conversion convert) {
  return [=](Call& c) { return op(convert(c.x()), reduced_axes(c)); };
}
/// Narrow floats are summed as float32.
Compute statistic(Tensor (*op)(const Tensor&, const ReduceOptions&)) {
  return [=](Call& c) {
    const Tensor x = floats(c.x());
    return cast(op(x.dtype() == float64 ? x : cast(x, float32), reduced_axes(c)), x.dtype());
  };
}
Compute position(Tensor (*op)(const np::ArrayLike&, const np::OneAxisOptions&)) {
  return [=](Call& c) { return cast(op(c.x(), {c.take<Axis>("axis"), c.take<bool>("keepdims", false)}), int32); };
}

/// The input in the attribute "dtype", if there is one.
Tensor typed(Call& c) {
  const auto dtype = c.take<DType>("dtype");
  return dtype == invalid ? c.x() : cast(c.x(), dtype);
}
Compute cumulative(Tensor (*op)(const Tensor&, const CumulativeOptions&)) {
  return [=](Call& c) {
    const auto axis = c.take<Axis>("axis");
    const Tensor x = typed(c);
    return op(cast(axis ? x : reshape(x, {-1}), x.dtype() == bool_ ? int32 : x.dtype()), {axis.value_or(0)});
  };
}
Compute triangle(Binary keeps) {
  return [=](Call& c) {
    const Tensor x = c.x();
    const Tensor diagonal = range(shape(x)[-1]) - expand_dims(range(shape(x)[-2]), 1);
    return where(keeps(diagonal, c.take<int>("k", 0), {}), x, zeros_like(x));
  };
}

std::vector<Tensor> listed(Call& c) { return c.promoted(untagged(c.arg(0)).items()); }

Tensor sizes(Call& c, const char* name) {
  const Config value = c.take(name);
  if (value.is_null()) throw InvalidArgumentError("expected '", name, "'");
  return c.tensor(value.is_number() ? Config::list({value}) : value);
}

Index read_index(const Config& key) {
  if (key.is_null()) return newaxis;
  if (key["class_name"] == "__ellipsis__") return ellipsis;
  if (key["class_name"] != "__slice__") return key.as_int();
  const auto bound = [&](const char* name) { return from_config<Index::Bound>(key["config"][name]); };
  return slice(bound("start"), bound("stop"), bound("step").value_or(1));
}

Tensors get_item(Call& c) {
  std::vector<Index> indices;
  for (const Config& key : from_config<std::vector<Config>>(c.arg(1, "key"))) indices.push_back(read_index(key));
  return c.x().subscript(indices);
}

Tensors split_at(Call& c) {
  const Config where = c.take("indices_or_sections");
  const int axis = c.take<int>("axis", 0);
  if (where.is_number()) return split(c.x(), where.as_int(), {axis});
  Integers lengths;
  std::int64_t start = 0;
  for (const std::int64_t end : from_config<Integers>(where)) lengths.push_back(end - std::exchange(start, end));
  lengths.push_back(-1);
  return split(c.x(), Sizes(lengths), {axis});
}

Tensors padded(Call& c) {
  const Tensor x = c.x();
  auto widths = from_config<std::vector<Integers>>(c.take("pad_width"));
  if (widths.size() == 1) widths.resize(std::max(x.rank(), 1), Integers(widths[0]));
  for (Integers& pair : widths) {
    if (pair.size() == 1) pair.push_back(pair[0]);
  }
  PadOptions options{.mode = c.take<std::string>("mode", "constant")};
  if (const Config value = c.arg(1, "constant_values"); !value.is_null())
    options.constant_values = c.tensor(value, x.dtype());
  return pad(x, c.tensor(to_config(widths)), options);
}

Tensors contracted(Call& c) {
  const auto both = c.promoted({c.arg(0), c.arg(1)});
  const auto axes = c.take<Config>("axes", 2);
  if (axes.is_number()) return tensordot(both[0], both[1], from_config<int>(axes));
  const auto pair = from_config<std::vector<Axes>>(axes);
  if (pair.size() != 2) throw InvalidArgumentError("expected axes for each of two tensors, got ", axes);
  return tensordot(both[0], both[1], {pair[0], pair[1]});
}

double epsilon(Call& c) { return c.take<std::optional<double>>("epsilon").value_or(backend::epsilon()); }

Tensors normalized(Call& c) {
  const Tensor x = c.x();
  const ReduceOptions along{c.take<Axes>("axis", -1), true};
  const auto order = c.take<double>("order", 2);
  if (order == 2) return x * minimum(rsqrt(reduce_sum(square(x), along)), 1 / epsilon(c));
  return x / maximum(pow(reduce_sum(pow(abs(x), order), along), 1 / order), epsilon(c));
}

Compute distribution(Tensor (*op)(const Tensor&, const nn::LastAxisOptions&)) {
  return [=](Call& c) {
    const Tensor x = c.x();
    const auto axis = c.take<Axis>("axis", -1);
    const Tensor result = axis ? op(x, {*axis}) : reshape(op(reshape(x, {-1}), {}), shape(x));
    return op == nn::softmax && axis == -1 ? remember_logits(result, x, "softmax") : result;
  };
}

bool channels_first(Call& c) {
  return c.take<std::optional<ChannelOrder>>("data_format").value_or(backend::image_data_format()) ==
         ChannelOrder::channels_first;
}

Tensors resized(Call& c) {
  const bool moved = channels_first(c);
  const Tensor x = moved ? np::moveaxis(c.x(), -3, -1) : c.x();
  // These two matter only with pad_to_aspect_ratio, which is refused.
  c.take("fill_mode");
  c.take("fill_value");
  Tensor y = image::resize(
      x, sizes(c, "size"),
      {.method = c.take<std::string>("interpolation", "bilinear"), .antialias = c.take<bool>("antialias", false)});
  if (y.dtype() != x.dtype()) y = is_integer(x.dtype()) ? saturate_cast(round(y), x.dtype()) : cast(y, x.dtype());
  return moved ? np::moveaxis(y, -1, -3) : y;
}

std::map<std::string, Compute> numpy_rules() {
  return {
      {"Add", binary(add)},
      {"Subtract", binary(subtract)},
      {"Multiply", binary(multiply)},
      {"Divide", binary(divide, true)},
      {"TrueDivide", binary(divide, true)},
      {"DivideNoNan", binary(divide_no_nan, true)},
      {"FloorDivide", binary(floordiv)},
      {"Mod", binary(floormod)},
      {"Power", binary(pow)},
      {"Maximum", binary(maximum)},
      {"Minimum", binary(minimum)},
      {"Arctan2", binary(atan2, true)},
      {"Equal", binary(equal)},
      {"NotEqual", binary(not_equal)},
      {"Less", binary(less)},
      {"LessEqual", binary(less_equal)},
      {"Greater", binary(greater)},
      {"GreaterEqual", binary(greater_equal)},
      {"LogicalAnd", logical(logical_and)},
      {"LogicalOr", logical(logical_or)},
      {"LogicalXor", logical(logical_xor)},
      {"LogicalNot", unary(logical_not, bools)},
      {"Abs", unary(abs, as_is)},
      {"Absolute", unary(abs, as_is)},
      {"Negative", unary(negative, as_is)},
      {"Sign", unary(sign, as_is)},
      {"Square", unary(square, as_is)},
      {"Reciprocal", unary(reciprocal, as_is)},
      {"Copy", unary(identity, as_is)},
      {"Sqrt", unary(sqrt)},
      {"Exp", unary(exp)},
      {"Expm1", unary(expm1)},
      {"Log", unary(log)},
      {"Log1p", unary(log1p)},
      {"Log2", [](Call& c) { return np::log2(floats(c.x())); }},
      {"Log10", [](Call& c) { return np::log10(floats(c.x())); }},
      {"Sin", unary(sin)},
      {"Cos", unary(cos)},
      {"Tan", unary(tan)},
      {"Sinh", unary(sinh)},
      {"Cosh", unary(cosh)},
      {"Tanh", unary(tanh)},
      {"Arcsin", unary(asin)},
      {"Arccos", unary(acos)},
      {"Arctan", unary(atan)},
      {"Arcsinh", unary(asinh)},
      {"Arccosh", unary(acosh)},
      {"Arctanh", unary(atanh)},
      {"Floor", unary(floor)},
      {"Ceil", unary(ceil)},
      {"Isnan", unary(is_nan)},
      {"Isinf", unary(is_inf)},
      {"Isfinite", unary(is_finite)},
      {"Round", [](Call& c) { return np::round(c.x(), c.take<int>("decimals", 0)); }},
      {"Clip",
       [](Call& c) {
         const Tensor x = c.x();
         return clip_by_value(x, c.tensor(c.take("x_min"), x.dtype()), c.tensor(c.take("x_max"), x.dtype()));
       }},
      {"Where",
       [](Call& c) {
         const auto both = c.promoted({c.arg(1, "x1"), c.arg(2, "x2")});
         return where(bools(c.x()), both[0], both[1]);
       }},
      {"Sum", reduction(reduce_sum, summable)},
      {"Prod", reduction(reduce_prod, summable)},
      {"Max", reduction(reduce_max, as_is)},
      {"Amax", reduction(reduce_max, as_is)},
      {"Min", reduction(reduce_min, as_is)},
      {"Amin", reduction(reduce_min, as_is)},
      {"All", reduction(reduce_all, bools)},
      {"Any", reduction(reduce_any, bools)},
      {"Mean", statistic(reduce_mean)},
      {"Var", statistic(reduce_variance)},
      {"Std", statistic(reduce_std)},
      {"Argmax", position(np::argmax)},
      {"Argmin", position(np::argmin)},
      {"CountNonzero", [](Call& c) { return count_nonzero(c.x(), {.axis = c.take<Axes>("axis"), .dtype = int32}); }},
      {"Cumsum", cumulative(cumsum)},
      {"Cumprod", cumulative(cumprod)},
      {"Sort", [](Call& c) { return sort(c.x(), {c.take<int>("axis", -1)}); }},
      {"Argsort", [](Call& c) { return argsort(c.x(), {c.take<int>("axis", -1)}); }},
      {"Matmul", product(np::matmul)},
      {"Dot", product(np::dot)},
      {"Outer", product(np::outer)},
      {"Tensordot", contracted},
      {"Einsum", [](Call& c) { return einsum(c.take<std::string>("subscripts"), c.promoted(c.args())); }},
      {"GetItem", get_item},
      {"Reshape", [](Call& c) { return reshape(c.x(), sizes(c, "newshape")); }},
      {"BroadcastTo", [](Call& c) { return broadcast_to(c.x(), sizes(c, "shape")); }},
      {"Ravel", [](Call& c) { return reshape(c.x(), {-1}); }},
      {"ExpandDims", [](Call& c) { return np::expand_dims(c.x(), c.take<Axes>("axis")); }},
      {"Squeeze", [](Call& c) { return squeeze(c.x(), {c.take<Axes>("axis")}); }},
      {"Transpose", [](Call& c) { return np::transpose(c.x(), c.take<Axes>("axes")); }},
      {"Swapaxes", [](Call& c) { return np::swapaxes(c.x(), c.take<int>("axis1"), c.take<int>("axis2")); }},
      {"Moveaxis", [](Call& c) { return np::moveaxis(c.x(), c.take<Axes>("source"), c.take<Axes>("destination")); }},
      {"Flip", [](Call& c) { return np::flip(c.x(), {c.take<Axes>("axis")}); }},
      {"Roll", [](Call& c) { return roll(c.x(), sizes(c, "shift"), sizes(c, "axis")); }},
      {"Tile",
       [](Call& c) {
         const Tensor repeats = sizes(c, "repeats");
         return repeats.shape()[0] == c.x().rank() ? tile(c.x(), repeats)
                                                   : np::tile(c.x(), from_config<Integers>(to_config(repeats)));
       }},
      {"Repeat", [](Call& c) { return repeat(c.x(), c.tensor(c.take("repeats")), {c.take<Axis>("axis")}); }},
      {"Pad", padded},
      {"Concatenate", [](Call& c) { return concat(listed(c), c.take<int>("axis", 0)); }},
      {"Stack", [](Call& c) { return stack(listed(c), {c.take<int>("axis", 0)}); }},
      {"Hstack", [](Call& c) { return np::hstack(listed(c)); }},
      {"Vstack", [](Call& c) { return np::vstack(listed(c)); }},
      {"Split", split_at},
      {"Take", [](Call& c) { return np::take(c.x(), c.tensor(c.arg(1)), {c.take<Axis>("axis")}); }},
      {"TakeAlongAxis", [](Call& c) { return np::take_along_axis(c.x(), c.tensor(c.arg(1)), c.take<int>("axis")); }},
      {"Tril", triangle(less_equal)},
      {"Triu", triangle(greater_equal)},
      {"ZerosLike", [](Call& c) { return zeros_like(c.x(), {c.take<DType>("dtype")}); }},
      {"OnesLike", [](Call& c) { return ones_like(c.x(), {c.take<DType>("dtype")}); }},
      {"FullLike",
       [](Call& c) {
         const Tensor x = typed(c);
         return broadcast_to(cast(c.tensor(c.arg(1, "fill_value"), x.dtype()), x.dtype()), shape(x));
       }},
  };
}

std::map<std::string, Compute> nn_rules() {
  return {
      {"Relu", activation("relu")},
      {"Relu6", activation("relu6")},
      {"Sigmoid", activation("sigmoid")},
      {"Softplus", activation("softplus")},
      {"Softsign", activation("softsign")},
      {"Silu", activation("silu")},
      {"Selu", unary(nn::selu)},
      {"LogSigmoid", unary(log_sigmoid)},
      {"HardSigmoid", activation("hard_sigmoid")},
      {"HardSilu", activation("hard_silu")},
      {"HardTanh", activation("hard_tanh")},
      {"LeakyRelu", [](Call& c) { return nn::leaky_relu(c.x(), {c.take<float>("negative_slope", 0.2)}); }},
      {"Gelu", [](Call& c) { return nn::gelu(c.x(), {c.take<bool>("approximate", true)}); }},
      {"Elu", [](Call& c) { return activations::elu(c.x(), {c.take<double>("alpha", 1)}); }},
      {"Softmax", distribution(nn::softmax)},
      {"LogSoftmax", distribution(nn::log_softmax)},
      {"Normalize", normalized},
      {"OneHot",
       [](Call& c) {
         const auto dtype = c.take<DType>("dtype");
         return cast(one_hot(cast(c.x(), int64), c.take<int>("num_classes"), {.axis = c.take<int>("axis", -1)}),
                     dtype == invalid ? backend::floatx() : dtype);
       }},
      {"Moments",
       [](Call& c) {
         const auto [mean, variance] = nn::moments(c.x(), c.take<Axes>("axes"), {c.take<bool>("keepdims", false)});
         return Tensors{mean, variance};
       }},
  };
}

std::map<std::string, Compute> core_rules() {
  return {
      {"Cast", typed},
      {"ConvertToTensor", typed},
      {"SaturateCast", [](Call& c) { return saturate_cast(c.x(), c.take<DType>("dtype")); }},
      {"StopGradient", unary(stop_gradient, as_is)},
      {"Slice", [](Call& c) { return slice(c.x(), c.tensor(c.arg(1, "start_indices")), sizes(c, "shape")); }},
      {"Unstack", [](Call& c) { return unstack(c.x(), {c.take<Index::Bound>("num"), c.take<int>("axis", 0)}); }},
  };
}

std::map<std::string, Compute> math_rules() {
  return {
      {"Rsqrt", unary(rsqrt)},
      {"Erf", unary(erf)},
      {"Logsumexp", reduction(reduce_logsumexp, floats)},
      {"TopK",
       [](Call& c) {
         const auto [values, indices] = top_k(c.x(), {c.take<int>("k"), c.take<bool>("sorted", true)});
         return Tensors{values, indices};
       }},
  };
}

}  // namespace

const std::map<std::string, OperationRule>& operation_rules() {
  static const auto& rules = *[] {
    auto* all = new std::map<std::string, OperationRule>;
    const auto include = [&](const char* module, const std::map<std::string, Compute>& family) {
      for (const auto& [name, compute] : family) all->emplace(name, OperationRule{module, compute});
    };
    include("numpy", numpy_rules());
    include("nn", nn_rules());
    include("core", core_rules());
    include("math", math_rules());
    include("image", {{"Resize", resized}});
    // Only Keras 2 has this one.
    include("", {{"Shape", [](Call& c) { return shape(c.x(), {c.take<DType>("out_type", "int32")}); }}});
    return all;
  }();
  return rules;
}

}  // namespace tfcpp::keras
