// The loop over time.
#include <numeric>

#include "keras/recurrent/sequences.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/recurrence.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::keras {
namespace {

using Flat = std::vector<Tensor>;

Tensor swap_leading_axes(const Tensor& x) {
  std::vector<std::int64_t> axes(x.rank());
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes.at(0), axes.at(1));
  return transpose(x, {.perm = axes});
}

/// `mask` has the leading axes of `chosen`.
Tensor select(Tensor mask, const Tensor& chosen, const Tensor& otherwise) {
  while (mask.rank() < chosen.rank()) mask = expand_dims(mask, -1);
  Tensor result = where(mask, chosen, otherwise);
  result.set_shape(otherwise.shape());
  return result;
}

/// Carries the states from step to step, and after them the last output unless that is one of them.
class Loop {
 public:
  /// `inputs` and `mask` have time first, in the order of the steps.
  Loop(const Recurrence& recurrence, Tensor inputs, Tensor mask, const Flat& states, const backend::RNNOptions& options)
      : recurrence_(recurrence),
        options_(options),
        inputs_(std::move(inputs)),
        mask_(std::move(mask)),
        state_count_(states.size()),
        carried_(states) {}

  /// The outputs are undefined unless all are wanted.
  backend::RNNResult run() {
    const bool unrolled = options_.unroll || executing_eagerly();
    const auto state = recurrence_.output_state;
    output_ = state && !mask_.defined() ? *state : state_count_;
    if (output_ == state_count_) {
      if (mask_.defined() || !unrolled)
        zeros_ = zeros_like(state ? carried_.at(*state) : recurrence_.step(inputs_[0], carried_).output);
      carried_.push_back(zeros_);
    }
    const Tensor outputs = unrolled ? unroll() : loop();
    return {carried_[output_], outputs, states_of(carried_)};
  }

 private:
  Flat states_of(const Flat& carried) const {
    return {carried.begin(), carried.begin() + static_cast<std::ptrdiff_t>(state_count_)};
  }

  Flat advance(const Tensor& inputs, const Tensor& mask, const Flat& carried) const {
    auto [output, next] = recurrence_.step(inputs, states_of(carried));
    if (next.size() != state_count_)
      throw InvalidArgumentError("expected a step to return ", state_count_, " state(s), got ", next.size());
    for (std::size_t i = 0; i < state_count_; ++i) {
      if (next[i].dtype() != carried[i].dtype() || !next[i].shape().is_compatible_with(carried[i].shape()))
        throw InvalidArgumentError("expected a step to keep state ", i, " as ", carried[i].spec(), ", got ",
                                   next[i].spec());
      next[i].set_shape(carried[i].shape());
      if (mask.defined()) next[i] = select(mask, next[i], carried[i]);
    }
    if (mask.defined()) output = select(mask, output, options_.zero_output_for_mask ? zeros_ : carried[output_]);
    if (output_ == state_count_) next.push_back(output);
    return next;
  }

  Tensor unroll() {
    if (inputs_.shape()[0] < 0)
      throw InvalidArgumentError("cannot unroll an unknown number of steps. Give it in keras::input");
    const Flat steps = unstack(inputs_);
    const Flat masks = mask_.defined() ? unstack(mask_, {.num = std::ssize(steps)}) : Flat(steps.size());
    Flat outputs;
    for (std::size_t t = 0; t < steps.size(); ++t) {
      carried_ = advance(steps[t], masks[t], carried_);
      if (options_.return_all_outputs) outputs.push_back(carried_[output_]);
    }
    return outputs.empty() ? Tensor() : stack(outputs);
  }

  Tensor loop() {
    const Tensor steps = size_of_axis(inputs_, 0);
    const auto rows = [&](const Tensor& all) { return TensorArray(all.dtype(), {.size = steps}).unstack(all); };
    const TensorArray inputs = rows(inputs_);
    const auto masks = mask_.defined() ? std::optional(rows(mask_)) : std::nullopt;
    std::vector<TensorArray> outputs;  // One or none.
    const Tensor& like = carried_[output_];
    if (options_.return_all_outputs)
      outputs.emplace_back(like.dtype(), TensorArrayOptions{.size = steps, .element_shape = like.shape()});

    const auto goes_on = [&](const Tensor& t, const auto&...) { return t < steps; };
    const auto body = [&](const Tensor& t, const Flat& carried, std::vector<TensorArray> written) {
      const Flat next = advance(inputs.read(t), masks ? masks->read(t) : Tensor(), carried);
      for (TensorArray& array : written) array = array.write(t, next[output_]);
      return std::tuple(t + 1, next, written);
    };
    std::tie(std::ignore, carried_, outputs) = while_loop(goes_on, body, std::tuple(constant(0), carried_, outputs));
    return outputs.empty() ? Tensor() : outputs[0].stack();
  }

  const Recurrence& recurrence_;
  const backend::RNNOptions& options_;
  Tensor inputs_;
  Tensor mask_;
  std::size_t state_count_;
  Flat carried_;
  std::size_t output_ = 0;  // Its place in `carried_`.
  Tensor zeros_;
};

}  // namespace

backend::RNNResult backend::rnn(const Recurrence& recurrence, const Tensor& inputs, const Flat& initial_states,
                                const RNNOptions& options) {
  check_steps(inputs, options.mask);
  if (inputs.shape()[options.time_major ? 0 : 1] == 0) throw InvalidArgumentError("expected at least one time step");
  const auto swapped = [&](const Tensor& x) { return options.time_major ? x : swap_leading_axes(x); };
  const auto in_order = [&](const Tensor& x) { return options.go_backwards ? reverse(swapped(x), 0) : swapped(x); };
  const Tensor steps = recurrence.project ? recurrence.project(in_order(inputs)) : in_order(inputs);
  Tensor mask = options.mask.defined() ? in_order(cast(options.mask, bool_)) : Tensor();
  if (mask.defined() && mask.rank() == 2) mask = expand_dims(mask, -1);
  RNNResult result = Loop(recurrence, steps, mask, initial_states, options).run();
  result.outputs = options.return_all_outputs ? swapped(result.outputs)
                                              : expand_dims(result.last_output, options.time_major ? 0 : 1);
  return result;
}

backend::RNNResult backend::rnn(const StepFunction& step_function, const Tensor& inputs, const Flat& initial_states,
                                const RNNOptions& options) {
  return rnn(Recurrence{step_function}, inputs, initial_states, options);
}

}  // namespace tfcpp::keras
