// copy_arrays FUNCTION FROM TO: loads a NumPy file, and writes it again with save, savez or savez_compressed.
#include <iostream>
#include <string>
#include <vector>

#include "tfcpp/numpy/files.h"

namespace np = tfcpp::np;

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.at(0) == "save") {
    np::save(args.at(2), np::load(args.at(1)));
  } else {
    (args.at(0) == "savez" ? np::savez : np::savez_compressed)(args.at(2), np::load_npz(args.at(1)));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
