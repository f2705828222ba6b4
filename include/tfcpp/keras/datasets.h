#pragma once

#include <optional>
#include <string>

#include "tfcpp/core/tensor.h"

namespace tfcpp::keras::datasets {

/// The uint8 array in an IDX file, the format of MNIST. The file may be gzipped.
Tensor read_idx(const std::string& path);

/// Images and their class numbers, all uint8.
struct LabelledImages {
  Tensor x_train;
  Tensor y_train;
  Tensor x_test;
  Tensor y_test;
};

namespace fashion_mnist {

/// The folder in which Keras's cache or Debian's `dataset-fashion-mnist` has the data set, if either does.
std::optional<std::string> find_installed();
/// Reads the data set's four files from `folder`.
LabelledImages load_data(const std::string& folder);

}  // namespace fashion_mnist
}  // namespace tfcpp::keras::datasets
