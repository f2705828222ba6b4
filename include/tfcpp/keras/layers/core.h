#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/keras/layers/dense.h"

namespace tfcpp::keras::layers {

using keras::Layer;

class Activation : public Layer {
 public:
  explicit Activation(ActivationFunction function, const LayerOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  ActivationFunction function_;
};
Handle<Activation> activation(const ActivationFunction& function, const LayerOptions& options = {});

struct DropoutOptions {
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// In training, zeroes each element with probability `rate` and scales the rest to keep the mean.
class Dropout : public Layer {
 public:
  explicit Dropout(double rate, const DropoutOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  double rate_;
  std::optional<SeedGenerator> seeds_;
};
Handle<Dropout> dropout(double rate, const DropoutOptions& options = {});

/// Makes each sample a vector.
class Flatten : public Layer {
 public:
  using Layer::Layer;

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
};
Handle<Flatten> flatten(const LayerOptions& options = {});

struct RescalingOptions {
  double offset = 0;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// `inputs * scale + offset`.
class Rescaling : public Layer {
 public:
  explicit Rescaling(double scale, const RescalingOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  double scale_;
  double offset_;
};
Handle<Rescaling> rescaling(double scale, const RescalingOptions& options = {});

/// The sum of a list of tensors. Their shapes broadcast behind the batch axis.
class Add : public Layer {
 public:
  using Layer::Layer;

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
};
Handle<Add> add(const LayerOptions& options = {});

}  // namespace tfcpp::keras::layers
