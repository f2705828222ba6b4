#pragma once

#include <vector>

#include "cli/text.h"
#include "tfcpp/engine/profile.h"

/// Reports on a profile of `calls` calls. The runs of one step are added up, and the slowest comes first.
namespace tfcpp::cli {

Json steps_json(const std::vector<StepTime>& steps, int calls);
void print_steps(const std::vector<StepTime>& steps, int calls);
/// In the Trace Event Format.
Json chrome_trace(const std::vector<StepTime>& steps);

}  // namespace tfcpp::cli
