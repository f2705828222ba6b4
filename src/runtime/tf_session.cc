#include "runtime/tf_session.h"

#include "core/proto/config.pb.h"
#include "core/proto/graph.pb.h"
#include "core/text_format.h"
#include "runtime/tensor_bridge.h"

namespace tfcpp::runtime {

TfSession::TfSession(const proto::ConfigProto& config) : graph_(api().TF_NewGraph()) {
  const Visit visit("A session");
  const Status status;
  const std::unique_ptr<TF_SessionOptions, Deleter<&CApi::TF_DeleteSessionOptions>> options(
      api().TF_NewSessionOptions());
  const std::string bytes = config.SerializeAsString();
  api().TF_SetConfig(options.get(), bytes.data(), bytes.size(), status);
  status.check("Session");
  session_ = api().TF_NewSession(graph_.get(), options.get(), status);
  status.check("Session");
}

TfSession::~TfSession() {
  const Visit visit;
  if (!visit.is_admitted()) return;
  close();
  api().TF_DeleteSession(session_, Status());
}

void TfSession::close() const {
  if (const Visit visit; visit.is_admitted()) api().TF_CloseSession(session_, Status());
}

TF_Operation* TfSession::find(const std::string& name) const {
  return api().TF_GraphOperationByName(graph_.get(), name.c_str());
}

void TfSession::extend(const proto::GraphDef& nodes) {
  const Visit visit("A session");
  const CApi& tf = api();
  const std::unique_ptr<TF_ImportGraphDefOptions, Deleter<&CApi::TF_DeleteImportGraphDefOptions>> options(
      tf.TF_NewImportGraphDefOptions());
  tf.TF_ImportGraphDefOptionsSetValidateColocationConstraints(options.get(), 0);
  for (const proto::NodeDef& node : nodes.node()) {
    for (const std::string& input : node.input()) {
      const bool is_control = input.starts_with('^');
      const std::size_t colon = input.find(':');
      const std::string name = is_control ? input.substr(1) : input.substr(0, colon);
      TF_Operation* earlier = find(name);
      if (earlier == nullptr) continue;
      const int index = colon == std::string::npos ? 0 : std::stoi(input.substr(colon + 1));
      if (is_control)
        tf.TF_ImportGraphDefOptionsRemapControlDependency(options.get(), name.c_str(), earlier);
      else
        tf.TF_ImportGraphDefOptionsAddInputMapping(options.get(), name.c_str(), index, {earlier, index});
    }
  }
  const std::string bytes = to_bytes(nodes, "graph");
  const TF_Buffer buffer{bytes.data(), bytes.size(), nullptr};
  const Status status;
  tf.TF_GraphImportGraphDef(graph_.get(), &buffer, options.get(), status);
  status.check("Session");
}

std::vector<Tensor> TfSession::run(const Signature& signature, std::span<const Tensor> values,
                                   std::chrono::milliseconds timeout) const {
  const Visit visit("A session");
  std::vector<OwnedTensor> owned;
  std::vector<TF_Tensor*> fed;
  for (const Tensor& value : values) fed.push_back(owned.emplace_back(to_tf_tensor(value)).get());
  proto::RunOptions options;
  options.set_timeout_in_ms(timeout.count());
  const std::string bytes = options.SerializeAsString();
  const TF_Buffer buffer{bytes.data(), bytes.size(), nullptr};

  const auto count = [](const auto& items) { return static_cast<int>(items.size()); };
  const Status status;
  std::vector<TF_Tensor*> fetched(signature.fetches.size());
  api().TF_SessionRun(session_, &buffer, signature.feeds.data(), fed.data(), count(fed), signature.fetches.data(),
                      fetched.data(), count(fetched), signature.targets.data(), count(signature.targets), nullptr,
                      status);
  owned = std::vector<OwnedTensor>(fetched.begin(), fetched.end());
  status.check("Session");
  std::vector<Tensor> results;
  results.reserve(owned.size());
  for (OwnedTensor& tensor : owned) results.push_back(from_tf_tensor(std::move(tensor), values));
  return results;
}

}  // namespace tfcpp::runtime
