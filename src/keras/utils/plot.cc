#include "tfcpp/keras/utils/plot.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "keras/models/node.h"
#include "keras/support/checks.h"
#include "keras/support/naming.h"
#include "tfcpp/core/drawing.h"
#include "tfcpp/core/file.h"
#include "tfcpp/core/text.h"
#include "tfcpp/keras/functional.h"
#include "tfcpp/keras/sequential.h"

namespace tfcpp::keras::utils {
namespace {

using drawing::Color;
using drawing::Emphasis;

std::string extension_of(const std::string& path) { return to_lower(std::filesystem::path(path).extension()); }

/// Empty if it has none, or has a C++ function, for which there is no name and no config.
std::string activation_of(const Layer& layer) try {
  if (dynamic_cast<const Model*>(&layer) != nullptr) return {};
  const Config activation = layer.get_config()["activation"];
  for (const Config& name : {activation, activation["config"], activation["class_name"]}) {
    if (name.is_text()) return name.as_string();
  }
  return {};
} catch (const Error&) {
  return {};
}

template <class Part>
void add_specs(drawing::Box& box, const std::string& label, const TensorSpecs& specs, Part part, Emphasis emphasis) {
  if (specs.empty()) return;
  std::vector<std::string> texts =
      specs.map([&](const TensorSpec& spec) { return detail::concat(spec.*part); }).items();
  texts[0].insert(0, label);
  add_lines(box, texts, ", ", emphasis);
}

drawing::Diagram diagram_of(const Layer& model, const PlotModelOptions& options);

/// A model's input has no `inputs`.
drawing::Box box_of(const Layer& layer, const TensorSpecs& inputs, const TensorSpecs& outputs,
                    const PlotModelOptions& options) {
  const bool has_weights = !layer.weights().empty();
  drawing::Box box{.title = layer.class_name(), .tooltip = layer.name()};
  box.color = dynamic_cast<const Model*>(&layer) != nullptr ? Color::teal
              : has_weights                                 ? Color::blue
              : inputs.empty()                              ? Color::slate
                                                            : Color::violet;
  if (options.show_layer_names) box.lines.push_back({layer.name(), Emphasis::bold});
  if (const std::string name = options.show_layer_activations ? activation_of(layer) : ""; !name.empty())
    box.lines.push_back({"activation: " + name, Emphasis::colored});
  if (options.show_shapes) {
    add_specs(box, "input: ", inputs, &TensorSpec::shape, Emphasis::plain);
    add_specs(box, "output: ", outputs, &TensorSpec::shape, Emphasis::plain);
  }
  if (options.show_dtype) add_specs(box, "dtype: ", outputs, &TensorSpec::dtype, Emphasis::plain);
  if (options.show_trainable && has_weights)
    box.lines.push_back(layer.trainable() ? drawing::Line{"trainable"} : drawing::Line{"frozen", Emphasis::colored});
  if (options.expand_nested) box.inside = diagram_of(layer, options);
  return box;
}

drawing::Diagram graph_diagram(const Functional& model, const PlotModelOptions& options) {
  std::map<const Layer*, int> calls;
  for (const Node* node : model.nodes()) ++calls[&*node->layer];
  std::map<const Layer*, int> calls_drawn;
  std::map<const Node*, std::size_t> places;
  drawing::Diagram diagram;
  for (const Node* node : model.nodes()) {
    const std::size_t place = places[node] = diagram.boxes.size();
    std::vector<TensorSpec> inputs;
    std::set<std::size_t> sources;
    for (const KerasTensor& source : node->sources()) {
      inputs.push_back(source.spec());
      if (const std::size_t from = places.at(&source.node()); sources.insert(from).second)
        diagram.links.push_back({from, place});
    }
    const Layer& layer = *node->layer;
    drawing::Box& box = diagram.boxes.emplace_back(box_of(layer, inputs, node->outputs, options));
    if (calls[&layer] > 1) {
      box.lines.push_back(
          {detail::concat("shared: call ", ++calls_drawn[&layer], " of ", calls[&layer]), Emphasis::colored});
    }
  }
  return diagram;
}

/// Empty unless the way from its inputs to its outputs is known.
drawing::Diagram diagram_of(const Layer& model, const PlotModelOptions& options) {
  if (const auto* graph = dynamic_cast<const Functional*>(&model)) return graph_diagram(*graph, options);
  drawing::Diagram diagram;
  if (const auto* stack = dynamic_cast<const Sequential*>(&model)) {
    for (const Handle<Layer>& layer : stack->layers()) {
      if (const std::size_t place = diagram.boxes.size(); place > 0) diagram.links.push_back({place - 1, place});
      diagram.boxes.push_back(box_of(*layer, layer->input_specs(), layer->output_specs(), options));
    }
  }
  return diagram;
}

/// The values of a figure that was taken after every `period` epochs, which count from 1 as in the progress bar.
std::vector<drawing::Point> points_of(const History& history, const std::string& figure, int period) {
  const std::vector<double>& values = history.history.at(figure);
  std::vector<drawing::Point> points;
  for (const int epoch : history.epoch) {
    if ((epoch + 1) % period == 0) points.push_back({.x = epoch + 1.0});
  }
  if (points.size() != values.size()) {
    throw InvalidArgumentError("plot_history: expected ", points.size(), " values of '", figure, "', got ",
                               values.size(), ". If `fit` had a validation_freq, give that here too");
  }
  for (std::size_t i = 0; i < values.size(); ++i) points[i].y = values[i];
  return points;
}

}  // namespace

void plot_model(const Handle<Model>& model, const PlotModelOptions& options) {
  const std::string extension = extension_of(options.to_file);
  if (extension != ".svg" && extension != ".dot" && extension != ".gv")
    throw InvalidArgumentError("plot_model: expected a name that ends in .svg, .dot or .gv, got '", options.to_file,
                               "'");
  if (!model->built()) {
    throw FailedPreconditionError("plot_model: model '", model->name(),
                                  "' is not built. Start it with keras::input, or call it once");
  }
  drawing::Diagram diagram = diagram_of(*model, options);
  if (diagram.boxes.empty())
    diagram.boxes.push_back(box_of(*model, model->input_specs(), model->output_specs(), options));
  using enum drawing::Direction;
  const drawing::DiagramOptions page{.heading = model->name(),
                                     .caption = "parameters: " + detail::with_commas(model->count_params()),
                                     .direction = std::array{down, up, right, left}.at(options.rankdir)};
  detail::replace_file(options.to_file, extension == ".svg" ? to_svg(diagram, page) : to_dot(diagram, page));
}

void plot_history(const History& history, const PlotHistoryOptions& options) {
  if (extension_of(options.to_file) != ".svg")
    throw InvalidArgumentError("plot_history: expected a name that ends in .svg, got '", options.to_file, "'");
  if (history.history.empty()) throw InvalidArgumentError("plot_history: the history is empty");
  const int period = require_positive(options.validation_freq, "validation_freq");
  std::vector<drawing::Chart> charts;
  for (const std::string& figure : std::views::keys(history.history)) {
    const bool validates = figure.starts_with("val_");
    const std::string title = figure.substr(validates ? 4 : 0);
    auto chart = std::ranges::find(charts, title, &drawing::Chart::title);
    if (chart == charts.end()) chart = charts.insert(title == "loss" ? charts.begin() : chart, {title, "epoch"});
    chart->curves.push_back(validates ? drawing::Curve{"validation", Color::orange, points_of(history, figure, period)}
                                      : drawing::Curve{"training", Color::blue, points_of(history, figure, 1)});
  }
  detail::replace_file(options.to_file, to_svg(charts));
}

}  // namespace tfcpp::keras::utils
