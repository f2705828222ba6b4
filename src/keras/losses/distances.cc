// The losses that measure errors, margins and overlaps.
#include <limits>
#include <numbers>

#include "keras/losses/family.h"
#include "keras/support/checks.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/losses.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp::keras::losses {
namespace {

Tensor mean_of_last_axis(const Tensor& x) { return reduce_mean(x, {.axis = -1}); }

Tensor errors(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  return predictions - labels;
}

/// How far each prediction is from a margin of 1 on its label's side.
Tensor shortfalls(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  const Tensor signs = where(reduce_all((labels == 0) | (labels == 1)), 2 * labels - 1, labels);
  return maximum(1 - signs * predictions, 0);
}

}  // namespace

Tensor mean_squared_error(const Tensor& y_true, const Tensor& y_pred) {
  return mean_of_last_axis(square(errors(y_true, y_pred)));
}

Tensor mean_absolute_error(const Tensor& y_true, const Tensor& y_pred) {
  return mean_of_last_axis(abs(errors(y_true, y_pred)));
}

Tensor mean_absolute_percentage_error(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  return 100 * mean_of_last_axis(abs((labels - predictions) / maximum(abs(labels), backend::epsilon())));
}

Tensor mean_squared_logarithmic_error(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  const auto logarithm = [](const Tensor& x) { return log(maximum(x, backend::epsilon()) + 1); };
  return mean_squared_error(logarithm(labels), logarithm(predictions));
}

Tensor cosine_similarity(const Tensor& y_true, const Tensor& y_pred, int axis) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  const L2NormalizeOptions unit{.axis = axis, .epsilon = backend::epsilon() * backend::epsilon()};
  return -reduce_sum(l2_normalize(labels, unit) * l2_normalize(predictions, unit), {.axis = axis});
}

Tensor huber(const Tensor& y_true, const Tensor& y_pred, double delta) {
  const Tensor error = abs(errors(y_true, y_pred));
  return mean_of_last_axis(where(error <= delta, 0.5 * square(error), delta * (error - 0.5 * delta)));
}

Tensor log_cosh(const Tensor& y_true, const Tensor& y_pred) {
  const Tensor error = errors(y_true, y_pred);
  return mean_of_last_axis(error + softplus(-2 * error) - std::numbers::ln2);
}

Tensor hinge(const Tensor& y_true, const Tensor& y_pred) { return mean_of_last_axis(shortfalls(y_true, y_pred)); }

Tensor squared_hinge(const Tensor& y_true, const Tensor& y_pred) {
  return mean_of_last_axis(square(shortfalls(y_true, y_pred)));
}

Tensor categorical_hinge(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, scores] = comparable(y_true, y_pred);
  return maximum(reduce_max((1 - labels) * scores, {.axis = -1}) - reduce_sum(labels * scores, {.axis = -1}) + 1, 0);
}

Tensor circle(const Tensor& y_true, const Tensor& y_pred, const CircleFunctionOptions& options) {
  if (y_pred.rank() != 2)
    throw InvalidArgumentError("Circle: expected embeddings of shape (batch, size), got ", y_pred.shape());
  const Tensor classes = cast(class_numbers(y_true, y_pred), int32);
  const Tensor same = expand_dims(classes, 1) == classes;
  const Tensor rows = range(size(classes));
  const Tensor pairs = options.remove_diagonal ? same & (expand_dims(rows, 1) != rows) : same;

  const Tensor distances = maximum(1 - matmul(y_pred, y_pred, {.transpose_b = true}), 0);
  const double margin = options.margin;
  const Tensor pull = maximum(margin + distances, 0) * (distances - margin);
  const Tensor push = maximum(1 + margin - distances, 0) * (1 - margin - distances);
  const auto soft_maximum = [&](const Tensor& among, const Tensor& x) {
    return reduce_logsumexp(where(among, options.gamma * x, -std::numeric_limits<double>::infinity()), {.axis = 1});
  };
  const Tensor loss = softplus(soft_maximum(pairs, pull) + soft_maximum(logical_not(same), push));
  return with_mask(loss, loss > 0);
}

Tensor dice(const Tensor& y_true, const Tensor& y_pred, const Axes& axis) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  const auto total = [&](const Tensor& x) { return reduce_sum(x, {.axis = axis}); };
  return 1 - 2 * total(labels * predictions) / (total(labels) + total(predictions) + backend::epsilon());
}

Tensor tversky(const Tensor& y_true, const Tensor& y_pred, const TverskyFunctionOptions& options) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  const auto total = [&](const Tensor& x) { return reduce_sum(x, {.axis = options.axis}); };
  const Tensor shared = total(labels * predictions);
  const Tensor costs =
      options.alpha * total(labels * (1 - predictions)) + options.beta * total((1 - labels) * predictions);
  return 1 - shared / (shared + costs + backend::epsilon());
}

MeanSquaredError::MeanSquaredError(const LossOptions& options)
    : LossFunctionWrapper(plain(mean_squared_error), options, {}) {}
MeanAbsoluteError::MeanAbsoluteError(const LossOptions& options)
    : LossFunctionWrapper(plain(mean_absolute_error), options, {}) {}
MeanAbsolutePercentageError::MeanAbsolutePercentageError(const LossOptions& options)
    : LossFunctionWrapper(plain(mean_absolute_percentage_error), options, {}) {}
MeanSquaredLogarithmicError::MeanSquaredLogarithmicError(const LossOptions& options)
    : LossFunctionWrapper(plain(mean_squared_logarithmic_error), options, {}) {}
CosineSimilarity::CosineSimilarity(const CosineSimilarityOptions& options)
    : LossFunctionWrapper(
          [axis = options.axis](const Tensor& y, const Tensor& p) { return cosine_similarity(y, p, axis); },
          loss_options(options), arguments(options)) {}
Huber::Huber(const HuberOptions& options)
    : LossFunctionWrapper([delta = options.delta](const Tensor& y, const Tensor& p) { return huber(y, p, delta); },
                          loss_options(options), arguments(options)) {
  require_non_negative(options.delta, "delta");
}
LogCosh::LogCosh(const LossOptions& options) : LossFunctionWrapper(plain(log_cosh), options, {}) {}
Hinge::Hinge(const LossOptions& options) : LossFunctionWrapper(plain(hinge), options, {}) {}
SquaredHinge::SquaredHinge(const LossOptions& options) : LossFunctionWrapper(plain(squared_hinge), options, {}) {}
CategoricalHinge::CategoricalHinge(const LossOptions& options)
    : LossFunctionWrapper(plain(categorical_hinge), options, {}) {}
Circle::Circle(const CircleOptions& options)
    : LossFunctionWrapper(
          with_options<CircleFunctionOptions>(circle, {options.remove_diagonal, options.gamma, options.margin}),
          loss_options(options), arguments(options)) {}
Dice::Dice(const DiceOptions& options)
    : LossFunctionWrapper(with_options<Axes>(dice, options.axis), loss_options(options), arguments(options)) {}
Tversky::Tversky(const TverskyOptions& options)
    : LossFunctionWrapper(with_options<TverskyFunctionOptions>(tversky, {options.alpha, options.beta, options.axis}),
                          loss_options(options), arguments(options)) {}

Handle<MeanSquaredError> mean_squared_error(const LossOptions& options) { return make<MeanSquaredError>(options); }
Handle<MeanAbsoluteError> mean_absolute_error(const LossOptions& options) { return make<MeanAbsoluteError>(options); }
Handle<MeanAbsolutePercentageError> mean_absolute_percentage_error(const LossOptions& options) {
  return make<MeanAbsolutePercentageError>(options);
}
Handle<MeanSquaredLogarithmicError> mean_squared_logarithmic_error(const LossOptions& options) {
  return make<MeanSquaredLogarithmicError>(options);
}
Handle<CosineSimilarity> cosine_similarity(const CosineSimilarityOptions& options) {
  return make<CosineSimilarity>(options);
}
Handle<Huber> huber(const HuberOptions& options) { return make<Huber>(options); }
Handle<LogCosh> log_cosh(const LossOptions& options) { return make<LogCosh>(options); }
Handle<Hinge> hinge(const LossOptions& options) { return make<Hinge>(options); }
Handle<SquaredHinge> squared_hinge(const LossOptions& options) { return make<SquaredHinge>(options); }
Handle<CategoricalHinge> categorical_hinge(const LossOptions& options) { return make<CategoricalHinge>(options); }
Handle<Circle> circle(const CircleOptions& options) { return make<Circle>(options); }
Handle<Dice> dice(const DiceOptions& options) { return make<Dice>(options); }
Handle<Tversky> tversky(const TverskyOptions& options) { return make<Tversky>(options); }

}  // namespace tfcpp::keras::losses
