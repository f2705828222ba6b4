#pragma once

#include <string>
#include <vector>

#include "cli/box_kind.h"
#include "tfcpp/core/drawing.h"
#include "tfcpp/load/model.h"

namespace tfcpp::cli {

/// An op, with the elementwise ops that follow it. Or an input, an output, or a variable that the signature writes.
struct Box {
  BoxKind kind = BoxKind::other;
  std::string title{};
  std::string name{};  ///< Of its first node.
  /// The shapes of the weights, or the values of the scalars, that its first op takes.
  std::vector<std::string> constants{};
  std::vector<std::string> followers{};
  std::string result{};  ///< The shapes that it gives.
};

/// What is worth drawing of a signature. Whatever follows from weights, constants and shapes alone is left out.
struct Diagram {
  std::vector<Box> boxes;
  std::vector<drawing::Link> links;
  /// From the start of a TensorFlow 1 loop to the box that sends a value back to it.
  std::vector<drawing::Link> loops;
};

Diagram diagram_of(const Signature& signature);

}  // namespace tfcpp::cli
