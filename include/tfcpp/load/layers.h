#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tfcpp/keras/layer.h"

namespace tfcpp::loading {
struct Endpoint;
}

namespace tfcpp::keras::layers {

/// The base of layers that call a SavedModel. Its weights are the variables that the calls use.
class SavedModelLayer : public Layer {
 protected:
  using Endpoints = std::vector<loading::Endpoint>;

  explicit SavedModelLayer(const LayerSetup& setup) : Layer(setup) {}
  /// Each list has the traces of one function, of which a call takes the first that fits. `training` may be empty.
  void connect(Endpoints inference, Endpoints training, Endpoints penalties);
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  Tensors convert_inputs(const Tensors& inputs) const override { return inputs; }

 private:
  struct Functions;
  std::shared_ptr<const Functions> functions_;
};

struct TFSMLayerOptions {
  /// A function of the saved object, or else a signature.
  std::string call_endpoint = "serve";
  /// The one to use in training, if it is another.
  std::optional<std::string> call_training_endpoint{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class TFSMLayer : public SavedModelLayer {
 public:
  explicit TFSMLayer(const std::string& filepath, const TFSMLayerOptions& options = {});
};
Handle<TFSMLayer> tfsm_layer(const std::string& filepath, const TFSMLayerOptions& options = {});

}  // namespace tfcpp::keras::layers

/// Python's `tensorflow_hub`.
namespace tfcpp::hub {

/// The folder of a SavedModel. An archive is unpacked into Keras's cache, and a URL is downloaded there once.
std::string resolve(const std::string& handle);

struct KerasLayerOptions {
  /// Unset, the layer calls the saved object itself.
  std::optional<std::string> signature{};
  bool signature_outputs_as_dict = false;
  /// Chooses one output from a dict.
  std::optional<std::string> output_key{};
  std::vector<std::string> tags{};
  /// A layer that is not trainable always runs in inference mode.
  bool trainable = false;
  keras::DTypePolicy dtype{};
  std::string name{};
};
class KerasLayer : public keras::layers::SavedModelLayer {
 public:
  explicit KerasLayer(const std::string& handle, const KerasLayerOptions& options = {});

 protected:
  keras::Tensors call_list(const keras::Tensors& inputs, const keras::CallOptions& options) override;

 private:
  std::optional<std::string> output_key_;
};
keras::Handle<KerasLayer> keras_layer(const std::string& handle, const KerasLayerOptions& options = {});

}  // namespace tfcpp::hub
