#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras {

struct Layer::State {
  std::recursive_mutex mutex;  // Guards what a first call writes. `build` runs under it and may use the layer.
  LayerOptions options;
  std::optional<Handle<Regularizer>> activity_regularizer;
  bool supports_masking = false;
  std::vector<std::string> call_options;
  Group<InputSpec> requirements;
  bool ran_build = false;
  TensorSpecs input_specs;
  TensorSpecs output_specs;
  std::vector<Variable> weights;
  std::vector<Variable> borrowed_weights;
  std::vector<Child> children;
  std::vector<std::weak_ptr<const Node>> nodes;  // Weak, since a node owns its layer.
  std::shared_ptr<const int> life = std::make_shared<const int>();
};

/// What the rest of Keras needs of a layer, and users do not.
struct LayerAccess {
  static std::vector<Variable> weights_as_added(const Layer& layer);
  /// Lists a child's weight among the layer's own too, as Python does with one that a layer keeps in an attribute.
  static void borrow_weight(Layer& layer, const Variable& weight);
  /// Makes variables that exist into weights of the layer, unless they are already.
  static void adopt_weights(Layer& layer, const std::vector<Variable>& variables);
  /// Gives a user's layer the name, dtype and trainability in its `config`, which its `from_config` may pass over.
  static void adopt_options(Layer& layer, const Config& config);
  /// Freezes or thaws the layer itself and not those inside it, which a file describes separately.
  static void set_own_trainable(Layer& layer, bool trainable);
  /// Records a call, and returns its results.
  static KerasTensors connect(Node node);
  static std::shared_ptr<const Node> first_node(const Layer& layer);
};

/// Calls `visit` on `layer`, and then on the layers inside it at any depth, each once.
void for_each_layer(const Layer& layer, const std::function<void(const Layer&)>& visit);

/// The names of the layers that this thread is calling, each followed by a slash.
std::string call_path(const Layer& innermost);

/// Until this thread's outermost call ends, layers that are given `tensor` see no mask on it.
void use_up_mask(const Tensor& tensor);

template <class T>
T only_result(const Layer& layer, const Group<T>& results) {
  if (results.size() == 1) return results[0];
  throw InvalidArgumentError(layer.class_name(), " '", layer.name(), "' has ", results.size(),
                             " results. Get them with `call_all` or `outputs`");
}

void forget_weights(const std::vector<Variable>& weights);
/// Drops what `add_loss` kept for this thread's last call of `layer`.
void forget_losses(const Layer& layer);

}  // namespace tfcpp::keras
