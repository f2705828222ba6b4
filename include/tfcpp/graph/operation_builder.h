#pragma once

#include <string>
#include <vector>

#include "tfcpp/graph/graph.h"

namespace tfcpp {

/// Describes a node piece by piece, as TensorFlow's `TF_OperationDescription` does. The graph is untouched until
/// `finish`, so a builder may be dropped at any time. The name is exact, and no scope applies.
class OperationBuilder {
 public:
  OperationBuilder(Graph graph, std::string_view type, std::string name);

  /// Inputs come in the order of the op's schema.
  OperationBuilder& add_input(const Tensor& input);
  OperationBuilder& add_input_list(const std::vector<Tensor>& inputs);
  OperationBuilder& add_control_input(const Operation& operation);
  OperationBuilder& set_attr(std::string_view name, AttrValue value);
  OperationBuilder& set_device(std::string device);
  /// Adds to the attribute `_class`. Setting that attribute replaces what was added before.
  OperationBuilder& colocate_with(const Operation& operation);

  /// Adds the node. After an error the builder can be mended and finished again.
  Operation finish() const;

 private:
  struct Argument {
    std::vector<Tensor> tensors;
    bool is_list;
  };

  Graph graph_;
  std::string type_;
  std::string name_;
  std::string device_;
  std::vector<Argument> arguments_;
  std::vector<Operation> control_inputs_;
  Attrs attrs_;
};

}  // namespace tfcpp
