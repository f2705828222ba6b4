#include "tfcpp/saving/saved_model.h"

#include <fcntl.h>

#include <cstdio>
#include <filesystem>
#include <list>
#include <random>

#include "core/proto/saved_model.pb.h"
#include "core/text_format.h"
#include "saving/bundle_writer.h"
#include "saving/exported_model.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp::saved_model {
namespace {

namespace fs = std::filesystem;
using saving::ExportedModel;

constexpr const char* kModelFile = "saved_model.pb";
/// What Python may have left that describes an earlier model.
constexpr std::array kStaleFiles{"saved_model.pbtxt", "fingerprint.pb", "keras_metadata.pb"};

std::string serialize(const ExportedModel& model) {
  proto::SavedModel message;
  message.set_saved_model_schema_version(1);
  proto::MetaGraphDef& meta_graph = *message.add_meta_graphs();
  meta_graph.mutable_meta_info_def()->add_tags("serve");
  saving::add_session_graph(model, meta_graph);
  *meta_graph.mutable_object_graph_def() = saving::describe_objects(model);
  return to_bytes(message, "SavedModel");
}

/// Every byte is written before the first old file is replaced, and the file that makes the folder a model comes last.
void write_into(const fs::path& folder, const ExportedModel& model) {
  std::list<detail::Replacement> files;
  const auto prepare = [&](const fs::path& path, const std::string& bytes) {
    detail::make_folder_for(path);
    files.emplace_back(path).append(bytes);
  };
  for (const saving::ExportedAsset& asset : model.assets)
    prepare(folder / "assets" / asset.filename, detail::read_file(asset.source));
  prepare(folder / kModelFile, serialize(model));
  saving::write_bundle(folder / "variables" / "variables", model.objects.tensors());
  for (const detail::Replacement& file : files) file.commit();
  std::error_code harmless;
  for (const char* name : kStaleFiles) fs::remove(folder / name, harmless);
}

/// Gives `to` a link to each file of `from` that it lacks, except those of the old model.
void carry_over(const fs::path& from, const fs::path& to) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
    const fs::path name = entry.path().lexically_relative(from);
    if (std::ranges::count(kStaleFiles, name) > 0 || name.string().starts_with("variables/variables.") ||
        fs::exists(fs::symlink_status(to / name)))
      continue;
    if (fs::is_directory(entry.symlink_status()))
      fs::create_directory(to / name, entry.path());
    else
      fs::create_hard_link(entry.path(), to / name);
  }
}

/// Writes a second folder and exchanges the two in one step. False if there is no model to replace, or if the file
/// system does not allow it.
bool replace_folder(const fs::path& folder, const ExportedModel& model) {
  std::error_code error;
  const fs::path target = fs::canonical(folder, error);
  // A process would be left in a working folder that is gone.
  if (!fs::exists(folder / kModelFile, error) ||
      !fs::current_path(error).lexically_relative(target).string().starts_with(".."))
    return false;
  const fs::path other = detail::concat(target.string(), '.', std::random_device()(), ".partial");
  if (!fs::create_directory(other, target, error)) return false;
  const Scope removing([&] { fs::remove_all(other, error); });
  write_into(other, model);
  try {
    carry_over(target, other);
    if (renameat2(AT_FDCWD, other.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) != 0) return false;
    carry_over(other, target);  // Whatever was made meanwhile.
  } catch (const fs::filesystem_error&) {
    return false;
  }
  return true;
}

}  // namespace

void save(const Tracked& object, const std::string& export_dir, const SaveOptions& options) {
  detail::explaining("Cannot save a model in", export_dir, [&] {
    if (!executing_eagerly()) throw FailedPreconditionError("it cannot be done inside a function or a graph");
    if (export_dir.empty()) throw InvalidArgumentError("expected the name of a folder");
    const ExportedModel model(object, options);
    if (!replace_folder(export_dir, model)) write_into(export_dir, model);
  });
}

}  // namespace tfcpp::saved_model
