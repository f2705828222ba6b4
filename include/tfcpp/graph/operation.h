#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "tfcpp/core/attr.h"

namespace tfcpp {

class Graph;

/// One node of a graph, as it is stored.
struct NodeDef {
  std::string name{};
  std::string op{};
  /// "node" or "node:1" for a tensor, then "^node" for each control input.
  std::vector<std::string> input{};
  std::string device{};
  Attrs attr{};
};

/// A node of a graph. It keeps its graph alive.
class Operation {
 public:
  /// No operation, which is what an op without outputs returns when it runs eagerly.
  Operation() = default;
  /// The operation that computes a symbolic tensor: Python's `tensor.op`.
  Operation(const Tensor& output);
  explicit Operation(std::shared_ptr<graph::Node> node) : node_(std::move(node)) {}

  bool defined() const { return node_ != nullptr; }
  const std::string& name() const;
  const std::string& type() const;
  const std::string& device() const;
  Graph graph() const;

  std::vector<Tensor> inputs() const;
  std::vector<Tensor> outputs() const;
  Tensor output(int index = 0) const;
  std::vector<Operation> control_inputs() const;
  /// The operations that have this one as a control input.
  std::vector<Operation> control_outputs() const;
  /// The names of the operations that it must share a device with.
  std::vector<std::string> colocation_groups() const;

  /// Every attribute, defaults included.
  Attrs attrs() const;
  /// `T` is `bool`, `std::int64_t`, `float`, `std::string`, `DType`, `Shape`, `Tensor`, `FunctionRef`, or a vector of
  /// one.
  template <class T>
  T get_attr(std::string_view name) const {
    return attrs().get<T>(name);
  }
  NodeDef node_def() const;

  /// Changes an edge. The new tensor has the old one's dtype and a compatible shape. Sessions see it at their next run.
  void update_input(int index, const Tensor& tensor) const;
  void add_control_input(const Operation& operation) const;

  /// Runs it in the default session.
  void run() const;
  void run(const Feeds& feeds) const;

  graph::Node& node() const;
  bool operator==(const Operation&) const = default;

 private:
  std::shared_ptr<graph::Node> node_;
};

std::ostream& operator<<(std::ostream& out, const Operation& operation);

/// The operations that take a symbolic tensor as an input.
std::vector<Operation> consumers(const Tensor& tensor);

/// A tensor's value if it is eager, a constant, or follows from constants and static shapes. Otherwise it is undefined.
Tensor get_static_value(const Tensor& tensor);

}  // namespace tfcpp
