#pragma once

#include <tfcpp/core/tensor.h>

#include <string>
#include <vector>

/// A grey image of 28 by 28 bytes, and its labels in capitals.
struct Tile {
  tfcpp::Tensor image;
  std::string predicted;
  std::string actual;
};

/// An RGB picture of the tiles, each over its predicted label: green if right, or else red with the actual one below.
tfcpp::Tensor contact_sheet(const std::vector<Tile>& tiles, int columns);
