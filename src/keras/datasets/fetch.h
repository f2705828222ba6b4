#pragma once

#include "tfcpp/keras/datasets.h"
#include "tfcpp/keras/utils/get_file.h"

namespace tfcpp::keras::datasets {

inline constexpr const char* kKerasOrigin = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/";

/// `get_file` for the file `name` in `folder`, or in the mirror of a loader's options.
template <class Options>
std::string fetch(const char* folder, const std::string& name, const Options& source, utils::GetFileOptions file) {
  if (const auto given = source.file_hashes.find(name); given != source.file_hashes.end())
    file.file_hash = given->second;
  const std::string origin = source.origin.empty() ? folder : source.origin;
  return utils::get_file(origin + (origin.ends_with('/') ? "" : "/") + name, file);
}

}  // namespace tfcpp::keras::datasets
