// load_model MODEL SIGNATURE INPUTS.npz OUTPUTS.npz...: calls a loaded model once for each pair of files.
#include "tfcpp/load/model.h"
#include "tfcpp/numpy/files.h"

int main(int argc, char** argv) {
  const tfcpp::Signature signature = tfcpp::load(argv[1]).signature(argv[2]);
  for (int i = 3; i + 1 < argc; i += 2) tfcpp::np::savez(argv[i + 1], signature(tfcpp::np::load_npz(argv[i])));
}
