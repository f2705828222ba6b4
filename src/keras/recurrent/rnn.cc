// Running any cell over sequences, in one direction or both.
#include "tfcpp/keras/layers/rnn.h"

#include "keras/recurrent/families.h"
#include "keras/recurrent/sequences.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::keras {

RNNStep take_step(const Recurrence& recurrence, const Tensor& inputs, const std::vector<Tensor>& states) {
  return recurrence.step(recurrence.project ? recurrence.project(inputs) : inputs, states);
}

namespace layers {
namespace {

using Flat = std::vector<Tensor>;

template <class T>
std::vector<T> joined(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Flat after_first(const Tensors& tensors) { return {tensors.begin() + 1, tensors.end()}; }

/// The states that `cell` starts from for `inputs`: those `given`, or else its own.
Flat starting_states(const RNNCell& cell, const Tensor& inputs, const Flat& given) {
  Flat states = given.empty() ? cell.get_initial_state(size_of_axis(inputs, 0)) : given;
  const std::vector<Shape> sizes = cell.state_size();
  if (states.size() != sizes.size())
    throw InvalidArgumentError("expected ", sizes.size(), " state(s), got ", states.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Shape expected = with_leading(inputs.shape()[0], sizes[i]);
    if (!states[i].shape().is_compatible_with(expected))
      throw InvalidArgumentError("expected state ", i, " to have shape ", expected, ", got ", states[i].shape());
    if (is_floating(states[i].dtype())) states[i] = cast(states[i], cell.compute_dtype());
    if (expected.merge_with(states[i].shape()) != states[i].shape()) states[i] = ensure_shape(states[i], expected);
  }
  return states;
}

const Tensor& only_sequences(const Tensors& inputs) {
  if (inputs.size() != 1)
    throw InvalidArgumentError("expected one input, got ", inputs.size(), ". Give states as `initial_state`");
  check_steps(inputs[0], mask_of(inputs[0]));
  return inputs[0];
}

Handle<RNN> copy_of(const RNN& layer, const std::string& prefix, bool backwards) {
  Config saved = serialize(layer);
  Config config = saved.take("config");
  config.set("name", layer.name().starts_with(prefix) ? layer.name() : prefix + layer.name());
  if (backwards) config.set("go_backwards", true);
  saved.set("config", config);
  return deserialize<RNN>(saved);
}

Tensor merged(MergeMode mode, const Tensor& a, const Tensor& b) {
  if (mode == MergeMode::concat) return concat({a, b}, -1);
  if (mode == MergeMode::mul) return a * b;
  return mode == MergeMode::sum ? a + b : (a + b) / 2;
}

}  // namespace

Flat RNNCell::get_initial_state(const Operand& batch_size) const {
  Flat states;
  for (const Shape& size : state_size()) {
    states.push_back(zeros({batch_size.to_tensor(), Sizes(size).tensor()}, {.dtype = compute_dtype()}));
    states.back().set_shape(with_leading(-1, size));
  }
  return states;
}

Recurrence RNNCell::prepare(const Flat& /*initial_states*/, Training training) {
  return {[this, training](const Tensor& inputs, const Flat& states) {
    const Tensors results = call_all(joined({inputs}, states), {.training = training});
    return RNNStep{results[0], after_first(results)};
  }};
}

void RNNCell::build_list(const std::vector<Shape>& input_shapes) {
  if (input_shapes.empty() || input_shapes[0].rank() < 2)
    throw InvalidArgumentError("expected inputs with at least 2 axes, for the batch and features");
  build(input_shapes[0]);
}

Tensors RNNCell::call_list(const Tensors& inputs, const CallOptions& options) {
  const Tensor& features = inputs[0];
  const auto [output, states] = step(features, starting_states(*this, features, after_first(inputs)), options);
  return joined({output}, states);
}

StackedRNNCells::StackedRNNCells(const std::vector<Handle<RNNCell>>& cells, const LayerOptions& options)
    : RNNCell(layer_setup(options, "cells", cells)), cells_(cells) {
  if (cells.empty()) throw InvalidArgumentError("StackedRNNCells: expected at least one cell");
  for (const Handle<RNNCell>& cell : cells) append_layer("cells", cell);
}

std::vector<Shape> StackedRNNCells::state_size() const {
  std::vector<Shape> sizes;
  for (const Handle<RNNCell>& cell : cells_) sizes = joined(std::move(sizes), cell->state_size());
  return sizes;
}

Flat StackedRNNCells::get_initial_state(const Operand& batch_size) const {
  Flat states;
  for (const Handle<RNNCell>& cell : cells_) states = joined(std::move(states), cell->get_initial_state(batch_size));
  return states;
}

void StackedRNNCells::build(const Shape& input_shape) {
  TensorSpec spec{input_shape, compute_dtype()};
  for (const Handle<RNNCell>& cell : cells_) spec = cell->compute_output_spec(spec)[0];
}

Recurrence StackedRNNCells::prepare(const Flat& initial_states, Training training) {
  std::vector<std::ptrdiff_t> bounds{0};  // Of each cell's states.
  for (const Handle<RNNCell>& cell : cells_) bounds.push_back(bounds.back() + std::ssize(cell->state_size()));
  if (std::ssize(initial_states) != bounds.back())
    throw InvalidArgumentError("expected ", bounds.back(), " states, got ", initial_states.size());
  const auto states_of = [bounds](std::size_t cell, const Flat& all) {
    return Flat(all.begin() + bounds[cell], all.begin() + bounds[cell + 1]);
  };
  std::vector<Recurrence> parts;
  parts.reserve(cells_.size());
  for (const Handle<RNNCell>& cell : cells_)
    parts.push_back(cell->prepare(states_of(parts.size(), initial_states), training));

  Recurrence whole{{}, std::exchange(parts[0].project, nullptr), parts.back().output_state};
  if (whole.output_state) *whole.output_state += bounds[cells_.size() - 1];
  whole.step = [parts, states_of](const Tensor& inputs, const Flat& states) {
    RNNStep result{inputs, {}};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const RNNStep next = take_step(parts[i], result.output, states_of(i, states));
      result = {next.output, joined(result.states, next.states)};
    }
    return result;
  };
  return whole;
}

RNNStep StackedRNNCells::step(const Tensor& inputs, const Flat& states, const CallOptions& options) {
  return take_step(prepare(states, options.training), inputs, states);
}

RNN::RNN(const Handle<RNNCell>& cell, const RNNOptions& options)
    : RNN(layer_setup(options, "cell", cell), cell, options) {}

RNN::RNN(const LayerSetup& setup, const Handle<RNNCell>& cell, RNNOptions options)
    : Layer(setup), cell_(register_layer("cell", cell)), options_(std::move(options)) {
  accept_call_option("initial_state");
}

Config RNN::get_config() const {
  Config config = Layer::get_config();
  config.set("zero_output_for_mask", options_.zero_output_for_mask);  // Bidirectional changes it.
  return config;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the layer computes.
void RNN::reset_state() {
  for (const Variable& state : states_) state.assign(zeros(state.shape(), {.dtype = state.dtype()}));
}

Flat RNN::carried_states(const Tensor& sequences) {
  const std::int64_t batch = sequences.shape()[0];
  const std::scoped_lock lock(states_mutex_);
  if (states_.empty()) {
    if (batch < 0) throw InvalidArgumentError("a stateful layer needs a fixed batch size. Give it in keras::input");
    const Scope eager = init_scope();
    for (const Tensor& state : cell_->get_initial_state(constant(batch, {.dtype = int32}))) {
      states_.emplace_back(is_floating(state.dtype()) ? cast(state, dtype()) : state,
                           VariableOptions{.trainable = false, .name = "rnn_state"});
    }
  } else if (batch >= 0 && batch != states_[0].shape()[0]) {
    throw InvalidArgumentError("expected a batch of ", states_[0].shape()[0], ", as its states have, got ", batch);
  }
  return {states_.begin(), states_.end()};
}

Tensors RNN::call_list(const Tensors& inputs, const CallOptions& options) {
  Tensor sequences = only_sequences(inputs);
  if (!cell_->built()) {
    const Scope eager = init_scope();
    const Shape step = with_leading(sequences.shape()[0], trailing(sequences.shape(), 2));
    cell_->compute_output_spec(TensorSpec{step, sequences.dtype()});
  }
  const Flat carried = options_.stateful ? carried_states(sequences) : Flat();
  if (!carried.empty() && sequences.shape()[0] < 0)
    sequences = ensure_shape(sequences, sequences.shape().with_dim(0, carried[0].shape()[0]));
  const Flat initial =
      starting_states(*cell_, sequences, options.initial_state.empty() ? carried : options.initial_state.items());

  const auto [last_output, outputs, states] =
      backend::rnn(cell_->prepare(initial, options.training), sequences, initial,
                   {.go_backwards = options_.go_backwards,
                    .mask = mask_of(inputs[0]),
                    .unroll = options_.unroll,
                    .zero_output_for_mask = options_.zero_output_for_mask,
                    .return_all_outputs = options_.return_sequences});
  for (std::size_t i = 0; i < carried.size(); ++i) states_[i].assign(cast(states[i], states_[i].dtype()));
  const Tensor& output = options_.return_sequences ? outputs : last_output;
  const Tensors results = options_.return_state ? Tensors(joined({output}, states)) : Tensors(output);
  return results.map([&](const Tensor& result) { return cast(result, compute_dtype()); });
}

Flat RNN::compute_mask(const Tensors& inputs) const {
  return options_.return_sequences ? Flat{mask_of(inputs[0])} : Flat();
}

Bidirectional::Bidirectional(const Handle<RNN>& layer, const BidirectionalOptions& options)
    : Layer(layer_setup(options)),
      merge_mode_(options.merge_mode),
      forward_(register_layer("forward_layer", copy_of(*layer, "forward_", false))),
      backward_(register_layer("backward_layer",
                               options.backward_layer ? *options.backward_layer : copy_of(*layer, "backward_", true))) {
  RNNOptions& forward = forward_->options_;
  RNNOptions& backward = backward_->options_;
  if (forward.go_backwards == backward.go_backwards)
    throw InvalidArgumentError("Bidirectional: expected go_backwards to be set on exactly one of the two layers");
  if (forward.stateful != backward.stateful || forward.return_sequences != backward.return_sequences ||
      forward.return_state != backward.return_state) {
    throw InvalidArgumentError(
        "Bidirectional: expected the two layers to agree on stateful, return_sequences and return_state");
  }
  // A repeated output would be from before a masked step in one direction, and from after it in the other.
  forward.zero_output_for_mask = backward.zero_output_for_mask = forward.return_sequences;
  accept_call_option("initial_state");
}

Config Bidirectional::get_config() const {
  Config config = Layer::get_config();
  config.set("layer", serialize(*forward_));
  config.set("backward_layer", serialize(*backward_));
  return config;
}

std::vector<Variable> Bidirectional::states() const { return joined(forward_->states(), backward_->states()); }

void Bidirectional::reset_state() {
  if (!forward_->options_.stateful) throw FailedPreconditionError("Layer '", name(), "' is not stateful");
  forward_->reset_state();
  backward_->reset_state();
}

Tensors Bidirectional::call_list(const Tensors& inputs, const CallOptions& options) {
  const Flat& initial = options.initial_state.items();
  if (initial.size() % 2 != 0)
    throw InvalidArgumentError("expected as many initial states for each direction, got ", initial.size(), " in all");
  const auto middle = initial.begin() + std::ssize(initial) / 2;
  const Tensors forward = forward_->call_all(inputs, {.initial_state = Flat(initial.begin(), middle)});
  const Tensors backward = backward_->call_all(inputs, {.initial_state = Flat(middle, initial.end())});

  const Tensor first = cast(forward[0], compute_dtype());
  const Tensor second =
      cast(forward_->options_.return_sequences ? reverse(backward[0], 1) : backward[0], compute_dtype());
  const Flat outputs = merge_mode_ ? Flat{merged(*merge_mode_, first, second)} : Flat{first, second};
  const Flat results = joined(joined(outputs, after_first(forward)), after_first(backward));
  return results.size() == 1 ? Tensors(results[0]) : Tensors(results);
}

Flat Bidirectional::compute_mask(const Tensors& inputs) const {
  return forward_->options_.return_sequences ? Flat(merge_mode_ ? 1 : 2, mask_of(inputs[0])) : Flat();
}

Handle<StackedRNNCells> stacked_rnn_cells(const std::vector<Handle<RNNCell>>& cells, const LayerOptions& options) {
  return make<StackedRNNCells>(cells, options);
}
Handle<RNN> rnn(const Handle<RNNCell>& cell, const RNNOptions& options) { return make<RNN>(cell, options); }
Handle<RNN> rnn(const std::vector<Handle<RNNCell>>& cells, const RNNOptions& options) {
  return rnn(stacked_rnn_cells(cells), options);
}
Handle<Bidirectional> bidirectional(const Handle<RNN>& layer, const BidirectionalOptions& options) {
  return make<Bidirectional>(layer, options);
}

}  // namespace layers

ClassList recurrent_classes() {
  using namespace layers;
  constexpr Handle<RNN> (*of_one_cell)(const Handle<RNNCell>&, const RNNOptions&) = rnn;
  return joined(joined(built_in_cell_classes(), conv_lstm_classes()),
                {builtin<of_one_cell>("cell"), builtin<stacked_rnn_cells>("cells"), builtin<bidirectional>("layer")});
}

}  // namespace tfcpp::keras
