#include "keras/utils/directory_index.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "keras/support/naming.h"
#include "tfcpp/core/file.h"

namespace tfcpp::keras::utils {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::filesystem_error& error, const std::string& directory) {
  detail::throw_errno(error.code().value(),
                      "Cannot read '" + (error.path1().empty() ? directory : error.path1().string()) + "'");
}

std::set<std::string> subfolders(const std::string& directory) try {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && entry.is_directory()) names.insert(name);
  }
  return names;
} catch (const fs::filesystem_error& error) {
  fail(error, directory);
}

}  // namespace

std::vector<std::string> list_files(const std::string& directory, const FileFilter& filter) try {
  const auto links =
      filter.follow_links ? fs::directory_options::follow_directory_symlink : fs::directory_options::none;
  std::set<std::pair<std::string, std::string>> found;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory, links)) {
    const std::string name = to_lower(entry.path().filename());
    const auto ends_name = [&](const std::string& extension) { return name.ends_with(extension); };
    if (std::ranges::any_of(filter.extensions, ends_name) && !name.starts_with("._") && !entry.is_directory())
      found.emplace(entry.path().parent_path(), entry.path());
  }
  const auto paths = std::views::values(found);
  return {paths.begin(), paths.end()};
} catch (const fs::filesystem_error& error) {
  fail(error, directory);
}

DirectoryIndex index_classes(const std::string& directory, const std::vector<std::string>& class_names,
                             const FileFilter& filter) {
  std::set<std::string> unused = subfolders(directory);
  DirectoryIndex index{{}, {}, class_names.empty() ? std::vector(unused.begin(), unused.end()) : class_names};
  for (int label = 0; label < std::ssize(index.class_names); ++label) {
    const std::string& name = index.class_names[label];
    if (unused.erase(name) == 0) {
      throw InvalidArgumentError("Expected class_names to be different subfolders of '", directory, "' (",
                                 detail::join(subfolders(directory)), "), got '", name, "'");
    }
    std::ranges::move(list_files(fs::path(directory) / name, filter), std::back_inserter(index.paths));
    index.labels.resize(index.paths.size(), label);
  }
  return index;
}

}  // namespace tfcpp::keras::utils
