// infer f32|bf16 SAVED_MODEL INPUT.npy: tfcpp's side of an inference benchmark.
#include <optional>

#include "bench/infer_side.h"
#include "tfcpp/engine/precision.h"
#include "tfcpp/load/model.h"
#include "tfcpp/numpy/files.h"

namespace tf = tfcpp;

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: bench_infer f32|bf16 SAVED_MODEL INPUT.npy");
  const auto precision = tf::use_precision(argv[1] == std::string("bf16") ? tf::bfloat16 : tf::float32);
  const tf::Tensor input = tf::np::load(argv[3]);
  std::optional<tf::Signature> signature;
  const double load_seconds = tf::bench::seconds([&] { signature = tf::load(argv[2]).signature(); });
  tf::bench::serve_inference(
      load_seconds, [&] { return (*signature)(input); },
      [](const tf::Tensor& output) { return output.values<float>(); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
