#pragma once

#include <map>
#include <string>

#include "core/proto/graph.pb.h"
#include "tfcpp/core/shape.h"

namespace tfcpp::v1 {

/// The nodes named in `variables` were variables and are now constants. Rewrites all that took their handles or
/// references, through branches, loops and calls, to take values. Throws if something needs them to be variables.
void rewrite_frozen_uses(proto::GraphDef& graph, const std::map<std::string, TensorSpec>& variables);

}  // namespace tfcpp::v1
