#pragma once

#include "tfcpp/data/dataset.h"

namespace tfcpp::detail {
data::Iterator one_shot_iterator(const data::Dataset& dataset);
}

/// TensorFlow 1's ways to read a dataset that was made inside a `Graph`.
namespace tfcpp::v1::data {

/// It needs no initializer, and so the dataset may not depend on placeholders or variables.
template <class T>
tfcpp::data::IteratorOf<T> make_one_shot_iterator(const tfcpp::data::DatasetOf<T>& dataset) {
  return tfcpp::data::IteratorOf<T>(detail::one_shot_iterator(dataset));
}

/// Each run of its `initializer()` starts a pass.
template <class T>
tfcpp::data::IteratorOf<T> make_initializable_iterator(const tfcpp::data::DatasetOf<T>& dataset) {
  return dataset.iter();
}

/// An item for each tensor of the element, in order.
std::vector<Shape> get_output_shapes(const tfcpp::data::Dataset& dataset);
std::vector<DType> get_output_types(const tfcpp::data::Dataset& dataset);

}  // namespace tfcpp::v1::data
