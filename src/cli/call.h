#pragma once

#include "cli/commands.h"

namespace tfcpp::cli {

struct Call {
  Signature signature;
  NamedTensors inputs;
};

/// Reads the input files, and chooses the signature that takes them and gives what is asked for.
Call call_on_files(const LoadedModel& loaded, const ModelArguments& model, const CallArguments& arguments);
/// The same with a made-up value for each of the signature's inputs.
Call call_on_made_up_inputs(const LoadedModel& loaded, const ModelArguments& model, const CallArguments& arguments);

}  // namespace tfcpp::cli
