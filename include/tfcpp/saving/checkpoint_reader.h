#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "tfcpp/core/tensor.h"

namespace tfcpp::train {

/// Reads the tensors of a TensorFlow checkpoint by name, without libtensorflow. Any number of threads may use one.
class CheckpointReader {
 public:
  /// Reads `prefix + ".index"`. The data files are opened by `get_tensor`.
  explicit CheckpointReader(const std::string& prefix);
  /// Reads from memory, which must outlast it. `files` holds the index and the data, by their paths.
  CheckpointReader(const std::string& prefix, const std::map<std::string, std::span<const std::byte>>& files);

  bool has_tensor(const std::string& name) const;
  /// Checks the tensor against its checksum. A partitioned variable comes back whole.
  Tensor get_tensor(const std::string& name) const;
  TensorSpec get_spec(const std::string& name) const;
  std::map<std::string, Shape> get_variable_to_shape_map() const;
  std::map<std::string, DType> get_variable_to_dtype_map() const;

 private:
  class Bundle;
  std::shared_ptr<const Bundle> bundle_;
};

/// A reader of the checkpoint with this prefix, or of the latest one in this folder.
CheckpointReader load_checkpoint(const std::string& folder_or_prefix);

}  // namespace tfcpp::train
