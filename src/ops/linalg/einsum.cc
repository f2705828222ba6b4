// Einstein sums of any number of inputs, on an op that takes one or two.
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <map>

#include "ops/arguments.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

// Inside, an ellipsis is one label.
constexpr char kEllipsis = '.';

struct Term {
  std::string labels;
  Tensor tensor;
};

bool has(std::string_view labels, char label) { return labels.find(label) != std::string_view::npos; }

std::string parse_labels(std::string_view text, std::string_view equation) {
  std::string labels = absl::StrReplaceAll(text, {{"...", "."}});
  const auto dots = std::ranges::count(text, '.');
  const bool is_sound = (dots == 0 || (dots == 3 && std::ranges::count(labels, kEllipsis) == 1)) &&
                        std::ranges::all_of(labels, [](char c) { return c == kEllipsis || absl::ascii_isalpha(c); });
  if (!is_sound)
    throw InvalidArgumentError("einsum: expected letters and at most one '...' for each tensor, got '", text, "' in '",
                               equation, "'");
  return labels;
}

/// The ellipsis, and then the labels that appear once, in alphabetical order.
std::string implicit_output(const std::vector<Term>& terms) {
  std::map<char, int> uses;
  for (const Term& term : terms) {
    for (const char label : term.labels) ++uses[label];
  }
  std::string output;
  for (const auto& [label, count] : uses) {
    if (count == 1 || label == kEllipsis) output += label;
  }
  return output;
}

/// The labels of two terms that the other terms or the output still need.
std::string kept_labels(const std::vector<Term>& terms, std::size_t a, std::size_t b, std::string needed) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (i != a && i != b) needed += terms[i].labels;
  }
  std::string kept;
  for (const char label : terms[a].labels + terms[b].labels) {
    if ((label == kEllipsis || has(needed, label)) && !has(kept, label)) kept += label;
  }
  return kept;
}

/// The number of elements along a label, with a guess for each unknown dimension.
double extent_of(char label, const std::vector<Term>& terms) {
  constexpr double kGuess = 32;
  double largest = 0;
  for (const auto& [labels, tensor] : terms) {
    const auto at = static_cast<std::int64_t>(labels.find(label));
    if (!has(labels, label) || !tensor.shape().has_rank()) continue;
    const std::int64_t extra = tensor.rank() - std::ssize(labels);
    const std::int64_t first = has(labels.substr(0, at), kEllipsis) ? at + extra : at;
    const Shape axes = tensor.shape()[slice(first, first + 1 + (label == kEllipsis ? extra : 0))];
    largest = std::max(largest, static_cast<double>(axes.num_elements()));
  }
  return largest > 0 ? largest : kGuess;
}

Tensor contract(const std::vector<Term>& terms, const std::string& output, const NameOptions& options) {
  std::vector<Tensor> inputs;
  std::string equation;
  for (const auto& [labels, tensor] : terms) {
    equation += inputs.empty() ? labels : ',' + labels;
    inputs.push_back(tensor);
  }
  return raw_ops::Einsum(inputs, absl::StrReplaceAll(equation + "->" + output, {{".", "..."}}), options);
}

void contract_smallest_pair(std::vector<Term>& terms, const std::string& output) {
  std::map<char, double> extents;
  for (const Term& term : terms) {
    for (const char label : term.labels) extents[label] = extent_of(label, terms);
  }
  std::multimap<double, std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t a = 0; a < terms.size(); ++a) {
    for (std::size_t b = a + 1; b < terms.size(); ++b) {
      double elements = 1;
      for (const char label : kept_labels(terms, a, b, output)) elements *= extents[label];
      pairs.emplace(elements, std::pair(a, b));
    }
  }
  const auto [a, b] = pairs.begin()->second;
  const std::string labels = kept_labels(terms, a, b, output);
  terms[a] = {labels, contract({terms[a], terms[b]}, labels, {})};
  terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(b));
}

}  // namespace

Tensor linalg::einsum(std::string_view equation, const std::vector<Tensor>& inputs, const NameOptions& options) {
  const std::vector<std::string> sides =
      absl::StrSplit(absl::StrReplaceAll(equation, {{" ", ""}}), absl::MaxSplits("->", 1));
  const std::vector<std::string> subscripts = absl::StrSplit(sides[0], ',');
  if (subscripts.size() != inputs.size())
    throw InvalidArgumentError("einsum: '", equation, "' needs ", subscripts.size(), " inputs, got ", inputs.size());
  std::vector<Term> terms(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) terms[i] = {parse_labels(subscripts[i], equation), inputs[i]};
  const std::string output = sides.size() == 2 ? parse_labels(sides[1], equation) : implicit_output(terms);
  while (terms.size() > 2) contract_smallest_pair(terms, output);
  return contract(terms, output, options);
}

}  // namespace tfcpp
