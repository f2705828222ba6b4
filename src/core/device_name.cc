#include "core/device_name.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <array>
#include <vector>

#include "tfcpp/core/error.h"

namespace tfcpp {

std::string merge_device_names(std::string_view outer, std::string_view inner) {
  static constexpr std::array<std::string_view, 3> kPlaces{"job", "replica", "task"};
  std::array<std::string, 3> places;
  std::string type;
  std::string number;
  for (const std::string_view name : {outer, inner}) {
    for (const std::string_view part : absl::StrSplit(name, '/', absl::SkipEmpty())) {
      std::vector<std::string> fields = absl::StrSplit(part, ':');
      const auto* place = std::ranges::find(kPlaces, fields[0]);
      if (place != kPlaces.end() && fields.size() == 2) {
        places[place - kPlaces.begin()] = detail::concat('/', part);
        continue;
      }
      const bool is_short = absl::EqualsIgnoreCase(fields[0], "CPU") || absl::EqualsIgnoreCase(fields[0], "GPU");
      if (!is_short) fields.erase(fields.begin());
      if ((!is_short && !part.starts_with("device:")) || fields.size() > 2) {
        throw InvalidArgumentError("Expected a device name such as '/CPU:0' or '/job:worker/device:GPU:1', got '", name,
                                   "'");
      }
      type = absl::AsciiStrToUpper(fields[0]);
      if (fields.size() == 2 && fields[1] != "*") number = fields[1];
    }
  }
  return detail::join(places, "") + (type.empty() ? "" : "/device:" + type + ':' + (number.empty() ? "*" : number));
}

bool is_host_device(const std::string& device) {
  return device.empty() || absl::EndsWithIgnoreCase(device, "CPU:0") || absl::EndsWithIgnoreCase(device, "CPU:*");
}

}  // namespace tfcpp
