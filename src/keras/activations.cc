#include "tfcpp/keras/activations.h"

#include <algorithm>

#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace activations {

Tensor linear(const Tensor& x) { return x; }
Tensor relu(const Tensor& x) { return nn::relu(x); }
Tensor relu6(const Tensor& x) { return nn::relu6(x); }
Tensor tanh(const Tensor& x) { return nn::tanh(x); }
Tensor softplus(const Tensor& x) { return nn::softplus(x); }
Tensor softsign(const Tensor& x) { return x / (abs(x) + 1); }
Tensor silu(const Tensor& x) { return x * nn::sigmoid(x); }
Tensor exponential(const Tensor& x) { return exp(x); }
Tensor log_softmax(const Tensor& x) { return nn::log_softmax(x); }
Tensor sigmoid(const Tensor& x) { return remember_logits(nn::sigmoid(x), x, "sigmoid"); }
Tensor softmax(const Tensor& x) { return remember_logits(nn::softmax(x), x, "softmax"); }

namespace {

constexpr auto kByName = std::to_array<std::pair<std::string_view, Tensor (*)(const Tensor&)>>({
    {"linear", linear},
    {"relu", relu},
    {"relu6", relu6},
    {"tanh", tanh},
    {"sigmoid", sigmoid},
    {"softmax", softmax},
    {"softplus", softplus},
    {"softsign", softsign},
    {"silu", silu},
    {"swish", silu},
    {"exponential", exponential},
    {"log_softmax", log_softmax},
});

}  // namespace
}  // namespace activations

ActivationFunction::ActivationFunction(const std::string& name)
    : ActivationFunction(look_up("an activation", activations::kByName, name)) {}

ActivationFunction::ActivationFunction(Tensor (*function)(const Tensor&)) : function_(function) {
  const auto* known = std::ranges::find(activations::kByName, function, [](const auto& entry) { return entry.second; });
  if (known != activations::kByName.end()) config_ = std::string(known->first);
}

Config ActivationFunction::get_config() const {
  if (config_.is_null()) throw InvalidArgumentError("a C++ function cannot be saved as an activation");
  return config_;
}

ActivationFunction ActivationFunction::from_config(const Config& config) { return config.as_string(); }

}  // namespace tfcpp::keras
