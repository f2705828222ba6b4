#include "tfcpp/keras/layers/conv_lstm.h"

#include "keras/layers/convolve.h"
#include "keras/recurrent/families.h"
#include "tfcpp/keras/layers/recurrent.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace layers {
namespace {

class ConvLSTMCell : public LSTMCell {
 public:
  ConvLSTMCell(std::int64_t filters, const Window& window, bool channels_first, const LSTMCellOptions& options)
      : LSTMCell(LayerSetup({options.trainable, options.dtype, options.name}, {}, {}),
                 {filters, 4, 2, false, Dims(window.size.begin(), window.size.end()), channels_first}, options),
        window_(window),
        channels_first_(channels_first) {}

  std::vector<Shape> state_size() const override {
    if (step_shape().rank() < 1) throw FailedPreconditionError("Cell '", name(), "' has no states until it is built");
    Shape state = step_shape().with_dim(channels_first_ ? 0 : window_.rank(), units());
    for (int i = 0; i < window_.rank(); ++i) {
      const int axis = channels_first_ ? i + 1 : i;
      const std::int64_t positions = state[axis] - (window_.padding == Padding::same ? 0 : window_.span(i) - 1);
      if (positions < 1) {
        throw InvalidArgumentError("expected spatial axis ", i, " to be as long as the kernel's ", window_.span(i),
                                   ", got ", state[axis], ". Use padding \"same\" or a smaller kernel");
      }
      state = state.with_dim(axis, (positions + window_.strides[i] - 1) / window_.strides[i]);
    }
    return {state, state};
  }

 private:
  Tensor multiply(const Tensor& x, const Tensor& kernel, bool recurrent) const override {
    const nn::DataFormat format = channels_first_ ? nn::DataFormat::channels_first : nn::DataFormat::channels_last;
    if (recurrent) return nn::convolution(x, kernel, {.padding = Padding::same, .data_format = format});
    return nn::convolution(x, kernel, {window_.strides, window_.padding, format, window_.dilation_rate});
  }

  Window window_;
  bool channels_first_;
};

}  // namespace

ConvLSTM::ConvLSTM(int rank, std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options)
    : RNN(layer_setup(options, "filters", filters, "kernel_size", kernel_size),
          make<ConvLSTMCell>(filters,
                             make_window(rank, kernel_size, options.strides, options.padding, options.dilation_rate),
                             options.data_format == ChannelOrder::channels_first,
                             cell_options<LSTMCellOptions>(options, "conv_lstm_cell")),
          options_from<RNNOptions>(options)) {
  set_input_spec(InputSpec{.ndim = rank + 3});
}

Handle<ConvLSTM1D> conv_lstm1d(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options) {
  return make<ConvLSTM1D>(filters, kernel_size, options);
}
Handle<ConvLSTM2D> conv_lstm2d(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options) {
  return make<ConvLSTM2D>(filters, kernel_size, options);
}
Handle<ConvLSTM3D> conv_lstm3d(std::int64_t filters, const Extents& kernel_size, const ConvLSTMOptions& options) {
  return make<ConvLSTM3D>(filters, kernel_size, options);
}

}  // namespace layers

ClassList conv_lstm_classes() {
  return {builtin<layers::conv_lstm1d>("filters", "kernel_size"),
          builtin<layers::conv_lstm2d>("filters", "kernel_size"),
          builtin<layers::conv_lstm3d>("filters", "kernel_size")};
}

}  // namespace tfcpp::keras
