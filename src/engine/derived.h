#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tfcpp/core/buffer.h"

namespace tfcpp::engine {

/// Something computed from weights, such as a packed filter.
struct Derived {
  std::vector<Buffer> buffers;
  /// The buffers count up from this. No variable has such a version.
  std::uint64_t first_version;
};

/// What `make` returns, shared with everyone who still holds the result for `key`. So the plans for all shapes, on all
/// threads, have one copy of a model's packed weights, and it goes when they do.
std::shared_ptr<const Derived> derive(const std::string& key, const std::function<std::vector<Buffer>()>& make);

}  // namespace tfcpp::engine
