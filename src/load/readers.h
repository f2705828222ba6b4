#pragma once

#include "load/model_data.h"

/// From a file to a model that is ready to call.
namespace tfcpp::loading {

using ModelData = std::shared_ptr<LoadedModel::Data>;

ModelData read_saved_model(std::string_view bytes, const Folder& folder, const LoadOptions& options);
ModelData read_frozen_graph(std::string_view bytes, const LoadOptions& options);
ModelData read_keras_model(const std::filesystem::path& path);
ModelData read_lite_model(std::string_view bytes);
/// A model of any format but Keras's, found as `tf::load` finds it.
ModelData open(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace tfcpp::loading
