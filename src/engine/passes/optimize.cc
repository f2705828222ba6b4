#include <iostream>

#include "core/settings.h"
#include "engine/passes/passes.h"

namespace tfcpp::engine {

Ir optimize(Ir ir, const Target& target) {
  const bool print = !settings::environment("TFCPP_PRINT_IR").empty();
  const auto checked = [&](const char* pass, Ir result) {
    verify(result);
    if (print) std::cerr << "After " << pass << ":\n" << result << '\n';
    return result;
  };
  ir = checked("specialize", std::move(ir));
  ir = checked("make_state_explicit", make_state_explicit(std::move(ir)));
  ir = checked("remove_dead_nodes", remove_dead_nodes(std::move(ir)));
  ir = checked("fuse_elementwise", fuse_elementwise(std::move(ir)));
  return checked("tile_rows", tile_rows(std::move(ir), target));
}

}  // namespace tfcpp::engine
