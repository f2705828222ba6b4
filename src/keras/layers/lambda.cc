#include "tfcpp/keras/layers/lambda.h"

#include <mutex>

#include "keras/config/builtin.h"

namespace tfcpp::keras {
namespace {

struct Registry {
  static Registry& get() {
    static auto& instance = *new Registry;
    return instance;
  }

  std::mutex mutex;
  std::map<std::string, LambdaFunction> functions;
};

LambdaFunction registered_function(const std::string& layer_name, const Config& function) {
  Registry& registry = Registry::get();
  const std::scoped_lock lock(registry.mutex);
  auto found = registry.functions.find(layer_name);
  if (found == registry.functions.end() && function["config"].is_text())
    found = registry.functions.find(function["config"].as_string());
  if (found != registry.functions.end()) return found->second;
  throw NotFoundError("its function is code, which is never run from a file. Write it in C++, and before loading call ",
                      "keras::register_lambda(", Config(layer_name), ", function)");
}

}  // namespace

void register_lambda(const std::string& name, const LambdaFunction& function) {
  Registry& registry = Registry::get();
  const std::scoped_lock lock(registry.mutex);
  registry.functions.insert_or_assign(name, function);
}

namespace layers {

Lambda::Lambda(LambdaFunction function, const LambdaOptions& options)
    : Layer(layer_setup(options)), function_(std::move(function)), arguments_(options.arguments) {}

Tensors Lambda::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  return function_(inputs, arguments_);
}

Config Lambda::get_config() const {
  Config config = Layer::get_config();
  // Python looks such a function up in `custom_objects`.
  config.set("function",
             Config::dict({{"module", {}}, {"class_name", "function"}, {"config", name()}, {"registered_name", {}}}));
  for (const std::string& key : python_.keys()) config.set(key, python_[key]);
  return config;
}

Handle<Lambda> Lambda::from_config(const Config& config) {
  Config rest = config;
  Config python = Config::dict();
  for (const char* key : {"function", "output_shape"}) {
    if (Config value = rest.take(key); !value.is_null()) python.set(key, std::move(value));
  }
  const auto options = take_options<LambdaOptions>(rest);
  const auto layer = lambda(registered_function(options.name, python["function"]), options);
  require_no_other_options(rest);
  layer->python_ = python;
  return layer;
}

Handle<Lambda> lambda(const LambdaFunction& function, const LambdaOptions& options) {
  return make<Lambda>(function, options);
}

}  // namespace layers

ClassList lambda_classes() { return {class_entry<layers::Lambda>(layers::Lambda::from_config)}; }

}  // namespace tfcpp::keras
