#include "tfcpp/keras/utils/get_file.h"

#include <openssl/evp.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>

#include "absl/strings/escaping.h"
#include "keras/support/naming.h"
#include "keras/utils/archive.h"
#include "keras/utils/download.h"

namespace tfcpp::keras::utils {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSha256Digits = 64;
constexpr std::size_t kMd5Digits = 32;

/// The checksum of a file, of the kind that has so many digits.
std::string checksum(const std::string& path, std::size_t digits) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hasher(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (EVP_DigestInit(hasher.get(), digits == kSha256Digits ? EVP_sha256() : EVP_md5()) != 1)
    throw UnavailableError("OpenSSL does not offer this kind of checksum");
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1U << 16U> block{};
  while (file.read(block.data(), block.size()).gcount() > 0)
    EVP_DigestUpdate(hasher.get(), block.data(), file.gcount());
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  EVP_DigestFinal(hasher.get(), digest.data(), nullptr);
  return absl::BytesToHexString(std::string(digest.begin(), digest.begin() + (digits / 2)));
}

std::string expected_checksum(const std::string& file_hash) {
  std::string hash = to_lower(file_hash);
  const bool known_length = hash.empty() || hash.size() == kSha256Digits || hash.size() == kMd5Digits;
  if (known_length && hash.find_first_not_of("0123456789abcdef") == std::string::npos) return hash;
  throw InvalidArgumentError("Expected file_hash to be 64 hexadecimal digits (SHA-256) or 32 (MD5), got '", file_hash,
                             "'");
}

std::string expand_home(const std::string& path) {
  if (path != "~" && !path.starts_with("~/")) return path;
  if (const char* home = std::getenv("HOME")) return home + path.substr(1);
  throw FailedPreconditionError("Cannot find '", path, "', as HOME is not set. Set it, or KERAS_HOME");
}

/// Where Keras keeps a download, and what it unpacks it to.
struct Places {
  std::string file;
  std::string folder;
};

Places places_for(const std::string& origin, const GetFileOptions& options) {
  const std::string in_url = file_name_in(origin);
  const std::string name = options.fname.empty() ? in_url : options.fname;
  if (name.empty() || name == "." || name == ".." || name.find('/') != std::string::npos) {
    throw InvalidArgumentError("Expected a file's name, with no folder, as fname or at the end of '", origin,
                               "', got '", name, "'");
  }
  const fs::path cache =
      fs::path(options.cache_dir.empty() ? keras_home() : expand_home(options.cache_dir)) / options.cache_subdir;
  if (!options.extract) return {.file = cache / name, .folder = ""};
  const std::size_t dot = options.fname.find('.');
  if (dot == std::string::npos) return {.file = cache / (name + "_archive"), .folder = cache / name};
  return {.file = cache / name, .folder = cache / (name.substr(0, dot) + "_extracted")};
}

}  // namespace

std::string keras_home() {
  const char* folder = std::getenv("KERAS_HOME");
  return expand_home(folder == nullptr ? "~/.keras" : folder);
}

std::string get_file(const std::string& origin, const GetFileOptions& options) {
  const std::string expected = expected_checksum(options.file_hash);
  const auto checksum_of = [&](const std::string& path) {
    return expected.empty() ? "" : checksum(path, expected.size());
  };
  const Places places = places_for(origin, options);
  std::error_code unreadable;
  if (options.force_download || !fs::is_regular_file(places.file, unreadable) || checksum_of(places.file) != expected) {
    detail::explaining("Cannot fetch '" + origin + "' to", places.file, [&] {
      detail::make_folder_for(places.file);
      const detail::Replacement file(places.file);
      download(origin, file);
      if (const std::string got = checksum_of(file.path()); got != expected)
        throw DataLossError("expected the checksum ", expected, ", got ", got, ". The file is damaged or has changed");
      if (options.extract) extract_archive(file.path(), places.folder, options.archive_format);
      file.commit();
    });
  } else if (options.extract && !fs::is_directory(places.folder, unreadable)) {
    detail::explaining("Cannot extract", places.file,
                       [&] { extract_archive(places.file, places.folder, options.archive_format); });
  }
  return options.extract ? places.folder : places.file;
}

}  // namespace tfcpp::keras::utils
