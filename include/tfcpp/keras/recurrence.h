#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tfcpp/core/tensor.h"

/// The loop over time that all recurrent layers share.
namespace tfcpp::keras {

struct RNNStep {
  Tensor output;
  std::vector<Tensor> states;
};
using StepFunction = std::function<RNNStep(const Tensor& inputs, const std::vector<Tensor>& states)>;

/// How to go through one batch of sequences.
struct Recurrence {
  StepFunction step;
  /// If set, `step` gets its result in place of the inputs. It takes one step, or all of them with time first.
  std::function<Tensor(const Tensor&)> project{};
  /// Which of the states the output always is, if any. It saves a trial step.
  std::optional<std::size_t> output_state{};
};

namespace backend {

struct RNNOptions {
  /// The outputs are then in reverse order too.
  bool go_backwards = false;
  /// Where it is false, a step leaves the states as they were and repeats the last output.
  Tensor mask{};
  /// Traces each step in place of a loop.
  bool unroll = false;
  bool time_major = false;
  bool zero_output_for_mask = false;
  /// If false, `outputs` has just the last step.
  bool return_all_outputs = true;
};
struct RNNResult {
  Tensor last_output;
  Tensor outputs;
  std::vector<Tensor> states;
};
/// Runs a step for each position on axis 1 of `inputs`. What Python passes as `constants`, the function captures.
RNNResult rnn(const StepFunction& step_function, const Tensor& inputs, const std::vector<Tensor>& initial_states,
              const RNNOptions& options = {});
RNNResult rnn(const Recurrence& recurrence, const Tensor& inputs, const std::vector<Tensor>& initial_states,
              const RNNOptions& options = {});

}  // namespace backend
}  // namespace tfcpp::keras
