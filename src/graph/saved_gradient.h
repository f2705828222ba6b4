#pragma once

#include "graph/function_graph.h"

namespace tfcpp::graph {

/// Where Python's `gradient_override_map` names a node's gradient. A `tf.custom_gradient` is an IdentityN with it.
inline constexpr const char* kGradientTypeAttr = "_gradient_op_type";
/// Holds the node's `SavedGradient`. It is never exported.
inline constexpr const char* kSavedGradientAttr = "_saved_gradient";

/// The function that Python saved for a custom gradient. It takes a gradient for each of the node's stored outputs,
/// and then its captures.
struct GradientDefinition {
  /// A tensor of the forward pass, or else a value of the model's own, such as a variable's handle.
  struct Capture {
    std::string function{};
    std::string tensor{};
    Tensor value{};
    std::size_t input = 0;  // Which of the node's inputs the tensor is, once it has been bound.
  };
  std::vector<Capture> captures{};
  /// For each result, the input whose gradient that is.
  std::vector<std::size_t> targets{};
  std::function<FunctionRef()> import{};
  bool in_control_flow = false;  // Whether the node is inside a branch or a loop.
};

/// A node's saved gradient, which is imported at first need. It is an empty function to all but the gradient rule, so
/// that it travels with the node's attributes and costs inference nothing.
class SavedGradient final : public FunctionGraph {
 public:
  explicit SavedGradient(GradientDefinition definition)
      : FunctionGraph(std::make_shared<GraphData>(), {}, {}, "saved_gradient"), definition_(std::move(definition)) {}

  const GradientDefinition& definition() const { return definition_; }
  const FunctionGraph& function() const {
    const std::scoped_lock lock(mutex_);
    if (!function_.body) function_ = definition_.import();
    return of(function_);
  }

 private:
  GradientDefinition definition_;
  mutable std::mutex mutex_;
  mutable FunctionRef function_;
};

}  // namespace tfcpp::graph
