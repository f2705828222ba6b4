// hub::resolve.
#include <filesystem>
#include <format>

#include "tfcpp/core/error.h"
#include "tfcpp/keras/utils/get_file.h"
#include "tfcpp/load/layers.h"

namespace tfcpp::hub {
namespace {

namespace fs = std::filesystem;

std::string unpacked(const std::string& url, const std::string& identity) {
  const fs::path folder = keras::utils::get_file(
      url,
      {.fname = std::format("{:016x}", std::hash<std::string>()(identity)), .cache_subdir = "hub", .extract = true});
  // Many archives hold the model's folder, and not its files.
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  return entries.size() == 1 && entries[0].is_directory() ? entries[0].path() : folder;
}

std::string file_url(const fs::path& file) {
  std::string url = "file://";
  for (const unsigned char c : fs::absolute(file).string()) url += c == '/' ? "/" : std::format("%{:02x}", c);
  return url;
}

}  // namespace

std::string resolve(const std::string& handle) {
  if (handle.starts_with("http://") || handle.starts_with("https://")) {
    // A hub answers with the archive, and not the model's page, if it is asked so.
    return unpacked(handle + (handle.find('?') == std::string::npos ? '?' : '&') + "tf-hub-format=compressed", handle);
  }
  std::error_code error;
  if (!fs::is_regular_file(handle, error)) return handle;
  const std::string url = file_url(handle);
  return unpacked(url, detail::concat(url, ' ', fs::file_size(handle, error), ' ',
                                      fs::last_write_time(handle, error).time_since_epoch().count()));
}

}  // namespace tfcpp::hub
