// keras_get_file ORIGIN FNAME FILE_HASH EXTRACT FORCE: prints the path that get_file gives, or its error.
#include <iostream>

#include "tfcpp/core/error.h"
#include "tfcpp/keras/utils/get_file.h"

int main(int /*argc*/, char** argv) try {
  std::cout << tfcpp::keras::utils::get_file(
      argv[1], {.fname = argv[2], .file_hash = argv[3], .extract = *argv[4] == '1', .force_download = *argv[5] == '1'});
} catch (const tfcpp::Error& error) {
  std::cout << "error: " << error.what();
}
