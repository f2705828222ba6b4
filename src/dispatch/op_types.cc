#include "tfcpp/dispatch/op_types.h"

#include "core/schema.h"

namespace tfcpp {

std::vector<std::string> op_types() {
  const auto names = std::views::transform(schema::entries(), &schema::Entry::name);
  return {names.begin(), names.end()};
}

}  // namespace tfcpp
