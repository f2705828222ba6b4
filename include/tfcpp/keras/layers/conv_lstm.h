#pragma once

#include <cstdint>
#include <string>

#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/layers/rnn.h"

namespace tfcpp::keras::layers {

struct ConvLSTMOptions {
  // These four are for the inputs. The recurrent convolution keeps the size of the states.
  Extents strides = 1;
  Padding padding = Padding::valid;
  ChannelOrder data_format = backend::image_data_format();
  Extents dilation_rate = 1;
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
/// An LSTM whose products are convolutions. The spatial sizes of its inputs must be known.
class ConvLSTM : public RNN {
 protected:
  ConvLSTM(int rank, std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options);
};

struct ConvLSTM1D : ConvLSTM {
  ConvLSTM1D(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options = {})
      : ConvLSTM(1, filters, kernel_size, options) {}
};
Handle<ConvLSTM1D> conv_lstm1d(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options = {});

struct ConvLSTM2D : ConvLSTM {
  ConvLSTM2D(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options = {})
      : ConvLSTM(2, filters, kernel_size, options) {}
};
Handle<ConvLSTM2D> conv_lstm2d(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options = {});

struct ConvLSTM3D : ConvLSTM {
  ConvLSTM3D(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options = {})
      : ConvLSTM(3, filters, kernel_size, options) {}
};
Handle<ConvLSTM3D> conv_lstm3d(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options = {});

}  // namespace tfcpp::keras::layers
