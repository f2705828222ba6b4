#pragma once

#include <vector>

#include "tfcpp/core/drawing.h"

/// Places the boxes of a directed graph in rows, from top to bottom, and routes its edges between them.
namespace tfcpp::drawing {

struct Rectangle {
  Point center{};
  double width = 0;
  double height = 0;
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

}  // namespace tfcpp::drawing
