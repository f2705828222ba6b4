#include "cli/step_times.h"

#include <algorithm>
#include <format>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

namespace tfcpp::cli {
namespace {

/// For one call.
struct Total {
  const StepTime* step = nullptr;
  double runs = 0;
  double ms = 0;  ///< Without the steps inside it, so that totals add up to the whole.
};

std::vector<Total> totals_of(const std::vector<StepTime>& steps, int calls) {
  std::map<std::string, Total> by_description;
  std::vector<Total*> enclosing;
  for (const StepTime& step : steps) {
    Total& total = by_description[step.description];
    const double ms = step.duration_us / 1000 / calls;
    total = {&step, total.runs + 1, total.ms + ms};
    while (std::ssize(enclosing) > step.depth) enclosing.pop_back();
    if (!enclosing.empty()) enclosing.back()->ms -= ms;
    enclosing.push_back(&total);
  }
  std::vector<Total> totals;
  totals.reserve(by_description.size());
  for (const auto& [description, total] : by_description) totals.push_back({total.step, total.runs / calls, total.ms});
  std::ranges::sort(totals, std::greater(), &Total::ms);
  return totals;
}

}  // namespace

Json steps_json(const std::vector<StepTime>& steps, int calls) {
  Json rows = Json::array();
  for (const auto& [step, runs, ms] : totals_of(steps, calls))
    rows.push_back({{"name", step->name}, {"description", step->description}, {"runs", runs}, {"ms", ms}});
  return rows;
}

void print_steps(const std::vector<StepTime>& steps, int calls) {
  if (steps.empty()) {
    std::cout << "The engine ran no steps: libtensorflow ran the whole graph, or nothing is left to compute.\n";
    return;
  }
  const std::vector<Total> totals = totals_of(steps, calls);
  double all_ms = 0;
  for (const Total& total : totals) all_ms += total.ms;
  std::cout << "ms a call   Share   Runs  Step\n";
  for (const auto& [step, runs, ms] : totals)
    std::cout << std::format("{:9.4f} {:6.1f}% {:6g}  {}\n", ms, 100 * ms / all_ms, runs, printable(step->description));
}

Json chrome_trace(const std::vector<StepTime>& steps) {
  Json events = Json::array();
  for (const StepTime& step : steps) {
    events.push_back({{"name", step.name},
                      {"ph", "X"},
                      {"ts", step.start_us},
                      {"dur", step.duration_us},
                      {"pid", 0},
                      {"tid", 0},
                      {"args", {{"description", step.description}}}});
  }
  return {{"traceEvents", std::move(events)}};
}

}  // namespace tfcpp::cli
