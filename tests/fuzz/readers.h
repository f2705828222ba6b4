#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tfcpp::fuzz {

/// One of the readers that tfcpp has written itself.
struct Reader {
  std::string name;
  /// Sound inputs, which tfcpp writes now.
  std::function<std::vector<std::string>()> seeds;
  std::function<void(const std::string& bytes)> read;

  /// Reads, and lets only the exceptions through that bad input is no excuse for.
  void survive(const std::string& bytes) const;
};

const std::vector<Reader>& readers();

/// Makes an op that the engine lacks an error, so that only our own code runs.
void keep_libtensorflow_closed();

}  // namespace tfcpp::fuzz
