#include "tfcpp/lite/interpreter.h"

#include "core/thread_state.h"
#include "lite/model.h"
#include "tfcpp/core/file.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::lite {
namespace {

using Ports = std::vector<Model::Port>;

std::map<std::string, TensorDetails> by_key(const Ports& ports) {
  std::map<std::string, TensorDetails> details;
  for (const Model::Port& port : ports) details.emplace(port.key, port.details);
  return details;
}

std::vector<std::string> keys_of(const Ports& ports) {
  std::vector<std::string> keys;
  std::ranges::transform(ports, std::back_inserter(keys), &Model::Port::key);
  std::ranges::sort(keys);
  return keys;
}

std::vector<TensorDetails> details_of(const Ports& ports) {
  std::vector<TensorDetails> details;
  std::ranges::transform(ports, std::back_inserter(details), &Model::Port::details);
  return details;
}

void require_dtype(const TensorDetails& input, const std::string& name, const Tensor& value) {
  if (value.dtype() == input.dtype) return;
  const auto& [scales, zero_points, axis] = input.quantization_parameters;
  throw InvalidArgumentError(
      "Expected the input '", name, "' to be ", input.dtype, ", got ", value.dtype(),
      scales.size() == 1 ? detail::concat(". Its scale is ", scales[0], " and its zero point ", zero_points[0]) : "");
}

std::shared_ptr<Model> open(const std::string& name, std::string_view bytes, const InterpreterOptions& options) {
  return detail::explaining("Cannot load", name, [&] { return std::make_shared<Model>(bytes, options); });
}

std::string indices_of(const std::vector<TensorDetails>& tensors) {
  return detail::join(std::views::transform(tensors, &TensorDetails::index));
}

}  // namespace

std::map<std::string, Tensor> SignatureRunner::operator()(const std::map<std::string, Tensor>& inputs) const {
  const Model::Signature& signature = model_->signatures()[position_];
  if (!std::ranges::equal(keys_of(signature.inputs), std::views::keys(inputs))) {
    throw InvalidArgumentError("Signature '", signature.key, "' expected the inputs ",
                               detail::join(keys_of(signature.inputs)), ", got ",
                               detail::join(std::views::keys(inputs)));
  }
  std::vector<Tensor> ordered;
  for (const Model::Port& port : signature.inputs)
    require_dtype(port.details, port.key, ordered.emplace_back(inputs.at(port.key)));
  std::map<std::string, Tensor> outputs;
  for (std::size_t i = 0; const Tensor& output : model_->run(position_, ordered))
    outputs[signature.outputs[i++].key] = output;
  return outputs;
}

std::map<std::string, TensorDetails> SignatureRunner::get_input_details() const {
  return by_key(model_->signatures()[position_].inputs);
}

std::map<std::string, TensorDetails> SignatureRunner::get_output_details() const {
  return by_key(model_->signatures()[position_].outputs);
}

Interpreter::Interpreter(std::shared_ptr<Model> model)
    : model_(std::move(model)),
      input_details_(details_of(model_->signatures()[model_->main()].inputs)),
      output_details_(details_of(model_->signatures()[model_->main()].outputs)),
      inputs_(input_details_.size()) {}

Interpreter::Interpreter(const std::filesystem::path& model_path, const InterpreterOptions& options)
    : Interpreter(open(model_path.string(), detail::read_file(model_path), options)) {}

Interpreter::Interpreter(std::span<const std::byte> model_content, const InterpreterOptions& options)
    : Interpreter(
          open("the bytes", {reinterpret_cast<const char*>(model_content.data()), model_content.size()}, options)) {}

std::vector<TensorDetails> Interpreter::get_input_details() const { return input_details_; }
std::vector<TensorDetails> Interpreter::get_output_details() const { return output_details_; }

std::size_t Interpreter::input_position(int index) const {
  const auto found = std::ranges::find(input_details_, index, &TensorDetails::index);
  if (found != input_details_.end()) return found - input_details_.begin();
  throw InvalidArgumentError("Tensor ", index, " is not an input. The inputs are ", indices_of(input_details_),
                             " and the outputs ", indices_of(output_details_));
}

void Interpreter::require_allocated(const char* what) const {
  if (!is_allocated_) throw FailedPreconditionError(what, ": call allocate_tensors first");
}

void Interpreter::resize_tensor_input(int input_index, const Shape& tensor_size, const ResizeOptions& options) {
  TensorDetails& input = input_details_[input_position(input_index)];
  if (!tensor_size.is_fully_defined() || (options.strict && !tensor_size.is_compatible_with(input.shape_signature))) {
    throw InvalidArgumentError("resize_tensor_input: expected known sizes",
                               options.strict ? detail::concat(" that suit ", input.shape_signature) : "", ", got ",
                               tensor_size);
  }
  is_allocated_ = std::exchange(input.shape, tensor_size) == tensor_size && is_allocated_;
}

void Interpreter::allocate_tensors() {
  const Scope eager = eager_scope();
  std::vector<Shape> shapes;
  std::ranges::transform(input_details_, std::back_inserter(shapes), &TensorDetails::shape);
  for (std::size_t i = 0; const Shape& shape : model_->output_shapes(model_->main(), shapes))
    output_details_[i++].shape = shape;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (!inputs_[i].defined() || inputs_[i].shape() != shapes[i])
      inputs_[i] = zeros(shapes[i], {.dtype = input_details_[i].dtype});
  }
  is_allocated_ = true;
}

void Interpreter::set_tensor(int tensor_index, const Tensor& value) {
  require_allocated("set_tensor");
  const std::size_t position = input_position(tensor_index);
  const TensorDetails& input = input_details_[position];
  require_dtype(input, input.name, value);
  if (value.shape() != input.shape) {
    throw InvalidArgumentError("Expected the input '", input.name, "' to have shape ", input.shape, ", got ",
                               value.shape(), ". For another, call resize_tensor_input and allocate_tensors");
  }
  inputs_[position] = value;
}

void Interpreter::invoke() {
  require_allocated("invoke");
  outputs_.clear();
  outputs_ = model_->run(model_->main(), inputs_);
  for (std::size_t i = 0; i < outputs_.size(); ++i) output_details_[i].shape = outputs_[i].shape();
}

Tensor Interpreter::get_tensor(int tensor_index) const {
  require_allocated("get_tensor");
  const auto output = std::ranges::find(output_details_, tensor_index, &TensorDetails::index);
  if (output == output_details_.end()) return inputs_[input_position(tensor_index)];
  if (outputs_.empty()) throw FailedPreconditionError("get_tensor: call invoke first");
  return outputs_[output - output_details_.begin()];
}

std::map<std::string, SignatureNames> Interpreter::get_signature_list() const {
  std::map<std::string, SignatureNames> list;
  for (const auto& [key, inputs, outputs] : model_->signatures()) list[key] = {keys_of(inputs), keys_of(outputs)};
  return list;
}

SignatureRunner Interpreter::get_signature_runner(const std::string& signature_key) const {
  const auto& all = model_->signatures();
  if (signature_key.empty() && all.size() == 1) return {model_, 0};
  const auto found = std::ranges::find(all, signature_key, &Model::Signature::key);
  if (found != all.end()) return {model_, static_cast<std::size_t>(found - all.begin())};
  throw NotFoundError("The model has no signature '", signature_key,
                      "'. It has: ", detail::join(std::views::transform(all, &Model::Signature::key)));
}

std::int64_t Interpreter::parameter_count() const { return model_->parameter_count(); }

}  // namespace tfcpp::lite
