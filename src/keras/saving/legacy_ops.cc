// Keras 2 makes a layer of each TensorFlow call on a model's tensors. These become Keras 3's operations.
#include <absl/strings/str_split.h>

#include <algorithm>

#include "keras/operations/operation.h"
#include "keras/saving/legacy.h"

namespace tfcpp::keras {
namespace {

struct Translation {
  /// The last parts of the names of Python's functions, and the types of the ops.
  const char* sources;
  const char* operation;
  /// The parameters after the first. "b" stays an argument, and "b:c" becomes the attribute "c".
  const char* parameters = "";
  /// The attributes whose defaults differ, in JSON.
  const char* defaults = "{}";
};

constexpr const char* kReduced = "axis:axis keepdims:keepdims keep_dims:keepdims";
constexpr auto kTranslations = std::to_array<Translation>({
    {"add Add AddV2", "Add", "y"},
    {"subtract Sub", "Subtract", "y"},
    {"multiply Mul", "Multiply", "y"},
    {"truediv divide RealDiv", "TrueDivide", "y"},
    {"divide_no_nan DivNoNan", "DivideNoNan", "y"},
    {"floordiv floor_div FloorDiv", "FloorDivide", "y"},
    {"floormod FloorMod", "Mod", "y"},
    {"pow Pow", "Power", "y"},
    {"maximum Maximum", "Maximum", "y"},
    {"minimum Minimum", "Minimum", "y"},
    {"equal Equal", "Equal", "y"},
    {"not_equal NotEqual", "NotEqual", "y"},
    {"eq", "Equal", "other"},
    {"ne", "NotEqual", "other"},
    {"less Less", "Less", "y"},
    {"less_equal LessEqual", "LessEqual", "y"},
    {"greater Greater", "Greater", "y"},
    {"greater_equal GreaterEqual", "GreaterEqual", "y"},
    {"logical_and LogicalAnd", "LogicalAnd", "y"},
    {"logical_or LogicalOr", "LogicalOr", "y"},
    {"logical_not LogicalNot", "LogicalNot"},
    {"negative Neg", "Negative"},
    {"abs Abs", "Absolute"},
    {"sign Sign", "Sign"},
    {"square Square", "Square"},
    {"sqrt Sqrt", "Sqrt"},
    {"rsqrt Rsqrt", "Rsqrt"},
    {"exp Exp", "Exp"},
    {"log Log", "Log"},
    {"sin Sin", "Sin"},
    {"cos Cos", "Cos"},
    {"erf Erf", "Erf"},
    {"floor Floor", "Floor"},
    {"tanh Tanh", "Tanh"},
    {"sigmoid Sigmoid", "Sigmoid"},
    {"softplus Softplus", "Softplus"},
    {"relu Relu", "Relu"},
    {"relu6 Relu6", "Relu6"},
    {"elu Elu", "Elu"},
    {"selu Selu", "Selu"},
    {"silu swish", "Silu"},
    {"gelu", "Gelu", "approximate:approximate", R"({"approximate": false})"},
    {"leaky_relu LeakyRelu", "LeakyRelu", "alpha:negative_slope"},
    {"softmax Softmax", "Softmax", "axis:axis"},
    {"log_softmax LogSoftmax", "LogSoftmax", "axis:axis"},
    {"l2_normalize", "Normalize", "axis:axis", R"({"axis": null, "epsilon": 1e-6})"},
    {"clip_by_value", "Clip", "clip_value_min:x_min clip_value_max:x_max"},
    {"where SelectV2", "Where", "x y"},
    {"reduce_sum Sum", "Sum", kReduced},
    {"reduce_mean Mean", "Mean", kReduced},
    {"reduce_prod Prod", "Prod", kReduced},
    {"reduce_max Max", "Max", kReduced},
    {"reduce_min Min", "Min", kReduced},
    {"reduce_any Any", "Any", kReduced},
    {"reduce_all All", "All", kReduced},
    {"reduce_variance", "Var", kReduced},
    {"reduce_std", "Std", kReduced},
    {"matmul MatMul BatchMatMulV2", "Matmul", "b"},
    {"identity Identity", "Copy"},
    {"convert_to_tensor", "ConvertToTensor", "dtype:dtype"},
    {"stop_gradient StopGradient", "StopGradient"},
    {"zeros_like ZerosLike", "ZerosLike", "dtype:dtype"},
    {"ones_like OnesLike", "OnesLike", "dtype:dtype"},
    {"cast", "Cast", "dtype:dtype"},
    {"shape", "Shape", "out_type:out_type"},
    {"reshape Reshape", "Reshape", "shape:newshape"},
    {"transpose Transpose", "Transpose", "perm:axes"},
    {"expand_dims ExpandDims", "ExpandDims", "axis:axis"},
    {"squeeze", "Squeeze", "axis:axis"},
    {"tile Tile", "Tile", "multiples:repeats"},
    {"pad Pad", "Pad", "paddings:pad_width mode:mode"},
    {"concat ConcatV2", "Concatenate", "axis:axis"},
    {"stack", "Stack", "axis:axis"},
    {"unstack", "Unstack", "num:num axis:axis"},
    {"split", "Split", "num_or_size_splits:indices_or_sections axis:axis"},
    {"gather", "Take", "indices axis:axis", R"({"axis": 0})"},
    {"one_hot", "OneHot", "depth:num_classes axis:axis dtype:dtype"},
    {"resize", "Resize", "size:size method:interpolation antialias:antialias", R"({"data_format": "channels_last"})"},
    {"getitem", "GetItem", "slice_spec"},
});

std::vector<std::string> words(const char* text) { return absl::StrSplit(text, ' ', absl::SkipEmpty()); }

const Translation& find_translation(const std::string& source, const Config& layer_name) {
  const std::string last = source.substr(source.rfind('.') + 1);
  const auto* found = std::ranges::find_if(
      kTranslations, [&](const Translation& one) { return std::ranges::count(words(one.sources), last) > 0; });
  if (found != kTranslations.end() && !source.starts_with("sparse.") && !source.starts_with("strings.")) return *found;
  throw UnimplementedError("layer ", layer_name, " calls TensorFlow's ", source,
                           ", which has no twin here. In Python, export the model as a SavedModel for tf::load");
}

bool has_tensors(const Config& value) {
  bool found = false;
  replace_tensors(value, [&](const Config& /*tensor*/) { return Config(found = true); });
  return found;
}

Config upgrade_subscripts(const Config& saved) {
  Config keys = saved.is_list() ? saved : Config::list({saved});
  for (Config& key : keys.items()) {
    if (key.contains("start")) key = Config::dict({{"class_name", "__slice__"}, {"config", key}});
    if (key["class_name"] == "__ellipsis__") key.set("config", Config::dict());
  }
  return keys;
}

/// The places between pieces of these sizes.
Config split_points(const Config& sizes) {
  Config points = Config::list();
  std::int64_t end = 0;
  for (std::size_t i = 0; i + 1 < sizes.items().size(); ++i) {
    if (sizes.at(i).as_int() < 0) throw UnimplementedError("expected only the last size of a split to be -1");
    points.append(end += sizes.at(i).as_int());
  }
  return points;
}

/// The call of a TensorFlowOpLayer, whose inputs are all by position and whose constants are in its config.
Config op_call(const Config& config, const Config& call, const Translation& translation) {
  const Config& given = call.at("args").at(0);
  std::vector<Config> inputs = given.is_list() ? given.items() : std::vector{given};
  for (std::size_t i = 0; i <= inputs.size(); ++i) {
    const std::string place = std::to_string(i);
    if (config["constants"].contains(place)) inputs.insert(inputs.begin() + i, config["constants"][place]);
  }
  if (config["node_def"]["op"] == "ConcatV2" && !inputs.empty())
    inputs = {std::vector(inputs.begin(), inputs.end() - 1), inputs.back()};
  const std::vector<std::string> parameters = words(translation.parameters);
  if (inputs.empty() || inputs.size() > parameters.size() + 1)
    throw InvalidArgumentError("layer ", config["name"], " has ", inputs.size(), " inputs, which is wrong");
  Config kwargs = Config::dict();
  for (std::size_t i = 1; i < inputs.size(); ++i)
    kwargs.set(parameters[i - 1].substr(0, parameters[i - 1].find(':')), inputs[i]);
  // The other attributes are dtypes and counts, which the inputs imply.
  const Config& attributes = config["node_def"]["attr"];
  for (const char* key : {"keep_dims", "alpha", "transpose_a", "transpose_b", "adj_x", "adj_y"}) {
    if (attributes.contains(key)) kwargs.set(key, attributes[key].at(0));
  }
  return Config::dict({{"args", Config::list({inputs[0]})}, {"kwargs", kwargs}});
}

}  // namespace

Config upgrade_op_layer(const Config& saved, const Config& call) {
  const Config& config = saved.at("config");
  const bool is_raw = config.contains("node_def");
  const Translation& translation =
      find_translation((is_raw ? config["node_def"].at("op") : config.at("function")).as_string(), saved["name"]);
  const Config whole = is_raw ? op_call(config, call, translation) : call;
  std::string type = translation.operation;
  Config args = whole.at("args");
  Config given = whole.at("kwargs");
  Config attributes = Config::parse(translation.defaults);
  Config kwargs = Config::dict();
  given.take("name");
  for (const std::string& parameter : words(translation.parameters)) {
    const std::size_t colon = parameter.find(':');
    const Config value = given.take(parameter.substr(0, colon));
    if (colon == std::string::npos)
      args.append(type == "GetItem" ? upgrade_subscripts(value) : value);
    else if (!value.is_null())
      (has_tensors(value) ? kwargs : attributes).set(parameter.substr(colon + 1), value);
  }
  if (attributes["indices_or_sections"].is_list())
    attributes.set("indices_or_sections", split_points(attributes["indices_or_sections"]));
  if (type == "Matmul" && (given["transpose_a"] == true || given["transpose_b"] == true)) {
    type = "Einsum";
    attributes.set("subscripts", detail::concat(given.take("transpose_a") == true ? "...ji" : "...ij", ',',
                                                given.take("transpose_b") == true ? "...kj" : "...jk", "->...ik"));
  }
  // The operation refuses any of these that it does not know, unless it is null or false.
  for (const std::string& key : given.keys()) {
    if (!given[key].is_null() && given[key] != false) kwargs.set(key, given[key]);
  }
  attributes.set("name", saved["name"]);
  return Config::dict({{"module", "keras.src.ops."},
                       {"class_name", type},
                       {"config", attributes},
                       {"name", saved["name"]},
                       {"inbound_nodes", Config::list({Config::dict({{"args", args}, {"kwargs", kwargs}})})}});
}

}  // namespace tfcpp::keras
