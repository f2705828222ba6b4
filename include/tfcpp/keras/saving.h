#pragma once

#include <string>

#include "tfcpp/keras/model.h"

namespace tfcpp::saved_model {
struct NamedFunction;
}

namespace tfcpp::keras {

struct LoadModelOptions {
  /// Whether to restore the optimizer, losses and metrics, if the file has them.
  bool compile = true;
  /// Refuses a `TFSMLayer` or `KerasLayer`, with which a file names a SavedModel to fetch and run.
  bool safe_mode = true;
};

/// Reads a `.keras` file or its unzipped folder, or a whole model in HDF5 from Keras 2 or 3. Nothing in it is executed:
/// code of your own needs `register_class` or `register_lambda` first.
Handle<Model> load_model(const std::string& filepath, const LoadModelOptions& options = {});
inline void save_model(const Handle<Model>& model, const std::string& filepath) { model->save(filepath); }
/// Whether `path` is a zip archive, an HDF5 file or an unzipped `.keras` file, and so for `load_model` to read.
bool is_model_file(const std::string& path);

/// The model traced for inference at any batch size, with the names that `export_saved_model` gives its ends.
saved_model::NamedFunction serving_function(Model& model);

}  // namespace tfcpp::keras
