#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfcpp {

/// The parts of a device's name, any of which may be left open.
struct DeviceSpec {
  std::optional<std::string> job{};
  std::optional<int> replica{};
  std::optional<int> task{};
  std::optional<std::string> device_type{};
  std::optional<int> device_index{};

  /// Reads a name such as "/job:worker/device:GPU:1" or "/cpu:0".
  static DeviceSpec from_string(std::string_view spec);
  std::string to_string() const;
  /// This spec, with the parts that `dev` sets replaced.
  DeviceSpec make_merged_spec(const DeviceSpec& dev) const;
  DeviceSpec replace(const DeviceSpec& parts) const { return make_merged_spec(parts); }

  bool operator==(const DeviceSpec&) const = default;
};

namespace config {

struct PhysicalDevice {
  std::string name;
  std::string device_type;

  bool operator==(const PhysicalDevice&) const = default;
};

/// libtensorflow's devices of one type, such as "GPU", or of all. It starts libtensorflow, so set the threads first.
std::vector<PhysicalDevice> list_physical_devices(std::string_view device_type = {});

/// Has libtensorflow show the processors as `count` devices, to try placement out. Call it before the first
/// computation.
void set_logical_cpu_count(int count);

/// A GPU's memory is always taken as it is needed, so growth cannot be turned off here.
namespace experimental {

void set_memory_growth(const PhysicalDevice& device, bool enable);
bool get_memory_growth(const PhysicalDevice& device);

}  // namespace experimental
}  // namespace config

namespace debugging {

/// Writes a line to standard error for each eager op, which says what computes it. For a traced function, use
/// `explain`.
void set_log_device_placement(bool enabled);
bool get_log_device_placement();

}  // namespace debugging
}  // namespace tfcpp
