#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfcpp/core/tensor.h"

// The container of a `.weights.h5` file. Only this file's functions use HDF5, one at a time.
namespace tfcpp::keras {

/// The state of one layer or optimizer: a group "vars" of arrays named 0, 1, 2.
struct StoredObject {
  std::string name;
  std::vector<Tensor> values;
  /// The one array that has a name, in a lookup layer.
  Tensor idf_weights{};
};

/// Objects by the path of the group that holds their "vars". The model's is "/", and all end in a slash.
using Store = std::map<std::string, StoredObject>;

/// An HDF5 file, or with `image`, the bytes of one that is inside the file at `path`.
struct Hdf5Source {
  std::string path;
  std::string image{};
};

/// The bytes of a file that holds `store`.
std::string hdf5_image(const Store& store);

/// Those objects at `paths` that the file has.
Store read_store(const Hdf5Source& source, const std::vector<std::string>& paths);

}  // namespace tfcpp::keras
