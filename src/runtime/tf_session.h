#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "runtime/c_api.h"
#include "tfcpp/core/tensor.h"

namespace tfcpp {
namespace proto {
class ConfigProto;
class GraphDef;
}  // namespace proto

namespace runtime {

/// A session of libtensorflow's, and the graph that it runs.
class TfSession {
 public:
  /// What one run feeds, fetches and runs.
  struct Signature {
    std::vector<TF_Output> feeds;
    std::vector<TF_Output> fetches;
    std::vector<TF_Operation*> targets;
  };

  explicit TfSession(const proto::ConfigProto& config);
  TfSession(const TfSession&) = delete;
  TfSession& operator=(const TfSession&) = delete;
  ~TfSession();

  /// Adds nodes, whose inputs may name those added before.
  void extend(const proto::GraphDef& nodes);
  TF_Operation* find(const std::string& name) const;

  std::vector<Tensor> run(const Signature& signature, std::span<const Tensor> values,
                          std::chrono::milliseconds timeout) const;
  /// Cancels the runs that are under way.
  void close() const;

 private:
  OwnedGraph graph_;
  TF_Session* session_ = nullptr;
};

}  // namespace runtime
}  // namespace tfcpp
