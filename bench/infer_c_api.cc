// libtensorflow's side of an inference benchmark. It does not link tfcpp, so that its memory is its own.
// Usage: bench_infer_c_api pool|inline SAVED_MODEL INPUT.npy INPUT_OP OUTPUT_OP DIM...
#include <fstream>
#include <numeric>
#include <span>

#include "bench/c_api_session.h"
#include "bench/infer_side.h"

namespace {

using tfcpp::bench::CApiSession;
using tfcpp::bench::CTensor;

/// The elements are the end of a .npy file.
CTensor read_input(const char* path, TF_DataType dtype, const std::vector<std::int64_t>& dims) {
  const auto size = static_cast<std::int64_t>(TF_DataTypeSize(dtype)) *
                    std::reduce(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies());
  CTensor input(TF_AllocateTensor(dtype, dims.data(), static_cast<int>(dims.size()), size));
  std::ifstream file(path, std::ios::binary);
  if (!file.seekg(-size, std::ios::end).read(static_cast<char*>(TF_TensorData(input.get())), size))
    throw std::runtime_error(std::string("cannot read ") + path);
  return input;
}

std::span<const float> floats(const CTensor& tensor) {
  return {static_cast<const float*>(TF_TensorData(tensor.get())), TF_TensorByteSize(tensor.get()) / sizeof(float)};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 7)
    throw std::invalid_argument("usage: bench_infer_c_api pool|inline SAVED_MODEL INPUT.npy INPUT_OP OUTPUT_OP DIM...");
  CApiSession session(argv[1]);
  const double load_seconds = tfcpp::bench::seconds([&] { session.load_saved_model(argv[2]); });
  const TF_Output feed = session.endpoint(argv[4]);
  const TF_Output fetch = session.endpoint(argv[5]);
  std::vector<std::int64_t> dims(argc - 6);
  std::transform(argv + 6, argv + argc, dims.begin(), [](const char* dim) { return std::stoll(dim); });
  const CTensor input = read_input(argv[3], TF_OperationOutputType(feed), dims);
  tfcpp::bench::serve_inference(load_seconds, [&] { return session.run(feed, input, fetch); }, floats);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
