#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

/// Diagrams and line charts, as the text of files. Any text may go in them, and stays text.
namespace tfcpp::drawing {

/// From a box to a later one, by their indices.
struct Link {
  std::size_t from = 0;
  std::size_t to = 0;

  auto operator<=>(const Link&) const = default;
};

enum class Color : std::uint8_t { slate, blue, orange, green, violet, pink, teal };
enum class Emphasis : std::uint8_t { plain, colored, bold };
enum class Direction : std::uint8_t { down, up, right, left };

struct Line {
  std::string text;
  Emphasis emphasis = Emphasis::plain;
};

struct Box;
struct Diagram {
  std::vector<Box> boxes;
  std::vector<Link> links;
  /// Dashed, for what flows back from `to` to `from`.
  std::vector<Link> loops;
};

struct Box {
  std::string title{};
  Color color = Color::slate;
  std::vector<Line> lines{};
  std::string tooltip{};
  /// Drawn within the box, under its lines.
  Diagram inside{};
};

/// Adds `items` to as few lines as hold them.
void add_lines(Box& box, const std::vector<std::string>& items, const std::string& separator, Emphasis emphasis);

struct DiagramOptions {
  std::string heading{};
  std::string caption{};
  Direction direction = Direction::down;
};
/// Texts that are too long for a box are cut short.
std::string to_svg(const Diagram& diagram, const DiagramOptions& options = {});
/// For Graphviz.
std::string to_dot(const Diagram& diagram, const DiagramOptions& options = {});

struct Point {
  double x = 0;
  double y = 0;
};

struct Curve {
  std::string name;
  Color color = Color::blue;
  /// Each `x` is a whole number. A `y` that is not finite leaves a gap.
  std::vector<Point> points{};
};

struct Chart {
  std::string title;
  std::string x_label;
  std::vector<Curve> curves{};
};
/// Two charts to a row.
std::string to_svg(const std::vector<Chart>& charts);

}  // namespace tfcpp::drawing
