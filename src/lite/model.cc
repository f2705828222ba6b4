#include "lite/model.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <climits>
#include <cstring>
#include <set>

#include "core/settings.h"

namespace tfcpp::lite {
namespace {

using litert::api;
using litert::check;
using litert::get;
using litert::Handle;
using litert::Owned;

/// By LiteRT's number for the type.
constexpr std::array kDTypes{invalid,  float32,   int32,  uint8,   int64,   string,     bool_,
                             int16,    complex64, int8,   float16, float64, complex128, uint64,
                             resource, variant,   uint32, uint16,  invalid, bfloat16};

std::vector<Handle> list(auto count, auto item, Handle owner) {
  std::vector<Handle> items(get<std::size_t>(count, owner));
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = get<Handle>(item, owner, i);
  return items;
}

Shape shape_of(const litert::Layout& layout) {
  return Dims(layout.dimensions.begin(),
              layout.dimensions.begin() + std::min<std::size_t>(layout.rank, litert::Layout::max_rank));
}

litert::Layout layout_of(const Shape& shape) {
  if (std::cmp_greater(shape.rank(), litert::Layout::max_rank) || !shape.is_fully_defined() ||
      shape.num_elements() > INT_MAX)
    throw InvalidArgumentError("LiteRT takes up to 8 axes and 2^31 elements, got the shape ", shape);
  litert::Layout layout{.rank = static_cast<std::uint32_t>(shape.rank())};
  std::ranges::transform(shape, layout.dimensions.begin(), [](std::int64_t size) { return static_cast<int>(size); });
  return layout;
}

QuantizationParameters quantization_of(Handle tensor) {
  constexpr int kPerTensor = 1;
  constexpr int kPerChannel = 2;
  const int kind = get<int>(api().GetQuantizationTypeId, tensor);
  if (kind == kPerTensor) {
    const auto [scale, zero_point] = get<litert::PerTensor>(api().GetPerTensorQuantization, tensor);
    return {{scale}, {zero_point}};
  }
  if (kind != kPerChannel) return {};
  const auto [axis, count, scales, zero_points] = get<litert::PerChannel>(api().GetPerChannelQuantization, tensor);
  return {{scales, scales + count}, {zero_points, zero_points + count}, axis};
}

TensorDetails details_of(Handle tensor) {
  const auto [element, layout] = get<litert::TensorType>(api().GetRankedTensorType, tensor);
  return {.name = get<const char*>(api().GetTensorName, tensor),
          .index = static_cast<int>(get<std::uint32_t>(api().GetTensorIndex, tensor)),
          .shape = shape_of(layout),
          .shape_signature = shape_of(layout),
          .dtype = element < std::ssize(kDTypes) ? kDTypes.at(element) : invalid,
          .quantization_parameters = quantization_of(tensor)};
}

std::vector<Model::Port> ports_of(Handle signature, auto count, auto name, auto item) {
  std::vector<Model::Port> ports;
  for (Handle tensor : list(count, item, signature))
    ports.push_back({get<const char*>(name, signature, ports.size()), details_of(tensor)});
  return ports;
}

void add_options(Handle options, const char* group, const std::string& text) {
  check(
      api().AddOpaqueOptions(options, get<Handle>(api().CreateOpaqueOptions, group, strdup(text.c_str()), std::free)));
}

/// Memory for a tensor, which LiteRT may read a little past the end of.
struct Lent {
  Lent(const Model::Port& port, const Shape& shape) {
    const DType dtype = port.details.dtype;
    if (dtype == invalid || !is_plain(dtype))
      throw UnimplementedError("'", port.key, "' is ", dtype, ", but only numbers and bools pass to and from LiteRT");
    const litert::TensorType type{static_cast<int>(std::ranges::find(kDTypes, dtype) - kDTypes.begin()),
                                  layout_of(shape)};
    const std::size_t bytes = shape.num_elements() * size_of(dtype) + Buffer::alignment;
    tensor = Tensor(dtype, shape, Buffer::allocate(bytes));
    buffer = {get<Handle>(api().CreateTensorBufferFromHostMemory, &type, tensor.buffer().data(), bytes, nullptr),
              api().DestroyTensorBuffer};
  }

  Tensor tensor;
  Owned buffer{nullptr, nullptr};
};

std::vector<Handle> handles_of(const std::vector<Lent>& all) {
  std::vector<Handle> handles;
  std::ranges::transform(all, std::back_inserter(handles), [](const Lent& lent) { return lent.buffer.get(); });
  return handles;
}

}  // namespace

Model::Model(std::string_view bytes, const InterpreterOptions& options) {
  if (!is_model(bytes)) throw DataLossError("it is not a TensorFlow Lite model");
  const int threads = options.num_threads ? *options.num_threads : settings::take_threads();
  if (threads < 1) throw InvalidArgumentError("expected num_threads to be positive, got ", threads);
  bytes_ = Tensor::uninitialized(uint8, {std::ssize(bytes) + static_cast<std::int64_t>(Buffer::alignment)});
  std::ranges::copy(std::as_bytes(std::span(bytes)), bytes_.mutable_bytes().begin());
  Handle model = nullptr;
  if (api().CreateModelFromBuffer(api().environment, bytes_.buffer().data(), bytes.size(), &model) != 0)
    throw DataLossError("it is damaged or cut short");
  model_ = {model, api().DestroyModel};
  compile(threads);
  read_signatures();
}

void Model::compile(int threads) {
  constexpr int kCpu = 1;
  const Owned options(get<Handle>(api().CreateOptions), api().DestroyOptions);
  check(api().SetOptionsHardwareAccelerators(options.get(), kCpu));
  add_options(options.get(), "xnnpack", detail::concat("num_threads = ", threads, '\n'));
  add_options(options.get(), "runtime_options_string", "error_reporter_mode = 2\n");  // Keeps its messages for us.
  Handle compiled = nullptr;
  if (const auto status = api().CreateCompiledModel(api().environment, model_.get(), options.get(), &compiled);
      status != 0) {
    throw UnimplementedError("LiteRT cannot compile it (status ", status,
                             "). It may have custom ops or TensorFlow's (Flex) ops");
  }
  compiled_ = {compiled, api().DestroyCompiledModel};
}

void Model::read_signatures() {
  const litert::Api& lite = api();
  Handle first_graph = get<Handle>(lite.GetModelSubgraph, model_.get(), 0);
  for (Handle handle : list(lite.GetNumModelSignatures, lite.GetModelSignature, model_.get())) {
    const std::size_t position = signatures_.size();
    if (get<Handle>(lite.GetSignatureSubgraph, handle) == first_graph) main_ = position;
    const std::string key = get<const char*>(lite.GetSignatureKey, handle);
    Signature& signature = signatures_.emplace_back(
        key == "<placeholder signature>" ? "serving_default" : key,
        ports_of(handle, lite.GetNumSignatureInputs, lite.GetSignatureInputName, lite.GetSignatureInputTensorByIndex),
        ports_of(handle, lite.GetNumSignatureOutputs, lite.GetSignatureOutputName,
                 lite.GetSignatureOutputTensorByIndex));
    std::vector<Shape>& shapes = present_shapes_.emplace_back();
    for (Port& input : signature.inputs) {
      input.details.shape = shape_of(
          get<litert::Layout>(lite.GetCompiledModelInputTensorLayout, compiled_.get(), position, shapes.size()));
      shapes.push_back(input.details.shape);
    }
    std::vector<litert::Layout> layouts(signature.outputs.size());
    check_with_messages(
        lite.GetCompiledModelOutputTensorLayouts(compiled_.get(), position, layouts.size(), layouts.data(), false));
    for (std::size_t i = 0; i < layouts.size(); ++i) signature.outputs[i].details.shape = shape_of(layouts[i]);
  }
  if (signatures_.empty()) throw DataLossError("it has no graph");
}

std::int64_t Model::parameter_count() const {
  const litert::Api& lite = api();
  std::set<const void*> counted;
  std::int64_t count = 0;
  for (Handle graph : list(lite.GetNumModelSubgraphs, lite.GetModelSubgraph, model_.get())) {
    for (Handle op : list(lite.GetNumSubgraphOps, lite.GetSubgraphOp, graph)) {
      for (Handle tensor : list(lite.GetNumOpInputs, lite.GetOpInput, op)) {
        const void* values = nullptr;
        if (tensor == nullptr ||
            get<std::size_t>(lite.GetWeightsBytes, get<Handle>(lite.GetTensorWeights, tensor), &values) == 0)
          continue;
        const TensorDetails details = details_of(tensor);
        if ((is_floating(details.dtype) || !details.quantization_parameters.scales.empty()) &&
            counted.insert(values).second)
          count += details.shape.num_elements();
      }
    }
  }
  return count;
}

void Model::check_with_messages(litert::Status status) const {
  if (status == 0) return;
  char* messages = nullptr;
  api().CompiledModelGetErrorMessages(compiled_.get(), &messages);
  const Owned freeing(messages, std::free);
  api().CompiledModelClearErrors(compiled_.get());
  if (messages == nullptr || *messages == '\0') check(status);
  throw InvalidArgumentError("LiteRT: ", absl::StrReplaceAll(absl::StripAsciiWhitespace(messages), {{"\n", " "}}));
}

std::vector<Shape> Model::resize(std::size_t signature, const std::vector<Shape>& input_shapes) {
  for (std::size_t i = 0; i < input_shapes.size(); ++i) {
    if (input_shapes[i] == present_shapes_[signature][i]) continue;
    const litert::Layout layout = layout_of(input_shapes[i]);
    check_with_messages(api().CompiledModelResizeInputTensorNonStrict(compiled_.get(), signature, i,
                                                                      layout.dimensions.data(), layout.rank));
    present_shapes_[signature][i] = input_shapes[i];
  }
  std::vector<litert::Layout> layouts(signatures_[signature].outputs.size());
  check_with_messages(
      api().GetCompiledModelOutputTensorLayouts(compiled_.get(), signature, layouts.size(), layouts.data(), true));
  std::vector<Shape> shapes;
  std::ranges::transform(layouts, std::back_inserter(shapes), shape_of);
  return shapes;
}

std::vector<Shape> Model::output_shapes(std::size_t signature, const std::vector<Shape>& input_shapes) {
  const std::scoped_lock lock(mutex_);
  return resize(signature, input_shapes);
}

std::vector<Tensor> Model::run(std::size_t signature, const std::vector<Tensor>& inputs) {
  std::vector<Shape> shapes;
  std::vector<Lent> given;
  for (const Tensor& input : inputs) {
    const Port& port = signatures_[signature].inputs[given.size()];
    Tensor& copy = given.emplace_back(port, shapes.emplace_back(input.shape())).tensor;
    std::ranges::copy(input.bytes(), copy.mutable_bytes().begin());
  }
  const std::scoped_lock lock(mutex_);
  std::vector<Lent> taken;
  for (const Shape& shape : resize(signature, shapes))
    taken.emplace_back(signatures_[signature].outputs[taken.size()], shape);
  check_with_messages(api().RunCompiledModel(compiled_.get(), signature, given.size(), handles_of(given).data(),
                                             taken.size(), handles_of(taken).data()));
  std::vector<Tensor> outputs;
  std::ranges::transform(taken, std::back_inserter(outputs), &Lent::tensor);
  return outputs;
}

}  // namespace tfcpp::lite
