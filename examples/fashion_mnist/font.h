#pragma once

#include <array>
#include <string_view>

/// A bitmap font of capitals and a hyphen.
namespace font {

inline constexpr int kWidth = 5;
inline constexpr int kHeight = 5;
/// From one letter's left edge to the next's.
inline constexpr int kAdvance = kWidth + 1;

struct Strip {
  std::string_view letters;
  std::array<std::string_view, kHeight> rows;
};

// clang-format off
inline constexpr std::array<Strip, 2> kStrips{{
    {"ABCDEFGHIJKLMN", {
        ".###. ####. .#### ####. ##### ##### .#### #...# .###. ....# #...# #.... #...# #...#",
        "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #..#. #.... ##.## ##..#",
        "##### ####. #.... #...# ####. ####. #..## ##### ..#.. ....# ###.. #.... #.#.# #.#.#",
        "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# #..##",
        "#...# ####. .#### ####. ##### #.... .###. #...# .###. .###. #...# ##### #...# #...#"}},
    {"OPQRSTUVWXYZ-", {
        ".###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# ##### .....",
        "#...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#. .....",
        "#...# ####. #.#.# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#.. .###.",
        "#...# #.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## .#.#. ..#.. .#... .....",
        ".###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. ##### ....."}},
}};
// clang-format on

/// Whether a letter covers a point. One that the font lacks is a space.
constexpr bool has_ink(char letter, int row, int column) {
  for (const Strip& strip : kStrips) {
    if (const auto at = strip.letters.find(letter); at != std::string_view::npos)
      return strip.rows.at(row).at(at * kAdvance + column) == '#';
  }
  return false;
}

}  // namespace font
