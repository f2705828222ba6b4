#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// Metrics, each with its name in the logs.
using Figures = std::vector<std::pair<std::string, Handle<Metric>>>;

/// Counts `loss` in `mean`, once for each row of `batch`.
void count_loss(metrics::Mean& mean, const Tensor& loss, const Tensor& batch);

/// A model's compiled losses and metrics, each tied to its output.
class Objectives {
 public:
  explicit Objectives(const CompileOptions& options);

  /// Ties them to results of this form, unless that has been done. The names may be empty.
  void bind(const Group<std::string>& output_names);
  bool is_bound() const { return !outputs_.empty(); }

  /// Undefined if no output has a loss.
  Tensor loss(const Samples& data, const Tensors& y_pred) const;
  void update_metrics(const Samples& data, const Tensors& y_pred) const;
  const Figures& figures() const { return figures_; }

 private:
  using Metrics = std::vector<Handle<Metric>>;
  struct Output {
    std::optional<Handle<Loss>> loss{};
    double weight = 1;
    std::optional<Handle<metrics::Mean>> mean_loss{};
    Metrics metrics{};
    Metrics weighted_metrics{};
  };
  struct Aligned {
    std::vector<Tensor> targets;
    std::vector<Tensor> weights;
  };
  Aligned align(const Samples& data, const Tensors& y_pred) const;

  Group<std::vector<Handle<Loss>>> losses_;
  Group<double> loss_weights_;
  Group<Metrics> metrics_;
  Group<Metrics> weighted_metrics_;

  std::vector<std::string> names_;
  std::vector<Output> outputs_;
  Figures figures_;
};

}  // namespace tfcpp::keras
