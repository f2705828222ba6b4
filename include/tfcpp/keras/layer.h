#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/configurable.h"
#include "tfcpp/keras/constraints.h"
#include "tfcpp/keras/initializers.h"
#include "tfcpp/keras/keras_tensor.h"
#include "tfcpp/keras/regularizers.h"
#include "tfcpp/saving/trackable.h"

namespace tfcpp::keras {

/// Every layer's options end with these three.
struct LayerOptions {
  bool trainable = true;
  DTypePolicy dtype{};
  /// Unset, it comes from the class: "dense", then "dense_1".
  std::string name{};
};

/// What a built-in layer passes to its base.
class LayerSetup {
 public:
  LayerSetup(LayerOptions common, Arguments saved, OptionalRegularizer regularizer)
      : options(std::move(common)), arguments(std::move(saved)), activity_regularizer(std::move(regularizer)) {}

  LayerOptions options;
  Arguments arguments;
  OptionalRegularizer activity_regularizer;
};

struct WeightOptions {
  Identifier<Initializer> initializer = "glorot_uniform";
  /// Unset, it is the layer's.
  DType dtype = invalid;
  bool trainable = true;
  OptionalRegularizer regularizer{};
  OptionalConstraint constraint{};
  std::string name = "variable";
};

/// What a layer requires of an input. Whatever is unset may be anything.
struct InputSpec {
  DType dtype = invalid;
  Shape shape = Shape::unknown();
  std::optional<int> ndim{};
  std::optional<int> max_ndim{};
  std::optional<int> min_ndim{};
  /// The size of each of these axes.
  std::map<int, std::int64_t> axes{};
};

/// A computation and its weights. Derive from it, override `build` and `call`, and construct with `keras::make`.
/// Any number of threads may call a layer at once.
// NOLINTNEXTLINE(misc-multiple-inheritance): the bases are two kinds of saving, and shared ownership.
class Layer : public Configurable, public Trackable, public std::enable_shared_from_this<Layer> {
 public:
  static constexpr std::string_view module = "keras.layers";

  /// A layer inside another. `attribute` is what Python's class would call it, or the list that it is in.
  struct Child {
    std::string attribute;
    Handle<Layer> layer;
    bool listed = false;
  };
  /// The contents of files, by name.
  using Assets = std::map<std::string, std::string>;

  explicit Layer(const LayerOptions& options = {});
  explicit Layer(const LayerSetup& setup);
  ~Layer() override;

  /// Computes, after building the layer if this is its first call.
  Tensor operator()(const Tensor& inputs, const CallOptions& options = {});
  Tensor operator()(const Tensors& inputs, const CallOptions& options = {});
  Tensor operator()(const Tensor& first, const Tensor& second, const CallOptions& options = {});
  /// The same for a layer with any number of results.
  Tensors call_all(const Tensors& inputs, const CallOptions& options = {});

  /// Builds the layer and connects it, for a functional model.
  KerasTensor operator()(const KerasTensor& inputs, const KerasCallOptions& options = {});
  KerasTensor operator()(const KerasTensors& inputs, const KerasCallOptions& options = {});
  KerasTensor operator()(const KerasTensor& first, const KerasTensor& second, const KerasCallOptions& options = {});
  KerasTensors call_all(const KerasTensors& inputs, const KerasCallOptions& options = {});
  /// The tensors of its first such call that is still part of a model. Those of a model are its own ends.
  virtual KerasTensors inputs() const;
  virtual KerasTensors outputs() const;
  KerasTensor input() const;
  KerasTensor output() const;

  /// Builds the layer and finds what it would return, without computing. A size may be -1.
  TensorSpecs compute_output_spec(const TensorSpecs& inputs);
  Shape compute_output_shape(const Shape& input_shape);

  const std::string& name() const;
  const DTypePolicy& dtype_policy() const;
  /// That of its weights.
  DType dtype() const { return dtype_policy().variable_dtype(); }
  DType compute_dtype() const { return dtype_policy().compute_dtype(); }
  /// Whether it has been through a call, so that it and the layers that it uses have their weights.
  bool built() const { return !output_specs().empty(); }
  /// What its first call took and returned.
  TensorSpecs input_specs() const;
  TensorSpecs output_specs() const;
  Shape output_shape() const;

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
  // The same. The states of random layers, which Python lists here too, are not kept by a layer.
  std::vector<Variable> variables() const { return weights(); }
  std::vector<Variable> trainable_variables() const { return trainable_weights(); }
  std::vector<Variable> non_trainable_variables() const { return non_trainable_weights(); }
  std::int64_t count_params() const;
  std::vector<Tensor> get_weights() const;
  /// Takes values in the order of `weights`. If one does not fit, none is assigned.
  void set_weights(const std::vector<Tensor>& values);

  /// What it and the layers inside it gave `add_loss` in this thread's last call, and their weights' penalties.
  std::vector<Tensor> losses() const;

  Config get_config() const override;
  /// Python's names for the inputs, if they are separate arguments there, as "query" and "value" are.
  virtual std::vector<std::string> input_names() const { return {}; }
  /// State that a `.keras` file keeps beside the weights, such as a vocabulary.
  virtual Assets save_assets() const { return {}; }
  virtual void load_assets(const Assets& assets);
  /// For a checkpoint. A weight goes by the name that `add_weight` gave it.
  std::vector<TrackedChild> trackable_children() const override;

 protected:
  /// Makes the weights. It runs once, and never inside a trace. The batch size may be -1.
  virtual void build(const Shape& input_shape);
  virtual Tensor call(const Tensor& inputs, const CallOptions& options);
  /// A layer that takes or returns several tensors overrides these instead.
  virtual void build_list(const std::vector<Shape>& input_shapes);
  virtual Tensors call_list(const Tensors& inputs, const CallOptions& options);
  /// What `call` gets. Unless overridden, uint8 and every floating type become the compute dtype.
  virtual Tensors convert_inputs(const Tensors& inputs) const;
  /// The masks of the outputs, in order. Unless overridden, those of the inputs if it `support_masking`.
  virtual std::vector<Tensor> compute_mask(const Tensors& inputs) const;

  // For a constructor or `build`.
  void support_masking();
  /// Lets through an option of `CallOptions` beyond `training` and `mask`, such as "initial_state".
  void accept_call_option(std::string_view name);
  void set_input_spec(const Group<InputSpec>& specs);

  Variable add_weight(const Shape& shape, const WeightOptions& options = {});
  /// A weight's value, in the compute dtype.
  Tensor read(const Variable& weight) const;
  /// From `call`: has training add the sum of `loss` to what it minimises.
  void add_loss(const Tensor& loss) const;
  /// Makes `layer` part of this one, to be trained and saved with it.
  template <class T>
  Handle<T> register_layer(const std::string& attribute, const Handle<T>& layer) {
    add_child({attribute, layer, false});
    return layer;
  }
  /// The same for one more item of what is a list of layers in Python.
  template <class T>
  Handle<T> append_layer(const std::string& list_attribute, const Handle<T>& layer) {
    add_child({list_attribute, layer, true});
    return layer;
  }
  /// For a model that knows them without a call, or whose results have changed.
  void set_specs(const TensorSpecs& inputs, const TensorSpecs& outputs);

 private:
  friend struct LayerAccess;
  struct State;
  void add_child(const Child& child);
  void build_once(const Tensors& inputs);
  Tensors run(const Tensors& inputs, CallOptions options);

  std::unique_ptr<State> state_;
};

/// What a layer knows of a weight that it made, for as long as the layer lives.
struct WeightInfo {
  /// The names of the layers that it was built inside and its own, such as "sequential/dense/kernel".
  std::string path;
  std::optional<Handle<Regularizer>> regularizer{};
  std::optional<Handle<Constraint>> constraint{};
};
/// Any other variable has just its name as its path.
WeightInfo weight_info(const Variable& weight);

}  // namespace tfcpp::keras
