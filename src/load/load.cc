// tf::load: finds the file, and recognises its format.
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include "core/proto/saved_model.pb.h"
#include "core/text_format.h"
#include "lite/model.h"
#include "load/readers.h"
#include "load/wire.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/saving.h"

namespace tfcpp {
namespace {

namespace fs = std::filesystem;
using loading::Folder;

constexpr std::array kModelNames{"saved_model.pb", "saved_model.pbtxt"};
constexpr const char* kKerasAdvice = ", which only tf::load and keras::load_model open, and only by its path";

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void refuse_by_content(std::string_view bytes) {
  if (bytes.empty()) throw DataLossError("it is empty");
  if (bytes.starts_with("PK\x03\x04"))
    throw InvalidArgumentError("it is a .keras file or another zip archive", kKerasAdvice);
  if (bytes.starts_with("\x89HDF")) throw InvalidArgumentError("it is a Keras HDF5 (.h5) file", kKerasAdvice);
}

void refuse_by_name(const fs::path& file) {
  if (file.extension() == ".meta")
    throw InvalidArgumentError(
        "it is a meta graph. Use v1::import_meta_graph, or v1::freeze_graph with its checkpoint");
  if (file.extension() == ".index" || file.extension().string().starts_with(".data-"))
    throw InvalidArgumentError("it is part of a checkpoint, which has no graph. Pass a SavedModel's folder");
  if (file.extension() == ".onnx")
    throw InvalidArgumentError("it is an ONNX model. Pass a SavedModel or a frozen graph");
  if (file.filename() == "keras_metadata.pb" || file.filename() == "fingerprint.pb")
    throw InvalidArgumentError("it only describes a SavedModel. Pass the folder that it is in");
}

/// A SavedModel starts with its version number, or else holds only meta graphs. A graph has nodes.
bool is_saved_model(std::string_view binary) {
  constexpr char kVersionTag = 0x08;
  if (binary.starts_with(kVersionTag)) return true;
  return loading::field_of(binary, proto::GraphDef::kNodeFieldNumber).empty();
}

std::string text_to_binary(std::string_view text) {
  proto::SavedModel model;
  if (text.find("meta_graphs") != std::string_view::npos) {
    parse_text(absl::StrReplaceAll(text, {{"[type.googleapis.com/tensorflow.AssetFileDef]", "spelled_asset"}}), model,
               "SavedModel");
  }
  return model.meta_graphs().empty() ? GraphDef::from_text(text).to_bytes() : to_bytes(model, "SavedModel");
}

loading::ModelData read_model(std::string_view bytes, const Folder& folder, const LoadOptions& options) {
  refuse_by_content(bytes);
  if (lite::is_model(bytes)) {
    if (!options.tags.empty() || !options.op_libraries.empty())
      throw InvalidArgumentError("it is a TensorFlow Lite model, which takes no tags or op libraries");
    return loading::read_lite_model(bytes);
  }
  for (const fs::path& library : options.op_libraries) load_op_library(library);
  const std::string converted = is_binary_graph(bytes) ? "" : text_to_binary(bytes);
  if (!is_binary_graph(bytes)) bytes = converted;
  if (bytes.empty()) throw DataLossError("it is not a TensorFlow model");
  if (is_saved_model(bytes)) return read_saved_model(bytes, folder, options);
  if (!options.tags.empty()) throw InvalidArgumentError("it is a frozen graph, which has no tags");
  return loading::read_frozen_graph(bytes, options);
}

std::optional<fs::path> model_file_in(const fs::path& folder) {
  std::error_code ignored;
  for (const char* name : kModelNames) {
    if (fs::exists(folder / name, ignored)) return folder / name;
  }
  return std::nullopt;
}

fs::path find_model_file(const fs::path& folder) {
  if (const auto file = model_file_in(folder)) return *file;
  std::map<std::uint64_t, fs::path> versions;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::uint64_t version = 0;
    if (!absl::SimpleAtoi(entry->path().filename().string(), &version)) continue;
    if (const auto file = model_file_in(entry->path())) versions.emplace(version, *file);
  }
  if (error) detail::throw_errno(error.value());
  if (versions.empty())
    throw NotFoundError("the folder has no saved_model.pb or saved_model.pbtxt, and no numbered folder that has one");
  return versions.rbegin()->second;
}

}  // namespace

loading::ModelData loading::open(const fs::path& path, const LoadOptions& options) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored)
                            ? detail::explaining("Cannot load", path.string(), [&] { return find_model_file(path); })
                            : path;
  const std::string bytes = detail::read_file(file);
  return detail::explaining("Cannot load", file.string(), [&] {
    refuse_by_name(file);
    return read_model(bytes, Folder(file, options.allow_file_access), options);
  });
}

LoadedModel load(const fs::path& path, const LoadOptions& options) {
  if (!keras::is_model_file(path)) return LoadedModel(loading::open(path, options));
  if (!options.tags.empty()) throw InvalidArgumentError("Cannot load '", path.string(), "': a Keras model has no tags");
  for (const fs::path& library : options.op_libraries) load_op_library(library);
  return LoadedModel(loading::read_keras_model(path));
}

LoadedModel load(std::span<const std::byte> bytes, const LoadOptions& options) {
  const ModelFiles none_beside;
  return detail::explaining("Cannot load", "the bytes",
                            [&] { return LoadedModel(read_model(as_text(bytes), Folder(none_beside), options)); });
}

LoadedModel load(const ModelFiles& files, const LoadOptions& options) {
  for (const char* name : kModelNames) {
    if (!files.contains(name)) continue;
    return detail::explaining("Cannot load", name,
                              [&] { return LoadedModel(read_model(as_text(files.at(name)), Folder(files), options)); });
  }
  throw NotFoundError("Expected a file 'saved_model.pb' or 'saved_model.pbtxt', got: ",
                      files.empty() ? "none" : detail::join(std::views::keys(files)));
}

}  // namespace tfcpp
