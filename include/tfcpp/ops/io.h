#pragma once

#include <string>

#include "tfcpp/core/options.h"
#include "tfcpp/core/tensor.h"

namespace tfcpp::io {

/// A file's bytes, as a scalar string.
Tensor read_file(const std::string& filename, const NameOptions& options = {});
/// Writes a scalar string, and makes the folders that it needs.
void write_file(const std::string& filename, const Tensor& contents, const NameOptions& options = {});

struct EncodePngOptions {
  /// From 0 to 9, or -1 for zlib's default.
  int compression = -1;
  std::string name{};
};
/// `image` is uint8 or uint16: height, width, and 1 to 4 channels.
Tensor encode_png(const Tensor& image, const EncodePngOptions& options = {});

}  // namespace tfcpp::io
