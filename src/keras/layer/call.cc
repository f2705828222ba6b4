// What happens around a layer's `call`: checks, building, the training flag, masks and the activity penalty.
#include <algorithm>
#include <set>

#include "keras/backend/shared_state.h"
#include "keras/layer/state.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

/// The tensors given to `use_up_mask`. Each masked form of a tensor has an owner of its own.
thread_local std::set<std::weak_ptr<detail::TensorData>, std::owner_less<>> used_up;

/// One of the calls that a thread is inside.
class Frame {
 public:
  Frame(const Layer& called, Training given) : layer(&called), training(given) {
    if (!given.given()) training = outer == nullptr ? default_training() : outer->training;
    innermost = this;
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() {
    innermost = outer;
    if (outer == nullptr) used_up.clear();
  }

  static inline thread_local const Frame* innermost = nullptr;
  const Layer* layer;
  const Frame* outer = innermost;
  Training training;
};

Tensor without_used_mask(const Tensor& input) {
  return used_up.contains(input.shared_data()) ? with_mask(input, {}) : input;
}

TensorSpec spec_of(const Tensor& tensor) { return tensor.spec(); }

void check_input(const Tensor& input, const InputSpec& spec) {
  if (spec.dtype != invalid && input.dtype() != spec.dtype)
    throw InvalidArgumentError("expected dtype ", spec.dtype, ", got ", input.dtype());
  const Shape& shape = input.shape();
  if (!shape.has_rank()) return;
  const int fewest = spec.ndim.value_or(spec.min_ndim.value_or(0));
  const int most = spec.ndim.value_or(spec.max_ndim.value_or(Shape::max_rank));
  if (shape.rank() < fewest) {
    throw InvalidArgumentError("expected ", spec.ndim ? "" : "at least ", fewest, " axes, got ", shape.rank(),
                               ". The first is the batch, even for one sample. Add a missing one with tf::expand_dims");
  }
  if (shape.rank() > most)
    throw InvalidArgumentError("expected ", spec.ndim ? "" : "at most ", most, " axes, got ", shape.rank());
  if (!shape.is_compatible_with(spec.shape)) throw InvalidArgumentError("expected shape ", spec.shape, ", got ", shape);
  for (const auto& [axis, size] : spec.axes) {
    if (shape[axis] >= 0 && size >= 0 && shape[axis] != size)
      throw InvalidArgumentError("expected axis ", axis, " to have size ", size, ", as it was built for, got ",
                                 shape[axis]);
  }
}

void check_inputs(const Tensors& inputs, const Group<InputSpec>& specs) {
  if (specs.empty()) return;
  if (inputs.size() != specs.size())
    throw InvalidArgumentError("expected ", specs.size(), " input(s), got ", inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) check_input(inputs[i], specs[i]);
}

/// `tensors` with those of `masks` that are defined. `replace` says whether a tensor gives up the mask that it has.
Tensors with_masks(const Tensors& tensors, const std::vector<Tensor>& masks, bool replace) {
  std::vector<Tensor> masked = tensors.items();
  for (std::size_t i = 0; i < std::min(masked.size(), masks.size()); ++i) {
    if (masks[i].defined() && (replace || !mask_of(masked[i]).defined())) masked[i] = with_mask(masked[i], masks[i]);
  }
  return Tensors::like(tensors, masked);
}

void check_options(const CallOptions& options, const std::vector<std::string>& accepted) {
  const auto check = [&](const char* name, bool given) {
    if (given && std::ranges::find(accepted, name) == accepted.end()) throw InvalidArgumentError("it takes no ", name);
  };
  check("initial_state", !options.initial_state.empty());
  check("attention_mask", options.attention_mask.defined());
  check("return_attention_scores", options.return_attention_scores);
  check("use_causal_mask", options.use_causal_mask);
  check("reverse", options.reverse);
}

}  // namespace

void use_up_mask(const Tensor& tensor) {
  if (mask_of(tensor).defined()) used_up.insert(tensor.shared_data());
}

std::string call_path(const Layer& innermost) {
  const Frame* frame = Frame::innermost;
  // A constructor may make weights, before the layer has its automatic name.
  if (frame == nullptr || frame->layer != &innermost) return {};
  std::string path;
  for (; frame != nullptr; frame = frame->outer) path.insert(0, frame->layer->name() + "/");
  return path;
}

Tensor Layer::operator()(const Tensor& inputs, const CallOptions& options) { return (*this)(Tensors(inputs), options); }

Tensor Layer::operator()(const Tensor& first, const Tensor& second, const CallOptions& options) {
  return (*this)(Tensors{first, second}, options);
}

Tensor Layer::operator()(const Tensors& inputs, const CallOptions& options) {
  return only_result(*this, call_all(inputs, options));
}

Tensors Layer::call_all(const Tensors& inputs, const CallOptions& options) {
  const auto shapes = inputs.map([](const Tensor& input) { return input.shape(); });
  try {
    return run(inputs, options);
  } catch (const Error& error) {
    throw_error(error.code(),
                detail::concat(class_name(), " '", name(), "', called on ", detail::join(shapes), ": ", error.what()));
  }
}

Tensors Layer::run(const Tensors& inputs, CallOptions options) {
  const Frame frame(*this, options.training);
  options.training = frame.training;
  if (frame.outer == nullptr) forget_losses(*this);
  check_options(options, state_->call_options);
  if (options.mask.size() > inputs.size())
    throw InvalidArgumentError("expected a mask for each of ", inputs.size(), " inputs, got ", options.mask.size());
  const Tensors converted =
      convert_inputs(with_masks(inputs.map(without_used_mask), std::exchange(options.mask, {}).items(), true));
  build_once(converted);
  check_inputs(converted, state_->requirements);

  Tensors outputs = call_list(converted, options);
  if (const auto& regularizer = state_->activity_regularizer) {
    for (const Tensor& output : outputs) {
      const Tensor penalty = (*regularizer)(output);
      add_loss(output.rank() == 0 ? penalty : penalty / cast(maximum(shape(output)[0], 1), penalty.dtype()));
    }
  }
  outputs = with_masks(outputs, compute_mask(converted), false);
  const std::scoped_lock lock(state_->mutex);
  if (state_->output_specs.empty()) set_specs(converted.map(spec_of), outputs.map(spec_of));
  return outputs;
}

void Layer::build_once(const Tensors& inputs) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->ran_build) return;
  check_inputs(inputs, state_->requirements);
  const auto weights = state_->weights;
  const auto children = state_->children;
  try {
    const Scope eager = init_scope();
    build_list(inputs.map([](const Tensor& input) { return input.shape(); }).items());
  } catch (...) {
    // The next call builds again, and must not find half of the weights.
    forget_weights({state_->weights.begin() + std::ssize(weights), state_->weights.end()});
    state_->weights = weights;
    state_->children = children;
    throw;
  }
  state_->ran_build = true;
}

void Layer::build(const Shape& /*input_shape*/) {}
void Layer::build_list(const std::vector<Shape>& input_shapes) {
  if (input_shapes.size() == 1) build(input_shapes[0]);
}

Tensor Layer::call(const Tensor& /*inputs*/, const CallOptions& /*options*/) {
  throw UnimplementedError("it has no computation. Override `call`, or `call_list` for several tensors");
}
Tensors Layer::call_list(const Tensors& inputs, const CallOptions& options) {
  if (inputs.size() != 1) throw InvalidArgumentError("expected one input, got a list of ", inputs.size());
  return call(inputs[0], options);
}

Tensors Layer::convert_inputs(const Tensors& inputs) const {
  if (!is_floating(compute_dtype())) return inputs;
  return inputs.map([&](const Tensor& input) {
    if (!is_floating(input.dtype()) && input.dtype() != uint8) return input;
    return with_mask(cast(input, compute_dtype()), mask_of(input));
  });
}

std::vector<Tensor> Layer::compute_mask(const Tensors& inputs) const {
  return state_->supports_masking ? inputs.map(mask_of).items() : std::vector<Tensor>();
}

void Layer::support_masking() { state_->supports_masking = true; }
void Layer::accept_call_option(std::string_view name) { state_->call_options.emplace_back(name); }
void Layer::set_input_spec(const Group<InputSpec>& specs) { state_->requirements = specs; }

void Layer::set_specs(const TensorSpecs& inputs, const TensorSpecs& outputs) {
  const std::scoped_lock lock(state_->mutex);
  state_->input_specs = inputs;
  state_->output_specs = outputs;
}

TensorSpecs Layer::input_specs() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->input_specs;
}

TensorSpecs Layer::output_specs() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->output_specs;
}

Shape Layer::output_shape() const {
  if (!built()) throw FailedPreconditionError(class_name(), " '", name(), "' has not been called yet");
  return only_result(*this, output_specs()).shape;
}

}  // namespace tfcpp::keras
