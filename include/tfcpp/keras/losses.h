#pragma once

#include "tfcpp/keras/loss.h"

namespace tfcpp::keras {
namespace losses {

class MeanSquaredError : public Loss {
  Tensor call(const Tensor& y_true, const Tensor& y_pred) const override;
};
Handle<MeanSquaredError> mean_squared_error();

struct CrossentropyOptions {
  bool from_logits = false;
  /// How far labels are moved towards the uniform distribution, from 0 to 1.
  double label_smoothing = 0;
};

/// For labels from 0 to 1, shaped as the predictions.
class BinaryCrossentropy : public Loss {
 public:
  explicit BinaryCrossentropy(const CrossentropyOptions& options = {});

 private:
  Tensor call(const Tensor& y_true, const Tensor& y_pred) const override;

  CrossentropyOptions options_;
};
Handle<BinaryCrossentropy> binary_crossentropy(const CrossentropyOptions& options = {});

/// For one-hot labels.
class CategoricalCrossentropy : public Loss {
 public:
  explicit CategoricalCrossentropy(const CrossentropyOptions& options = {});

 private:
  Tensor call(const Tensor& y_true, const Tensor& y_pred) const override;

  CrossentropyOptions options_;
};
Handle<CategoricalCrossentropy> categorical_crossentropy(const CrossentropyOptions& options = {});

struct SparseCrossentropyOptions {
  bool from_logits = false;
};
/// For labels that are class numbers.
class SparseCategoricalCrossentropy : public Loss {
 public:
  explicit SparseCategoricalCrossentropy(const SparseCrossentropyOptions& options = {}) : options_(options) {}

 private:
  Tensor call(const Tensor& y_true, const Tensor& y_pred) const override;

  bool takes_any_labels() const override { return true; }

  SparseCrossentropyOptions options_;
};
Handle<SparseCategoricalCrossentropy> sparse_categorical_crossentropy(const SparseCrossentropyOptions& options = {});

}  // namespace losses
}  // namespace tfcpp::keras
