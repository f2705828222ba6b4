#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/specs.h"

namespace tfcpp::cli {
namespace {

constexpr std::array kOtherFormats{".h5", ".hdf5", ".keras", ".onnx", ".tflite"};

void check_destination(const std::filesystem::path& model, const std::filesystem::path& output) {
  const auto refuse = [&](const char* reason) {
    throw InvalidArgumentError("Cannot convert to '", output.string(), "': ", reason);
  };
  std::error_code ignored;
  if (std::ranges::count(kOtherFormats, output.extension()) > 0)
    refuse("the only format is a frozen graph. Name a .pb or .pbtxt file");
  if (!output.has_filename() || is_directory(output, ignored)) refuse("it is a folder. Name a .pb or .pbtxt file");
  if (equivalent(model, output, ignored)) refuse("it is the model itself");
  if (output.stem() == "saved_model") refuse("that name is for a SavedModel's own file, and this is a frozen graph");
}

}  // namespace

void convert(const ModelArguments& model, const std::string& output) {
  const std::filesystem::path path = output;
  check_destination(model.path, path);
  const Signature signature = model.signature_of(model.load());
  io::write_graph(signature.freeze(), path.parent_path(), path.filename(), {.as_text = path.extension() == ".pbtxt"});
  print_specs(signature.inputs(), signature.outputs());
}

}  // namespace tfcpp::cli
