#pragma once

#include <string>
#include <vector>

namespace tfcpp::keras::utils {

/// A data set's files. `labels` has one for each, or none.
struct DirectoryIndex {
  std::vector<std::string> paths;
  std::vector<int> labels;
  std::vector<std::string> class_names;
};

struct FileFilter {
  /// In lower case, with the dot.
  std::vector<std::string> extensions;
  bool follow_links = false;
};

/// The files at any depth, sorted by folder and then by name. The `._` files in which macOS keeps attributes are none.
std::vector<std::string> list_files(const std::string& directory, const FileFilter& filter);

/// The files of the subfolders `class_names`, or if that is empty, of all that are not hidden.
DirectoryIndex index_classes(const std::string& directory, const std::vector<std::string>& class_names,
                             const FileFilter& filter);

}  // namespace tfcpp::keras::utils
