#pragma once

#include "core/proto/object_graph.pb.h"
#include "load/variables.h"

namespace tfcpp::loading {

/// Lets the nodes that `graph` imports find the custom gradients that Python saved with them.
void link_gradients(const proto::SavedObjectGraph& objects, StoredGraph& graph, ModelVariables& variables);

}  // namespace tfcpp::loading
