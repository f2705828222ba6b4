#include "tfcpp/keras/activations.h"

#include <algorithm>
#include <mutex>

#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/layer.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace activations {

ActivationFunction get(const std::string& name) { return name; }

Tensor exponential(const Tensor& x) { return exp(x); }
Tensor hard_sigmoid(const Tensor& x) { return nn::relu6(x + 3) / 6; }
Tensor hard_silu(const Tensor& x) { return x * hard_sigmoid(x); }
Tensor hard_swish(const Tensor& x) { return hard_silu(x); }
Tensor hard_tanh(const Tensor& x) { return clip_by_value(x, -1, 1); }
Tensor linear(const Tensor& x) { return x; }
Tensor log_sigmoid(const Tensor& x) { return math::log_sigmoid(x); }
Tensor mish(const Tensor& x) { return x * nn::tanh(nn::softplus(x)); }
Tensor relu6(const Tensor& x) { return nn::relu6(x); }
Tensor selu(const Tensor& x) { return nn::selu(x); }
Tensor sigmoid(const Tensor& x) { return remember_logits(nn::sigmoid(x), x, "sigmoid"); }
Tensor silu(const Tensor& x) { return nn::silu(x); }
Tensor softplus(const Tensor& x) { return nn::softplus(x); }
Tensor softsign(const Tensor& x) { return x / (abs(x) + 1); }
Tensor sparse_plus(const Tensor& x) { return where(x <= -1, 0, where(x < 1, square(x + 1) / 4, x)); }
Tensor sparse_sigmoid(const Tensor& x) { return where(x <= -1, 0, where(x >= 1, 1, (x + 1) / 2)); }
Tensor swish(const Tensor& x) { return silu(x); }
Tensor tanh(const Tensor& x) { return nn::tanh(x); }
Tensor tanh_shrink(const Tensor& x) { return x - nn::tanh(x); }
Tensor threshold(const Tensor& x, double threshold, double default_value) {
  return where(x > threshold, x, default_value);
}

Tensor relu(const Tensor& x) { return nn::relu(x); }
Tensor relu(const Tensor& x, const ReluOptions& options) {
  const auto& [slope, max_value, start] = options;
  if (slope != 0 && !max_value && start == 0) return leaky_relu(x, {slope});
  const bool is_relu6 = start == 0 && max_value == 6;
  Tensor y = is_relu6 ? relu6(x) : start == 0 ? relu(x) : threshold(x, start, 0);
  if (max_value && !is_relu6) y = clip_by_value(y, 0, *max_value);
  return slope == 0 ? y : y - slope * relu(start - x);
}

Tensor leaky_relu(const Tensor& x) { return leaky_relu(x, {}); }
Tensor leaky_relu(const Tensor& x, const LeakyReluOptions& options) {
  return nn::leaky_relu(x, {.alpha = static_cast<float>(options.negative_slope)});
}

Tensor elu(const Tensor& x) { return nn::elu(x); }
Tensor elu(const Tensor& x, const AlphaOptions& options) {
  const Tensor plain = elu(x);
  return options.alpha == 1 ? plain : where(x > 0, plain, options.alpha * plain);
}

Tensor celu(const Tensor& x) { return celu(x, {}); }
Tensor celu(const Tensor& x, const AlphaOptions& options) {
  return maximum(x, 0) + options.alpha * expm1(minimum(x, 0) / options.alpha);
}

Tensor gelu(const Tensor& x) { return nn::gelu(x); }
Tensor gelu(const Tensor& x, const GeluOptions& options) { return nn::gelu(x, {.approximate = options.approximate}); }

Tensor hard_shrink(const Tensor& x) { return hard_shrink(x, {}); }
Tensor hard_shrink(const Tensor& x, const ShrinkOptions& options) { return where(abs(x) > options.threshold, x, 0); }

Tensor soft_shrink(const Tensor& x) { return soft_shrink(x, {}); }
Tensor soft_shrink(const Tensor& x, const ShrinkOptions& options) {
  const double bound = options.threshold;
  return where(x > bound, x - bound, where(x < -bound, x + bound, 0));
}

Tensor squareplus(const Tensor& x) { return squareplus(x, {}); }
Tensor squareplus(const Tensor& x, const SquareplusOptions& options) { return (x + sqrt(square(x) + options.b)) / 2; }

Tensor glu(const Tensor& x) { return glu(x, {}); }
Tensor glu(const Tensor& x, const LastAxisOptions& options) {
  if (x.shape()[options.axis] % 2 == 1)
    throw InvalidArgumentError("glu: expected axis ", options.axis, " to have an even size, got shape ", x.shape());
  const std::vector<Tensor> halves = split(x, 2, {.axis = options.axis});
  return halves[0] * nn::sigmoid(halves[1]);
}

Tensor log_softmax(const Tensor& x) { return log_softmax(x, {}); }
Tensor log_softmax(const Tensor& x, const LastAxisOptions& options) {
  return nn::log_softmax(x, {.axis = options.axis});
}

Tensor softmax(const Tensor& x) { return softmax(x, {}); }
Tensor softmax(const Tensor& x, const LastAxisOptions& options) {
  return remember_logits(nn::softmax(x, {.axis = options.axis}), x, "softmax");
}

Tensor sparsemax(const Tensor& x) { return sparsemax(x, {}); }
Tensor sparsemax(const Tensor& x, const LastAxisOptions& options) {
  const int axis = options.axis;
  const Tensor sorted = sort(x, {.axis = axis, .direction = "descending"});
  const Tensor ones = ones_like(sorted);
  const Tensor totals = cumsum(sorted, {.axis = axis});
  const Tensor kept = sorted * cumsum(ones, {.axis = axis}) > totals - 1;
  const auto sum_of_kept = [&](const Tensor& values) { return reduce_sum(where(kept, values, 0), {axis, true}); };
  // The paper sums `sorted` here. Keras sums `totals`, and models were trained with that.
  return maximum(x - (sum_of_kept(totals) - 1) / sum_of_kept(ones), 0);
}

}  // namespace activations

namespace {

using Function = std::function<Tensor(const Tensor&)>;

constexpr auto kByName = std::to_array<std::pair<std::string_view, Tensor (*)(const Tensor&)>>({
    {"celu", activations::celu},
    {"elu", activations::elu},
    {"exponential", activations::exponential},
    {"gelu", activations::gelu},
    {"glu", activations::glu},
    {"hard_shrink", activations::hard_shrink},
    {"hard_sigmoid", activations::hard_sigmoid},
    {"hard_silu", activations::hard_silu},
    {"hard_swish", activations::hard_swish},
    {"hard_tanh", activations::hard_tanh},
    {"leaky_relu", activations::leaky_relu},
    {"linear", activations::linear},
    {"log_sigmoid", activations::log_sigmoid},
    {"log_softmax", activations::log_softmax},
    {"mish", activations::mish},
    {"relu", activations::relu},
    {"relu6", activations::relu6},
    {"selu", activations::selu},
    {"sigmoid", activations::sigmoid},
    {"silu", activations::silu},
    {"soft_shrink", activations::soft_shrink},
    {"softmax", activations::softmax},
    {"softplus", activations::softplus},
    {"softsign", activations::softsign},
    {"sparse_plus", activations::sparse_plus},
    {"sparse_sigmoid", activations::sparse_sigmoid},
    {"sparsemax", activations::sparsemax},
    {"squareplus", activations::squareplus},
    {"swish", activations::swish},
    {"tanh", activations::tanh},
    {"tanh_shrink", activations::tanh_shrink},
});

struct UserActivations {
  static UserActivations& get() {
    static auto& instance = *new UserActivations;
    return instance;
  }

  std::mutex mutex;
  std::map<std::string, Function> functions;
};

Function find_registered(const std::string& name) {
  UserActivations& users = UserActivations::get();
  const std::scoped_lock lock(users.mutex);
  const auto found = users.functions.find(name);
  return found == users.functions.end() ? Function() : found->second;
}

}  // namespace

void register_activation(const std::string& name, Function function) {
  if (std::ranges::count(std::views::keys(kByName), name) > 0)
    throw InvalidArgumentError("register_activation: '", name, "' is the name of a built-in activation");
  if (!function) throw InvalidArgumentError("register_activation: expected a function, got an empty one");
  UserActivations& users = UserActivations::get();
  const std::scoped_lock lock(users.mutex);
  users.functions[name].swap(function);
}

ActivationFunction::ActivationFunction(const std::string& name) : function_(find_registered(name)) {
  if (function_) {
    config_ = Config::dict(
        {{"module", "builtins"}, {"class_name", "function"}, {"config", name}, {"registered_name", "function"}});
    return;
  }
  try {
    *this = look_up("an activation", kByName, name);
  } catch (const InvalidArgumentError& error) {
    throw InvalidArgumentError(error.what(), ". For a function of your own, first call keras::register_activation(\"",
                               name, "\", function)");
  }
}

ActivationFunction::ActivationFunction(Tensor (*function)(const Tensor&)) : function_(function) {
  const auto* known = std::ranges::find(kByName, function, [](const auto& entry) { return entry.second; });
  if (known != kByName.end()) config_ = std::string(known->first);
}

Tensor ActivationFunction::operator()(const Tensor& x) const { return layer_ ? (*layer_)(x) : function_(x); }

Config ActivationFunction::get_config() const {
  if (layer_) return serialize(**layer_);
  if (!config_.is_null()) return config_;
  throw InvalidArgumentError(
      "a C++ function cannot be saved as an activation. Give it a name with keras::register_activation, and use that");
}

ActivationFunction ActivationFunction::from_config(const Config& config) {
  if (config.is_null()) return "linear";
  if (config.is_text()) return config.as_string();
  if (config["class_name"] == "function") return config.at("config").as_string();
  if (config["class_name"] == "__lambda__") {
    throw UnimplementedError(
        "it is a Python lambda, which is never run. Save the model with a named function, and give "
        "keras::register_activation its C++ twin");
  }
  return deserialize<Layer>(config);
}

}  // namespace tfcpp::keras
