#pragma once

#include <string>
#include <string_view>

namespace tfcpp {

/// The full form of `inner`, such as "/job:worker/device:CPU:0", with the parts that it lacks taken from `outer`.
std::string merge_device_names(std::string_view outer, std::string_view inner);

/// Whether `device` is unset or the first CPU.
bool is_host_device(const std::string& device);

}  // namespace tfcpp
