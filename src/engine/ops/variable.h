#pragma once

#include "engine/native_op.h"

namespace tfcpp::engine {

/// Reads a variable, assigns to it, or combines it with a value. The variable's handle is input 0.
class VariableOp final : public NativeOp {
 public:
  /// `combine` is the elementwise op of an update, or empty.
  explicit VariableOp(std::string_view combine = {});

  Role role() const override { return Role::variable; }
  std::optional<Specs> infer(const OpView& view) const override;
  bool supports(const OpView& view) const override;

  /// Null for a read or a plain assignment.
  const OpDef* combine() const { return combine_; }

 private:
  const OpDef* combine_;
};

}  // namespace tfcpp::engine
