#include "tfcpp/ops/io.h"

#include "tfcpp/ops/array.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::io {

Tensor read_file(const std::string& filename, const NameOptions& options) {
  return raw_ops::ReadFile(constant(filename), options);
}

void write_file(const std::string& filename, const Tensor& contents, const NameOptions& options) {
  raw_ops::WriteFile(constant(filename), contents, options);
}

Tensor encode_png(const Tensor& image, const EncodePngOptions& options) {
  return raw_ops::EncodePng(image, {options.compression, options.name});
}

}  // namespace tfcpp::io
