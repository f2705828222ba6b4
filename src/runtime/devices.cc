#include "tfcpp/core/devices.h"

#include <algorithm>

#include "core/settings.h"
#include "tfcpp/core/error.h"

namespace tfcpp::config {

std::vector<PhysicalDevice> list_physical_devices(std::string_view device_type) {
  std::vector<PhysicalDevice> devices;
  for (const std::string& name : list_devices()) {
    const DeviceSpec spec = DeviceSpec::from_string(name);
    const std::string type = spec.device_type.value();
    if (type == "CPU" && spec.device_index != 0) continue;  // It is only logical.
    if (device_type.empty() || device_type == type)
      devices.push_back({detail::concat("/physical_device:", type, ':', spec.device_index.value()), type});
  }
  return devices;
}

bool experimental::get_memory_growth(const PhysicalDevice& device) {
  if (std::ranges::count(list_physical_devices(), device) == 0)
    throw InvalidArgumentError("There is no device '", device.name, "'. Choose one of list_physical_devices()");
  return device.device_type != "CPU" && settings::environment("TF_FORCE_GPU_ALLOW_GROWTH") != "false";
}

void experimental::set_memory_growth(const PhysicalDevice& device, bool enable) {
  const bool grows = get_memory_growth(device);
  if (device.device_type == "CPU") throw InvalidArgumentError("set_memory_growth: expected a GPU, got ", device.name);
  if (grows != enable) {
    throw FailedPreconditionError("set_memory_growth: the devices have started. Set TF_FORCE_GPU_ALLOW_GROWTH=",
                                  enable ? "true" : "false", " in the environment instead");
  }
}

}  // namespace tfcpp::config
