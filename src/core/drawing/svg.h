#pragma once

#include <string>

#include "tfcpp/core/drawing.h"

/// What diagrams and charts share.
namespace tfcpp::drawing {

constexpr double kMargin = 32;
// The fonts are monospaced, so that a text's width is known without them.
constexpr double kHeadingCharacter = 10.3;
constexpr double kTitleCharacter = 7.9;
constexpr double kLineCharacter = 6.7;
constexpr std::size_t kMaxCharacters = 44;

/// Such as "#2563eb".
const char* hex(Color color);
double characters_in(const std::string& text);
/// One printable line, with an ellipsis in place of all after `kMaxCharacters`.
std::string shortened(const std::string& text);
std::string xml_text(const std::string& text);
/// `style` is a class of the style sheet.
std::string text_svg(const char* style, Point at, const std::string& text);
/// A group of these elements, with its origin at (x, y).
std::string moved(const std::string& svg, double x, double y);
/// A whole file, with the style sheet and a background.
std::string svg_file(double width, double height, const std::string& body);

}  // namespace tfcpp::drawing
