#include <algorithm>
#include <iostream>
#include <numeric>

#include "keras/models/node.h"
#include "keras/support/tensors.h"
#include "tfcpp/core/text.h"
#include "tfcpp/keras/functional.h"

namespace tfcpp::keras {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t kCountColumn = 2;
constexpr std::size_t kGap = 3;

/// Whether each call takes just the result of the one before, so that a plain list of layers tells all.
bool is_chain(const Functional& graph) {
  const std::vector<const Node*>& nodes = graph.nodes();
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const std::vector<KerasTensor> sources = nodes[i]->sources();
    if (sources.size() != 1 || &sources[0].node() != nodes[i - 1]) return false;
  }
  return nodes.size() == graph.operations().size();
}

/// A layer's calls in a graph.
struct Calls {
  TensorSpecs last_outputs;
  std::vector<std::string> sources;
};

std::map<const Layer*, Calls> calls_in(const Functional& graph) {
  std::vector<const Node*> nodes = graph.nodes();
  std::ranges::sort(nodes, {}, &Node::serial);
  std::map<const Layer*, Calls> calls;
  for (const Node* node : nodes) {
    Calls& entry = calls[&*node->layer];
    entry.last_outputs = node->outputs;
    for (const KerasTensor& source : node->sources()) {
      const bool is_one_of_several = source.node().outputs.size() > 1;
      entry.sources.push_back(source.layer()->name() +
                              (is_one_of_several ? detail::concat('[', source.index(), ']') : ""));
    }
  }
  return calls;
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
    out << detail::printable(line.substr(0, line.find_last_not_of(' ') + 1)) << '\n';
    if (&row == &rows.front() || &row == &rows.back()) out << rule << '\n';
  }
}

}  // namespace

void Model::summary() const { summary(std::cout); }

void Model::summary(std::ostream& out) const {
  using detail::with_commas;
  const auto* graph = dynamic_cast<const Functional*>(this);
  const bool branches = graph != nullptr && !is_chain(*graph);
  const auto calls = graph != nullptr ? calls_in(*graph) : std::map<const Layer*, Calls>();
  std::vector<Row> rows{{"Layer (type)", "Output Shape", "Param #"}};
  if (branches) rows[0].emplace_back("Connected to");
  for (const Handle<Layer>& layer : graph != nullptr ? graph->operations() : layers()) {
    const TensorSpecs outputs = graph != nullptr ? calls.at(&*layer).last_outputs : layer->output_specs();
    const auto shapes = outputs.map([](const TensorSpec& spec) { return spec.shape; });
    rows.push_back({layer->name() + " (" + layer->class_name() + ")", layer->built() ? detail::join(shapes) : "?",
                    layer->built() ? with_commas(layer->count_params()) : "unbuilt"});
    if (branches) rows.back().push_back(detail::join(calls.at(&*layer).sources));
  }
  out << "Model: \"" << detail::printable(name()) << "\"\n";
  print_table(out, rows);
  const std::int64_t optimizer_params =
      compiled() && optimizer()->built() ? count_elements(optimizer()->variables()) : 0;
  out << "Total params: " << with_commas(count_params() + optimizer_params) << '\n'
      << "Trainable params: " << with_commas(count_elements(trainable_weights())) << '\n'
      << "Non-trainable params: " << with_commas(count_elements(non_trainable_weights())) << '\n';
  if (optimizer_params > 0) out << "Optimizer params: " << with_commas(optimizer_params) << '\n';
}

}  // namespace tfcpp::keras
