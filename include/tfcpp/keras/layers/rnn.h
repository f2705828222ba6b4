#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/keras/layer.h"
#include "tfcpp/keras/recurrence.h"

/// Running any cell over sequences. The built-in cells are in recurrent.h.
namespace tfcpp::keras::layers {

/// One step of a recurrent layer. Derive from it, and override `state_size`, `build` and `step`.
/// `call_all({inputs, states...})` returns the output and then the new states. Without states it takes the initial
/// ones.
class RNNCell : public Layer {
 public:
  using Layer::Layer;

  /// The shape of each state, without the batch.
  virtual std::vector<Shape> state_size() const = 0;
  /// Zeros, unless overridden.
  virtual std::vector<Tensor> get_initial_state(const Operand& batch_size) const;
  /// Called on a built cell before each batch of sequences. Override it to do something once for all steps, such as
  /// drawing a dropout mask.
  virtual Recurrence prepare(const std::vector<Tensor>& initial_states, Training training);

 protected:
  virtual RNNStep step(const Tensor& inputs, const std::vector<Tensor>& states, const CallOptions& options) = 0;

  void build_list(const std::vector<Shape>& input_shapes) final;
  Tensors call_list(const Tensors& inputs, const CallOptions& options) final;
};

/// Cells that each take the output of the one before. Its states are all of theirs, in one flat list.
class StackedRNNCells : public RNNCell {
 public:
  explicit StackedRNNCells(const std::vector<Handle<RNNCell>>& cells, const LayerOptions& options = {});

  const std::vector<Handle<RNNCell>>& cells() const { return cells_; }
  std::vector<Shape> state_size() const override;
  std::vector<Tensor> get_initial_state(const Operand& batch_size) const override;
  Recurrence prepare(const std::vector<Tensor>& initial_states, Training training) override;

 protected:
  void build(const Shape& input_shape) override;
  RNNStep step(const Tensor& inputs, const std::vector<Tensor>& states, const CallOptions& options) override;

 private:
  std::vector<Handle<RNNCell>> cells_;
};
Handle<StackedRNNCells> stacked_rnn_cells(const std::vector<Handle<RNNCell>>& cells, const LayerOptions& options = {});

struct RNNOptions {
  bool return_sequences = false;
  /// The last states then follow the output, in the result of `call_all`.
  bool return_state = false;
  bool go_backwards = false;
  /// Each call starts from the states that the one before ended with. They are not weights, and are not saved.
  bool stateful = false;
  bool unroll = false;
  bool zero_output_for_mask = false;
  OptionalRegularizer activity_regularizer{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Takes inputs of shape (batch, time, ...), and the call option `initial_state`.
class RNN : public Layer {
 public:
  explicit RNN(const Handle<RNNCell>& cell, const RNNOptions& options = {});

  const Handle<RNNCell>& cell() const { return cell_; }
  /// Empty unless it is stateful and built.
  const std::vector<Variable>& states() const { return states_; }
  /// Sets them to zero.
  void reset_state();
  void reset_states() { reset_state(); }
  Config get_config() const override;

 protected:
  RNN(const LayerSetup& setup, const Handle<RNNCell>& cell, RNNOptions options);

  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  std::vector<Tensor> compute_mask(const Tensors& inputs) const override;

 private:
  friend class Bidirectional;
  std::vector<Tensor> carried_states(const Tensor& sequences);

  Handle<RNNCell> cell_;
  RNNOptions options_;
  std::mutex states_mutex_;
  std::vector<Variable> states_;
};
Handle<RNN> rnn(const Handle<RNNCell>& cell, const RNNOptions& options = {});
/// Stacks the cells.
Handle<RNN> rnn(const std::vector<Handle<RNNCell>>& cells, const RNNOptions& options = {});

struct MergeModeSet {
  enum Value : std::uint8_t { sum, mul, concat, ave };
  static constexpr std::array<std::string_view, 4> names{"sum", "mul", "concat", "ave"};
  static constexpr std::string_view what = "merge_mode";
};
using MergeMode = Choice<MergeModeSet>;

struct BidirectionalOptions {
  /// With `std::nullopt` there are two outputs.
  std::optional<MergeMode> merge_mode = MergeMode::concat;
  /// Unset, it is a copy of the layer that goes backwards.
  std::optional<Handle<RNN>> backward_layer{};
  OptionalRegularizer activity_regularizer{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Runs a recurrent layer both ways. States, given or returned, are the forward layer's and then the backward layer's.
/// As in Python, `layer` is copied through its config, so a cell of your own needs `register_class`.
class Bidirectional : public Layer {
 public:
  explicit Bidirectional(const Handle<RNN>& layer, const BidirectionalOptions& options = {});

  const Handle<RNN>& forward_layer() const { return forward_; }
  const Handle<RNN>& backward_layer() const { return backward_; }
  std::vector<Variable> states() const;
  void reset_state();
  void reset_states() { reset_state(); }
  Config get_config() const override;

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  std::vector<Tensor> compute_mask(const Tensors& inputs) const override;

 private:
  std::optional<MergeMode> merge_mode_;
  Handle<RNN> forward_;
  Handle<RNN> backward_;
};
Handle<Bidirectional> bidirectional(const Handle<RNN>& layer, const BidirectionalOptions& options = {});

}  // namespace tfcpp::keras::layers
