#include <algorithm>
#include <iostream>
#include <numeric>

#include "keras/models/node.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/functional.h"

namespace tfcpp::keras {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t kCountColumn = 2;
constexpr std::size_t kGap = 3;

std::string with_commas(std::int64_t count) {
  std::string text = std::to_string(count);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

/// The model if it is a graph that a plain list of layers would misrepresent, or else null.
const Functional* as_branching(const Model& model) {
  const auto* graph = dynamic_cast<const Functional*>(&model);
  if (graph == nullptr) return nullptr;
  const bool merges = std::ranges::any_of(graph->nodes(), [](const Node* node) { return node->sources().size() > 1; });
  return merges || graph->nodes().size() != model.children().size() ? graph : nullptr;
}

std::string sources_of(const Handle<Layer>& layer, const Functional& graph) {
  std::vector<std::string> names;
  for (const Node* node : graph.nodes()) {
    if (node->layer != layer) continue;
    for (const KerasTensor& input : node->sources()) names.push_back(input.layer()->name());
  }
  return detail::join(names);
}

/// The first row is the heading.
void print_table(std::ostream& out, const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  const std::string rule(std::accumulate(widths.begin(), widths.end(), kGap * (widths.size() - 1)), '-');
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += (i == kCountColumn ? padding + row[i] : row[i] + padding) + std::string(kGap, ' ');
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    if (&row == &rows.front() || &row == &rows.back()) out << rule << '\n';
  }
}

}  // namespace

void Model::summary() const { summary(std::cout); }

void Model::summary(std::ostream& out) const {
  const Functional* graph = as_branching(*this);
  std::vector<Row> rows{{"Layer (type)", "Output Shape", "Param #"}};
  if (graph != nullptr) rows[0].emplace_back("Connected to");
  for (const Handle<Layer>& layer : graph != nullptr ? graph->operations() : layers()) {
    const auto shapes = layer->output_specs().map([](const TensorSpec& spec) { return spec.shape; });
    rows.push_back({layer->name() + " (" + layer->class_name() + ")", layer->built() ? detail::join(shapes) : "?",
                    layer->built() ? with_commas(layer->count_params()) : "unbuilt"});
    if (graph != nullptr) rows.back().push_back(sources_of(layer, *graph));
  }
  out << "Model: \"" << name() << "\"\n";
  print_table(out, rows);
  out << "Total params: " << with_commas(count_params()) << '\n'
      << "Trainable params: " << with_commas(count_elements(trainable_weights())) << '\n'
      << "Non-trainable params: " << with_commas(count_elements(non_trainable_weights())) << '\n';
}

}  // namespace tfcpp::keras
