#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tfcpp {

/// The version of tfcpp.
std::string version();
/// The version of libtensorflow, which this opens.
std::string tensorflow_version();

namespace config {

/// Caps the threads that compute, in both back ends. The default is `TFCPP_THREADS`, or else every processor that
/// the process may use. Changing it after the first computation is an error.
void set_threads(int count);
int threads();

enum class LogLevel : std::uint8_t { info, warning, error, silent };

/// Lets libtensorflow write to standard error. The default is `TF_CPP_MIN_LOG_LEVEL`, or else silent.
/// Changing it after libtensorflow has been opened is an error.
void set_log_level(LogLevel level);

/// The full names of libtensorflow's devices.
std::vector<std::string> list_devices();

/// The instruction set that native kernels use, such as "AVX2". `TFCPP_MAX_ISA=avx2` caps it.
std::string instruction_set();

}  // namespace config
}  // namespace tfcpp
