// The update rules. Each keeps Keras's order of operations, so that it rounds as Python does.
#include "keras/config/builtin.h"
#include "keras/optimizers/support.h"
#include "keras/support/checks.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras::optimizers {
namespace {

/// The fields that `To` shares with every optimizer's options.
template <class To = OptimizerOptions, class From>
To common(const From& from) {
  return {.learning_rate = from.learning_rate,
          .weight_decay = from.weight_decay,
          .clipnorm = from.clipnorm,
          .clipvalue = from.clipvalue,
          .global_clipnorm = from.global_clipnorm,
          .use_ema = from.use_ema,
          .ema_momentum = from.ema_momentum,
          .ema_overwrite_frequency = from.ema_overwrite_frequency,
          .loss_scale_factor = from.loss_scale_factor,
          .gradient_accumulation_steps = from.gradient_accumulation_steps,
          .name = from.name};
}

/// A group of one slot, or of none.
template <class Slot>
std::vector<Slot> only_if(bool needed, const Slot& slot) {
  return needed ? std::vector<Slot>{slot} : std::vector<Slot>{};
}

auto filled_with(double value) {
  return [value](const Variable& variable) { return zeros(variable.shape(), {.dtype = variable.dtype()}) + value; };
}

/// Where Keras rounds an option before it computes with it.
Tensor rounded(double value, const Tensor& like) { return constant(value, {.dtype = like.dtype()}); }

/// Assigns and gives the value back, so that a rule reads each slot once.
Tensor store(const Variable& slot, const Tensor& value) {
  slot.assign(value);
  return value;
}

// Two moving averages, which differ in rounding.
Tensor blend(const Variable& slot, const Tensor& value, const Operand& kept, const Operand& taken) {
  return store(slot, slot * kept + value * taken);
}
Tensor approach(const Variable& slot, const Tensor& value, const Operand& fraction) {
  const Tensor before = slot;
  return store(slot, before + (value - before) * fraction);
}

/// Keras on TensorFlow applies such a function to each row of a sparse gradient before it adds up repeated rows. Its
/// other back ends add first, which trains an embedding differently.
Tensor of_each_part(Tensor (*function)(const Tensor&), const Tensor& gradient, const IndexedSlices* rows) {
  if (rows == nullptr) return function(gradient);
  return IndexedSlices{function(cast(rows->values, gradient.dtype())), rows->indices, rows->dense_shape}.to_dense();
}

Tensor squared(const Tensor& gradient, const IndexedSlices* rows) {
  return of_each_part([](const Tensor& x) { return square(x); }, gradient, rows);
}

Tensor root_mean_square(const Tensor& x) { return sqrt(reduce_mean(square(x))); }
Tensor length(const Tensor& x) { return sqrt(reduce_sum(square(x))); }

void check_moments(double beta_1, double beta_2, double epsilon) {
  require_fraction(beta_1, "beta_1");
  require_fraction(beta_2, "beta_2");
  require_non_negative(epsilon, "epsilon");
}

/// One step of Adam, for any number of variables.
class AdamStep {
 public:
  AdamStep(const AdamOptions& options, const Tensor& step, const Tensor& learning_rate)
      : options_(options),
        alpha_(learning_rate * sqrt(1 - pow(options.beta_2, step)) / (1 - pow(options.beta_1, step))) {}

  void apply(const Tensor& gradient, const IndexedSlices* rows, const Variable& variable,
             const std::map<std::string, Variable>& slots) const {
    // Summing rows may fail, so after an assignment it would keep the engine from fusing that with the others.
    Tensor velocity = approach(slots.at("velocity"), squared(gradient, rows), 1 - options_.beta_2);
    const Tensor momentum = approach(slots.at("momentum"), gradient, 1 - options_.beta_1);
    if (options_.amsgrad) velocity = store(slots.at("velocity_hat"), maximum(slots.at("velocity_hat"), velocity));
    variable.assign_sub(momentum * alpha_ / (sqrt(velocity) + options_.epsilon));
  }

 private:
  AdamOptions options_;
  Tensor alpha_;
};

AdamOptions as_adam(const AdamWOptions& options) {
  auto adam = common<AdamOptions>(options);
  adam.beta_1 = options.beta_1;
  adam.beta_2 = options.beta_2;
  adam.epsilon = options.epsilon;
  adam.amsgrad = options.amsgrad;
  return adam;
}

/// Whether Muon leaves a variable to AdamW.
std::function<bool(const Variable&)> adam_chooser(const MuonOptions& options) {
  return [embeddings = options.exclude_embeddings,
          is_excluded = contains_any(options.exclude_layers)](const Variable& variable) {
    if (variable.shape().rank() != 2) return true;
    const std::string path = weight_info(variable).path;
    return (embeddings && to_lower(path).find("embedding") != std::string::npos) || is_excluded(path);
  };
}

/// Newton-Schulz steps towards the nearest orthogonal matrix.
Tensor orthogonalised(const Tensor& matrix, bool is_tall, const MuonOptions& options) {
  Tensor x = is_tall ? transpose(matrix) : matrix;
  x = x / (length(x) + 1e-7);
  for (int i = 0; i < options.ns_steps; ++i) {
    const Tensor gram = matmul(x, x, {.transpose_b = true});
    x = options.muon_a * x + matmul(options.muon_b * gram + matmul(options.muon_c * gram, gram), x);
  }
  return is_tall ? transpose(x) : x;
}

/// Adafactor's slot that lacks the axis `from_end` before the last. Python's files have an integer for a vector's.
auto zeros_without_axis(int from_end) {
  return [from_end](const Variable& variable) {
    if (variable.shape().rank() < 2) return zeros({}, {.dtype = int32});
    std::vector<std::int64_t> sizes(variable.shape().begin(), variable.shape().end());
    sizes.erase(sizes.end() - 1 - from_end);
    return zeros(Shape(sizes), {.dtype = variable.dtype()});
  };
}

}  // namespace

SGD::SGD(const SGDOptions& options)
    : Optimizer(common(options), {only_if(options.momentum > 0, Slot("momentum", {}, "momentums"))},
                arguments(options)),
      options_(options) {
  require_fraction(options.momentum, "SGD's momentum");
}

void SGD::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor descent = gradient * learning_rate;
    if (options_.momentum == 0) {
      variable.assign_sub(descent);
      continue;
    }
    const Variable& slot = slots.at("momentum");
    const Tensor velocity = store(slot, slot * options_.momentum - descent);
    variable.assign_add(options_.nesterov ? velocity * options_.momentum - descent : velocity);
  }
}

bool SGD::update_rows(const IndexedSlices& gradient, const Variable& variable, const Tensor& learning_rate) const {
  if (options_.momentum > 0 || variable.handle().dtype() != resource) return false;
  execute("ResourceScatterSub",
          {variable.handle(), gradient.indices, cast(gradient.values, variable.dtype()) * learning_rate});
  return true;
}

RMSprop::RMSprop(const RMSpropOptions& options)
    : Optimizer(common(options),
                {{Slot("velocity")},
                 only_if(options.momentum > 0, Slot("momentum")),
                 only_if(options.centered, Slot("average_gradient"))},
                arguments(options)),
      options_(options) {
  require_fraction(options.rho, "RMSprop's rho");
  require_fraction(options.momentum, "RMSprop's momentum");
  require_non_negative(options.epsilon, "RMSprop's epsilon");
}

void RMSprop::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const double rho = options_.rho;
  for (const auto& [gradient, variable, slots, rows] : updates) {
    Tensor variance = blend(slots.at("velocity"), squared(gradient, rows), rho, 1 - rho);
    if (options_.centered) variance -= square(blend(slots.at("average_gradient"), gradient, rho, 1 - rho));
    Tensor descent = learning_rate * gradient / sqrt(variance + options_.epsilon);
    if (options_.momentum > 0)
      descent = store(slots.at("momentum"), options_.momentum * slots.at("momentum") + descent);
    variable.assign_sub(descent);
  }
}

Adam::Adam(const AdamOptions& options)
    : Optimizer(common(options), {{Slot("momentum"), Slot("velocity")}, only_if(options.amsgrad, Slot("velocity_hat"))},
                arguments(options)),
      options_(options) {
  check_moments(options.beta_1, options.beta_2, options.epsilon);
}

void Adam::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const AdamStep step(options_, step_number(learning_rate.dtype()), learning_rate);
  for (const auto& [gradient, variable, slots, rows] : updates) step.apply(gradient, rows, variable, slots);
}

AdamW::AdamW(const AdamWOptions& options) : Adam(as_adam(options)) {}

Adamax::Adamax(const AdamaxOptions& options)
    : Optimizer(common(options), {{Slot("momentum", {}, "_m"), Slot("norm", {}, "_u")}}, arguments(options)),
      options_(options) {
  check_moments(options.beta_1, options.beta_2, options.epsilon);
}

void Adamax::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const Tensor correction = 1 - pow(options_.beta_1, step_number(learning_rate.dtype()));
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor momentum = approach(slots.at("momentum"), gradient, 1 - options_.beta_1);
    const Tensor peak =
        store(slots.at("norm"), maximum(options_.beta_2 * slots.at("norm"),
                                        of_each_part([](const Tensor& x) { return abs(x); }, gradient, rows)));
    variable.assign_sub(learning_rate * momentum / (correction * (peak + options_.epsilon)));
  }
}

Nadam::Nadam(const NadamOptions& options)
    : Optimizer(common(options), {{Slot("momentum"), Slot("velocity")}}, arguments(options)), options_(options) {
  check_moments(options.beta_1, options.beta_2, options.epsilon);
}

void Nadam::on_build(const std::vector<Variable>& added) {
  if (!momentum_product_) momentum_product_ = add_variable(1, added[0].dtype(), "_u_product");
}

void Nadam::begin_updates() const {
  const Variable& product = momentum_product_.value();
  product.assign(product * options_.beta_1 * (1 - 0.5 * pow(0.96, step_number(product.dtype()))));
}

void Nadam::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const Tensor step = step_number(learning_rate.dtype());
  const Tensor beta_1 = rounded(options_.beta_1, step);
  const Tensor beta_2 = rounded(options_.beta_2, step);
  const Tensor now = beta_1 * (1 - 0.5 * pow(0.96, step));
  const Tensor next = beta_1 * (1 - 0.5 * pow(0.96, step + 1));
  const Tensor product = cast(momentum_product_.value(), step.dtype());
  const Tensor correction = 1 - pow(beta_2, step);
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor momentum = approach(slots.at("momentum"), gradient, 1 - beta_1);
    const Tensor velocity = approach(slots.at("velocity"), squared(gradient, rows), 1 - beta_2);
    const Tensor ahead = next * momentum / (1 - product * next) + (1 - now) * gradient / (1 - product);
    variable.assign_sub(ahead * learning_rate / (sqrt(velocity / correction) + options_.epsilon));
  }
}

Lamb::Lamb(const LambOptions& options)
    : Optimizer(common(options), {{Slot("momentum"), Slot("velocity")}}, arguments(options)), options_(options) {
  check_moments(options.beta_1, options.beta_2, options.epsilon);
}

void Lamb::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const Tensor step = step_number(learning_rate.dtype());
  const Tensor first_correction = 1 - pow(options_.beta_1, step);
  const Tensor second_correction = 1 - pow(options_.beta_2, step);
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor momentum = approach(slots.at("momentum"), gradient, 1 - options_.beta_1);
    const Tensor velocity = approach(slots.at("velocity"), squared(gradient, rows), 1 - options_.beta_2);
    const Tensor direction = momentum / first_correction / (sqrt(velocity / second_correction) + options_.epsilon);
    const Tensor size = length(variable);
    const Tensor stride = length(direction);
    const Tensor trust = where(logical_and(size > 0, stride > 0), size / stride, 1);
    variable.assign_sub(trust * learning_rate * direction);
  }
}

ScheduleFreeAdamW::ScheduleFreeAdamW(const ScheduleFreeAdamWOptions& options)
    : Optimizer(common(options), {{Slot("momentum", &Variable::value), Slot("velocity")}}, arguments(options)),
      options_(options) {
  check_moments(require_positive(options.beta_1, "beta_1"), options.beta_2, options.epsilon);
  require_non_negative(options.warmup_steps, "warmup_steps");
}

void ScheduleFreeAdamW::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const Tensor step = step_number(learning_rate.dtype());
  const Tensor beta_1 = rounded(options_.beta_1, step);
  const Tensor beta_2 = rounded(options_.beta_2, step);
  const Tensor rate =
      options_.warmup_steps > 0 ? learning_rate * minimum(step / options_.warmup_steps, 1) : learning_rate;
  const Tensor correction = 1 - pow(beta_2, step);
  const Tensor weight = 1 / step;
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor velocity = approach(slots.at("velocity"), squared(gradient, rows), 1 - beta_2);
    const Variable& slot = slots.at("momentum");
    const Tensor fast = store(slot, slot - rate * gradient / (sqrt(velocity / correction) + options_.epsilon));
    // Keras on TensorFlow recovers the average from the fast point after its step, not before.
    const Tensor average = (variable - (1 - beta_1) * fast) / beta_1;
    variable.assign((1 - beta_1) * fast + beta_1 * ((1 - weight) * average + weight * fast));
  }
}

Muon::Muon(const MuonOptions& options)
    : Optimizer(common(options),
                {{Slot("momentum", {}, "momentums"), Slot(
                                                         "velocity",
                                                         [uses_adam = adam_chooser(options)](const Variable& variable) {
                                                           return uses_adam(variable) ? filled_with(0)(variable)
                                                                                      : Tensor();
                                                         },
                                                         "adam_velocities")}},
                arguments(options)),
      options_(options) {
  check_moments(options.adam_beta_1, options.adam_beta_2, options.epsilon);
  require_fraction(options.momentum, "Muon's momentum");
  require_non_negative(options.ns_steps, "ns_steps");
}

std::optional<double> Muon::weight_decay_of(const Variable& variable) const {
  return slots_of(variable).contains("velocity") ? options_.adam_weight_decay : options_.weight_decay;
}

void Muon::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const AdamStep adam({.beta_1 = options_.adam_beta_1, .beta_2 = options_.adam_beta_2, .epsilon = options_.epsilon},
                      step_number(learning_rate.dtype()), learning_rate * options_.adam_lr_ratio);
  for (const auto& [gradient, variable, slots, rows] : updates) {
    if (slots.contains("velocity")) {
      adam.apply(gradient, rows, variable, slots);
      continue;
    }
    const Tensor before = slots.at("momentum");
    const Tensor momentum = store(slots.at("momentum"), before + (gradient + before * (options_.momentum - 1)));
    const Tensor direction = options_.nesterov ? gradient + options_.momentum * momentum : momentum;
    const std::int64_t height = variable.shape()[0];
    const std::int64_t columns = variable.shape()[1];
    Tensor descent = learning_rate * orthogonalised(direction, height > columns, options_);
    if (options_.rms_rate) descent = descent * std::sqrt(std::max(height, columns)) * *options_.rms_rate;
    variable.assign_sub(descent);
  }
}

Adadelta::Adadelta(const AdadeltaOptions& options)
    : Optimizer(common(options), {{Slot("accumulated_grad"), Slot("accumulated_delta_var")}}, arguments(options)),
      options_(options) {
  require_fraction(options.rho, "Adadelta's rho");
  require_non_negative(options.epsilon, "Adadelta's epsilon");
}

void Adadelta::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const double rho = options_.rho;
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Variable& past_steps = slots.at("accumulated_delta_var");
    const Tensor squares = blend(slots.at("accumulated_grad"), squared(gradient, rows), rho, 1 - rho);
    const Tensor descent = sqrt(past_steps + options_.epsilon) * gradient / sqrt(squares + options_.epsilon);
    const Tensor squared_descent =
        rows == nullptr ? square(descent)
                        : (past_steps + options_.epsilon) * squared(gradient, rows) / (squares + options_.epsilon);
    blend(past_steps, squared_descent, rho, 1 - rho);
    variable.assign_sub(learning_rate * descent);
  }
}

Adagrad::Adagrad(const AdagradOptions& options)
    : Optimizer(common(options), {{Slot("accumulator", filled_with(options.initial_accumulator_value))}},
                arguments(options)),
      options_(options) {
  require_non_negative(options.initial_accumulator_value, "initial_accumulator_value");
  require_non_negative(options.epsilon, "Adagrad's epsilon");
}

void Adagrad::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor squares = store(slots.at("accumulator"), slots.at("accumulator") + squared(gradient, rows));
    variable.assign_sub(learning_rate * gradient / sqrt(squares + options_.epsilon));
  }
}

Adafactor::Adafactor(const AdafactorOptions& options)
    : Optimizer(common(options),
                {{Slot("rows", zeros_without_axis(0), "_r"), Slot("columns", zeros_without_axis(1), "_c"),
                  Slot("velocity", {}, "_v")}},
                arguments(options)),
      options_(options) {
  require_non_negative(-options.beta_2_decay, "the negative of beta_2_decay");
  require_non_negative(options.epsilon_1, "epsilon_1");
  require_non_negative(options.epsilon_2, "epsilon_2");
  require_positive(options.clip_threshold, "clip_threshold");
}

void Adafactor::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const Tensor step = step_number(learning_rate.dtype());
  const Tensor rate = minimum(learning_rate, 1 / sqrt(step));
  const Tensor kept = 1 - pow(step, options_.beta_2_decay);
  const Tensor taken = 1 - kept;
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor squares = squared(gradient, rows) + options_.epsilon_1;
    Tensor velocity;
    if (variable.shape().rank() < 2) {
      velocity = blend(slots.at("velocity"), squares, kept, taken);
    } else {
      const Tensor by_row = blend(slots.at("rows"), reduce_mean(squares, {.axis = -1}), kept, taken);
      const Tensor columns = blend(slots.at("columns"), reduce_mean(squares, {.axis = -2}), kept, taken);
      const Tensor shares = by_row / reduce_mean(by_row, {.axis = -1, .keepdims = true});
      velocity = store(slots.at("velocity"), expand_dims(shares, -1) * expand_dims(columns, -2));
    }
    const Tensor direction = gradient / sqrt(velocity);
    const Tensor size = sqrt(reduce_mean(rows == nullptr ? square(direction) : squared(gradient, rows) / velocity));
    const Tensor clipped = direction / maximum(1, size / options_.clip_threshold);
    variable.assign_sub(maximum(options_.epsilon_2, root_mean_square(variable)) * rate * clipped);
  }
}

Ftrl::Ftrl(const FtrlOptions& options)
    : Optimizer(common(options),
                {{Slot("accumulator", filled_with(options.initial_accumulator_value)), Slot("linear")}},
                arguments(options)),
      options_(options) {
  require_non_negative(-options.learning_rate_power, "the negative of learning_rate_power");
  require_non_negative(options.initial_accumulator_value, "initial_accumulator_value");
  require_non_negative(options.l1_regularization_strength, "l1_regularization_strength");
  require_non_negative(options.l2_regularization_strength, "l2_regularization_strength");
  require_non_negative(options.l2_shrinkage_regularization_strength, "l2_shrinkage_regularization_strength");
}

void Ftrl::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const double l1 = options_.l1_regularization_strength;
  const Tensor l2 = options_.l2_regularization_strength + options_.beta / (2 * learning_rate);
  const double power = -options_.learning_rate_power;
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Tensor value = variable;
    const Tensor before = slots.at("accumulator");
    const Tensor scale = pow(store(slots.at("accumulator"), before + squared(gradient, rows)), power);
    const Tensor shrunk = gradient + 2 * options_.l2_shrinkage_regularization_strength * value;
    const Tensor change = shrunk - (scale - pow(before, power)) / learning_rate * value;
    const Tensor linear = store(slots.at("linear"), slots.at("linear") + change);
    variable.assign((maximum(minimum(linear, l1), -l1) - linear) / (scale / learning_rate + 2 * l2));
  }
}

Lion::Lion(const LionOptions& options)
    : Optimizer(common(options), {{Slot("momentum")}}, arguments(options)), options_(options) {
  require_fraction(require_positive(options.beta_1, "beta_1"), "beta_1");
  require_fraction(options.beta_2, "beta_2");
}

void Lion::update(const std::vector<Update>& updates, const Tensor& learning_rate) const {
  const Tensor beta_1 = rounded(options_.beta_1, learning_rate);
  const Tensor beta_2 = rounded(options_.beta_2, learning_rate);
  for (const auto& [gradient, variable, slots, rows] : updates) {
    const Variable& momentum = slots.at("momentum");
    variable.assign_sub(learning_rate * sign(momentum * beta_1 + gradient * (1 - beta_1)));
    blend(momentum, gradient, beta_2, 1 - beta_2);
  }
}

Handle<SGD> sgd(const SGDOptions& options) { return make<SGD>(options); }
Handle<RMSprop> rmsprop(const RMSpropOptions& options) { return make<RMSprop>(options); }
Handle<Adam> adam(const AdamOptions& options) { return make<Adam>(options); }
Handle<AdamW> adamw(const AdamWOptions& options) { return make<AdamW>(options); }
Handle<Adamax> adamax(const AdamaxOptions& options) { return make<Adamax>(options); }
Handle<Nadam> nadam(const NadamOptions& options) { return make<Nadam>(options); }
Handle<Lamb> lamb(const LambOptions& options) { return make<Lamb>(options); }
Handle<ScheduleFreeAdamW> schedule_free_adamw(const ScheduleFreeAdamWOptions& options) {
  return make<ScheduleFreeAdamW>(options);
}
Handle<Muon> muon(const MuonOptions& options) { return make<Muon>(options); }
Handle<Adadelta> adadelta(const AdadeltaOptions& options) { return make<Adadelta>(options); }
Handle<Adagrad> adagrad(const AdagradOptions& options) { return make<Adagrad>(options); }
Handle<Adafactor> adafactor(const AdafactorOptions& options) { return make<Adafactor>(options); }
Handle<Ftrl> ftrl(const FtrlOptions& options) { return make<Ftrl>(options); }
Handle<Lion> lion(const LionOptions& options) { return make<Lion>(options); }

}  // namespace tfcpp::keras::optimizers
