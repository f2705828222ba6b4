#include <iostream>

#include "cli/commands.h"
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/dispatch/op_types.h"

namespace tfcpp::cli {

void list_ops(bool only_with_gradients) {
  for (const std::string& type : only_with_gradients ? op_types_with_gradients() : op_types())
    std::cout << type << '\n';
}

}  // namespace tfcpp::cli
