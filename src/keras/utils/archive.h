#pragma once

#include <string>

#include "tfcpp/keras/utils/get_file.h"

namespace tfcpp::keras::utils {

/// Unpacks the archive at `path` into `folder`, whose other files stay. An archive that is damaged, or has a member or
/// a link that leads out of the folder, is an error and changes nothing.
void extract_archive(const std::string& path, const std::string& folder, ArchiveFormat format);

}  // namespace tfcpp::keras::utils
