#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/handle.h"
#include "tfcpp/keras/initializers.h"
#include "tfcpp/keras/keras_tensor.h"
#include "tfcpp/saving/trackable.h"

namespace tfcpp::keras {

struct LayerOptions {
  bool trainable = true;
  /// Unset, it comes from the class: "dense", then "dense_1".
  std::string name{};
};

struct WeightOptions {
  Identifier<Initializer> initializer = "glorot_uniform";
  DType dtype = float32;
  bool trainable = true;
  std::string name = "variable";
};

/// A computation and its weights. Derive from it, override `build` and `call`, and construct with `keras::make`.
/// Any number of threads may call a layer at once.
// NOLINTNEXTLINE(misc-multiple-inheritance): the second base only shares ownership.
class Layer : public Trackable, public std::enable_shared_from_this<Layer> {
 public:
  /// A layer inside another. `attribute` is what Python's class would call it, and is empty for one of a plain list.
  struct Child {
    std::string attribute;
    Handle<Layer> layer;
  };

  explicit Layer(const LayerOptions& options = {});
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  ~Layer() override;

  /// Computes, after building the layer if this is its first call.
  Tensor operator()(const Tensor& inputs, const CallOptions& options = {});
  Tensor operator()(const std::vector<Tensor>& inputs, const CallOptions& options = {});
  /// Builds the layer and connects it, for a functional model.
  KerasTensor operator()(const KerasTensor& inputs);
  KerasTensor operator()(const std::vector<KerasTensor>& inputs);
  /// Builds the layer and finds what it would return, without computing. A size may be -1.
  TensorSpec compute_output_spec(const std::vector<TensorSpec>& inputs);
  Shape compute_output_shape(const Shape& input_shape) { return compute_output_spec({{input_shape}}).shape; }

  const std::string& name() const;
  /// The C++ class, without namespaces.
  std::string class_name() const;
  /// Whether it has been through a call, so that it and the layers that it uses have their weights.
  bool built() const { return output_spec().has_value(); }
  /// What its first call returned.
  std::optional<TensorSpec> output_spec() const;

  bool trainable() const override;
  /// Freezes or thaws this layer and those inside it.
  void set_trainable(bool trainable);

  const std::vector<Child>& children() const;
  /// The weights that this layer made itself, those made trainable first.
  std::vector<Variable> own_weights() const;
  /// Its own weights and then its children's, each once.
  std::vector<Variable> weights() const;
  std::vector<Variable> trainable_weights() const;
  std::vector<Variable> non_trainable_weights() const;
  std::int64_t count_params() const;
  std::vector<Tensor> get_weights() const;
  /// Takes values in the order of `weights`. If one does not fit, none is assigned.
  void set_weights(const std::vector<Tensor>& values) const;
  /// For a checkpoint. A weight goes by the name that `add_weight` gave it.
  std::vector<TrackedChild> trackable_children() const override;

 protected:
  /// Makes the weights. It runs once, and never inside a trace. The batch size may be -1.
  virtual void build(const Shape& input_shape);
  virtual Tensor call(const Tensor& inputs, const CallOptions& options);
  /// A layer that takes a list of tensors overrides these two instead.
  virtual void build_list(const std::vector<Shape>& input_shapes);
  virtual Tensor call_list(const std::vector<Tensor>& inputs, const CallOptions& options);
  /// What `call` gets for an input. Unless overridden, uint8 and every floating type become float32.
  virtual Tensor convert_input(const Tensor& input) const;

  Variable add_weight(const Shape& shape, const WeightOptions& options = {});
  /// Makes `layer` part of this one, to be trained and saved with it.
  template <class T>
  Handle<T> register_layer(const std::string& attribute, const Handle<T>& layer) {
    add_child({attribute, layer});
    return layer;
  }
  /// For a model that knows its result without a call, or whose result has changed.
  void set_output_spec(const std::optional<TensorSpec>& spec);

 private:
  struct State;
  std::vector<Variable> weights_as_added() const;
  void add_child(const Child& child);
  void build_once(const std::vector<Tensor>& inputs);

  std::unique_ptr<State> state_;
};

}  // namespace tfcpp::keras
