#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfcpp/core/scope.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/v1/initializers.h"

namespace tfcpp::v1 {

/// Whether `get_variable` makes a variable (`false`), finds one (`true`), or does whichever is possible (`AUTO_REUSE`).
class Reuse {
 public:
  enum Value : std::uint8_t { never, always, automatic };

  constexpr Reuse(Value value) : value_(value) {}
  constexpr Reuse(bool reuse) : value_(reuse ? always : never) {}
  bool operator==(const Reuse&) const = default;

 private:
  Value value_;
};
inline constexpr Reuse AUTO_REUSE = Reuse::automatic;

/// Whatever is unset comes from the enclosing scope, and so does a `reuse` of `false`.
struct VariableScopeOptions {
  Initializer initializer{};
  Reuse reuse = false;
  DType dtype = invalid;
};

/// A prefix for the names of `get_variable`, and its defaults. Copies name the same scope.
class VariableScope {
 public:
  VariableScope(std::string name, const VariableScopeOptions& options);

  const std::string& name() const { return name_; }
  const VariableScopeOptions& options() const { return *options_; }
  /// From now on, `get_variable` finds variables and makes none.
  void reuse_variables() const { options_->reuse = true; }

 private:
  std::string name_;
  std::shared_ptr<VariableScopeOptions> options_;
};

/// Opens a scope inside the present one, for the calling thread and the default graph. It is a name scope too.
Scope variable_scope(const std::string& name, const VariableScopeOptions& options = {});
/// Opens an earlier scope again, by its full name.
Scope variable_scope(const VariableScope& scope, const VariableScopeOptions& options = {});
VariableScope get_variable_scope();

struct GetVariableOptions {
  /// Needed for a new variable, unless `initializer` is a tensor.
  Shape shape = Shape::unknown();
  /// Unset, it is that of a tensor `initializer`, or else the scope's, or else float32.
  DType dtype = invalid;
  /// Unset, it is the scope's, or else Glorot uniform for floating dtypes and zeros for others.
  std::variant<Initializer, Tensor> initializer{};
  bool trainable = true;
  std::optional<std::vector<std::string>> collections{};
};

/// Makes the variable with this name in the present scope, or finds it if the scope reuses. Name scopes do not apply.
Variable get_variable(const std::string& name, const GetVariableOptions& options = {});

}  // namespace tfcpp::v1
