#include "tfcpp/core/explanation.h"

#include <algorithm>
#include <ostream>

#include "tfcpp/core/error.h"

namespace tfcpp {

void Explanation::add_fallback(const std::string& op) {
  if (std::ranges::find(fallback_ops, op) == fallback_ops.end()) fallback_ops.push_back(op);
}

std::ostream& operator<<(std::ostream& out, const Explanation& explanation) {
  if (explanation.plans.empty() && explanation.fallback_ops.empty())
    return out << "The engine has built no plan for it yet.\n";
  for (const auto& plan : explanation.plans) {
    out << "Plan for " << plan.inputs << ", with an arena of " << plan.arena_bytes << " bytes:\n";
    for (const std::string& step : plan.steps) out << "  " << step << '\n';
  }
  if (explanation.fallback_ops.empty()) return out << "Every op runs natively.\n";
  return out << "Left to libtensorflow: " << detail::join(explanation.fallback_ops) << '\n';
}

}  // namespace tfcpp
