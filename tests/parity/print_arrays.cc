// print_arrays FILE.npz: prints each tensor in the order of the names, with a form feed after it.
#include <iostream>

#include "tfcpp/numpy/files.h"

int main(int /*argc*/, char** argv) {
  for (const auto& [name, tensor] : tfcpp::np::load_npz(argv[1])) std::cout << tensor << '\f';
}
