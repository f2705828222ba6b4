#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/recurrence.h"
#include "tfcpp/v1/variable_scope.h"

/// Recurrent networks with TensorFlow 1's variables. `State` is `Tensor` or `LSTMStateTuple`.
namespace tfcpp::v1::nn {
namespace rnn_cell {

struct LSTMStateTuple {
  Tensor c;
  Tensor h;
};

struct BasicRNNCellOptions {
  keras::ActivationFunction activation = "tanh";
  Reuse reuse = false;
  std::string name{};
};
struct BasicLSTMCellOptions {
  double forget_bias = 1;
  keras::ActivationFunction activation = "tanh";
  Reuse reuse = false;
  std::string name{};
};

/// A cell gets its variables on its first use, in the variable scope of that time. Its copies share them.
template <class State>
class BasicCell {
 public:
  std::int64_t output_size() const { return units_; }
  State zero_state(const Operand& batch_size, DType dtype) const;
  /// One step: the output and the next state.
  std::pair<Tensor, State> operator()(const Tensor& inputs, const State& state) const;
  /// The step for inputs like these, of which the last axis counts. Its states are those of `State`, in order.
  keras::Recurrence prepare(const Tensor& inputs) const;

 protected:
  BasicCell(std::int64_t num_units, BasicLSTMCellOptions options);

 private:
  std::int64_t units_;
  BasicLSTMCellOptions options_;
  std::shared_ptr<std::vector<Variable>> variables_;
};

struct BasicRNNCell : BasicCell<Tensor> {
  explicit BasicRNNCell(std::int64_t num_units, const BasicRNNCellOptions& options = {});
};
struct BasicLSTMCell : BasicCell<LSTMStateTuple> {
  explicit BasicLSTMCell(std::int64_t num_units, const BasicLSTMCellOptions& options = {});
};

}  // namespace rnn_cell

template <class State>
struct DynamicRNNOptions {
  /// Past its length, a sequence's outputs are zeros and its state stays as it is.
  Tensor sequence_length{};
  std::optional<State> initial_state{};
  /// That of the state of zeros. Unset, it is the inputs'.
  DType dtype = invalid;
  bool time_major = false;
  std::string scope = "rnn";
};
/// The outputs and the last state.
template <class State>
std::pair<Tensor, State> dynamic_rnn(const rnn_cell::BasicCell<State>& cell, const Tensor& inputs,
                                     const std::type_identity_t<DynamicRNNOptions<State>>& options = {});

template <class State>
struct StaticRNNOptions {
  std::optional<State> initial_state{};
  DType dtype = invalid;
  Tensor sequence_length{};
  std::string scope = "rnn";
};
/// The same without a loop, for a list of steps.
template <class State>
std::pair<std::vector<Tensor>, State> static_rnn(const rnn_cell::BasicCell<State>& cell,
                                                 const std::vector<Tensor>& inputs,
                                                 const std::type_identity_t<StaticRNNOptions<State>>& options = {});

template <class State>
struct BidirectionalRNNOptions {
  std::optional<State> initial_state_fw{};
  std::optional<State> initial_state_bw{};
  DType dtype = invalid;
  Tensor sequence_length{};
  std::string scope = "bidirectional_rnn";
};
template <class State>
struct BidirectionalRNNResult {
  /// Those of the two directions, side by side.
  std::vector<Tensor> outputs;
  State output_state_fw;
  State output_state_bw;
};
template <class State>
BidirectionalRNNResult<State> static_bidirectional_rnn(
    const rnn_cell::BasicCell<State>& cell_fw, const rnn_cell::BasicCell<State>& cell_bw,
    const std::vector<Tensor>& inputs, const std::type_identity_t<BidirectionalRNNOptions<State>>& options = {});

}  // namespace tfcpp::v1::nn
