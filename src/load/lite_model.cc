// A TensorFlow Lite file as a loaded model.
#include "lite/model.h"
#include "load/readers.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp::loading {
namespace {

NamedSpecs specs_of(const std::map<std::string, lite::TensorDetails>& tensors) {
  NamedSpecs specs;
  for (const auto& [key, details] : tensors) specs[key] = {details.shape_signature, details.dtype};
  return specs;
}

class LiteRoute final : public Route {
 public:
  explicit LiteRoute(lite::SignatureRunner runner)
      : runner_(std::move(runner)), inputs_(specs_of(runner_.get_input_details())) {}

  std::vector<Tensor> run(std::span<const Tensor> inputs) const override {
    if (!executing_eagerly()) refuse("be traced");
    NamedTensors named;
    for (std::size_t i = 0; const std::string& key : std::views::keys(inputs_)) named[key] = inputs[i++];
    named = runner_(named);
    return {std::views::values(named).begin(), std::views::values(named).end()};
  }

  std::vector<TensorSpec> output_specs() const override {
    const NamedSpecs specs = specs_of(runner_.get_output_details());
    return {std::views::values(specs).begin(), std::views::values(specs).end()};
  }

  std::vector<OpUse> ops() const override { return {}; }
  Explanation explain() const override { return {}; }
  std::vector<Tensor> rebuild(const std::vector<Tensor>& /*inputs*/, FrozenVariables& /*variables*/) const override {
    refuse("be converted or drawn");
  }

 private:
  [[noreturn]] static void refuse(const char* action) {
    throw UnimplementedError("A TensorFlow Lite model cannot ", action, ". Use the model that it was converted from");
  }

  lite::SignatureRunner runner_;
  NamedSpecs inputs_;
};

}  // namespace

ModelData read_lite_model(std::string_view bytes) {
  const lite::Interpreter interpreter(std::make_shared<lite::Model>(bytes, lite::InterpreterOptions()));
  std::vector<Signature::Data> signatures;
  for (const auto& [key, names] : interpreter.get_signature_list()) {
    const lite::SignatureRunner runner = interpreter.get_signature_runner(key);
    signatures.push_back({key, specs_of(runner.get_input_details()), specs_of(runner.get_output_details()),
                          std::vector<Tensor>(names.inputs.size()), std::make_shared<LiteRoute>(runner)});
  }
  auto data = std::make_shared<LoadedModel::Data>();
  data->format = "TensorFlow Lite model";
  data->constant_count = interpreter.parameter_count();
  data->finish_with(std::move(signatures));
  return data;
}

}  // namespace tfcpp::loading
