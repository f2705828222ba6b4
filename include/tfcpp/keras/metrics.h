#pragma once

#include "tfcpp/keras/metric.h"

namespace tfcpp::keras {
namespace metrics {

struct BinaryAccuracyOptions {
  std::string name = "binary_accuracy";
  double threshold = 0.5;
};
Handle<MeanMetricWrapper> binary_accuracy(const BinaryAccuracyOptions& options = {});

struct CategoricalAccuracyOptions {
  std::string name = "categorical_accuracy";
};
Handle<MeanMetricWrapper> categorical_accuracy(const CategoricalAccuracyOptions& options = {});

struct SparseCategoricalAccuracyOptions {
  std::string name = "sparse_categorical_accuracy";
};
Handle<MeanMetricWrapper> sparse_categorical_accuracy(const SparseCategoricalAccuracyOptions& options = {});

}  // namespace metrics
}  // namespace tfcpp::keras
