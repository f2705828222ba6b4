// Adds 16 floats with tfcpp and with TFE_Execute by turns. Each line gives the seconds of one add, for each.
#include <tensorflow/c/eager/c_api.h>
#include <tensorflow/c/eager/c_api_experimental.h>

#include <iostream>
#include <memory>

#include "bench/c_api_peer.h"
#include "tfcpp/ops/array.h"

namespace tf = tfcpp;

namespace {

using tf::bench::CTensor;
using tf::bench::Deleter;
using Handle = std::unique_ptr<TFE_TensorHandle, Deleter<TFE_DeleteTensorHandle>>;

/// The C API at its fastest: the inputs' handles and the op are made once.
class CApiAdd {
 public:
  CApiAdd(const tf::Tensor& a, const tf::Tensor& b) : a_(copy(a)), b_(copy(b)) {}

  Handle operator()() const {
    TFE_OpReset(op_.get(), "AddV2", nullptr, status_.get());
    TFE_OpAddInput(op_.get(), a_.get(), status_.get());
    TFE_OpAddInput(op_.get(), b_.get(), status_.get());
    TFE_TensorHandle* sum = nullptr;
    int count = 1;
    TFE_Execute(op_.get(), &sum, &count, status_.get());
    if (sum == nullptr) throw std::runtime_error(TF_Message(status_.get()));
    return Handle(sum);
  }

  bool gives(const tf::Tensor& expected) const {
    const CTensor sum(TFE_TensorHandleResolve((*this)().get(), status_.get()));
    return tf::bench::holds(sum, expected);
  }

 private:
  Handle copy(const tf::Tensor& x) const {
    return Handle(TFE_NewTensorHandle(tf::bench::copy_of(x).get(), status_.get()));
  }

  std::unique_ptr<TF_Status, Deleter<TF_DeleteStatus>> status_{TF_NewStatus()};
  std::unique_ptr<TFE_ContextOptions, Deleter<TFE_DeleteContextOptions>> options_{TFE_NewContextOptions()};
  std::unique_ptr<TFE_Context, Deleter<TFE_DeleteContext>> context_{TFE_NewContext(options_.get(), status_.get())};
  std::unique_ptr<TFE_Op, Deleter<TFE_DeleteOp>> op_{TFE_NewOp(context_.get(), "AddV2", status_.get())};
  Handle a_;
  Handle b_;
};

}  // namespace

int main() try {
  const tf::Tensor a = tf::range(16.F);
  const tf::Tensor b = a * 0.1;
  const CApiAdd theirs(a, b);
  if (!theirs.gives(a + b)) throw std::runtime_error("the two sums differ");
  tf::bench::print_pairs(20'000, [&] { return a + b; }, theirs);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
