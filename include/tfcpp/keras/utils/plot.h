#pragma once

#include <string>

#include "tfcpp/core/options.h"
#include "tfcpp/keras/model.h"

namespace tfcpp::keras::utils {

struct RankDirectionSet {
  enum Value : std::uint8_t { top_to_bottom, bottom_to_top, left_to_right, right_to_left };
  static constexpr std::array<std::string_view, 4> names{"TB", "BT", "LR", "RL"};
  static constexpr std::string_view what = "rankdir";
};

struct PlotModelOptions {
  /// It ends in .svg, or in .dot or .gv for Graphviz.
  std::string to_file = "model.svg";
  bool show_shapes = false;
  bool show_dtype = false;
  bool show_layer_names = false;
  Choice<RankDirectionSet> rankdir = RankDirectionSet::top_to_bottom;
  bool expand_nested = false;
  bool show_layer_activations = false;
  bool show_trainable = false;
};
/// Draws a box for each call of a layer. A subclassed model is one box.
void plot_model(const Handle<Model>& model, const PlotModelOptions& options = {});

struct PlotHistoryOptions {
  /// It ends in .svg.
  std::string to_file = "history.svg";
  /// That given to `fit`, which says after which epochs the validation figures were taken.
  int validation_freq = 1;
};
/// Draws a chart for each figure, with its training and validation curves.
void plot_history(const History& history, const PlotHistoryOptions& options = {});

}  // namespace tfcpp::keras::utils
