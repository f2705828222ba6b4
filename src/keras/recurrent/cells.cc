// The built-in cells, and their layers.
#include "keras/recurrent/families.h"
#include "keras/recurrent/sequences.h"
#include "keras/support/checks.h"
#include "tfcpp/keras/layers/recurrent.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::keras {
namespace layers {
namespace {

using Flat = std::vector<Tensor>;

/// An LSTM's bias with ones for the forget gate, so that it starts by remembering.
class UnitForgetBias : public Initializer {
 public:
  explicit UnitForgetBias(const Handle<Initializer>& others) : others_(others) {}

 private:
  Tensor call(const Shape& shape, DType dtype) const override {
    const std::int64_t units = shape[0] / 4;
    return concat({others_(Shape{units}, dtype), ones({units}, {.dtype = dtype}), others_(Shape{2 * units}, dtype)}, 0);
  }

  Handle<Initializer> others_;
};

void require_rate(double rate, const char* what) {
  if (rate >= 0 && rate < 1) return;
  throw InvalidArgumentError("Expected ", what, " to be at least 0 and less than 1, got ", rate);
}

}  // namespace

KernelCell::KernelCell(const LayerSetup& setup, Form form, LSTMCellOptions options)
    : RNNCell(setup), form_(std::move(form)), options_(std::move(options)) {
  require_positive(form_.units, form_.window.empty() ? "units" : "filters");
  require_rate(options_.dropout, "dropout");
  require_rate(options_.recurrent_dropout, "recurrent_dropout");
  // Seeds are drawn in Python's order, which differs between its cells.
  if (form_.gates == 1 || !form_.window.empty()) seeds_.emplace(options_.seed);
  for (auto* initializer : {&options_.kernel_initializer, &options_.recurrent_initializer, &options_.bias_initializer})
    *initializer = initializer->resolve();
  if (!seeds_) seeds_.emplace(options_.seed);
  if (form_.gates == 4 && options_.unit_forget_bias)
    options_.bias_initializer = make<UnitForgetBias>(options_.bias_initializer.resolve());
  if (const auto& layer = options_.activation.layer()) register_layer("activation", *layer);
  if (const auto& layer = options_.recurrent_activation.layer()) register_layer("recurrent_activation", *layer);
}

const Variable& KernelCell::kernel() const {
  if (weights_.empty()) throw FailedPreconditionError("Cell '", name(), "' has no kernels until it is built");
  return weights_[0];
}

const Variable& KernelCell::recurrent_kernel() const {
  kernel();
  return weights_[1];
}

const Variable& KernelCell::bias() const {
  if (weights_.size() < 3) throw FailedPreconditionError("Cell '", name(), "' is not built, or uses no bias");
  return weights_[2];
}

std::vector<Shape> KernelCell::state_size() const { return std::vector<Shape>(form_.states, Shape{units()}); }

void KernelCell::build(const Shape& input_shape) {
  const int rank = static_cast<int>(form_.window.size()) + 2;
  step_shape_ = trailing(input_shape);
  if (input_shape.rank() != rank || !step_shape_.is_fully_defined()) {
    throw InvalidArgumentError("expected each step of a sample to have ", rank - 1, " axes of known size, got ",
                               step_shape_);
  }
  const std::int64_t width = form_.gates * units();
  const auto kernel_shape = [&](std::int64_t channels) {
    Dims dims = form_.window;
    dims.push_back(channels);
    dims.push_back(width);
    return Shape(dims);
  };
  const LSTMCellOptions& o = options_;
  std::vector weights{
      add_weight(kernel_shape(input_shape[channel_axis()]),
                 {o.kernel_initializer, invalid, true, o.kernel_regularizer, o.kernel_constraint, "kernel"}),
      add_weight(kernel_shape(units()), {o.recurrent_initializer, invalid, true, o.recurrent_regularizer,
                                         o.recurrent_constraint, "recurrent_kernel"})};
  if (o.use_bias) {
    weights.push_back(add_weight(form_.two_biases ? Shape{2, width} : Shape{width},
                                 {o.bias_initializer, invalid, true, o.bias_regularizer, o.bias_constraint, "bias"}));
  }
  weights_ = weights;
}

RNNStep KernelCell::step(const Tensor& inputs, const Flat& states, const CallOptions& options) {
  return take_step(prepare(states, options.training), inputs, states);
}

Tensor KernelCell::multiply(const Tensor& x, const Tensor& kernel, bool /*recurrent*/) const {
  return matmul(x, kernel);
}

Flat KernelCell::draw_masks(const Tensor& batch, const Shape& sample, double rate) const {
  if (rate == 0) return {};
  const Tensor kept = ones({size_of_axis(batch, 0), Sizes(sample).tensor()}, {.dtype = compute_dtype()});
  kept.set_shape(with_leading(batch.shape()[0], sample));
  // As in Python, the gates share a mask unless there is recurrent dropout or a convolution.
  Flat masks(options_.recurrent_dropout > 0 || !form_.window.empty() ? form_.gates : 1);
  for (Tensor& mask : masks) mask = nn::stateless_dropout(kept, rate, seeds_.value().next());
  return masks;
}

/// Each mask is for an equal share of the columns. The product of all steps at once is one product.
KernelCell::Product KernelCell::masked_product(const Tensor& kernel, const Flat& masks, bool recurrent) const {
  const Flat kernels = masks.size() > 1 ? split(kernel, masks.size(), {.axis = -1}) : Flat{kernel};
  return [this, kernels, masks, recurrent](const Tensor& x) {
    const bool has_time = x.rank() > step_shape_.rank() + 1;
    Flat parts(kernels.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Tensor kept = masks.empty() ? x : x * masks[i];
      parts[i] = multiply(has_time ? merge_leading_axes(kept) : kept, kernels[i], recurrent);
    }
    return parts.size() == 1 ? parts[0] : concat(parts, channel_axis());
  };
}

KernelCell::Product KernelCell::input_product(const Tensor& output, bool training) const {
  const Product product =
      masked_product(read(kernel()), draw_masks(output, step_shape_, training ? options_.dropout : 0), false);
  Tensor offsets;
  if (options_.use_bias) offsets = form_.two_biases ? read(bias())[0] : read(bias());
  return [this, product, offsets](const Tensor& inputs) {
    const int leading = inputs.rank() - step_shape_.rank();
    if (leading < 1 || leading > 2 || !trailing(inputs.shape(), leading).is_compatible_with(step_shape_)) {
      throw InvalidArgumentError("expected each step of a sample to have shape ", step_shape_,
                                 ", as it was built for, got ", trailing(inputs.shape(), std::clamp(leading, 1, 2)));
    }
    Tensor sum = product(cast(inputs, compute_dtype()));
    if (offsets.defined()) sum = nn::bias_add(sum, offsets, {.data_format = form_.channels_first ? "NCHW" : "NHWC"});
    return leading == 2 ? split_leading_axis(sum, inputs) : sum;
  };
}

std::vector<KernelCell::Product> KernelCell::recurrent_products(const Tensor& output, bool training,
                                                                const std::vector<int>& gates) const {
  const Flat masks = draw_masks(output, state_size()[0], training ? options_.recurrent_dropout : 0);
  const Tensor all = read(recurrent_kernel());
  std::vector<Product> products;
  for (int first = 0; const int count : gates) {
    const int end = first + count;
    const Tensor part = count == form_.gates ? all : all(ellipsis, slice(first * units(), end * units()));
    products.push_back(
        masked_product(part, masks.empty() ? masks : Flat(masks.begin() + first, masks.begin() + end), true));
    first = end;
  }
  return products;
}

LSTMCell::LSTMCell(std::int64_t units, const LSTMCellOptions& options)
    : KernelCell(layer_setup(options, "units", units), {.units = units, .gates = 4, .states = 2}, options) {}

Recurrence LSTMCell::prepare(const Flat& initial_states, Training training) {
  const Product project = input_product(initial_states.at(0), training);
  const Product recur = recurrent_products(initial_states[0], training, {4})[0];
  const auto step = [this, recur](const Tensor& projected, const Flat& states) {
    const ActivationFunction& gate = options().recurrent_activation;
    const Flat z = split(projected + recur(states[0]), 4, {.axis = channel_axis()});
    const Tensor kept = gate(z[1]) * states[1];
    const Tensor memory = kept + gate(z[0]) * options().activation(z[2]);
    const Tensor output = gate(z[3]) * options().activation(memory);
    return RNNStep{output, {output, memory}};
  };
  return {step, project, 0};
}

GRUCell::GRUCell(std::int64_t units, const GRUCellOptions& options)
    : KernelCell(layer_setup(options, "units", units), {.units = units, .gates = 3, .two_biases = options.reset_after},
                 options_from<LSTMCellOptions>(options)),
      reset_after_(options.reset_after) {}

Recurrence GRUCell::prepare(const Flat& initial_states, Training training) {
  const Product project = input_product(initial_states.at(0), training);
  const auto recur = recurrent_products(initial_states[0], training, reset_after_ ? std::vector{3} : std::vector{2, 1});
  const Tensor offsets = reset_after_ && options().use_bias ? read(bias())[1] : Tensor();
  const auto step = [this, recur, offsets](const Tensor& projected, const Flat& states) {
    const Tensor product = recur[0](states[0]);
    const Flat x = split(projected, 3, {.axis = 1});
    const Flat h =
        split(offsets.defined() ? nn::bias_add(product, offsets) : product, reset_after_ ? 3 : 2, {.axis = 1});
    const Tensor update = options().recurrent_activation(x[0] + h[0]);
    const Tensor reset = options().recurrent_activation(x[1] + h[1]);
    const Tensor candidate = options().activation(x[2] + (reset_after_ ? reset * h[2] : recur[1](reset * states[0])));
    const Tensor output = update * states[0] + (1 - update) * candidate;
    return RNNStep{output, {output}};
  };
  return {step, project, 0};
}

SimpleRNNCell::SimpleRNNCell(std::int64_t units, const SimpleRNNCellOptions& options)
    : KernelCell(layer_setup(options, "units", units), {.units = units}, options_from<LSTMCellOptions>(options)) {}

Recurrence SimpleRNNCell::prepare(const Flat& initial_states, Training training) {
  const Product project = input_product(initial_states.at(0), training);
  const Product recur = recurrent_products(initial_states[0], training, {1})[0];
  const auto step = [this, recur](const Tensor& projected, const Flat& states) {
    const Tensor output = options().activation(projected + recur(states[0]));
    return RNNStep{output, {output}};
  };
  return {step, project, 0};
}

LSTM::LSTM(std::int64_t units, const LSTMOptions& options)
    : RNN(layer_setup(options, "units", units), lstm_cell(units, cell_options<LSTMCellOptions>(options, "lstm_cell")),
          options_from<RNNOptions>(options)) {
  set_input_spec(InputSpec{.ndim = 3});
}

GRU::GRU(std::int64_t units, const GRUOptions& options)
    : RNN(layer_setup(options, "units", units), gru_cell(units, cell_options<GRUCellOptions>(options, "gru_cell")),
          options_from<RNNOptions>(options)) {
  set_input_spec(InputSpec{.ndim = 3});
}

SimpleRNN::SimpleRNN(std::int64_t units, const SimpleRNNOptions& options)
    : RNN(layer_setup(options, "units", units),
          simple_rnn_cell(units, cell_options<SimpleRNNCellOptions>(options, "simple_rnn_cell")),
          options_from<RNNOptions>(options)) {
  set_input_spec(InputSpec{.ndim = 3});
}

Handle<LSTMCell> lstm_cell(std::int64_t units, const LSTMCellOptions& options) {
  return make<LSTMCell>(units, options);
}
Handle<GRUCell> gru_cell(std::int64_t units, const GRUCellOptions& options) { return make<GRUCell>(units, options); }
Handle<SimpleRNNCell> simple_rnn_cell(std::int64_t units, const SimpleRNNCellOptions& options) {
  return make<SimpleRNNCell>(units, options);
}
Handle<LSTM> lstm(std::int64_t units, const LSTMOptions& options) { return make<LSTM>(units, options); }
Handle<GRU> gru(std::int64_t units, const GRUOptions& options) { return make<GRU>(units, options); }
Handle<SimpleRNN> simple_rnn(std::int64_t units, const SimpleRNNOptions& options) {
  return make<SimpleRNN>(units, options);
}

}  // namespace layers

ClassList built_in_cell_classes() {
  using namespace layers;
  return {builtin<lstm_cell>("units"), builtin<gru_cell>("units"), builtin<simple_rnn_cell>("units"),
          builtin<lstm>("units"),      builtin<gru>("units"),      builtin<simple_rnn>("units")};
}

}  // namespace tfcpp::keras
