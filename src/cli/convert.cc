#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/specs.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/saving.h"

namespace tfcpp::cli {
namespace {

constexpr std::array kOtherFormats{".h5", ".hdf5", ".keras", ".onnx", ".tflite"};

void check_destination(const std::filesystem::path& model, const std::filesystem::path& output) {
  const auto refuse = [&](const char* reason) {
    throw InvalidArgumentError("Cannot convert to '", output.string(), "': ", reason);
  };
  std::error_code ignored;
  if (std::ranges::count(kOtherFormats, output.extension()) > 0)
    refuse("name a .pb or .pbtxt file for a frozen graph, or with a Keras model, a folder or a .keras file");
  if (!output.has_filename() || is_directory(output, ignored)) refuse("it is a folder. Name a .pb or .pbtxt file");
  if (equivalent(model, output, ignored)) refuse("it is the model itself");
  if (output.stem() == "saved_model") refuse("that name is for a SavedModel's own file, and this is a frozen graph");
}

/// A Keras model, to a SavedModel or a `.keras` file.
void convert_whole(const ModelArguments& model, const std::string& output, bool is_folder) {
  if (!model.signature.empty() || !model.options.tags.empty())
    throw InvalidArgumentError("A Keras model is converted whole, with no --signature or --tag");
  for (const std::filesystem::path& library : model.options.op_libraries) load_op_library(library);
  if (!is_folder) {
    keras::load_model(model.path)->save(output);
    return;
  }
  keras::load_model(model.path, {.compile = false})->export_saved_model(output);
  const Signature exported = tfcpp::load(output).signature();
  print_specs(exported.inputs(), exported.outputs());
}

}  // namespace

void convert(const ModelArguments& model, const std::string& output) {
  const std::filesystem::path path = output;
  const bool is_folder = !path.has_extension() || is_directory(path);
  if (keras::is_model_file(model.path) && (is_folder || path.extension() == ".keras")) {
    convert_whole(model, output, is_folder);
    return;
  }
  check_destination(model.path, path);
  const Signature signature = model.signature_of(model.load());
  io::write_graph(signature.freeze(), path.parent_path(), path.filename(), {.as_text = path.extension() == ".pbtxt"});
  print_specs(signature.inputs(), signature.outputs());
}

}  // namespace tfcpp::cli
