#include "core/function_body.h"

namespace tfcpp {

std::vector<FunctionRef> functions_in(const Attrs& attrs) {
  std::vector<FunctionRef> functions;
  for (const auto& [name, value] : attrs) {
    if (const auto* one = value.get_if<FunctionRef>()) functions.push_back(*one);
    if (const auto* list = value.get_if<std::vector<FunctionRef>>())
      functions.insert(functions.end(), list->begin(), list->end());
  }
  std::erase_if(functions, [](const FunctionRef& function) { return function.body == nullptr; });
  return functions;
}

}  // namespace tfcpp
