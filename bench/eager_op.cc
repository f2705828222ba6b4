// eager_op NAME: runs one op on 16 floats with tfcpp and with TFE_Execute by turns. Each line gives the seconds of one
// call, for each.
#include <tensorflow/c/eager/c_api.h>
#include <tensorflow/c/eager/c_api_experimental.h>

#include <functional>
#include <iostream>
#include <map>
#include <memory>

#include "bench/c_api_peer.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/nn.h"

namespace tf = tfcpp;

namespace {

using tf::bench::CTensor;
using tf::bench::Deleter;
using Handle = std::unique_ptr<TFE_TensorHandle, Deleter<TFE_DeleteTensorHandle>>;

/// The C API at its fastest: the inputs' handles and the op are made once, and no attribute is set.
class CApiOp {
 public:
  CApiOp(const char* type, const std::vector<tf::Tensor>& inputs) : type_(type) {
    for (const tf::Tensor& input : inputs)
      inputs_.emplace_back(TFE_NewTensorHandle(tf::bench::copy_of(input).get(), status_.get()));
  }

  Handle operator()() const {
    TFE_OpReset(op_.get(), type_, nullptr, status_.get());
    for (const Handle& input : inputs_) TFE_OpAddInput(op_.get(), input.get(), status_.get());
    TFE_TensorHandle* result = nullptr;
    int count = 1;
    TFE_Execute(op_.get(), &result, &count, status_.get());
    if (result == nullptr) throw std::runtime_error(TF_Message(status_.get()));
    return Handle(result);
  }

  bool gives(const tf::Tensor& expected) const {
    const CTensor result(TFE_TensorHandleResolve((*this)().get(), status_.get()));
    const std::span bytes(static_cast<const std::byte*>(TF_TensorData(result.get())), TF_TensorByteSize(result.get()));
    if (bytes.size() != expected.bytes().size()) return false;
    tf::Tensor theirs = tf::Tensor::uninitialized(expected.dtype(), expected.shape());
    std::ranges::copy(bytes, theirs.mutable_bytes().begin());
    return tf::reduce_max(tf::abs(tf::cast(theirs, tf::float32) - tf::cast(expected, tf::float32))).item<float>() <
           1e-5;
  }

 private:
  const char* type_;
  std::unique_ptr<TF_Status, Deleter<TF_DeleteStatus>> status_{TF_NewStatus()};
  std::unique_ptr<TFE_ContextOptions, Deleter<TFE_DeleteContextOptions>> options_{TFE_NewContextOptions()};
  std::unique_ptr<TFE_Context, Deleter<TFE_DeleteContext>> context_{TFE_NewContext(options_.get(), status_.get())};
  std::unique_ptr<TFE_Op, Deleter<TFE_DeleteOp>> op_{TFE_NewOp(context_.get(), type_, status_.get())};
  std::vector<Handle> inputs_;
};

struct Case {
  const char* type;
  std::vector<tf::Tensor> inputs;
  std::function<tf::Tensor()> ours;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: bench_eager_op NAME");
  const tf::Tensor a = tf::reshape(tf::range(16.F) / 8 - 1, {4, 4});
  const tf::Tensor b = a * 0.1;
  const tf::Tensor row = b[0];
  const std::map<std::string, Case> cases{
      {"add", {"AddV2", {a, b}, [&] { return a + b; }}},
      {"broadcast", {"Mul", {a, row}, [&] { return a * row; }}},
      {"less", {"Less", {a, b}, [&] { return a < b; }}},
      {"relu", {"Relu", {a}, [&] { return tf::nn::relu(a); }}},
      {"exp", {"Exp", {a}, [&] { return tf::exp(a); }}},
      {"softmax", {"Softmax", {a}, [&] { return tf::nn::softmax(a); }}},
      {"matmul", {"MatMul", {a, b}, [&] { return tf::matmul(a, b); }}},
      {"sum", {"Sum", {a, tf::constant({1})}, [&] { return tf::reduce_sum(a, {.axis = 1}); }}},
      {"reshape", {"Reshape", {a, tf::constant({2, 8})}, [&] { return tf::reshape(a, {2, 8}); }}},
      {"transpose", {"Transpose", {a, tf::constant({1, 0})}, [&] { return tf::transpose(a); }}},
  };
  const auto& [type, inputs, ours] = cases.at(argv[1]);
  const CApiOp theirs(type, inputs);
  if (!theirs.gives(ours())) throw std::runtime_error("the two results differ");
  tf::bench::print_rounds(ours, theirs);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
