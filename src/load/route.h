#pragma once

#include "load/stored_graph.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/load/model.h"

namespace tfcpp::loading {

/// A part of a stored graph, by its tensors' names.
struct Request {
  std::vector<std::string> feeds{};
  std::vector<std::string> fetches{};
  std::vector<std::string> targets{};  // Each as "^node".

  std::vector<std::string> roots() const {
    std::vector<std::string> all = fetches;
    all.insert(all.end(), targets.begin(), targets.end());
    return all;
  }
};

/// Variables by the names of their nodes.
using FrozenVariables = std::map<std::string, Variable>;

/// One way to run a request: as a function, or in a session.
class Route {
 public:
  virtual ~Route() = default;

  /// The fetches' values, from the feeds'.
  virtual std::vector<Tensor> run(std::span<const Tensor> inputs) const = 0;
  virtual std::vector<TensorSpec> output_specs() const = 0;
  virtual std::vector<OpUse> ops() const = 0;
  virtual Explanation explain() const = 0;
  /// Adds its nodes, with calls inlined, to the default graph, and each variable's node to `variables`.
  virtual std::vector<Tensor> rebuild(const std::vector<Tensor>& inputs, FrozenVariables& variables) const = 0;
  /// Null if it runs in a session.
  virtual const ConcreteFunction* function() const { return nullptr; }
};

}  // namespace tfcpp::loading
