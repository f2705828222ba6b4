#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <iostream>

#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/text.h"
#include "tfcpp/core/file.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/keras/callback.h"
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

/// With both an optimizer and a loss given, the model can be trained even if the file's settings need Python's code.
keras::Handle<keras::Model> load_for_training(const std::string& path, const TrainArguments& arguments) {
  try {
    return keras::load_model(path);
  } catch (const Error&) {
    if (arguments.optimizer.empty() || arguments.loss.empty()) throw;
    auto model = keras::load_model(path, {.compile = false});  // NOLINT(misc-const-correctness): it is returned.
    std::cerr << "tfcpp: the file's compile settings cannot be read, so its metrics and loss weights are dropped\n";
    return model;
  }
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
  if (state.size() > model.optimizer()->variables().size()) model.optimizer()->build(model.trainable_weights());
  if (!state.empty()) model.optimizer()->set_weights(state);
}

constinit std::atomic<int> received_signal = 0;

/// Ends training after the batch in which the process is asked to stop. A second such signal ends it at once.
class StopOnSignal final : public keras::Callback {
  void on_train_begin() override {
    struct sigaction action{};
    action.sa_handler = [](int number) { received_signal = number; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      // Under nohup, one is ignored.
      if (struct sigaction old{}; sigaction(number, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(number, &action, nullptr);
    }
  }

  void on_train_batch_end(std::int64_t /*batch*/, const keras::BatchLogs& /*logs*/) override {
    if (received_signal != 0) model().stop_training = true;
  }
};

}  // namespace

void train(const std::string& path, const TrainArguments& arguments, const std::string& output) {
  distribute::initialize();
  // Hours of training must not end in a folder that is not there.
  const std::filesystem::path folder = std::filesystem::absolute(output).parent_path();
  if (distribute::is_chief() && access(folder.c_str(), W_OK) != 0)
    detail::throw_errno(errno, "Cannot write '" + output + "'");
  const auto model = load_for_training(path, arguments);
  recompile(*model, arguments);
  model->fit(read_arrays(arguments.x, "--x"), read_arrays(arguments.y, "--y"),
             {.batch_size = arguments.batch_size,
              .epochs = arguments.epochs,
              .callbacks = {keras::make<StopOnSignal>()},
              .validation_split = arguments.validation_split,
              .shuffle = !arguments.no_shuffle});
  model->save(output);
  distribute::barrier();  // A rank that ends by a signal takes the others with it.
  if (received_signal == 0) return;
  std::cerr << "tfcpp: interrupted. The training so far is saved in '" << printable(output) << "'\n";
  std::ignore = std::raise(received_signal);
}

}  // namespace tfcpp::cli
