// The tfcpp program. It exits with 0 on success, 1 on failure and 2 on a mistake in the arguments.
#include <CLI/CLI.hpp>
#include <iostream>

#include "tfcpp/core/config.h"

namespace {

constexpr int kFailure = 1;
constexpr int kUsageError = 2;

void print_version() {
  std::cout << "tfcpp " << tfcpp::version() << '\n';
  const std::string tensorflow = tfcpp::tensorflow_version();
  std::cout << "libtensorflow " << tensorflow << '\n';
}

int run(int argc, char** argv) {
  CLI::App app("TensorFlow and Keras for C++20", "tfcpp");
  app.require_subcommand(0, 1);  // A required one would hide the name of a misspelt command.
  app.add_subcommand("version", "Print the versions of tfcpp and libtensorflow")->callback(print_version);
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

int main(int argc, char** argv) {
  try {
    const int status = run(argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "tfcpp: " << error.what() << '\n';
    return kFailure;
  }
}
