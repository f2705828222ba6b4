#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tfcpp/dispatch/variable.h"

namespace tfcpp::keras {

/// New values for variables, all checked before any is assigned.
class Assignments {
 public:
  /// Throws, and adds nothing, unless each variable has a value of its shape. `context` starts the error's message.
  void add(const std::vector<Variable>& variables, const std::vector<Tensor>& values, const std::string& context);
  void commit() const;

 private:
  std::vector<std::pair<Variable, Tensor>> pending_;
};

}  // namespace tfcpp::keras
