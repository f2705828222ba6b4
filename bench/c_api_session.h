#pragma once

#include <tensorflow/c/c_api.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tfcpp::bench {

template <auto Delete>
struct Deleter {
  void operator()(auto* handle) const { Delete(handle); }
};
using CTensor = std::unique_ptr<TF_Tensor, Deleter<TF_DeleteTensor>>;

/// A libtensorflow session with one feed and one fetch, through the C API alone.
class CApiSession {
 public:
  /// `mode` is "pool" or "inline", for whether ops run on libtensorflow's pool or on the caller's thread.
  explicit CApiSession(std::string_view mode) {
    // A ConfigProto whose inter_op_parallelism_threads is -1.
    constexpr std::string_view kNoPool = "\x28\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01";
    if (mode == "inline") TF_SetConfig(options_.get(), kNoPool.data(), kNoPool.size(), status_.get());
  }
  CApiSession(const CApiSession&) = delete;
  CApiSession& operator=(const CApiSession&) = delete;
  ~CApiSession() {
    if (session_ != nullptr) TF_DeleteSession(session_, status_.get());
  }

  void load_graph(std::string_view graph_def) {
    const TF_Buffer buffer{graph_def.data(), graph_def.size(), nullptr};
    const std::unique_ptr<TF_ImportGraphDefOptions, Deleter<TF_DeleteImportGraphDefOptions>> import(
        TF_NewImportGraphDefOptions());
    TF_GraphImportGraphDef(graph_.get(), &buffer, import.get(), status_.get());
    check();
    session_ = TF_NewSession(graph_.get(), options_.get(), status_.get());
    check();
  }

  void load_saved_model(const char* folder) {
    const char* const tag = "serve";
    session_ =
        TF_LoadSessionFromSavedModel(options_.get(), nullptr, folder, &tag, 1, graph_.get(), nullptr, status_.get());
    check();
  }

  /// The first output of an operation.
  TF_Output endpoint(const std::string& name) const {
    TF_Operation* const operation = TF_GraphOperationByName(graph_.get(), name.c_str());
    if (operation == nullptr) throw std::invalid_argument("the graph has no operation " + name);
    return {operation, 0};
  }

  CTensor run(TF_Output feed, const CTensor& value, TF_Output fetch) const {
    TF_Tensor* const input = value.get();
    TF_Tensor* output = nullptr;
    TF_SessionRun(session_, nullptr, &feed, &input, 1, &fetch, &output, 1, nullptr, 0, nullptr, status_.get());
    check();
    return CTensor(output);
  }

 private:
  void check() const {
    if (TF_GetCode(status_.get()) != TF_OK) throw std::runtime_error(TF_Message(status_.get()));
  }

  std::unique_ptr<TF_Status, Deleter<TF_DeleteStatus>> status_{TF_NewStatus()};
  std::unique_ptr<TF_SessionOptions, Deleter<TF_DeleteSessionOptions>> options_{TF_NewSessionOptions()};
  std::unique_ptr<TF_Graph, Deleter<TF_DeleteGraph>> graph_{TF_NewGraph()};
  TF_Session* session_ = nullptr;
};

}  // namespace tfcpp::bench
