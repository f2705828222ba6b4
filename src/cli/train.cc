#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "cli/commands.h"
#include "cli/input_file.h"
#include "tfcpp/core/file.h"
#include "tfcpp/keras/saving.h"

namespace tfcpp::cli {
namespace {

/// The arrays in `files`: by their keys if they have them, and otherwise in order.
keras::Tensors read_arrays(const std::vector<std::string>& files, const char* option) {
  std::vector<Tensor> listed;
  NamedTensors named;
  for (const std::string& file : files) {
    for (const GivenInput& given : read_input(file, {})) {
      if (!given.array.defined()) throw InvalidArgumentError(option, ": expected arrays, but '", file, "' is an image");
      if (given.key && !named.emplace(*given.key, given.array).second)
        throw InvalidArgumentError(option, ": '", *given.key, "' is given twice");
      listed.push_back(given.array);
    }
  }
  if (listed.size() == 1) return listed[0];
  if (named.empty()) return listed;
  if (named.size() == listed.size()) return named;
  throw InvalidArgumentError(option, ": expected a key for every file, as KEY=FILE, or for none");
}

/// What is not given stays as the file has it, the optimizer's state included.
void recompile(keras::Model& model, const TrainArguments& arguments) {
  if (!model.compiled() && (arguments.optimizer.empty() || arguments.loss.empty()))
    throw FailedPreconditionError("The model was saved without compile. Give both --optimizer and --loss");
  if (arguments.optimizer.empty() && arguments.loss.empty()) return;
  keras::Config config = model.get_compile_config();
  if (!arguments.loss.empty()) config.set("loss", arguments.loss);
  std::vector<Tensor> state;
  if (arguments.optimizer.empty())
    std::ranges::copy(model.optimizer()->variables(), std::back_inserter(state));
  else
    config.set("optimizer", arguments.optimizer);
  model.compile_from_config(config);
  if (!state.empty()) model.optimizer()->set_weights(state);
}

}  // namespace

void train(const std::string& path, const TrainArguments& arguments, const std::string& output) {
  // Hours of training must not end in a folder that is not there.
  const std::filesystem::path folder = std::filesystem::absolute(output).parent_path();
  if (access(folder.c_str(), W_OK) != 0) detail::throw_errno(errno, "Cannot write '" + output + "'");
  const auto model = keras::load_model(path, {.compile = arguments.optimizer.empty() || arguments.loss.empty()});
  recompile(*model, arguments);
  model->fit(read_arrays(arguments.x, "--x"), read_arrays(arguments.y, "--y"),
             {.batch_size = arguments.batch_size,
              .epochs = arguments.epochs,
              .validation_split = arguments.validation_split,
              .shuffle = !arguments.no_shuffle});
  model->save(output);
}

}  // namespace tfcpp::cli
