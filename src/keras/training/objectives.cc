#include "keras/training/objectives.h"

#include <algorithm>

#include "keras/support/naming.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

using Names = std::vector<std::string>;

template <class T>
Group<std::vector<Handle<T>>> resolved(const PerOutput<T>& given) {
  return given.entries.map([](const auto& identifiers) {
    std::vector<Handle<T>> objects;
    objects.reserve(identifiers.size());
    for (const Identifier<T>& identifier : identifiers) objects.push_back(identifier.resolve());
    return objects;
  });
}

/// What `given` has for each output: by name, by position, or its one item for all. The others get `absent`.
template <class T>
std::vector<T> for_outputs(const Group<T>& given, const Names& names, const char* what, const T& absent = {}) {
  if (given.is_list() && !given.empty()) {
    if (given.size() == names.size()) return given.items();
    throw InvalidArgumentError("Expected ", what, " to have an item for each of the model's ", names.size(),
                               " outputs, got ", given.size());
  }
  std::vector<T> items(names.size(), given.empty() || given.is_dict() ? absent : given[0]);
  for (const std::string& key : given.keys()) {
    const auto found = std::ranges::find(names, key);
    if (found == names.end()) {
      throw InvalidArgumentError("Expected ", what, " to name the model's outputs, which ",
                                 names[0].empty() ? "have no names" : "are " + detail::join(names), ", got '", key,
                                 "'");
    }
    items[found - names.begin()] = given.at(key);
  }
  return items;
}

/// A model with one output has all the metrics. Outputs never share one.
template <class Metrics>
std::vector<Metrics> metrics_for_outputs(const Group<Metrics>& given, const Names& names, const char* what) {
  if (names.size() > 1) return for_outputs(given.is_dict() ? given : Group(given.items()), names, what);
  Metrics all;
  for (const Metrics& some : given) all.insert(all.end(), some.begin(), some.end());
  return {all};
}

const Tensor& require_target(const Tensor& target, const std::string& output) {
  if (target.defined()) return target;  // NOLINT(bugprone-return-const-ref-from-parameter)
  throw InvalidArgumentError("Expected a tensor for y", output.empty() ? "" : ", for output '" + output + "'",
                             ", got none. The compiled losses and metrics need targets");
}

}  // namespace

void count_loss(metrics::Mean& mean, const Tensor& loss, const Tensor& batch) {
  const std::int64_t rows = batch.rank() == 0 ? 1 : batch.shape()[0];
  mean.update_state(loss, rows >= 0 ? constant(static_cast<double>(rows)) : shape(batch)[0]);
}

Objectives::Objectives(const CompileOptions& options)
    : losses_(resolved(options.loss)),
      loss_weights_(options.loss_weights),
      metrics_(resolved(options.metrics)),
      weighted_metrics_(resolved(options.weighted_metrics)) {
  if (std::ranges::any_of(losses_, [](const auto& some) { return some.size() > 1; }))
    throw InvalidArgumentError("compile: expected at most one loss for each output");
  if (losses_.empty() && !loss_weights_.empty()) throw InvalidArgumentError("compile: loss_weights needs a loss");
  if (losses_.is_dict() && loss_weights_.is_list() && losses_.size() == loss_weights_.size())
    loss_weights_ = Group<double>::like(losses_, loss_weights_.items());
}

void Objectives::bind(const Group<std::string>& output_names) {
  if (is_bound()) return;
  const Names names = output_names.is_dict() ? output_names.keys() : output_names.items();
  const auto losses = for_outputs(losses_, names, "loss");
  const auto weights = for_outputs(loss_weights_, names, "loss_weights", 1.0);
  const auto plain = metrics_for_outputs(metrics_, names, "metrics");
  const auto weighted = metrics_for_outputs(weighted_metrics_, names, "weighted_metrics");

  UniqueNames unique;
  unique.next("loss");
  const auto prefix = [&](std::size_t i) { return names.size() == 1 || names[i].empty() ? "" : names[i] + "_"; };
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const Handle<Metric>& metric : plain[i])
      figures_.emplace_back(unique.next(prefix(i) + metric->name()), metric);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const Handle<Metric>& metric : weighted[i]) {
      const bool taken = std::ranges::count(figures_, prefix(i) + metric->name(), &Figures::value_type::first) > 0;
      figures_.emplace_back(unique.next(prefix(i) + (taken ? "weighted_" : "") + metric->name()), metric);
    }
  }
  const bool several_losses = std::ranges::count(losses, false, [](const auto& some) { return some.empty(); }) > 1;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Output& output =
        outputs_.emplace_back(Output{.weight = weights[i], .metrics = plain[i], .weighted_metrics = weighted[i]});
    if (losses[i].empty()) continue;
    output.loss = losses[i][0];
    if (!several_losses) continue;
    const std::string name = unique.next((names[i].empty() ? losses[i][0]->name() : names[i]) + "_loss");
    figures_.emplace_back(name, output.mean_loss.emplace(metrics::mean({.name = name})));
  }
  names_ = names;
}

Objectives::Aligned Objectives::align(const Samples& data, const Tensors& y_pred) const {
  if (y_pred.size() != outputs_.size())
    throw InvalidArgumentError("Expected the ", outputs_.size(), " outputs that were compiled for, got ",
                               y_pred.size());
  const auto has_loss = [](const Output& output) { return output.loss.has_value(); };
  const auto losses = std::ranges::count_if(outputs_, has_loss);
  const auto spread = [&](const Tensors& given, const char* what) {
    if (given.is_dict() || given.empty() || std::ssize(given) != losses) return for_outputs(given, names_, what);
    // There is one for each output that has a loss.
    std::vector<Tensor> items;
    items.reserve(outputs_.size());
    for (std::size_t next = 0; const Output& output : outputs_) items.push_back(output.loss ? given[next++] : Tensor());
    return items;
  };
  return {spread(data.y.is_dict() ? data.y : Tensors(data.y.items()), "y"),
          spread(data.sample_weight, "sample_weight")};
}

Tensor Objectives::loss(const Samples& data, const Tensors& y_pred) const {
  if (losses_.empty()) return {};
  const auto [targets, weights] = align(data, y_pred);
  Tensor total;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Output& output = outputs_[i];
    if (!output.loss) continue;
    Tensor value =
        cast((*output.loss)(require_target(targets[i], names_[i]), y_pred[i], weights[i]), backend::floatx());
    if (output.mean_loss) count_loss(**output.mean_loss, value, y_pred[i]);
    if (output.weight != 1) value = value * output.weight;
    total = total.defined() ? total + value : value;
  }
  return total;
}

void Objectives::update_metrics(const Samples& data, const Tensors& y_pred) const {
  if (metrics_.empty() && weighted_metrics_.empty()) return;
  const auto [targets, weights] = align(data, y_pred);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    for (const Handle<Metric>& metric : outputs_[i].metrics)
      metric->update_state(require_target(targets[i], names_[i]), y_pred[i]);
    for (const Handle<Metric>& metric : outputs_[i].weighted_metrics)
      metric->update_state(require_target(targets[i], names_[i]), y_pred[i], weights[i]);
  }
}

}  // namespace tfcpp::keras
