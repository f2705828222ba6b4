#include "core/device_name.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <vector>

#include "tfcpp/core/devices.h"
#include "tfcpp/core/error.h"

namespace tfcpp {
namespace {

bool read_number(const std::string& text, std::optional<int>& number) {
  return text == "*" || (absl::SimpleAtoi(text, &number.emplace()) && number >= 0);
}

/// Reads what stands between two slashes, and says whether it was understood.
bool read_part(std::string_view part, DeviceSpec& spec) {
  std::vector<std::string> fields = absl::StrSplit(part, ':');
  if (fields.size() == 2 && fields[0] == "job") return !spec.job.emplace(fields[1]).empty();
  if (fields.size() == 2 && fields[0] == "replica") return read_number(fields[1], spec.replica);
  if (fields.size() == 2 && fields[0] == "task") return read_number(fields[1], spec.task);
  if (part.starts_with("device:"))
    fields.erase(fields.begin());
  else if (!absl::EqualsIgnoreCase(fields[0], "CPU") && !absl::EqualsIgnoreCase(fields[0], "GPU"))
    return false;
  spec.device_type = absl::AsciiStrToUpper(fields[0]);
  return fields.size() == 1 || (fields.size() == 2 && read_number(fields[1], spec.device_index));
}

}  // namespace

DeviceSpec DeviceSpec::from_string(std::string_view spec) {
  DeviceSpec parsed;
  for (const std::string_view part : absl::StrSplit(spec, '/', absl::SkipEmpty())) {
    if (!read_part(part, parsed))
      throw InvalidArgumentError("Expected a device name such as '/CPU:0' or '/job:worker/device:GPU:1', got '", spec,
                                 "'");
  }
  return parsed;
}

std::string DeviceSpec::to_string() const {
  const auto part = [](const char* key, const auto& value) { return value ? detail::concat(key, *value) : ""; };
  const std::string index = !device_type ? "" : device_index ? part(":", device_index) : ":*";
  return part("/job:", job) + part("/replica:", replica) + part("/task:", task) + part("/device:", device_type) + index;
}

DeviceSpec DeviceSpec::make_merged_spec(const DeviceSpec& dev) const {
  const auto pick = [&](auto part) { return dev.*part ? dev.*part : this->*part; };
  return {pick(&DeviceSpec::job), pick(&DeviceSpec::replica), pick(&DeviceSpec::task), pick(&DeviceSpec::device_type),
          pick(&DeviceSpec::device_index)};
}

std::string merge_device_names(std::string_view outer, std::string_view inner) {
  return DeviceSpec::from_string(outer).make_merged_spec(DeviceSpec::from_string(inner)).to_string();
}

bool is_host_device(const std::string& device) {
  return device.empty() || absl::EndsWithIgnoreCase(device, "CPU:0") || absl::EndsWithIgnoreCase(device, "CPU:*");
}

}  // namespace tfcpp
