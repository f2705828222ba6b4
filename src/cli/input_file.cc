#include "cli/input_file.h"

#include <cerrno>
#include <fstream>
#include <ranges>

#include "cli/image.h"
#include "cli/image_header.h"
#include "cli/precision.h"
#include "tfcpp/core/file.h"
#include "tfcpp/numpy/files.h"

namespace tfcpp::cli {
namespace {

/// The text before the first "=" is a key, unless it is no input's key and only the whole argument names a file.
GivenInput split(const std::string& argument, const NamedSpecs& inputs) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) return {.origin = argument};
  const GivenInput keyed{argument.substr(0, equals), argument.substr(equals + 1)};
  std::error_code ignored;
  const bool is_file = !inputs.contains(*keyed.key) && std::filesystem::exists(argument, ignored);
  return is_file ? GivenInput{.origin = argument} : keyed;
}

std::string start_of(const std::string& path) {
  std::string start(16, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.is_open() || file.read(start.data(), std::ssize(start)).bad())
    detail::throw_errno(errno, "Cannot read '" + path + "'");
  return start.substr(0, file.gcount());
}

/// Says what a file that cannot be read is, if users often have one.
std::string description_of(std::string_view start) {
  if (start.empty()) return "empty";
  if (start.find("ftyp") == 4) return "a HEIC or AVIF image, or a video";
  if (start.find("WEBP") == 8) return "a WebP image";
  if (start.starts_with("II*") || start.starts_with(std::string_view("MM\0*", 4))) return "a TIFF or raw image";
  return "in an unknown format";
}

std::vector<GivenInput> read_archive(const GivenInput& file) {
  const NamedTensors arrays = np::load_npz(file.origin);
  if (arrays.empty()) throw InvalidArgumentError("'", file.origin, "' holds no arrays");
  if (file.key) {
    const auto found = arrays.size() == 1 ? arrays.begin() : arrays.find(*file.key);
    if (found != arrays.end()) return {{file.key, file.origin, found->second}};
    throw InvalidArgumentError("'", file.origin, "' has no array '", *file.key, "'. It has ",
                               detail::join(std::views::keys(arrays)));
  }
  // That is what np.savez calls an array that is given no name.
  if (arrays.size() == 1 && arrays.contains("arr_0")) return {{{}, file.origin, arrays.at("arr_0")}};
  std::vector<GivenInput> values;
  values.reserve(arrays.size());
  for (const auto& [key, array] : arrays) values.push_back({key, file.origin, array});
  return values;
}

}  // namespace

Tensor GivenInput::fitted_to(const TensorSpec& input) const {
  return array.defined() ? with_precision(array, input.dtype) : image_input(image, input);
}

std::vector<GivenInput> read_input(const std::string& argument, const NamedSpecs& inputs) {
  GivenInput file = split(argument, inputs);
  const std::string start = start_of(file.origin);
  if (start.starts_with("PK")) return read_archive(file);
  if (start.starts_with("\x93NUMPY")) {
    file.array = np::load(file.origin);
  } else if (is_image(start)) {
    file.image = detail::read_file(file.origin);
  } else {
    throw InvalidArgumentError("Cannot read '", file.origin, "': it is ", description_of(start),
                               ". Give a .npy, .npz, PNG, JPEG, BMP or GIF file");
  }
  return {file};
}

}  // namespace tfcpp::cli
