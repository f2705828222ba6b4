#pragma once

#include "load/route.h"
#include "load/variables.h"
#include "tfcpp/graph/session.h"

namespace tfcpp::loading {

/// A model's nodes as they are stored, in a graph that grows with need, and a session for the requests that need one.
/// The session works on copies of the model's variables, which are brought up to date around each run.
class ModelSession {
 public:
  ModelSession(StoredGraph& stored, ModelVariables& variables) : stored_(stored), variables_(variables) {}

  TensorSpec spec_of(const std::string& tensor);
  /// The route must not outlive this object.
  std::unique_ptr<Route> make_route(const Request& request);

 private:
  class SessionRoute;

  /// The session's copy of a variable.
  struct Copy {
    Variable variable;
    Tensor read;
    Tensor new_value;
    Operation write;
    std::uint64_t version = 0;  // Of the variable, when the two were last equal.
  };

  void import(std::span<const std::string> roots);
  Copy& copy_of(const std::string& node, const Variable& variable);
  void update_copies(std::span<Copy* const> copies) const;
  void update_variables(std::span<Copy* const> copies) const;

  StoredGraph& stored_;
  ModelVariables& variables_;
  Graph graph_;
  Session session_{graph_};
  std::map<const void*, Copy> copies_;  // By the variable's identity.
  std::mutex versions_mutex_;
};

}  // namespace tfcpp::loading
