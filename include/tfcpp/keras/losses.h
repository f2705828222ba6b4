#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/keras/loss.h"
#include "tfcpp/keras/numbers.h"

/// Given options, a name here makes a loss. Given labels and predictions, one of Keras's returns the unreduced losses.
namespace tfcpp::keras::losses {

// Regression.

struct MeanSquaredError : LossFunctionWrapper {
  explicit MeanSquaredError(const LossOptions& options = {});
};
Handle<MeanSquaredError> mean_squared_error(const LossOptions& options = {});
Tensor mean_squared_error(const Tensor& y_true, const Tensor& y_pred);

struct MeanAbsoluteError : LossFunctionWrapper {
  explicit MeanAbsoluteError(const LossOptions& options = {});
};
Handle<MeanAbsoluteError> mean_absolute_error(const LossOptions& options = {});
Tensor mean_absolute_error(const Tensor& y_true, const Tensor& y_pred);

struct MeanAbsolutePercentageError : LossFunctionWrapper {
  explicit MeanAbsolutePercentageError(const LossOptions& options = {});
};
Handle<MeanAbsolutePercentageError> mean_absolute_percentage_error(const LossOptions& options = {});
Tensor mean_absolute_percentage_error(const Tensor& y_true, const Tensor& y_pred);

struct MeanSquaredLogarithmicError : LossFunctionWrapper {
  explicit MeanSquaredLogarithmicError(const LossOptions& options = {});
};
Handle<MeanSquaredLogarithmicError> mean_squared_logarithmic_error(const LossOptions& options = {});
Tensor mean_squared_logarithmic_error(const Tensor& y_true, const Tensor& y_pred);

struct CosineSimilarityOptions {
  int axis = -1;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  DType dtype = invalid;
};
/// The negative of the cosine, so that -1 is best.
struct CosineSimilarity : LossFunctionWrapper {
  explicit CosineSimilarity(const CosineSimilarityOptions& options = {});
};
Handle<CosineSimilarity> cosine_similarity(const CosineSimilarityOptions& options = {});
Tensor cosine_similarity(const Tensor& y_true, const Tensor& y_pred, int axis = -1);

struct HuberOptions {
  /// The error at which it turns from quadratic to linear.
  double delta = 1;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name = "huber_loss";
  DType dtype = invalid;
};
struct Huber : LossFunctionWrapper {
  explicit Huber(const HuberOptions& options = {});
};
Handle<Huber> huber(const HuberOptions& options = {});
Tensor huber(const Tensor& y_true, const Tensor& y_pred, double delta = 1);

struct LogCosh : LossFunctionWrapper {
  explicit LogCosh(const LossOptions& options = {});
};
Handle<LogCosh> log_cosh(const LossOptions& options = {});
Tensor log_cosh(const Tensor& y_true, const Tensor& y_pred);

// Margins.

/// For labels of -1 and 1. A batch of only 0 and 1 is converted.
struct Hinge : LossFunctionWrapper {
  explicit Hinge(const LossOptions& options = {});
};
Handle<Hinge> hinge(const LossOptions& options = {});
Tensor hinge(const Tensor& y_true, const Tensor& y_pred);

struct SquaredHinge : LossFunctionWrapper {
  explicit SquaredHinge(const LossOptions& options = {});
};
Handle<SquaredHinge> squared_hinge(const LossOptions& options = {});
Tensor squared_hinge(const Tensor& y_true, const Tensor& y_pred);

/// For one-hot labels.
struct CategoricalHinge : LossFunctionWrapper {
  explicit CategoricalHinge(const LossOptions& options = {});
};
Handle<CategoricalHinge> categorical_hinge(const LossOptions& options = {});
Tensor categorical_hinge(const Tensor& y_true, const Tensor& y_pred);

struct CircleOptions {
  double gamma = 80;
  double margin = 0.4;
  bool remove_diagonal = true;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  DType dtype = invalid;
};
/// For class numbers and unit embeddings: draws those of a class together.
struct Circle : LossFunctionWrapper {
  explicit Circle(const CircleOptions& options = {});
};
Handle<Circle> circle(const CircleOptions& options = {});
struct CircleFunctionOptions {
  bool remove_diagonal = true;
  double gamma = 80;
  double margin = 0.4;
};
Tensor circle(const Tensor& y_true, const Tensor& y_pred, const CircleFunctionOptions& options = {});

// Overlap.

struct DiceOptions {
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  Axes axis{};
  DType dtype = invalid;
};
struct Dice : LossFunctionWrapper {
  explicit Dice(const DiceOptions& options = {});
};
Handle<Dice> dice(const DiceOptions& options = {});
Tensor dice(const Tensor& y_true, const Tensor& y_pred, const Axes& axis = {});

struct TverskyOptions {
  /// The cost of a label that is missed.
  double alpha = 0.5;
  /// The cost of a prediction that has no label.
  double beta = 0.5;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  Axes axis{};
  DType dtype = invalid;
};
struct Tversky : LossFunctionWrapper {
  explicit Tversky(const TverskyOptions& options = {});
};
Handle<Tversky> tversky(const TverskyOptions& options = {});
struct TverskyFunctionOptions {
  double alpha = 0.5;
  double beta = 0.5;
  Axes axis{};
};
Tensor tversky(const Tensor& y_true, const Tensor& y_pred, const TverskyFunctionOptions& options = {});

// Probabilities.

struct KLDivergence : LossFunctionWrapper {
  explicit KLDivergence(const LossOptions& options = {});
};
Handle<KLDivergence> kl_divergence(const LossOptions& options = {});
Tensor kl_divergence(const Tensor& y_true, const Tensor& y_pred);

struct Poisson : LossFunctionWrapper {
  explicit Poisson(const LossOptions& options = {});
};
Handle<Poisson> poisson(const LossOptions& options = {});
Tensor poisson(const Tensor& y_true, const Tensor& y_pred);

struct CrossentropyOptions {
  bool from_logits = false;
  /// How far labels are moved towards the uniform distribution, from 0 to 1.
  double label_smoothing = 0;
  int axis = -1;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  DType dtype = invalid;
};
struct CrossentropyFunctionOptions {
  bool from_logits = false;
  double label_smoothing = 0;
  int axis = -1;
};

/// For labels from 0 to 1, shaped as the predictions.
struct BinaryCrossentropy : LossFunctionWrapper {
  explicit BinaryCrossentropy(const CrossentropyOptions& options = {});
};
Handle<BinaryCrossentropy> binary_crossentropy(const CrossentropyOptions& options = {});
Tensor binary_crossentropy(const Tensor& y_true, const Tensor& y_pred, const CrossentropyFunctionOptions& options = {});

/// For one-hot labels.
struct CategoricalCrossentropy : LossFunctionWrapper {
  explicit CategoricalCrossentropy(const CrossentropyOptions& options = {});
};
Handle<CategoricalCrossentropy> categorical_crossentropy(const CrossentropyOptions& options = {});
Tensor categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                const CrossentropyFunctionOptions& options = {});

struct SparseCrossentropyOptions {
  bool from_logits = false;
  /// A label, such as -1 or 255, whose samples do not count.
  std::optional<std::int64_t> ignore_class{};
  Reduction reduction = Reduction::sum_over_batch_size;
  int axis = -1;
  std::string name{};
  DType dtype = invalid;
};
struct SparseCrossentropyFunctionOptions {
  bool from_logits = false;
  std::optional<std::int64_t> ignore_class{};
  int axis = -1;
};
/// For labels that are class numbers.
class SparseCategoricalCrossentropy : public LossFunctionWrapper {
 public:
  explicit SparseCategoricalCrossentropy(const SparseCrossentropyOptions& options = {});

 private:
  bool takes_any_labels() const override { return true; }
};
Handle<SparseCategoricalCrossentropy> sparse_categorical_crossentropy(const SparseCrossentropyOptions& options = {});
Tensor sparse_categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                       const SparseCrossentropyFunctionOptions& options = {});

struct BinaryFocalOptions {
  /// Whether to weigh class 1 by `alpha`, and class 0 by `1 - alpha`.
  bool apply_class_balancing = false;
  double alpha = 0.25;
  double gamma = 2;
  bool from_logits = false;
  double label_smoothing = 0;
  int axis = -1;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  DType dtype = invalid;
};
/// A cross-entropy in which easy samples count less.
struct BinaryFocalCrossentropy : LossFunctionWrapper {
  explicit BinaryFocalCrossentropy(const BinaryFocalOptions& options = {});
};
Handle<BinaryFocalCrossentropy> binary_focal_crossentropy(const BinaryFocalOptions& options = {});
struct BinaryFocalFunctionOptions {
  bool apply_class_balancing = false;
  double alpha = 0.25;
  double gamma = 2;
  bool from_logits = false;
  double label_smoothing = 0;
  int axis = -1;
};
Tensor binary_focal_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                 const BinaryFocalFunctionOptions& options = {});

struct CategoricalFocalOptions {
  /// One weight, or one for each class along the last axis.
  Numbers alpha = 0.25;
  double gamma = 2;
  bool from_logits = false;
  double label_smoothing = 0;
  int axis = -1;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  DType dtype = invalid;
};
struct CategoricalFocalCrossentropy : LossFunctionWrapper {
  explicit CategoricalFocalCrossentropy(const CategoricalFocalOptions& options = {});
};
Handle<CategoricalFocalCrossentropy> categorical_focal_crossentropy(const CategoricalFocalOptions& options = {});
struct CategoricalFocalFunctionOptions {
  Numbers alpha = 0.25;
  double gamma = 2;
  bool from_logits = false;
  double label_smoothing = 0;
  int axis = -1;
};
Tensor categorical_focal_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                      const CategoricalFocalFunctionOptions& options = {});

struct SigmoidFocalOptions {
  bool from_logits = false;
  /// The weight of class 1. With 0, both classes weigh 1.
  double alpha = 0.25;
  double gamma = 2;
  Reduction reduction = Reduction::none;
  std::string name = "sigmoid_focal_crossentropy";
  DType dtype = invalid;
};
/// TensorFlow Addons' focal loss, which sums over the last axis. Keras cannot load it.
struct SigmoidFocalCrossEntropy : LossFunctionWrapper {
  explicit SigmoidFocalCrossEntropy(const SigmoidFocalOptions& options = {});
};
Handle<SigmoidFocalCrossEntropy> sigmoid_focal_crossentropy(const SigmoidFocalOptions& options = {});

struct GeneralizedCrossEntropyOptions {
  /// Between 0, where it is the cross-entropy, and 1, where wrong labels harm it least.
  double q = 0.5;
  Reduction reduction = Reduction::sum_over_batch_size;
  std::string name{};
  DType dtype = invalid;
};
/// For class numbers and probabilities.
struct CategoricalGeneralizedCrossEntropy : LossFunctionWrapper {
  explicit CategoricalGeneralizedCrossEntropy(const GeneralizedCrossEntropyOptions& options = {});
};
Handle<CategoricalGeneralizedCrossEntropy> categorical_generalized_cross_entropy(
    const GeneralizedCrossEntropyOptions& options = {});
Tensor categorical_generalized_cross_entropy(const Tensor& y_true, const Tensor& y_pred, double q);

/// For rows of labels padded with 0, which is the blank, and logits of shape (batch, time, classes).
struct CTC : LossFunctionWrapper {
  explicit CTC(const LossOptions& options = {});
};
Handle<CTC> ctc(const LossOptions& options = {});
Tensor ctc(const Tensor& y_true, const Tensor& y_pred);

}  // namespace tfcpp::keras::losses
