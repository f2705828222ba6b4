// A `.keras` file: a zip archive of the model's config, its weights and its layers' assets.
#include <chrono>
#include <format>

#include "keras/config/convert.h"
#include "keras/saving/weights_layout.h"
#include "tfcpp/core/file.h"
#include "tfcpp/core/zip.h"
#include "tfcpp/keras/saving.h"

namespace tfcpp::keras {
namespace {

constexpr const char* kKerasVersion = "3.15.1";  // The one whose files these are checked against.

std::string assets_folder(const std::string& layer_path) { return "assets" + layer_path; }

void load_assets(const detail::ZipReader& archive, const Layout& layout) {
  const std::vector<std::string> members = archive.names();
  for (const auto& [path, layer] : layout.layers) {
    const std::string folder = assets_folder(path);
    Layer::Assets assets;
    for (const std::string& member : members) {
      if (member.starts_with(folder) && member != folder && member.find('/', folder.size()) == std::string::npos)
        assets[member.substr(folder.size())] = archive.read(member);
    }
    layer->load_assets(assets);
  }
}

}  // namespace

void Model::save(const std::string& filepath) const {
  detail::explaining("Cannot save", filepath, [&] {
    if (!filepath.ends_with(".keras")) throw InvalidArgumentError("expected a name that ends in .keras");
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    const Layout layout(*this);
    Layer::Assets files{
        {"metadata.json",
         Config::dict({{"keras_version", kKerasVersion}, {"date_saved", std::format("{:%F@%T}", now)}}).to_json()},
        {"config.json", serialize(*this).to_json()},
        {"model.weights.h5", hdf5_image(layout.store())},
    };
    for (const auto& [path, layer] : layout.layers) {
      for (const auto& [name, bytes] : layer->save_assets()) files[assets_folder(path) + name] = bytes;
    }
    std::vector<detail::ZipMember> members;
    for (const auto& [name, bytes] : files) members.push_back({name, {std::as_bytes(std::span(bytes))}});
    detail::write_zip(filepath, members, false);
  });
}

Handle<Model> load_model(const std::string& filepath) {
  return detail::explaining("Cannot load", filepath, [&] {
    const detail::ZipReader archive(filepath, "Expected a .keras file");
    const Handle<Model> model = deserialize<Model>(Config::parse(archive.read("config.json")));
    const Layout layout(*model);
    layout.load({filepath, archive.read("model.weights.h5")});
    load_assets(archive, layout);
    return model;
  });
}

}  // namespace tfcpp::keras
