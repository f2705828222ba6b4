#pragma once

#include <set>

#include "core/proto/meta_graph.pb.h"
#include "saving/object_graph.h"
#include "tfcpp/saving/saved_model.h"

namespace tfcpp::saving {

/// A function as it is stored. It takes its named inputs, and then the variables and assets that it is bound to.
struct ExportedFunction {
  ConcreteFunction function;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<int> bound_nodes;
  saved_model::NamedFunction::Arguments arguments;
};

struct ExportedAsset {
  int node;
  std::string source;
  /// Within the folder "assets".
  std::string filename;
};

/// All that goes into a SavedModel.
struct ExportedModel {
  ExportedModel(const Tracked& root, const saved_model::SaveOptions& options);

  ObjectGraph objects;
  std::vector<ExportedAsset> assets;
  std::map<std::string, ExportedFunction> signatures;
  std::map<std::string, ExportedFunction> functions;
  /// The variables that are not to be trained, by `identity_of`.
  std::set<const void*> frozen;
};

/// `text` without the characters that TensorFlow forbids in the name of a node.
std::string node_name_from(std::string text);

// A SavedModel describes the model twice.
/// For sessions, and so for servers and the C API: a graph with signatures, a saver and an initializer.
void add_session_graph(const ExportedModel& model, proto::MetaGraphDef& meta_graph);
/// For Python's `tf.saved_model.load`.
proto::SavedObjectGraph describe_objects(const ExportedModel& model);

}  // namespace tfcpp::saving
