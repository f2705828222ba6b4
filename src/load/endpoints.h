#pragma once

#include "core/proto/object_graph.pb.h"
#include "load/model_data.h"
#include "tfcpp/keras/group.h"

namespace tfcpp::loading {

/// One trace of a saved function, or a signature, with its arguments and results as Python groups them.
struct Endpoint {
  std::shared_ptr<const LoadedModel::Data> model;
  std::shared_ptr<const Route> route;
  keras::TensorSpecs inputs;
  keras::TensorSpecs outputs;
};

/// Finds the ways to call a SavedModel that no other thread uses yet.
class EndpointFinder {
 public:
  explicit EndpointFinder(std::shared_ptr<LoadedModel::Data> model);

  Endpoint signature(const std::string& key) const;
  /// The traces of the saved object's function `name` for this `training`, or for its default if that is unset.
  /// If it has no such function, the signature with that key.
  std::vector<Endpoint> endpoint(const std::string& name, std::optional<bool> training) const;
  /// A trace for each function in the saved object's list `name`, if it has one.
  std::vector<Endpoint> listed_functions(const std::string& name) const;
  /// The variables in such a list.
  std::vector<Variable> listed_variables(const std::string& name) const;

 private:
  const proto::SavedObject& object(int id) const;
  const proto::SavedObject* child(const std::string& name) const;
  std::vector<Endpoint> traces(const proto::SavedObject& function, std::optional<bool> training) const;
  std::string bound_tensor(int id) const;
  Endpoint import(const std::string& function, const std::vector<const proto::StructuredValue*>& constants) const;

  std::shared_ptr<LoadedModel::Data> model_;
  proto::SavedObjectGraph objects_;
  std::multimap<int, std::string> bound_;
};

}  // namespace tfcpp::loading
