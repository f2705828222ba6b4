#include "lite/model.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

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

std::vector<Handle> list(auto count, auto item, Handle owner) {
  std::vector<Handle> items(get<std::size_t>(count, owner));
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = get<Handle>(item, owner, i);
  return items;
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
          .dtype = dtype_of_element(element),
          .quantization_parameters = quantization_of(tensor)};
}

/// Null unless the tensor is a constant.
const void* values_of(Handle tensor) {
  const void* values = nullptr;
  return get<std::size_t>(api().GetWeightsBytes, get<Handle>(api().GetTensorWeights, tensor), &values) > 0 ? values
                                                                                                           : nullptr;
}

std::vector<Model::Port> ports_of(Handle signature, auto count, auto name, auto item) {
  std::vector<Model::Port> ports;
  for (Handle tensor : list(count, item, signature))
    ports.push_back(
        {get<const char*>(name, signature, ports.size()), details_of(tensor), values_of(tensor) != nullptr});
  return ports;
}

void add_options(Handle options, const char* group, const std::string& text) {
  check(
      api().AddOpaqueOptions(options, get<Handle>(api().CreateOpaqueOptions, group, strdup(text.c_str()), std::free)));
}

std::vector<Handle> handles_of(const std::vector<LentMemory>& all) {
  std::vector<Handle> handles;
  std::ranges::transform(all, std::back_inserter(handles), &LentMemory::handle);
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
  auto* first_graph = get<Handle>(lite.GetModelSubgraph, model_.get(), 0);
  for (Handle handle : list(lite.GetNumModelSignatures, lite.GetModelSignature, model_.get())) {
    const std::size_t position = signatures_.size();
    if (get<Handle>(lite.GetSignatureSubgraph, handle) == first_graph) main_ = position;
    const std::string key = get<const char*>(lite.GetSignatureKey, handle);
    Signature& signature = signatures_.emplace_back(
        key == "<placeholder signature>" ? "serving_default" : key,
        ports_of(handle, lite.GetNumSignatureInputs, lite.GetSignatureInputName, lite.GetSignatureInputTensorByIndex),
        ports_of(handle, lite.GetNumSignatureOutputs, lite.GetSignatureOutputName,
                 lite.GetSignatureOutputTensorByIndex));
    std::vector<Shape>& shapes = states_.emplace_back().input_shapes;
    for (Port& input : signature.inputs) {
      input.details.shape = shape_of(
          get<litert::Layout>(lite.GetCompiledModelInputTensorLayout, compiled_.get(), position, shapes.size()));
      shapes.push_back(input.details.shape);
    }
    for (std::size_t i = 0; const Shape& shape : present_output_shapes(position, false))
      signature.outputs[i++].details.shape = shape;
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
        const void* values = tensor != nullptr ? values_of(tensor) : nullptr;
        if (values == nullptr) continue;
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

void Model::resize(std::size_t signature, const std::vector<Shape>& input_shapes) {
  for (std::size_t i = 0; i < input_shapes.size(); ++i) {
    Shape& present = states_[signature].input_shapes[i];
    if (input_shapes[i] == present) continue;
    const litert::Layout layout = layout_of(input_shapes[i]);
    if (layout.rank == 0 || input_shapes[i].num_elements() == 0)
      throw InvalidArgumentError("LiteRT cannot resize an input to the shape ", input_shapes[i]);
    check_with_messages(api().CompiledModelResizeInputTensorNonStrict(compiled_.get(), signature, i,
                                                                      layout.dimensions.data(), layout.rank));
    present = input_shapes[i];
  }
}

std::vector<Shape> Model::present_output_shapes(std::size_t signature, bool should_allocate) const {
  std::vector<litert::Layout> layouts(signatures_[signature].outputs.size());
  check_with_messages(api().GetCompiledModelOutputTensorLayouts(compiled_.get(), signature, layouts.size(),
                                                                layouts.data(), should_allocate));
  std::vector<Shape> shapes;
  std::ranges::transform(layouts, std::back_inserter(shapes), shape_of);
  return shapes;
}

std::vector<Shape> Model::output_shapes(std::size_t signature, const std::vector<Shape>& input_shapes) {
  const std::scoped_lock lock(mutex_);
  resize(signature, input_shapes);
  return present_output_shapes(signature, true);
}

std::vector<Tensor> Model::run(std::size_t signature, const std::vector<Tensor>& inputs) {
  std::vector<Shape> shapes;
  std::vector<LentMemory> given;
  std::ranges::transform(inputs, std::back_inserter(shapes), &Tensor::shape);
  std::ranges::transform(inputs, std::back_inserter(given), LentMemory::copy_of);

  const std::scoped_lock lock(mutex_);
  const std::vector<Port>& ports = signatures_[signature].outputs;
  std::vector<LentMemory>& taken = states_[signature].outputs;
  while (taken.size() < ports.size()) {
    const auto& [key, details, is_constant] = ports[taken.size()];
    // LiteRT fills the whole of a constant's memory.
    taken.push_back(is_constant ? LentMemory::for_exactly({details.shape, details.dtype})
                                : LentMemory::for_any_size(details.dtype));
  }
  resize(signature, shapes);
  states_[signature].inputs.swap(given);  // LiteRT points to them until it has others.
  check_with_messages(api().RunCompiledModel(compiled_.get(), signature, inputs.size(),
                                             handles_of(states_[signature].inputs).data(), taken.size(),
                                             handles_of(taken).data()));
  std::vector<Tensor> outputs;
  for (const Shape& shape : present_output_shapes(signature, false))
    outputs.push_back(taken[outputs.size()].copy_out({shape, ports[outputs.size()].details.dtype}));
  return outputs;
}

}  // namespace tfcpp::lite
