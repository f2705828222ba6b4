#include "cli/image_header.h"

#include <algorithm>
#include <bit>

#include "tfcpp/core/error.h"

namespace tfcpp::cli {
namespace {

using namespace std::string_view_literals;

constexpr auto kPng = "\x89PNG\r\n\x1A\n"sv;
constexpr auto kJpeg = "\xFF\xD8\xFF"sv;
constexpr auto kBmp = "BM"sv;
constexpr auto kGif = "GIF8"sv;

/// Reads fields by offset. Past the end they are empty or zero, and the decoder is left to judge a damaged file.
struct Fields {
  std::string_view bytes;
  std::endian order = std::endian::big;

  std::string_view text(std::size_t offset, std::size_t size) const {
    return bytes.substr(std::min(offset, bytes.size()), size);
  }
  std::size_t number(std::size_t offset, std::size_t size) const {
    std::string digits(text(offset, size));
    if (order == std::endian::little) std::ranges::reverse(digits);
    std::size_t value = 0;
    for (const char digit : digits) value = value * 256 + static_cast<unsigned char>(digit);
    return value;
  }
};

std::string_view exif_of_jpeg(const Fields& file) {
  constexpr std::size_t kMarker = 0xFF;
  constexpr std::size_t kApp1 = 0xE1;
  constexpr std::size_t kStartOfScan = 0xDA;
  constexpr auto kExif = "Exif\0\0"sv;
  for (std::size_t at = 2; file.number(at, 1) == kMarker;) {
    const std::size_t type = file.number(at + 1, 1);
    const std::size_t length = file.number(at + 2, 2);
    if (type == kStartOfScan) break;
    const std::string_view content = file.text(at + 4, length - 2);
    if (type == kApp1 && content.starts_with(kExif)) return content.substr(kExif.size());
    at += type == kMarker ? 1 : 2 + length;  // A repeated marker byte is padding.
  }
  return {};
}

std::string_view exif_of_png(const Fields& file) {
  // A chunk is a length, a type, its content and a checksum.
  for (std::size_t at = kPng.size(); at < file.bytes.size(); at += 12 + file.number(at, 4)) {
    if (file.text(at + 4, 4) == "eXIf") return file.text(at + 8, file.number(at, 4));
  }
  return {};
}

}  // namespace

bool is_image(std::string_view start) {
  return std::ranges::any_of(std::array{kPng, kJpeg, kBmp, kGif}, [&](auto mark) { return start.starts_with(mark); });
}

int exif_orientation(std::string_view file) {
  constexpr std::size_t kOrientationTag = 0x112;
  constexpr std::size_t kEntrySize = 12;
  const std::string_view exif = file.starts_with(kJpeg)  ? exif_of_jpeg({file})
                                : file.starts_with(kPng) ? exif_of_png({file})
                                                         : "";
  const Fields tiff{exif, exif.starts_with("II") ? std::endian::little : std::endian::big};
  const std::size_t directory = tiff.number(4, 4);
  for (std::size_t i = 0; i < tiff.number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * kEntrySize;
    const bool is_long = tiff.number(entry + 2, 2) == 4;
    const std::size_t value = tiff.number(entry + 8, is_long ? 4 : 2);
    if (tiff.number(entry, 2) == kOrientationTag && value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

std::vector<Rgb> bmp_palette(std::string_view file) {
  if (!file.starts_with(kBmp)) return {};
  constexpr std::size_t kBitFields = 3;
  const Fields header{file, std::endian::little};
  const std::size_t info_size = header.number(14, 4);
  const std::size_t bits = header.number(28, 2);
  const std::size_t compression = header.number(30, 4);
  const bool has_usual_masks =
      header.number(54, 4) == 0xFF0000 && header.number(58, 4) == 0xFF00 && header.number(62, 4) == 0xFF;
  const bool is_plain = compression == 0 || (compression == kBitFields && has_usual_masks);
  if (info_size < 40 || !is_plain || (bits != 8 && bits != 24 && bits != 32))
    throw UnimplementedError("only uncompressed BMP files of 8, 24 or 32 bits can be read. Save it as PNG");
  std::vector<Rgb> palette(bits == 8 ? 256 : 0);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    for (std::size_t channel = 0; channel < 3; ++channel)
      palette[i][channel] = header.number(14 + info_size + 4 * i + 2 - channel, 1);  // Stored as blue, green, red.
  }
  return palette;
}

}  // namespace tfcpp::cli
