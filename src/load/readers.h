#pragma once

#include "load/model_data.h"

/// From a binary message to a model that is ready to call.
namespace tfcpp::loading {

LoadedModel read_saved_model(std::string_view bytes, const Folder& folder, const std::vector<std::string>& tags);
LoadedModel read_frozen_graph(std::string_view bytes);

}  // namespace tfcpp::loading
