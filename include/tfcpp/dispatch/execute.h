#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfcpp/core/attr.h"
#include "tfcpp/core/options.h"
#include "tfcpp/core/scope.h"

namespace tfcpp {

/// Runs any registered op by its type, or adds it to the graph being built. Lists are flattened in `inputs` and in the
/// result. Attributes that the inputs imply, such as `T` and `N`, may be left out.
std::vector<Tensor> execute(std::string_view type, const std::vector<Tensor>& inputs, const Attrs& attrs = {},
                            const NameOptions& options = {});

/// Loads a library of custom ops, which `execute` can then run.
void load_op_library(const std::string& path);

/// Whether ops compute at once, as opposed to building a graph.
bool executing_eagerly();

/// Steps out of the functions being traced, unseen by tapes: ops are eager, or join the `Graph` around those functions
/// with no control dependencies. It is where state is made.
Scope init_scope();

}  // namespace tfcpp
