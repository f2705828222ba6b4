#include <algorithm>
#include <chrono>
#include <format>
#include <iostream>

#include "cli/call.h"
#include "cli/specs.h"
#include "cli/step_times.h"
#include "tfcpp/core/config.h"
#include "tfcpp/core/file.h"

namespace tfcpp::cli {
namespace {

constexpr double kWarmUpMs = 100;
constexpr double kTimedMs = 1000;
constexpr int kMinCalls = 10;
constexpr int kProfiledCalls = 10;

class Stopwatch {
 public:
  double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

NamedSpecs specs_of(const NamedTensors& tensors) {
  NamedSpecs specs;
  for (const auto& [key, tensor] : tensors) specs[key] = tensor.spec();
  return specs;
}

NamedTensors first_call(const Call& call, bool inputs_are_made_up) {
  try {
    return call.signature(call.inputs);
  } catch (const InvalidArgumentError& error) {
    if (!inputs_are_made_up) throw;
    throw InvalidArgumentError("The model refused made-up inputs, so give real ones with --input: ", error.what());
  }
}

/// Each call's milliseconds, in rising order. It makes at least `calls`, and goes on for at least `total_ms`.
std::vector<double> time_calls(const Call& call, int calls, double total_ms) {
  std::vector<double> times;
  for (const Stopwatch all; std::ssize(times) < calls || all.ms() < total_ms;) {
    const Stopwatch one;
    call.signature(call.inputs);
    times.push_back(one.ms());
  }
  std::ranges::sort(times);
  return times;
}

/// By nearest rank.
double percentile(const std::vector<double>& sorted, std::size_t percent) {
  return sorted[(sorted.size() * percent + 99) / 100 - 1];
}

std::string duration_text(double ms) { return std::format("{:.{}f} ms", ms, ms < 0.1 ? 4 : ms < 10 ? 3 : 1); }

}  // namespace

void bench(const ModelArguments& model, const CallArguments& call, const BenchArguments& arguments, bool as_json) {
  if (arguments.threads > 0) config::set_threads(arguments.threads);
  const Stopwatch loading;
  const LoadedModel loaded = model.load();
  if (!model.signature.empty()) model.signature_of(loaded);  // Only the default one is loaded with the model.
  const double load_ms = loading.ms();

  const Call prepared = (call.inputs.empty() ? call_on_made_up_inputs : call_on_files)(loaded, model, call);
  const Stopwatch calling;
  const NamedSpecs outputs = specs_of(first_call(prepared, call.inputs.empty()));
  const double first_call_ms = calling.ms();

  time_calls(prepared, 1, kWarmUpMs);
  const auto times =
      arguments.calls > 0 ? time_calls(prepared, arguments.calls, 0) : time_calls(prepared, kMinCalls, kTimedMs);
  std::vector<StepTime> steps;
  if (arguments.profile) {
    steps = profile([&] { time_calls(prepared, kProfiledCalls, 0); });
    detail::replace_file(arguments.trace, json_text(chrome_trace(steps)));
  }

  if (as_json) {
    Json report{{"load_ms", load_ms},
                {"first_call_ms", first_call_ms},
                {"median_ms", percentile(times, 50)},
                {"p99_ms", percentile(times, 99)},
                {"calls", times.size()},
                {"threads", config::threads()},
                {"inputs", specs_json(specs_of(prepared.inputs))},
                {"outputs", specs_json(outputs)}};
    if (arguments.profile) report.update({{"steps", steps_json(steps, kProfiledCalls)}, {"trace", arguments.trace}});
    std::cout << json_text(report);
    return;
  }
  print_specs(specs_of(prepared.inputs), outputs);
  std::cout << '\n';
  print_table({{"Threads", std::to_string(config::threads())},
               {"Load", duration_text(load_ms)},
               {"First call", duration_text(first_call_ms)},
               {"Timed calls", with_commas(std::ssize(times))},
               {"Median", duration_text(percentile(times, 50))},
               {"99th percentile", duration_text(percentile(times, 99))}});
  if (!arguments.profile) return;
  std::cout << '\n';
  print_steps(steps, kProfiledCalls);
  std::cout << "\nThe Chrome trace is in " << printable(arguments.trace) << '\n';
}

}  // namespace tfcpp::cli
