#pragma once

// The layers that most models use, and those that pass their inputs on.
#include "tfcpp/keras/layers/activation.h"
#include "tfcpp/keras/layers/dense.h"
#include "tfcpp/keras/layers/dropout.h"
#include "tfcpp/keras/layers/merge.h"
#include "tfcpp/keras/layers/rescaling.h"
#include "tfcpp/keras/layers/reshaping.h"

namespace tfcpp::keras::layers {

using keras::Layer;

/// Returns its inputs, of which there may be several.
class Identity : public Layer {
 public:
  explicit Identity(const LayerOptions& options = {});

 protected:
  explicit Identity(const LayerSetup& setup);
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
};
Handle<Identity> identity(const LayerOptions& options = {});

struct ActivityRegularizationOptions {
  double l1 = 0;
  double l2 = 0;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Adds a penalty on its inputs to the loss.
struct ActivityRegularization : Identity {
  explicit ActivityRegularization(const ActivityRegularizationOptions& options = {});
};
Handle<ActivityRegularization> activity_regularization(const ActivityRegularizationOptions& options = {});

struct MaskingOptions {
  double mask_value = 0;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Masks and zeroes the steps whose features all equal `mask_value`.
class Masking : public Layer {
 public:
  explicit Masking(const MaskingOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  double mask_value_;
};
Handle<Masking> masking(const MaskingOptions& options = {});

}  // namespace tfcpp::keras::layers
