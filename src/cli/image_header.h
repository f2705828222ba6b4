#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

/// What an image file says about its pixels that TensorFlow's decoders overlook.
namespace tfcpp::cli {

/// Whether a file that starts with these bytes is PNG, JPEG, BMP or GIF.
bool is_image(std::string_view start);

/// The EXIF orientation of a JPEG or PNG file, from 1 to 8. It is 1, upright, if there is none.
int exif_orientation(std::string_view file);

using Rgb = std::array<std::uint8_t, 3>;

/// The 256 colours that an 8-bit BMP file's pixels stand for, or none for any other file. Throws for the kinds of BMP
/// that TensorFlow would misread.
std::vector<Rgb> bmp_palette(std::string_view file);

}  // namespace tfcpp::cli
