#pragma once

#include <string>
#include <vector>

#include "cli/model_arguments.h"

/// The commands of the tfcpp program. Each prints to standard output, and throws if it fails.
namespace tfcpp::cli {

/// What `run` and `bench` are told about their call.
struct CallArguments {
  std::vector<std::string> inputs;  ///< Each is [KEY=]FILE.
  std::vector<std::string> fetches;
};

struct BenchArguments {
  int threads = 0;  ///< 0 means the library's default.
  int calls = 0;    ///< 0 means as many as fit in a short time.
  bool profile = false;
  std::string trace = "tfcpp-trace.json";
};

struct TrainArguments {
  std::vector<std::string> x;  ///< Each is [KEY=]FILE.
  std::vector<std::string> y;
  int epochs = 1;
  int batch_size = 32;
  bool no_shuffle = false;
  double validation_split = 0;
  std::string optimizer;  ///< Empty means the file's, as for the loss.
  std::string loss;
};

void show(const ModelArguments& model, bool as_json);
/// Prints the results if `output` is empty.
void run(const ModelArguments& model, const CallArguments& call, const std::string& output);
void bench(const ModelArguments& model, const CallArguments& call, const BenchArguments& arguments, bool as_json);
void convert(const ModelArguments& model, const std::string& output);
void plot(const ModelArguments& model, const std::string& output);
void train(const std::string& path, const TrainArguments& arguments, const std::string& output);
void list_ops(bool only_with_gradients);

}  // namespace tfcpp::cli
