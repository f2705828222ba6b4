#include "keras/support/assignments.h"

#include "tfcpp/ops/math.h"

namespace tfcpp::keras {

void Assignments::add(const std::vector<Variable>& variables, const std::vector<Tensor>& values,
                      const std::string& context) {
  if (values.size() != variables.size())
    throw InvalidArgumentError(context, ": expected ", variables.size(), " arrays, got ", values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].shape() == variables[i].shape()) continue;
    throw InvalidArgumentError(context, ": expected array ", i, ", for '", variables[i].name(), "', to have shape ",
                               variables[i].shape(), ", got ", values[i].shape());
  }
  for (std::size_t i = 0; i < values.size(); ++i)
    pending_.emplace_back(variables[i], cast(values[i], variables[i].dtype()));
}

void Assignments::commit() const {
  for (const auto& [variable, value] : pending_) variable.assign(value);
}

}  // namespace tfcpp::keras
