// The tfcpp program. It exits with 0 on success, 1 on failure and 2 on a mistake in the arguments.
#include <absl/log/globals.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/commands.h"
#include "cli/text.h"
#include "tfcpp/core/config.h"
#include "tfcpp/engine/precision.h"

namespace tfcpp::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kUsageError = 2;

struct Arguments {
  ModelArguments model;
  CallArguments call;
  BenchArguments bench;
  TrainArguments train;
  std::string output;
  std::string precision = "f32";
  bool json = false;
  bool gradients = false;
};

void print_version() {
  std::cout << "tfcpp " << version() << '\n';
  const std::string tensorflow = tensorflow_version();
  std::cout << "libtensorflow " << tensorflow << '\n';
}

CLI::Validator ends_with(const std::string& suffix) {
  const auto check = [=](const std::string& path) {
    return path.ends_with(suffix) ? "" : "expected a name that ends in " + suffix + ", got '" + path + "'";
  };
  return {check, ""};
}

CLI::App& add_command(CLI::App& app, const char* name, const char* summary, ModelArguments& model) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command
      .add_option("MODEL", model.path,
                  "A SavedModel or a folder of its versions, a .keras, .h5 or .tflite file, or a frozen graph")
      ->required()
      ->type_name("");
  command.add_option("--signature", model.signature, "The signature to use")->type_name("KEY");
  command.add_option("--tag", model.options.tags, "A tag of the meta graph to load")
      ->type_name("TAG")
      ->allow_extra_args(false);
  command.add_option("--op-library", model.options.op_libraries, "A library of custom ops to load first")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_flag("--allow-file-access", model.options.allow_file_access,
                   "Let the model write files and read others than its own");
  return command;
}

void add_call_options(CLI::App& command, CallArguments& call) {
  command.add_option("--input", call.inputs, "A .npy, .npz or image file")->type_name("[KEY=]FILE");
  command.add_option("--fetch", call.fetches, "A tensor of the graph to compute, in place of the outputs")
      ->type_name("TENSOR")
      ->allow_extra_args(false);
}

/// Adds `--precision`, and has the command run `action` under it.
void compute_with(CLI::App& command, std::string& precision, const std::function<void()>& action) {
  command.add_option("--precision", precision, "What the factors of products may be rounded to")
      ->check(CLI::IsMember({"f32", "bf16"}))
      ->capture_default_str();
  command.callback([&precision, action] {
    const Scope scope = use_precision(precision == "bf16" ? bfloat16 : float32);
    action();
  });
}

void add_train_command(CLI::App& app, Arguments& given) {
  TrainArguments& fit = given.train;
  CLI::App& command = *app.add_subcommand("train", "Train a Keras model further");
  command.add_option("MODEL", given.model.path, "A .keras or .h5 file")->required()->type_name("");
  command.add_option("--x", fit.x, "The inputs, as .npy or .npz files")->required()->type_name("[KEY=]FILE");
  command.add_option("--y", fit.y, "The targets")->required()->type_name("[KEY=]FILE");
  command.add_option("--epochs", fit.epochs, "Passes over the data")->check(CLI::PositiveNumber)->capture_default_str();
  command.add_option("--batch-size", fit.batch_size, "Samples in a step")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_flag("--no-shuffle", fit.no_shuffle, "Take the samples in order");
  command.add_option("--validation-split", fit.validation_split, "The fraction, from the end, to validate on")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--optimizer", fit.optimizer, "Such as adam, in place of the file's")->type_name("NAME");
  command.add_option("--loss", fit.loss, "Such as mse, in place of the file's")->type_name("NAME");
  command.add_option("--output", given.output, "Where the trained model goes")
      ->required()
      ->type_name("OUT.keras")
      ->check(ends_with(".keras"));
  compute_with(command, given.precision, [&] { train(given.model.path, fit, given.output); });
}

void add_commands(CLI::App& app, Arguments& given) {
  CLI::App& showing = add_command(app, "show", "List a model's signatures, parameters and ops", given.model);
  showing.add_flag("--json", given.json, "Print JSON");
  showing.callback([&] { show(given.model, given.json); });

  CLI::App& running = add_command(app, "run", "Run a model on arrays or images", given.model);
  add_call_options(running, given.call);
  running.add_option("--output", given.output, "Save the results, and print nothing")
      ->type_name("OUT.npz")
      ->check(ends_with(".npz"));
  compute_with(running, given.precision, [&] { run(given.model, given.call, given.output); });

  CLI::App& timing = add_command(app, "bench", "Time a model's loading and its calls", given.model);
  add_call_options(timing, given.call);
  timing.add_option("--threads", given.bench.threads, "The most threads to use")->check(CLI::Range(1, 1024));
  timing.add_option("--calls", given.bench.calls, "How many calls to time")->check(CLI::Range(1, 100'000'000));
  timing.add_flag("--json", given.json, "Print JSON");
  CLI::Option* profile = timing.add_flag("--profile", given.bench.profile, "Time each step, and write a Chrome trace");
  timing.add_option("--trace", given.bench.trace, "Where the trace goes")
      ->type_name("FILE")
      ->capture_default_str()
      ->needs(profile);
  compute_with(timing, given.precision, [&] { bench(given.model, given.call, given.bench, given.json); });

  CLI::App& converting =
      add_command(app, "convert", "Make a frozen graph, or of a Keras model, a SavedModel", given.model);
  converting.add_option("OUT", given.output, "A .pb or .pbtxt file. For a Keras model, also a folder or a .keras file")
      ->required()
      ->type_name("");
  converting.callback([&] { convert(given.model, given.output); });

  CLI::App& plotting = add_command(app, "plot", "Draw a model's graph", given.model);
  plotting.add_option("OUT", given.output, "An .svg file")->required()->type_name("")->check(ends_with(".svg"));
  plotting.callback([&] { plot(given.model, given.output); });

  add_train_command(app, given);

  CLI::App& listing = *app.add_subcommand("ops", "List TensorFlow's op types");
  listing.add_flag("--gradients", given.gradients, "Only those that have a gradient rule");
  listing.callback([&] { list_ops(given.gradients); });

  app.add_subcommand("version", "Print the versions of tfcpp and libtensorflow")->callback(print_version);
}

int run_command_line(int argc, char** argv) {
  CLI::App app("TensorFlow and Keras for C++20", "tfcpp");
  app.require_subcommand(0, 1);  // A required one would hide the name of a misspelt command.
  Arguments given;
  add_commands(app, given);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return kUsageError;
}

}  // namespace
}  // namespace tfcpp::cli

int main(int argc, char** argv) {
  namespace cli = tfcpp::cli;
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);  // Protobuf would log its own line about a corrupt file.
  try {
    const int status = cli::run_command_line(argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "tfcpp: " << cli::printable(error.what()) << '\n';
    return cli::kFailure;
  }
}
