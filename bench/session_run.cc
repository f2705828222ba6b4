// Runs a small graph with Session::run and with TF_SessionRun by turns.
// Usage: bench_session_run pool|inline, for whether libtensorflow runs ops on its pool or on the caller's thread.
#include "bench/c_api_peer.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/nn.h"

namespace tf = tfcpp;

namespace {

using tf::bench::CTensor;
using tf::bench::Deleter;

/// The C API at its fastest: the input and the graph's endpoints are made once.
class CApiSession {
 public:
  CApiSession(const tf::GraphDef& graph_def, const tf::Tensor& input, bool on_callers_thread)
      : input_(tf::bench::copy_of(input)) {
    const std::string bytes = graph_def.to_bytes();
    const TF_Buffer buffer{bytes.data(), bytes.size(), nullptr};
    const std::unique_ptr<TF_ImportGraphDefOptions, Deleter<TF_DeleteImportGraphDefOptions>> import(
        TF_NewImportGraphDefOptions());
    TF_GraphImportGraphDef(graph_.get(), &buffer, import.get(), status_.get());
    const std::unique_ptr<TF_SessionOptions, Deleter<TF_DeleteSessionOptions>> options(TF_NewSessionOptions());
    // A ConfigProto whose inter_op_parallelism_threads is -1.
    constexpr std::string_view kNoPool = "\x28\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01";
    if (on_callers_thread) TF_SetConfig(options.get(), kNoPool.data(), kNoPool.size(), status_.get());
    session_ = TF_NewSession(graph_.get(), options.get(), status_.get());
    feed_ = {TF_GraphOperationByName(graph_.get(), "x"), 0};
    fetch_ = {TF_GraphOperationByName(graph_.get(), "y"), 0};
  }
  CApiSession(const CApiSession&) = delete;
  CApiSession& operator=(const CApiSession&) = delete;
  ~CApiSession() { TF_DeleteSession(session_, status_.get()); }

  CTensor operator()() const {
    TF_Tensor* const input = input_.get();
    TF_Tensor* output = nullptr;
    TF_SessionRun(session_, nullptr, &feed_, &input, 1, &fetch_, &output, 1, nullptr, 0, nullptr, status_.get());
    if (output == nullptr) throw std::runtime_error(TF_Message(status_.get()));
    return CTensor(output);
  }

 private:
  std::unique_ptr<TF_Status, Deleter<TF_DeleteStatus>> status_{TF_NewStatus()};
  std::unique_ptr<TF_Graph, Deleter<TF_DeleteGraph>> graph_{TF_NewGraph()};
  CTensor input_;
  TF_Session* session_ = nullptr;
  TF_Output feed_{};
  TF_Output fetch_{};
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: bench_session_run pool|inline");
  // Small whole numbers, so that both sides give the same bits.
  const tf::Tensor input = tf::reshape(tf::range(16.F), {1, 16});
  const tf::Tensor weights = tf::reshape(tf::range(256.F) % 5 - 2, {16, 16});
  const tf::Graph graph;
  const auto [x, y] = [&] {
    const auto scope = graph.as_default();
    const tf::Tensor fed = tf::placeholder(tf::float32, {-1, 16}, {"x"});
    const tf::Tensor hidden = tf::nn::relu(tf::nn::bias_add(tf::matmul(fed, weights), tf::ones({16})));
    return std::pair(fed, tf::reduce_sum(hidden * hidden, {.axis = 1, .name = "y"}));
  }();
  const tf::Session session(graph);
  const auto ours = [&] { return session.run(y, {{x, input}}); };
  const CApiSession theirs(graph.as_graph_def(), input, std::string_view(argv[1]) == "inline");
  if (!tf::bench::holds(theirs(), ours())) throw std::runtime_error("the two results differ");
  tf::bench::print_pairs(5'000, ours, theirs);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
