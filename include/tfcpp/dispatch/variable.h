#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/core/operand.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp {

// How the copies of a variable are kept in step when a model is distributed. A variable records them, and a meta graph
// carries them to Python. In one process there is one copy.
enum class VariableSynchronization : std::uint8_t { automatic, none, on_write, on_read };
enum class VariableAggregation : std::uint8_t { none, sum, mean, only_first_replica };

struct VariableOptions {
  /// Whether tapes watch it without being asked.
  bool trainable = true;
  std::string name = "Variable";
  /// For a literal. A tensor must already have it.
  DType dtype = invalid;
  VariableSynchronization synchronization = VariableSynchronization::automatic;
  VariableAggregation aggregation = VariableAggregation::none;
  /// In a graph, the collections that it joins, `GLOBAL_VARIABLES` if unset. `trainable` adds `TRAINABLE_VARIABLES`.
  std::optional<std::vector<std::string>> collections{};
};

/// The nodes of a graph's variable.
struct VariableNodes {
  /// The output of a `VarHandleOp`, or of a TensorFlow 1 `VariableV2`.
  Tensor handle{};
  Tensor snapshot{};  ///< A read of it.
  Tensor initial_value{};
  Operation initializer{};
};

/// A tensor that can be assigned to. Copies name the same variable. Its shape and dtype are fixed, each update is
/// atomic, and a value that was read never changes.
///
/// One that is made inside `Graph::as_default` is part of that graph. Each session has its own value for it, once
/// `initializer()` has run.
class Variable {
 public:
  explicit Variable(const Tensor& initial_value, const VariableOptions& options = {});
  explicit Variable(const Literal& initial_value, const VariableOptions& options = {});
  explicit Variable(std::initializer_list<Literal> initial_value, const VariableOptions& options = {})
      : Variable(Literal(initial_value), options) {}

  /// The variable whose `handle()` this is, such as an item of a graph's collection.
  static Variable from_handle(const Tensor& handle);
  /// Declares imported nodes to be a variable. It joins no collection, and takes its name and dtype from the nodes.
  static Variable from_nodes(const VariableNodes& nodes, const VariableOptions& options = {});

  Tensor value() const;
  operator Tensor() const { return value(); }
  /// Its value, which for a graph's variable is that in the default session.
  Tensor eval() const { return value().eval(); }
  /// The rows at `indices`.
  Tensor sparse_read(const Operand& indices) const;
  Tensor operator[](const Index& index) const { return value()[index]; }
  template <std::convertible_to<Index>... Indices>
  Tensor operator()(const Indices&... indices) const {
    return value()(indices...);
  }

  // Each returns the variable after the update. In a graph, that is what a session must fetch to run the update.
  Variable assign(const Operand& value) const;
  Variable assign_add(const Operand& delta) const;
  Variable assign_sub(const Operand& delta) const;

  DType dtype() const { return spec().dtype; }
  const Shape& shape() const { return spec().shape; }
  /// In a graph, the name of its handle's node.
  const std::string& name() const;
  bool trainable() const;
  VariableSynchronization synchronization() const;
  VariableAggregation aggregation() const;
  /// The tensor that raw ops take. Its `id()` is the variable's identity.
  const Tensor& handle() const { return handle_; }

  /// Only a graph's variable has these.
  VariableNodes nodes() const;
  Operation initializer() const { return nodes().initializer; }

 private:
  Variable() = default;
  const TensorSpec& spec() const;
  Variable update(std::string_view kind, const Operand& value) const;

  Tensor handle_;
  Tensor updated_;  // In a graph, a read that follows the update which returned this copy.
};

std::ostream& operator<<(std::ostream& out, const Variable& variable);

}  // namespace tfcpp
