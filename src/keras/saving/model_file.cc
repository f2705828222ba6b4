// Saving and loading. A `.keras` file is a zip archive of the model's config, its weights and its layers' assets.
#include <chrono>
#include <filesystem>
#include <format>
#include <fstream>

#include "keras/config/convert.h"
#include "keras/saving/file_scope.h"
#include "keras/saving/legacy.h"
#include "keras/saving/weights_layout.h"
#include "tfcpp/core/file.h"
#include "tfcpp/core/zip.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/keras/saving.h"

namespace tfcpp::keras {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKerasVersion = "3.15.1";  // The one whose files these are checked against.
constexpr const char* kConfig = "config.json";
constexpr const char* kWeights = "model.weights.h5";

bool starts_with(const std::string& path, std::string_view magic) {
  std::string start(magic.size(), '\0');
  return std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) && start == magic;
}
bool is_hdf5(const std::string& path) { return starts_with(path, "\x89HDF"); }

/// A `.keras` file, zipped or not.
class Archive {
 public:
  explicit Archive(std::string path) : path_(std::move(path)) {
    std::error_code error;
    if (!fs::is_directory(path_, error)) {
      names_ = zip_.emplace(path_, "Expected a .keras or .h5 file").names();
      return;
    }
    if (fs::exists(path_ + "/saved_model.pb", error))
      throw InvalidArgumentError("it is a SavedModel. Open it with tf::load, or as a layers::TFSMLayer");
    for (fs::recursive_directory_iterator entry(path_ + "/assets", error); !error && entry != end(entry);
         entry.increment(error)) {
      if (entry->is_regular_file(error)) names_.push_back(entry->path().lexically_relative(path_));
    }
  }

  std::string read(const std::string& name) const {
    return zip_ ? zip_->read(name) : detail::read_file(path_ + '/' + name);
  }

  Hdf5File weights() const { return zip_ ? Hdf5File(path_, read(kWeights)) : Hdf5File(path_ + '/' + kWeights); }

  Layer::Assets assets(const std::string& layer_path) const {
    const std::string folder = "assets" + layer_path;
    Layer::Assets found;
    for (const std::string& name : names_) {
      if (name.starts_with(folder) && name != folder && name.find('/', folder.size()) == std::string::npos)
        found[name.substr(folder.size())] = read(name);
    }
    return found;
  }

 private:
  std::string path_;
  std::optional<detail::ZipReader> zip_;
  std::vector<std::string> names_;
};

bool is_from_keras2(const Archive& archive) {
  const Config metadata = Config::parse(archive.read("metadata.json"));
  return metadata["keras_version"].is_text() && metadata["keras_version"].as_string().starts_with("2.");
}

Handle<Model> make_model(const Config& saved, const LoadModelOptions& options) {
  register_legacy_activations();
  const FileScope scope(options.safe_mode);
  const Handle<Model> model = deserialize<Model>(saved);
  scope.build_rest();
  const Config& compiled = saved["compile_config"];
  try {
    if (options.compile && compiled.is_dict() && !compiled.keys().empty()) model->compile_from_config(compiled);
  } catch (const Error& error) {
    throw_error(error.code(), detail::concat(error.what(), ". To load the model alone, pass {.compile = false}"));
  }
  return model;
}

Handle<Model> load_archive(const Archive& archive, const LoadModelOptions& options) {
  const Config saved = Config::parse(archive.read(kConfig));
  const Handle<Model> model = make_model(is_from_keras2(archive) ? upgrade_model(saved, true) : saved, options);
  const Hdf5File weights = archive.weights();
  const Layout layout(*model, &weights);
  layout.load(weights);
  for (const auto& [path, layer] : layout.layers) layer->load_assets(archive.assets(path));
  return model;
}

Handle<Model> load_legacy(const Hdf5File& file, const LoadModelOptions& options) {
  const Config saved = legacy_config(file);
  const Handle<Model> model = make_model(saved, options);
  restore_legacy(file, saved, *model);
  return model;
}

void require_weights(const Model& model, const char* method) {
  if (model.built() || !model.weights().empty()) return;
  throw FailedPreconditionError(std::string(method), ": model '", model.name(),
                                "' has no weights yet. Start it with keras::input, or call it once");
}

}  // namespace

void Model::save(const std::string& filepath) const {
  detail::explaining("Cannot save", filepath, [&] {
    if (!filepath.ends_with(".keras")) throw InvalidArgumentError("expected a name that ends in .keras");
    if (!distribute::is_chief()) return;
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    const FileScope scope(*this);
    Config saved = serialize(*this);
    if (compiled()) saved.set("compile_config", get_compile_config());
    const Layout layout(*this);
    Layer::Assets files;
    files["metadata.json"] =
        Config::dict({{"keras_version", kKerasVersion}, {"date_saved", std::format("{:%F@%T}", now)}}).to_json();
    files[kConfig] = saved.to_json();
    files[kWeights] = hdf5_image(layout.store());
    for (const auto& [path, layer] : layout.layers) {
      for (const auto& [name, bytes] : layer->save_assets()) files[detail::concat("assets", path, name)] = bytes;
    }
    std::vector<detail::ZipMember> members;
    for (const auto& [name, bytes] : files) members.push_back({name, {std::as_bytes(std::span(bytes))}});
    detail::write_zip(filepath, members, false);
  });
}

void Model::save_weights(const std::string& filepath) const {
  if (!filepath.ends_with(".weights.h5"))
    throw InvalidArgumentError("save_weights: expected a name that ends in .weights.h5, got '", filepath, "'");
  require_weights(*this, "save_weights");
  if (distribute::is_chief()) detail::replace_file(filepath, hdf5_image(Layout(*this).store()));
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the model computes.
void Model::load_weights(const std::string& filepath, const LoadWeightsOptions& options) {
  require_weights(*this, "load_weights");
  const bool is_archive = is_model_file(filepath) && !is_hdf5(filepath);
  const Hdf5File file = is_archive ? Archive(filepath).weights() : Hdf5File(filepath);
  if (has_legacy_weights(file))
    load_legacy_weights(file, *this, options);
  else if (options.by_name)
    throw InvalidArgumentError("load_weights: by_name is for Keras 2's files, and '", filepath, "' is Keras 3's");
  else
    Layout(*this).load(file, options.skip_mismatch);
}

bool is_model_file(const std::string& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return fs::exists(path + '/' + kWeights, ignored);
  // Reading the start of a pipe would take it from the next reader.
  return fs::is_regular_file(path, ignored) && (is_hdf5(path) || starts_with(path, "PK\x03\x04"));
}

Handle<Model> load_model(const std::string& filepath, const LoadModelOptions& options) {
  return detail::explaining("Cannot load", filepath, [&] {
    return is_hdf5(filepath) ? load_legacy(Hdf5File(filepath), options) : load_archive(Archive(filepath), options);
  });
}

}  // namespace tfcpp::keras
