#pragma once

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "tfcpp/core/error.h"
#include "tfcpp/core/file.h"

namespace tfcpp::np {

using detail::explaining;
using detail::throw_errno;

inline std::uint64_t size_of_file(const std::string& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (error) throw_errno(error.value());
  return size;
}

}  // namespace tfcpp::np
