#pragma once

#include <string>

#include "tfcpp/core/file.h"

namespace tfcpp::keras::utils {

/// The last part of a URL's path, which may be empty. Throws unless it is an http, https or file URL.
std::string file_name_in(const std::string& url);

/// Writes all that `url` holds to `file`. On a terminal it shows its progress.
void download(const std::string& url, const detail::Replacement& file);

}  // namespace tfcpp::keras::utils
