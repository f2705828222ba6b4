// lite MODEL INPUTS OUTPUTS: prints the details of a model's tensors, and runs it on the arrays "0", "1" and so on.
#include <iomanip>
#include <iostream>

#include "tfcpp/lite/interpreter.h"
#include "tfcpp/numpy/files.h"

namespace tf = tfcpp;

int main(int /*argc*/, char** argv) {
  tf::lite::Interpreter interpreter(argv[1]);
  std::cout << std::setprecision(9);
  for (const auto& tensors : {interpreter.get_input_details(), interpreter.get_output_details()}) {
    for (const auto& [name, index, shape, signature, dtype, quantization] : tensors) {
      std::cout << name << ' ' << index << ' ' << shape << ' ' << signature << ' ' << dtype;
      for (const float scale : quantization.scales) std::cout << ' ' << scale;
      for (const std::int64_t zero_point : quantization.zero_points) std::cout << ' ' << zero_point;
      std::cout << '\n';
    }
  }
  const auto arrays = tf::np::load_npz(argv[2]);
  const auto inputs = interpreter.get_input_details();
  for (std::size_t i = 0; i < inputs.size(); ++i)
    interpreter.resize_tensor_input(inputs[i].index, arrays.at(std::to_string(i)).shape());
  interpreter.allocate_tensors();
  for (std::size_t i = 0; i < inputs.size(); ++i) interpreter.set_tensor(inputs[i].index, arrays.at(std::to_string(i)));
  interpreter.invoke();
  std::map<std::string, tf::Tensor> results;
  for (std::size_t i = 0; const auto& output : interpreter.get_output_details())
    results[std::to_string(i++)] = interpreter.get_tensor(output.index);
  tf::np::savez(argv[3], results);
}
