#include "tfcpp/v1/rnn.h"

#include "keras/recurrent/sequences.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/rearrange.h"
#include "v1/layer_scope.h"
#include "v1/support.h"

namespace tfcpp::v1::nn {
namespace {

using Flat = std::vector<Tensor>;
using rnn_cell::BasicCell;
using rnn_cell::LSTMStateTuple;

template <class State>
constexpr bool is_lstm = std::same_as<State, LSTMStateTuple>;

Flat flattened(const Tensor& state) { return {state}; }
Flat flattened(const LSTMStateTuple& state) { return {state.c, state.h}; }

template <class State>
State packed(const Flat& states) {
  if constexpr (is_lstm<State>) {
    return {states.front(), states.back()};
  } else {
    return states.front();
  }
}

template <class State>
std::pair<Tensor, State> run(const BasicCell<State>& cell, const Tensor& inputs,
                             const DynamicRNNOptions<State>& options, bool unroll = false, bool go_backwards = false) {
  if (inputs.rank() != 3)
    throw InvalidArgumentError("Expected inputs with axes for the batch, time and features, got ", inputs.shape());
  const Scope graph = in_graph_of(inputs);
  const Scope scope = variable_scope(options.scope);
  const int batch_axis = options.time_major ? 1 : 0;
  const State initial = options.initial_state
                            ? *options.initial_state
                            : cell.zero_state(keras::size_of_axis(inputs, batch_axis),
                                              options.dtype == invalid ? inputs.dtype() : options.dtype);
  Tensor mask;
  if (options.sequence_length.defined()) {
    const Tensor lengths = ensure_shape(cast(options.sequence_length, int32), {inputs.shape()[batch_axis]});
    mask = expand_dims(range(keras::size_of_axis(inputs, 1 - batch_axis)), batch_axis) <
           expand_dims(lengths, 1 - batch_axis);
  }
  const auto result = keras::backend::rnn(cell.prepare(inputs), inputs, flattened(initial),
                                          {go_backwards, mask, unroll, options.time_major, true});
  return {result.outputs, packed<State>(result.states)};
}

Tensor stacked(const Flat& inputs) {
  if (inputs.empty()) throw InvalidArgumentError("Expected the inputs of at least one step");
  const Scope graph = in_graph_of(inputs[0]);
  return stack(inputs);
}

}  // namespace

namespace rnn_cell {

template <class State>
BasicCell<State>::BasicCell(std::int64_t num_units, BasicLSTMCellOptions options)
    : units_(keras::require_positive(num_units, "num_units")),
      options_(std::move(options)),
      variables_(std::make_shared<std::vector<Variable>>()) {}

template <class State>
State BasicCell<State>::zero_state(const Operand& batch_size, DType dtype) const {
  // Each part is a tensor of its own, so that it can be fed.
  Flat parts(is_lstm<State> ? 2 : 1);
  for (Tensor& part : parts) {
    part = zeros({batch_size.to_tensor(), units_}, {.dtype = dtype});
    part.set_shape({-1, units_});
  }
  return packed<State>(parts);
}

template <class State>
keras::Recurrence BasicCell<State>::prepare(const Tensor& inputs) const {
  const std::string kind = is_lstm<State> ? "basic_lstm_cell" : "basic_rnn_cell";
  if (variables_->empty()) {
    const std::int64_t rows = known_size(inputs.shape(), -1, kind) + units_;
    const std::int64_t columns = is_lstm<State> ? 4 * units_ : units_;
    const Scope scope = layer_scope("", options_.name.empty() ? kind : options_.name, options_.reuse);
    *variables_ = {get_variable("kernel", {{rows, columns}, inputs.dtype()}),
                   get_variable("bias", {{columns}, inputs.dtype(), zeros_initializer()})};
  }
  const auto step = [kernel = variables_->front().value(), bias = variables_->back().value(), options = options_](
                        const Tensor& x, const Flat& states) -> keras::RNNStep {
    const Tensor sum = tfcpp::nn::bias_add(matmul(concat({x, states.back()}, 1), kernel), bias);
    if (!is_lstm<State>) {
      const Tensor output = options.activation(sum);
      return {output, {output}};
    }
    const Flat z = split(sum, 4, {.axis = 1});  // Input, candidate, forget and output, unlike Keras.
    const Tensor kept = states[0] * sigmoid(z[2] + options.forget_bias);
    const Tensor memory = kept + sigmoid(z[0]) * options.activation(z[1]);
    const Tensor output = options.activation(memory) * sigmoid(z[3]);
    return {output, {memory, output}};
  };
  return {.step = step, .output_state = is_lstm<State> ? 1 : 0};
}

template <class State>
std::pair<Tensor, State> BasicCell<State>::operator()(const Tensor& inputs, const State& state) const {
  const Scope graph = in_graph_of(inputs);
  const auto [output, states] = prepare(inputs).step(inputs, flattened(state));
  return {output, packed<State>(states)};
}

template class BasicCell<Tensor>;
template class BasicCell<LSTMStateTuple>;

BasicRNNCell::BasicRNNCell(std::int64_t num_units, const BasicRNNCellOptions& options)
    : BasicCell(num_units, {.activation = options.activation, .reuse = options.reuse, .name = options.name}) {}
BasicLSTMCell::BasicLSTMCell(std::int64_t num_units, const BasicLSTMCellOptions& options)
    : BasicCell(num_units, options) {}

}  // namespace rnn_cell

template <class State>
std::pair<Tensor, State> dynamic_rnn(const BasicCell<State>& cell, const Tensor& inputs,
                                     const std::type_identity_t<DynamicRNNOptions<State>>& options) {
  return run(cell, inputs, options);
}

template <class State>
std::pair<Flat, State> static_rnn(const BasicCell<State>& cell, const Flat& inputs,
                                  const std::type_identity_t<StaticRNNOptions<State>>& options) {
  const auto [outputs, state] =
      run<State>(cell, stacked(inputs),
                 {options.sequence_length, options.initial_state, options.dtype, true, options.scope}, true);
  const Scope graph = in_graph_of(outputs);
  return {unstack(outputs), state};
}

template <class State>
BidirectionalRNNResult<State> static_bidirectional_rnn(
    const BasicCell<State>& cell_fw, const BasicCell<State>& cell_bw, const Flat& inputs,
    const std::type_identity_t<BidirectionalRNNOptions<State>>& options) {
  const Tensor steps = stacked(inputs);
  const Scope graph = in_graph_of(steps);
  const Scope scope = variable_scope(options.scope);
  const auto [forward, state_fw] =
      run<State>(cell_fw, steps, {options.sequence_length, options.initial_state_fw, options.dtype, true, "fw"}, true);
  const auto [backward, state_bw] = run<State>(
      cell_bw, steps, {options.sequence_length, options.initial_state_bw, options.dtype, true, "bw"}, true, true);
  return {unstack(concat({forward, reverse(backward, 0)}, -1)), state_fw, state_bw};
}

template std::pair<Tensor, Tensor> dynamic_rnn(const BasicCell<Tensor>&, const Tensor&,
                                               const DynamicRNNOptions<Tensor>&);
template std::pair<Tensor, LSTMStateTuple> dynamic_rnn(const BasicCell<LSTMStateTuple>&, const Tensor&,
                                                       const DynamicRNNOptions<LSTMStateTuple>&);
template std::pair<Flat, Tensor> static_rnn(const BasicCell<Tensor>&, const Flat&, const StaticRNNOptions<Tensor>&);
template std::pair<Flat, LSTMStateTuple> static_rnn(const BasicCell<LSTMStateTuple>&, const Flat&,
                                                    const StaticRNNOptions<LSTMStateTuple>&);
template BidirectionalRNNResult<Tensor> static_bidirectional_rnn(const BasicCell<Tensor>&, const BasicCell<Tensor>&,
                                                                 const Flat&, const BidirectionalRNNOptions<Tensor>&);
template BidirectionalRNNResult<LSTMStateTuple> static_bidirectional_rnn(
    const BasicCell<LSTMStateTuple>&, const BasicCell<LSTMStateTuple>&, const Flat&,
    const BidirectionalRNNOptions<LSTMStateTuple>&);

}  // namespace tfcpp::v1::nn
