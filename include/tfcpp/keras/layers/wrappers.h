#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

/// The base of layers that add something to another layer. Derive from it, and override `call`.
class Wrapper : public Layer {
 public:
  explicit Wrapper(const Handle<Layer>& layer, const LayerOptions& options = {});

  const Handle<Layer>& layer() const { return layer_; }

 protected:
  Wrapper(const LayerSetup& setup, const Handle<Layer>& layer);

 private:
  Handle<Layer> layer_;
};

/// Applies a layer to each position on axis 1. All steps are one batch, except that in training a layer with state,
/// such as dropout or batch normalization, is called step by step if their number is known.
class TimeDistributed : public Wrapper {
 public:
  explicit TimeDistributed(const Handle<Layer>& layer, const LayerOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  bool trains_with_state(const TensorSpec& step);

  std::mutex mutex_;
  std::optional<bool> trains_with_state_;
};
Handle<TimeDistributed> time_distributed(const Handle<Layer>& layer, const LayerOptions& options = {});

struct SpectralNormalizationOptions {
  int power_iterations = 1;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Before each call in training, divides the layer's "kernel" or "embeddings" by its largest singular value.
class SpectralNormalization : public Wrapper {
 public:
  explicit SpectralNormalization(const Handle<Layer>& layer, const SpectralNormalizationOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  int power_iterations_;
  std::optional<Variable> kernel_;
  std::optional<Variable> vector_u_;  // The estimate of the first right singular vector.
};
Handle<SpectralNormalization> spectral_normalization(const Handle<Layer>& layer,
                                                     const SpectralNormalizationOptions& options = {});

}  // namespace tfcpp::keras::layers
