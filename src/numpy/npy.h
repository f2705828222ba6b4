#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "tfcpp/core/tensor.h"

/// The .npy format, apart from where its bytes are kept.
namespace tfcpp::np {

/// Fills the span with the next bytes, or throws.
using ReadBytes = std::function<void(std::span<std::byte>)>;

/// Reads an array from a source that holds `size` bytes.
Tensor decode(const ReadBytes& read, std::uint64_t size);

/// A file's bytes: the header, then those of `elements`, which for numbers is the caller's own tensor.
struct Encoded {
  std::string header;
  Tensor elements;
};
Encoded encode(const Tensor& array);

}  // namespace tfcpp::np
