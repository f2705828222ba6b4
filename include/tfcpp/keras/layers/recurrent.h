#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/layers/rnn.h"

/// The built-in cells, and a layer for each. The layers' own options are described at `RNNOptions`.
namespace tfcpp::keras::layers {

struct LSTMCellOptions {
  ActivationFunction activation = "tanh";
  ActivationFunction recurrent_activation = "sigmoid";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> recurrent_initializer = "orthogonal";
  Identifier<Initializer> bias_initializer = "zeros";
  bool unit_forget_bias = true;
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer recurrent_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint recurrent_constraint{};
  OptionalConstraint bias_constraint{};
  double dropout = 0;
  double recurrent_dropout = 0;
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};

/// The base of cells that apply a kernel to the inputs and another to their last output, which is their first state.
/// Each kernel has the columns of all gates side by side.
class KernelCell : public RNNCell {
 public:
  std::int64_t units() const { return form_.units; }
  /// Each throws if the cell is not built, or has none.
  const Variable& kernel() const;
  const Variable& recurrent_kernel() const;
  const Variable& bias() const;
  std::vector<Shape> state_size() const override;

 protected:
  using Product = std::function<Tensor(const Tensor&)>;
  struct Form {
    std::int64_t units;
    int gates = 1;
    int states = 1;
    /// Whether the recurrent kernel has a bias too, as a second row.
    bool two_biases = false;
    /// The sizes of a convolution's window. The kernels are matrices without it.
    Dims window{};
    bool channels_first = false;
  };
  /// An LSTM's options include those of every other cell.
  KernelCell(const LayerSetup& setup, Form form, LSTMCellOptions options);

  void build(const Shape& input_shape) override;
  RNNStep step(const Tensor& inputs, const std::vector<Tensor>& states, const CallOptions& options) override;
  virtual Tensor multiply(const Tensor& x, const Tensor& kernel, bool recurrent) const;

  // For `prepare`, in this order. Each draws its dropout masks, for the batch of `output`.
  /// With the bias.
  Product input_product(const Tensor& output, bool training) const;
  /// One for each run of so many `gates`. They are without the bias.
  std::vector<Product> recurrent_products(const Tensor& output, bool training, const std::vector<int>& gates) const;

  const LSTMCellOptions& options() const { return options_; }
  int channel_axis() const { return form_.channels_first || form_.window.empty() ? 1 : -1; }
  /// Of one sample's step, once it is built.
  const Shape& step_shape() const { return step_shape_; }

 private:
  std::vector<Tensor> draw_masks(const Tensor& batch, const Shape& sample, double rate) const;
  Product masked_product(const Tensor& kernel, const std::vector<Tensor>& masks, bool recurrent) const;

  Form form_;
  LSTMCellOptions options_;
  Shape step_shape_;
  std::optional<SeedGenerator> seeds_;
  std::vector<Variable> weights_;
};

/// Its states are the output and the memory. Its gates are input, forget, candidate and output.
class LSTMCell : public KernelCell {
 public:
  explicit LSTMCell(std::int64_t units, const LSTMCellOptions& options = {});
  Recurrence prepare(const std::vector<Tensor>& initial_states, Training training) override;

 protected:
  using KernelCell::KernelCell;
};
Handle<LSTMCell> lstm_cell(std::int64_t units, const LSTMCellOptions& options = {});

struct LSTMOptions {
  ActivationFunction activation = "tanh";
  ActivationFunction recurrent_activation = "sigmoid";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> recurrent_initializer = "orthogonal";
  Identifier<Initializer> bias_initializer = "zeros";
  bool unit_forget_bias = true;
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer recurrent_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint recurrent_constraint{};
  OptionalConstraint bias_constraint{};
  double dropout = 0;
  double recurrent_dropout = 0;
  Seed seed{};
  bool return_sequences = false;
  bool return_state = false;
  bool go_backwards = false;
  bool stateful = false;
  bool unroll = false;
  bool zero_output_for_mask = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
struct LSTM : RNN {
  explicit LSTM(std::int64_t units, const LSTMOptions& options = {});
};
Handle<LSTM> lstm(std::int64_t units, const LSTMOptions& options = {});

struct GRUCellOptions {
  ActivationFunction activation = "tanh";
  ActivationFunction recurrent_activation = "sigmoid";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> recurrent_initializer = "orthogonal";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer recurrent_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint recurrent_constraint{};
  OptionalConstraint bias_constraint{};
  double dropout = 0;
  double recurrent_dropout = 0;
  bool reset_after = true;
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Its gates are update, reset and candidate.
class GRUCell : public KernelCell {
 public:
  explicit GRUCell(std::int64_t units, const GRUCellOptions& options = {});
  Recurrence prepare(const std::vector<Tensor>& initial_states, Training training) override;

 private:
  bool reset_after_;
};
Handle<GRUCell> gru_cell(std::int64_t units, const GRUCellOptions& options = {});

struct GRUOptions {
  ActivationFunction activation = "tanh";
  ActivationFunction recurrent_activation = "sigmoid";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> recurrent_initializer = "orthogonal";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer recurrent_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint recurrent_constraint{};
  OptionalConstraint bias_constraint{};
  double dropout = 0;
  double recurrent_dropout = 0;
  Seed seed{};
  bool return_sequences = false;
  bool return_state = false;
  bool go_backwards = false;
  bool stateful = false;
  bool unroll = false;
  bool reset_after = true;
  bool zero_output_for_mask = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
struct GRU : RNN {
  explicit GRU(std::int64_t units, const GRUOptions& options = {});
};
Handle<GRU> gru(std::int64_t units, const GRUOptions& options = {});

struct SimpleRNNCellOptions {
  ActivationFunction activation = "tanh";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> recurrent_initializer = "orthogonal";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer recurrent_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint recurrent_constraint{};
  OptionalConstraint bias_constraint{};
  double dropout = 0;
  double recurrent_dropout = 0;
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class SimpleRNNCell : public KernelCell {
 public:
  explicit SimpleRNNCell(std::int64_t units, const SimpleRNNCellOptions& options = {});
  Recurrence prepare(const std::vector<Tensor>& initial_states, Training training) override;
};
Handle<SimpleRNNCell> simple_rnn_cell(std::int64_t units, const SimpleRNNCellOptions& options = {});

struct SimpleRNNOptions {
  ActivationFunction activation = "tanh";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> recurrent_initializer = "orthogonal";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer recurrent_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint recurrent_constraint{};
  OptionalConstraint bias_constraint{};
  double dropout = 0;
  double recurrent_dropout = 0;
  bool return_sequences = false;
  bool return_state = false;
  bool go_backwards = false;
  bool stateful = false;
  bool unroll = false;
  Seed seed{};
  bool zero_output_for_mask = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
struct SimpleRNN : RNN {
  explicit SimpleRNN(std::int64_t units, const SimpleRNNOptions& options = {});
};
Handle<SimpleRNN> simple_rnn(std::int64_t units, const SimpleRNNOptions& options = {});

}  // namespace tfcpp::keras::layers
