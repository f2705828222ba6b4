#include "runtime/tensor_bridge.h"

namespace tfcpp::runtime {
namespace {

OwnedTensor lend(const TensorSpec& spec, std::size_t bytes, const Buffer& memory) {
  void* data = memory.data();
  const auto release = [](void* /*data*/, std::size_t /*bytes*/, void* held) { delete static_cast<Buffer*>(held); };
  OwnedTensor tensor(api().TF_NewTensor(static_cast<TF_DataType>(spec.dtype), spec.shape.begin(), spec.shape.rank(),
                                        data, bytes, release, new Buffer(memory)));
  if (!tensor) throw InvalidArgumentError("libtensorflow cannot hold a tensor of ", spec);
  return tensor;
}

/// Owning copies, because libtensorflow copies a string view as a view, which could outlive the text.
OwnedTensor lend_strings(const Tensor& tensor) {
  const auto texts = tensor.values<std::string>();
  const std::size_t bytes = texts.size() * sizeof(TF_TString);
  const Buffer memory = Buffer::allocate(bytes);
  const std::span strings(static_cast<TF_TString*>(memory.data()), texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    api().TF_StringInit(&strings[i]);
    api().TF_StringCopy(&strings[i], texts[i].data(), texts[i].size());
  }
  const auto free_strings = [memory, strings, dealloc = api().TF_StringDealloc](const void*) {
    for (TF_TString& text : strings) dealloc(&text);
  };
  return lend(tensor.spec(), bytes,
              Buffer::borrow(memory.data(), std::shared_ptr<const void>(memory.data(), free_strings)));
}

}  // namespace

OwnedTensor to_tf_tensor(const Tensor& tensor) {
  return tensor.dtype() == string ? lend_strings(tensor) : lend(tensor.spec(), tensor.bytes().size(), tensor.buffer());
}

OwnedHandle to_handle(const Tensor& tensor) {
  const Status status;
  OwnedHandle handle(api().TFE_NewTensorHandle(to_tf_tensor(tensor).get(), status));
  status.check("Passing a tensor to libtensorflow");
  return handle;
}

Tensor from_tf_tensor(OwnedTensor tensor, std::span<const Tensor> inputs) {
  const CApi& tf = api();
  Dims dims;
  for (int i = 0; i < tf.TF_NumDims(tensor.get()); ++i) dims.push_back(tf.TF_Dim(tensor.get(), i));
  const Shape shape(dims);
  const auto dtype = static_cast<DType>(tf.TF_TensorType(tensor.get()));
  const void* data = tf.TF_TensorData(tensor.get());
  if (dtype == string) {
    Tensor copy = Tensor::uninitialized(dtype, shape);
    const auto* next = static_cast<const TF_TString*>(data);
    for (std::string& text : copy.mutable_values<std::string>()) {
      text.assign(tf.TF_StringGetDataPointer(next), tf.TF_StringGetSize(next));
      ++next;
    }
    return copy;
  }
  if (shape.num_elements() == 0) return Tensor::uninitialized(dtype, shape);
  for (const Tensor& input : inputs) {
    if (input.buffer().data() == data) return {dtype, shape, input.buffer()};
  }
  return {dtype, shape, Buffer::borrow(data, std::move(tensor))};
}

Tensor from_handle(OwnedHandle handle, std::span<const Tensor> inputs) {
  const CApi& tf = api();
  const Status status;
  const auto dtype = static_cast<DType>(tf.TFE_TensorHandleDataType(handle.get()));
  if (dtype == resource || dtype == variant) {
    Dims dims;
    const int rank = tf.TFE_TensorHandleNumDims(handle.get(), status);
    for (int i = 0; i < rank; ++i) dims.push_back(tf.TFE_TensorHandleDim(handle.get(), i, status));
    return {dtype, dims, Buffer::hold(std::make_shared<ForeignObject>(std::move(handle)))};
  }
  OwnedTensor tensor(tf.TFE_TensorHandleResolve(handle.get(), status));
  status.check("Reading a result from libtensorflow");
  return from_tf_tensor(std::move(tensor), inputs);
}

}  // namespace tfcpp::runtime
