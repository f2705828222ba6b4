#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tfcpp/core/tensor.h"

namespace HighFive {  // NOLINT(readability-identifier-naming)
class File;
}

// Only this file's functions use HDF5, one at a time.
namespace tfcpp::keras {

/// The state of one layer or optimizer in Keras 3's layout: a group "vars" of arrays.
struct StoredObject {
  std::string name;
  /// Those named 0, 1, 2.
  std::vector<Tensor> values;
  std::map<std::string, Tensor> named{};
};

/// Objects by the path of the group that holds their "vars". The model's is "/", and all end in a slash.
using Store = std::map<std::string, StoredObject>;

/// The bytes of a file that holds `store`.
std::string hdf5_image(const Store& store);

/// An open file. It follows no link, and reads no array that is kept in another file.
class Hdf5File {
 public:
  /// The file at `path`, or with `image`, the bytes of one that is inside it.
  explicit Hdf5File(std::string path, std::string_view image = {});

  const std::string& path() const { return path_; }
  bool has(const std::string& object) const;
  /// An attribute of a group: one string or several. Empty if there is none.
  std::vector<std::string> strings(const std::string& group, const std::string& attribute) const;
  /// The first of those, or an empty string.
  std::string text(const std::string& group, const std::string& attribute) const;
  Tensor array(const std::string& object) const;
  /// Its name and numbered arrays. Empty if the file has none at `object`.
  StoredObject stored(const std::string& object) const;

 private:
  std::string path_;
  std::shared_ptr<HighFive::File> file_;
};

}  // namespace tfcpp::keras
