#include <iostream>

#include "cli/call.h"
#include "cli/text.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::cli {

void run(const ModelArguments& model, const CallArguments& call, const std::string& output) {
  const auto [signature, inputs] = call_on_files(model.load(), model, call);
  NamedTensors results = signature(inputs);
  if (output.empty()) {
    for (const auto& [key, value] : results)
      std::cout << printable(key) << ": " << value.dtype() << ' ' << value.shape() << '\n' << to_string(value) << '\n';
    return;
  }
  for (auto& [key, value] : results) {
    if (value.dtype() == bfloat16) value = cast(value, float32);  // NumPy has no bfloat16.
  }
  np::savez(output, results);
}

}  // namespace tfcpp::cli
