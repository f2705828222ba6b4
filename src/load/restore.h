#pragma once

#include "core/proto/meta_graph.pb.h"
#include "load/folder.h"
#include "load/variables.h"

namespace tfcpp::loading {

/// Ties a SavedModel's variables to their nodes and their values in its checkpoint. Returns the nodes that must run to
/// restore its other state, such as mutable tables, and adds to `graph` what those need.
std::vector<std::string> link_checkpoint(const proto::MetaGraphDef& meta_graph, const Folder& folder,
                                         StoredGraph& graph, ModelVariables& variables);

/// Adds a node that yields a checkpoint's tensor, and returns its name.
std::string add_restored(const Tensor& value, StoredGraph& graph);

/// The same as `link_checkpoint` for a model with an object graph. Nothing if only its own restore op knows how to
/// restore some object.
std::optional<std::vector<std::string>> link_objects(const proto::SavedObjectGraph& objects, const Folder& folder,
                                                     StoredGraph& graph, ModelVariables& variables);

/// The tensor of the graph for each object that a call takes, by the object's number.
std::multimap<int, std::string> bound_tensors(const proto::SavedObjectGraph& model, const StoredGraph& graph);

}  // namespace tfcpp::loading
