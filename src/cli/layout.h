#pragma once

#include <cstddef>
#include <vector>

/// Places the boxes of a directed graph in rows, from top to bottom, and routes its edges between them.
namespace tfcpp::cli {

struct Point {
  double x = 0;
  double y = 0;
};

struct Rectangle {
  Point center{};
  double width = 0;
  double height = 0;
};

/// From a box to a later one, by their indices.
struct Link {
  std::size_t from = 0;
  std::size_t to = 0;

  auto operator<=>(const Link&) const = default;
};

struct Placement {
  std::vector<Rectangle> boxes;
  /// For each link, the points that it passes downwards. No box lies between one and the next.
  std::vector<std::vector<Point>> routes;
  double width = 0;
  double height = 0;
};

/// Only the sizes of `boxes` are read.
Placement place(const std::vector<Rectangle>& boxes, const std::vector<Link>& links);

}  // namespace tfcpp::cli
