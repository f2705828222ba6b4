// Translates the configs of Keras 2.0 to 2.15, and of Keras 3's `.h5` files, into those of a `.keras` file.
#include <algorithm>
#include <set>

#include "keras/operations/operation.h"
#include "keras/saving/legacy.h"
#include "tfcpp/keras/activations.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

constexpr const char* kHardSigmoid = "keras2_hard_sigmoid";

bool is_among(const Config& name, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* one) { return name == one; });
}

void drop(Config& config, std::initializer_list<const char*> keys) {
  for (const char* key : keys) config.take(key);
}

void rename(Config& config, const char* from, const char* to) {
  if (config.contains(from)) config.set(to, config.take(from));
}

/// Without the wrappers of tuples, shapes and arrays.
Config plain(const Config& saved) {
  if (is_among(saved["class_name"], {"__tuple__", "TensorShape"}) && saved.contains("items"))
    return plain(saved["items"]);
  if (saved["type"] == "ndarray") return saved["value"];
  Config copy = saved;
  if (copy.is_list() || copy.is_dict()) {
    for (Config& item : copy.items()) item = plain(item);
  }
  return copy;
}

/// A slash is no longer allowed in a layer's name.
Config layer_name(const Config& saved) {
  std::string name = saved.as_string();
  std::ranges::replace(name, '/', '_');
  return name;
}

/// [layer, call, output], and perhaps the keywords of the call that reads it.
bool is_reference(const Config& part) {
  return part.is_list() && part.items().size() >= 3 && part.at(0).is_text() && part.at(1).is_number();
}

/// Rewrites the calls of a Keras 2 graph.
class OldGraph {
 public:
  explicit OldGraph(const Config& config) {
    count_from(config.at("output_layers"));
    for (const Config& layer : config.at("layers").items()) {
      count_from(layer.at("inbound_nodes"));
      if (is_among(layer["class_name"], {"Model", "Functional"})) graphs_.insert(layer.at("name").as_string());
    }
  }

  Config ends(const Config& saved) const {
    const Config tensors = with_references(saved, [&](const Config& reference) {
      return history(reference, graphs_.contains(reference.at(0).as_string()) ? 1 : 0);
    });
    return tensors.is_list() && tensors.items().size() == 1 ? tensors.at(0) : tensors;
  }

  Config call(const Config& saved, bool is_recurrent) const {
    Config kwargs = Config::dict();
    const auto tensor = [&](const Config& reference) {
      if (reference.at(0) == "_CONSTANT_VALUE") return reference.at(2);
      return Config::dict(
          {{"class_name", kTensorTag}, {"config", Config::dict({{"keras_history", history(reference, 0)}})}});
    };
    Config inputs = with_references(saved, [&](const Config& reference) {
      if (reference.items().size() > 3 && reference.at(3).is_dict()) kwargs = with_references(reference.at(3), tensor);
      return tensor(reference);
    });
    if (is_recurrent && inputs.is_list() && inputs.items().size() > 1) {
      kwargs.set("initial_state", std::vector(inputs.items().begin() + 1, inputs.items().end()));
      inputs.items().resize(1);
    }
    if (!is_reference(saved) && inputs.is_list() && inputs.items().size() == 1) inputs = inputs.at(0);
    return Config::dict({{"args", Config::list({inputs})}, {"kwargs", kwargs}});
  }

 private:
  static Config with_references(const Config& part, const std::function<Config(const Config&)>& replace) {
    if (is_reference(part)) return replace(part);
    Config copy = part;
    if (copy.is_list() || copy.is_dict()) {
      for (Config& item : copy.items()) item = with_references(item, replace);
    }
    return copy;
  }

  /// Whether an inner model's calls are numbered from 0 or from 1 depends on the version, and on how it was built.
  void count_from(const Config& part) {
    with_references(part, [&](const Config& reference) {
      const std::int64_t call = reference.at(1).as_int();
      std::int64_t& first = first_calls_.try_emplace(reference.at(0).as_string(), 1).first->second;
      first = std::min(first, call);
      if (reference.items().size() > 3) count_from(reference.at(3));
      return Config();
    });
  }

  Config history(const Config& reference, int offset) const {
    const auto first = first_calls_.find(reference.at(0).as_string());
    const std::int64_t call = reference.at(1).as_int() - (first == first_calls_.end() ? 0 : first->second);
    return Config::list({layer_name(reference.at(0)), call + offset, reference.at(2)});
  }

  std::map<std::string, std::int64_t> first_calls_;
  std::set<std::string> graphs_;
};

bool is_recurrent(const std::string& type) {
  return type.find("LSTM") != std::string::npos || type.find("GRU") != std::string::npos ||
         type.find("RNN") != std::string::npos || type == "Bidirectional";
}

void upgrade_lambda(Config& config) {
  const Config function = config.take("function");
  config.set("function", Config::dict({{"class_name", function.is_text() ? "function" : "__lambda__"},
                                       {"config", function.is_text() ? function : Config::dict()}}));
  drop(config, {"module", "function_type", "output_shape", "output_shape_type", "output_shape_module", "mask_type",
                "mask_module"});
}

void upgrade_options(std::string& type, Config& config) {
  for (std::size_t i = 0; i < config.keys().size(); ++i) {
    Config& value = config.items()[i];
    if (config.keys()[i].ends_with("activation") && value == "hard_sigmoid") value = kHardSigmoid;
    if (config.keys()[i].ends_with("_initializer") && value["config"].is_dict()) {
      Config arguments = value["config"];
      arguments.take("dtype");
      value.set("config", arguments);
      // TensorFlow's own initializers are Keras's under another module.
      if (value["module"].is_text() && value["module"].as_string().starts_with("tensorflow.")) value.take("module");
    }
  }
  if (type == "InputLayer") rename(config, "batch_input_shape", "batch_shape");
  drop(config, {"batch_input_shape"});
  if (type.starts_with("Separable") || type.starts_with("Depthwise"))
    drop(config, {"kernel_initializer", "kernel_regularizer", "kernel_constraint"});
  if (config["groups"] == 1 && type.find("Conv") != std::string::npos) drop(config, {"groups"});
  if (type == "BatchNormalization") {
    drop(config, {"fused"});
    if (config["axis"].is_list() && config["axis"].items().size() == 1) config.set("axis", config["axis"].at(0));
  }
  if (is_recurrent(type)) drop(config, {"implementation"});
  if ((type == "GRU" || type == "GRUCell") && !config.contains("reset_after")) config.set("reset_after", false);
  if (type == "Embedding") drop(config, {"input_length"});
  if (type == "Embedding" && is_among(config["dtype"], {"int32", "int64"})) drop(config, {"dtype"});  // Its input's.
  if (type == "MultiHeadAttention") drop(config, {"query_shape", "key_shape", "value_shape"});
  if (type == "LeakyReLU") rename(config, "alpha", "negative_slope");
  if (type == "ThresholdedReLU") {
    type = "ReLU";
    rename(config, "theta", "threshold");
  }
  if (type == "Lambda") upgrade_lambda(config);
}

Config upgrade_layer(const Config& saved, bool is_keras2);

/// The input that a stack's first layer declares, or null.
Config declared_input(const Config& first) {
  const Config& config = first["config"];
  if (first["class_name"] == "Sequential") {
    const Config& inner = config.is_list() ? config : config["layers"];
    return inner.items().empty() ? Config() : declared_input(inner.at(0));
  }
  if (config.contains("input_layers")) return declared_input(config.at("layers").at(0));
  if (config["batch_input_shape"].is_null()) return {};
  const Config input = Config::dict({{"batch_shape", config["batch_input_shape"]}, {"dtype", config["dtype"]}});
  return Config::dict({{"class_name", "InputLayer"}, {"config", input}});
}

void upgrade_stack(Config& config, bool is_keras2) {
  if (config.is_list()) config = Config::dict({{"layers", config}});
  std::vector<Config> layers = config.at("layers").items();
  const Config input = layers.empty() || layers[0]["class_name"] == "InputLayer" ? Config() : declared_input(layers[0]);
  for (Config& layer : layers) layer = upgrade_layer(layer, is_keras2);
  if (!input.is_null()) layers.insert(layers.begin(), input);
  config.set("layers", layers);
}

void upgrade_graph(Config& config) {
  const OldGraph graph(config);
  std::vector<Config> layers = config.at("layers").items();
  for (Config& layer : layers) {
    const std::string type = layer.at("class_name").as_string();
    Config calls = layer.at("inbound_nodes");
    for (Config& call : calls.items()) call = graph.call(call, is_recurrent(type));
    layer.set("name", layer_name(layer.at("name")));
    if (type.ends_with("OpLambda") || type == "TensorFlowOpLayer") {
      if (calls.items().size() != 1) throw UnimplementedError("expected ", layer["name"], " to be called once");
      layer = upgrade_op_layer(layer, calls.at(0));
    } else {
      layer = upgrade_layer(layer, true);
      layer.set("inbound_nodes", calls);
    }
  }
  config.set("layers", layers);
  for (const char* key : {"input_layers", "output_layers"}) config.set(key, graph.ends(config.at(key)));
}

/// Keras 3 writes its own graph, but no modules. An operation lacks what every layer has.
void mark_operations(Config& config) {
  std::vector<Config> layers = config.at("layers").items();
  for (Config& layer : layers) {
    const bool is_layer = layer["config"].contains("trainable") || layer["class_name"] == "InputLayer";
    if (is_layer) layer = upgrade_layer(layer, false);
    if (!is_layer) layer.set("module", "keras.src.ops.");
  }
  config.set("layers", layers);
}

Config upgrade_layer(const Config& saved, bool is_keras2) {
  std::string type = saved.at("class_name").as_string();
  Config config = saved.at("config");
  if (type == "Sequential") {
    upgrade_stack(config, is_keras2);
  } else if (config.contains("input_layers")) {
    if (type == "Model") type = "Functional";
    is_keras2 ? upgrade_graph(config) : mark_operations(config);
  } else if (is_keras2) {
    upgrade_options(type, config);
    for (const char* key : {"layer", "backward_layer", "cell"}) {
      if (config[key].contains("class_name")) config.set(key, upgrade_layer(config[key], true));
    }
    if (type == "StackedRNNCells") {
      std::vector<Config> cells = config.at("cells").items();
      for (Config& cell : cells) cell = upgrade_layer(cell, true);
      config.set("cells", cells);
    }
  }
  if (config["name"].is_text()) config.set("name", layer_name(config["name"]));
  Config upgraded = saved;
  upgraded.set("class_name", type);
  upgraded.set("config", config);
  // As in Python, a class of one's own takes the place of Keras's.
  if (!saved.contains("module")) upgraded.set("registered_name", type);
  return upgraded;
}

Config upgrade_optimizer(Config saved) {
  if (!saved.is_dict()) return saved;
  std::string type = saved.at("class_name").as_string();
  if (type.starts_with("Custom>")) type.erase(0, type.find('>') + 1);
  Config config = saved.at("config");
  rename(config, "lr", "learning_rate");
  if (const Config decay = config.take("decay"); type != "Nadam" && decay.is_number() && decay != 0) {
    if (!config["learning_rate"].is_number()) throw UnimplementedError("its optimizer has both a schedule and a decay");
    const Config schedule =
        Config::dict({{"initial_learning_rate", config["learning_rate"]}, {"decay_steps", 1}, {"decay_rate", decay}});
    config.set("learning_rate", Config::dict({{"class_name", "InverseTimeDecay"}, {"config", schedule}}));
  }
  drop(config, {"schedule_decay", "jit_compile", "is_legacy_optimizer"});
  saved.set("class_name", type);
  saved.set("config", config);
  return saved;
}

/// Losses or metrics, however they are nested.
Config upgrade_objectives(Config saved) {
  if (!saved.is_list() && !saved.is_dict()) return saved;
  if (!saved.contains("class_name")) {
    for (Config& item : saved.items()) item = upgrade_objectives(item);
    return saved.is_list() && saved.items().size() == 1 && saved.at(0).is_list() ? saved.at(0) : saved;
  }
  Config config = saved["config"];
  if (!config.is_dict()) return saved;
  if (saved["class_name"] == "MeanMetricWrapper" && config["fn"].is_text())
    return is_among(config["name"], {"accuracy", "acc", "mae", "mse", "mape", "msle"}) ? config["name"] : config["fn"];
  if (config["reduction"] == "auto") drop(config, {"reduction"});
  drop(config, {"fn"});
  saved.set("config", config);
  return saved;
}

Config upgrade_compile_config(Config config) {
  rename(config, "optimizer_config", "optimizer");
  config.set("optimizer", upgrade_optimizer(config["optimizer"]));
  for (const char* key : {"loss", "metrics", "weighted_metrics"}) config.set(key, upgrade_objectives(config[key]));
  drop(config, {"sample_weight_mode"});  // The weights' shape says as much.
  return config;
}

}  // namespace

void register_legacy_activations() {
  // Keras 3 has a slope of 1/6 under the same name.
  register_activation(kHardSigmoid, [](const Tensor& x) { return clip_by_value((x * 0.2) + 0.5, 0, 1); });
}

Config upgrade_model(const Config& saved, bool is_keras2) {
  Config model = upgrade_layer(plain(saved), is_keras2);
  if (model["compile_config"].is_dict()) model.set("compile_config", upgrade_compile_config(model["compile_config"]));
  return model;
}

}  // namespace tfcpp::keras
