// infer f32|bf16 SAVED_MODEL INPUT.npy [each]: tfcpp's side of an inference benchmark. With `each`, it only prints
// the output for each row of the input, given as a batch of one.
#include <optional>

#include "bench/infer_side.h"
#include "tfcpp/engine/precision.h"
#include "tfcpp/load/model.h"
#include "tfcpp/numpy/files.h"

namespace tf = tfcpp;

int main(int argc, char** argv) try {
  if (argc < 4) throw std::invalid_argument("usage: bench_infer f32|bf16 SAVED_MODEL INPUT.npy [each]");
  const auto precision = tf::use_precision(argv[1] == std::string("bf16") ? tf::bfloat16 : tf::float32);
  const tf::Tensor input = tf::np::load(argv[3]);
  std::optional<tf::Signature> signature;
  const double load_seconds = tf::bench::seconds([&] { signature = tf::load(argv[2]).signature(); });
  if (argc > 4) {
    for (std::int64_t row = 0; row < input.shape()[0]; ++row, std::cout << '\n') {
      const tf::Tensor output = (*signature)(input[tf::slice(row, row + 1)]);
      for (const float value : output.values<float>()) std::cout << value << ' ';
    }
    return 0;
  }
  tf::bench::serve_inference(
      load_seconds, [&] { return (*signature)(input); },
      [](const tf::Tensor& output) { return output.values<float>(); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
