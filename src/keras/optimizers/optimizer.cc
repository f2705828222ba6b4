// What all optimizers share: their state, and the parts of a step around the update rule.
#include "tfcpp/keras/optimizer.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "keras/config/builtin.h"
#include "keras/optimizers/support.h"
#include "keras/support/assignments.h"
#include "keras/support/checks.h"
#include "keras/support/tensors.h"
#include "keras/training/ranks.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/constraints.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

constexpr const char* kAverage = "average";
constexpr const char* kAccumulator = "gradient_accumulator";

/// As in Python, 0 turns an option off.
template <class T>
bool is_on(const std::optional<T>& option) {
  return option.value_or(0) != 0;
}

OptimizerOptions checked(OptimizerOptions options) {
  const std::array clips{options.clipnorm, options.clipvalue, options.global_clipnorm};
  if (std::ranges::count(clips, std::optional<double>()) < 2)
    throw InvalidArgumentError("Expected at most one of clipnorm, clipvalue and global_clipnorm");
  for (const auto& clip : clips) require_non_negative(clip.value_or(0), "clipnorm, clipvalue or global_clipnorm");
  require_non_negative(options.learning_rate.value, "learning_rate");
  require_non_negative(options.weight_decay.value_or(0), "weight_decay");
  require_fraction(options.ema_momentum, "ema_momentum");
  require_non_negative(options.ema_overwrite_frequency.value_or(0), "ema_overwrite_frequency");
  require_positive(options.loss_scale_factor.value_or(1), "loss_scale_factor");
  if (const std::int64_t steps = options.gradient_accumulation_steps.value_or(0); steps != 0 && steps < 2)
    throw InvalidArgumentError("Expected gradient_accumulation_steps to be 2 or more, got ", steps);
  return options;
}

/// "velocity" is in "_velocities".
std::string list_of_slots(const std::string& slot) {
  return '_' + (slot.ends_with('y') ? slot.substr(0, slot.size() - 1) + "ies" : slot + 's');
}

/// The shape of the tensor that a gradient stands for, as far as its values tell.
Shape shape_of(const Gradient& gradient) {
  if (gradient.slices() == nullptr) return gradient.to_dense().shape();
  const Shape& rows = gradient.slices()->values.shape();
  return rows.has_rank() ? rows.with_dim(0, -1) : rows;
}

/// As in Keras on TensorFlow, the norm of a sparse gradient is that of its rows before repeated ones are added up.
void clip(std::vector<Gradient>& gradients, const OptimizerOptions& options) {
  const auto values_of = [](const Gradient& gradient) {
    return gradient.slices() != nullptr ? gradient.slices()->values : gradient.to_dense();
  };
  const auto with_values = [](const Gradient& gradient, const Tensor& values) -> Gradient {
    if (const IndexedSlices* rows = gradient.slices()) return IndexedSlices{values, rows->indices, rows->dense_shape};
    return values;
  };
  if (is_on(options.global_clipnorm)) {
    std::vector<Tensor> values;
    std::ranges::transform(gradients, std::back_inserter(values), values_of);
    values = clip_by_global_norm(values, options.global_clipnorm.value_or(0)).first;
    for (std::size_t i = 0; i < values.size(); ++i) gradients[i] = with_values(gradients[i], values[i]).to_dense();
  }
  for (Gradient& gradient : gradients) {
    if (const double norm = options.clipnorm.value_or(0); norm > 0)
      gradient = with_values(gradient, clip_by_norm(values_of(gradient), norm));
    if (const double most = options.clipvalue.value_or(0); most > 0)
      gradient = with_values(gradient, maximum(minimum(values_of(gradient), most), -most));
  }
}

}  // namespace

Tensor LearningRateSchedule::operator()(const Operand& step) const { return call(step.to_tensor()); }

Config LearningRate::get_config() const { return schedule ? serialize(*schedule) : Config(value); }

LearningRate LearningRate::from_config(const Config& config) {
  if (untagged(config).is_dict()) return deserialize<LearningRateSchedule>(config);
  return keras::from_config<double>(config);
}

OptimizerOptions OptimizerOptions::from_config(const Config& config) {
  Config rest = config;
  return take_options<OptimizerOptions>(rest);
}

void change_if(const Tensor& condition, const std::vector<Variable>& state, const std::function<void()>& action) {
  if (!condition.is_symbolic()) {
    if (condition.item<bool>()) action();
    return;
  }
  const std::vector<Tensor> before(state.begin(), state.end());
  action();
  for (std::size_t i = 0; i < state.size(); ++i) state[i].assign(where(condition, state[i].value(), before[i]));
}

std::vector<Gradient> divided(std::vector<Gradient> gradients, const Operand& divisor) {
  const auto divide = [&](const Tensor& x) { return x / cast(divisor.to_tensor(x.dtype()), x.dtype()); };
  for (Gradient& gradient : gradients) {
    if (const IndexedSlices* rows = gradient.slices()) {
      gradient = IndexedSlices{divide(rows->values), rows->indices, rows->dense_shape};
    } else if (gradient.defined()) {
      gradient = divide(gradient.to_dense());
    }
  }
  return gradients;
}

Optimizer::Slot::Slot(const char* name, std::function<Tensor(const Variable&)> initial, std::string attribute)
    : name(name),
      initial(std::move(initial)),
      attribute(attribute.empty() ? list_of_slots(name) : std::move(attribute)) {}

Optimizer::Optimizer(OptimizerOptions options, SlotGroups slot_groups, Arguments arguments)
    : Configurable(std::move(arguments)),
      options_(checked(std::move(options))),
      name_(options_.name),
      iterations_(zero_state({}, int64, "iteration")) {
  if (options_.use_ema) slot_groups_.push_back({Slot(kAverage, {}, "_model_variables_moving_average")});
  if (is_on(options_.gradient_accumulation_steps))
    slot_groups_.push_back({Slot(kAccumulator, {}, "_accumulated_gradients")});
  std::ranges::move(slot_groups, std::back_inserter(slot_groups_));
  if (options_.learning_rate.schedule) return;
  const Scope outside_functions = init_scope();
  learning_rate_ =
      Variable(options_.learning_rate.value, {.trainable = false, .name = "learning_rate", .dtype = backend::floatx()});
}

const std::string& Optimizer::name() const {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (name_.empty()) name_ = automatic_name(to_snake_case(class_name()));
  return name_;
}

const Variable& Optimizer::learning_rate() const {
  if (learning_rate_) return *learning_rate_;
  throw FailedPreconditionError(name(), ": its learning rate is a schedule, which cannot be assigned to. Read it with ",
                                "current_learning_rate(), or make the optimizer with a number");
}

Tensor Optimizer::current_learning_rate() const {
  const auto& schedule = options_.learning_rate.schedule;
  return schedule ? (*schedule)(iterations_) : learning_rate().value();
}

Config Optimizer::get_config() const {
  Config config = Configurable::get_config();
  write_options(config, options_);
  config.set("name", name());
  const Scope outside_functions = init_scope();
  if (learning_rate_) config.set("learning_rate", to_config(learning_rate_->value()));
  return config;
}

// State.

void Optimizer::build(const std::vector<Variable>& variables) {
  std::vector<Variable> added;
  std::map<const void*, Slots> added_slots;
  for (const Variable& variable : variables) {
    if (slots_.contains(variable.handle().id()) || added_slots.contains(variable.handle().id())) continue;
    if (!is_floating(variable.dtype())) {
      throw InvalidArgumentError(name(), ": expected floating variables, but '", variable.name(), "' is ",
                                 variable.dtype());
    }
    const Scope outside_functions = init_scope();
    Slots& slots = added_slots[variable.handle().id()];
    for (const Slot& slot : slot_groups_ | std::views::join) {
      const Tensor initial =
          slot.initial ? slot.initial(variable) : zeros(variable.shape(), {.dtype = variable.dtype()});
      if (initial.defined())
        slots.emplace(slot.name, Variable(initial, {.trainable = false, .name = variable.name() + "_" + slot.name}));
    }
    added.push_back(variable);
  }
  if (added.empty()) return;
  const Scope outside_functions = init_scope();
  on_build(added);
  known_variables_.insert(known_variables_.end(), added.begin(), added.end());
  slots_.merge(added_slots);
  restore_late();
}

Variable Optimizer::add_variable(const Operand& initial_value, DType dtype, const std::string& name) {
  const Scope outside_functions = init_scope();
  return other_state_.emplace_back(initial_value.to_tensor(dtype), VariableOptions{.trainable = false, .name = name});
}

void Optimizer::add_inner(const Handle<Optimizer>& inner) {
  if (std::ranges::find(inner_, inner) == inner_.end()) inner_.push_back(inner);
  const std::function<void(Optimizer&)> share_scale = [&](Optimizer& optimizer) {
    optimizer.options_.loss_scale_factor = options_.loss_scale_factor;
    for (const auto& deeper : optimizer.inner_) share_scale(*deeper);
  };
  share_scale(*inner);
}

std::vector<Variable> Optimizer::variables() const {
  std::vector state{iterations_};
  if (learning_rate_) state.push_back(*learning_rate_);
  for (const auto& group : slot_groups_) {
    for (const Variable& variable : known_variables_) {
      const Slots& slots = slots_of(variable);
      for (const Slot& slot : group) {
        if (slots.contains(slot.name)) state.push_back(slots.at(slot.name));
      }
    }
  }
  if (built()) state.insert(state.end(), other_state_.begin(), other_state_.end());
  for (const auto& inner : inner_) std::ranges::move(inner->variables(), std::back_inserter(state));
  return state;
}

void Optimizer::set_weights(const std::vector<Tensor>& weights) const {
  Assignments assignments;
  assignments.add(variables(), weights,
                  "set_weights of optimizer '" + name() + (built() ? "'" : "', which is not built"));
  assignments.commit();
}

std::vector<TrackedChild> Optimizer::trackable_children() const {
  std::vector<Variable> own = variables();
  for (const auto& inner : inner_) own.erase(own.end() - std::ssize(inner->variables()), own.end());
  std::vector<TrackedChild> tracked{
      {"_variables", own, true}, {"_trainable_variables", known_variables_, true}, {"_iterations", iterations_}};
  if (learning_rate_) tracked.push_back({"_learning_rate", *learning_rate_});
  // A slot keeps its place in these lists when the optimizer meets more variables, as it does not in `variables`.
  for (const Slot& slot : slot_groups_ | std::views::join) {
    std::vector<Tracked> list;
    list.reserve(known_variables_.size());
    for (const Variable& variable : known_variables_) {
      const Slots& slots = slots_of(variable);
      list.push_back(slots.contains(slot.name) ? Tracked(slots.at(slot.name)) : Tracked::dict({}));
    }
    tracked.push_back({slot.attribute, list});
  }
  for (const Variable& variable : other_state_) tracked.push_back({variable.name(), variable});
  return tracked;
}

// Moving averages.

bool Optimizer::use_ema() const {
  return options_.use_ema || std::ranges::any_of(inner_, [](const auto& inner) { return inner->use_ema(); });
}

std::vector<Optimizer::MovingAverage> Optimizer::moving_averages() const {
  std::vector<MovingAverage> averages;
  for (const auto& inner : inner_) std::ranges::move(inner->moving_averages(), std::back_inserter(averages));
  if (!options_.use_ema) return averages;
  for (const Variable& variable : known_variables_) averages.push_back({variable, slots_of(variable).at(kAverage)});
  return averages;
}

void Optimizer::finalize_variable_values(const std::vector<Variable>& variables) const {
  std::set<const void*> wanted;
  for (const Variable& variable : variables) wanted.insert(variable.handle().id());
  for (const auto& inner : inner_) inner->finalize_variable_values(variables);
  if (!options_.use_ema) return;
  // Before the first step the averages are zeros, which must not replace the weights.
  const Tensor has_averages = iterations_.value() > 0;
  for (const Variable& variable : known_variables_) {
    if (wanted.contains(variable.handle().id()))
      variable.assign(where(has_averages, slots_of(variable).at(kAverage), variable));
  }
}

void Optimizer::update_averages() const {
  const Tensor updates = updates_made();
  const Tensor has_history = updates != 0;
  const std::int64_t period = options_.ema_overwrite_frequency.value_or(0);
  const Tensor overwrite = period > 0 ? (updates + 1) % period == 0 : Tensor();
  for (const auto& [variable, average] : moving_averages()) {
    const Tensor momentum = cast(has_history, variable.dtype()) * options_.ema_momentum;
    const Tensor value = variable;
    const Tensor mean = momentum * average + (1 - momentum) * value;
    average.assign(mean);
    if (overwrite.defined()) variable.assign(where(overwrite, mean, value));
  }
}

// A step.

void Optimizer::exclude_from_weight_decay(const WeightDecayExclusions& exclusions) {
  if (traced_)
    throw FailedPreconditionError(name(), ": call exclude_from_weight_decay before `fit` or any other traced step");
  std::set<const void*> listed;
  for (const Variable& variable : exclusions.var_list) listed.insert(variable.handle().id());
  // The list is kept so that no other variable takes the identity of one in it.
  is_excluded_from_decay_ = [listed, kept = exclusions.var_list,
                             matches = contains_any(exclusions.var_names)](const Variable& variable) {
    return listed.contains(variable.handle().id()) || matches(variable.name()) || matches(weight_info(variable).path);
  };
  for (const auto& inner : inner_) inner->exclude_from_weight_decay(exclusions);
}

Tensor Optimizer::scale_loss(const Tensor& loss) const {
  return options_.loss_scale_factor ? loss * *options_.loss_scale_factor : loss;
}

Tensor Optimizer::updates_made() const {
  const std::int64_t steps = options_.gradient_accumulation_steps.value_or(0);
  return steps > 0 ? floordiv(iterations_, steps) : iterations_.value();
}

Tensor Optimizer::step_number(DType dtype) const { return cast(updates_made() + 1, dtype); }

void Optimizer::apply(const std::vector<Tensor>& gradients, const std::vector<Variable>& variables) {
  apply(std::vector<Gradient>(gradients.begin(), gradients.end()), variables);
}

void Optimizer::apply(const std::vector<Tensor>& gradients) {
  if (!built()) throw FailedPreconditionError(name(), ": give `apply` the variables too, or call `build` first");
  apply(gradients, known_variables_);
}

void Optimizer::apply_gradients(const std::vector<std::pair<Tensor, Variable>>& grads_and_vars) {
  const auto gradients = std::views::keys(grads_and_vars);
  const auto variables = std::views::values(grads_and_vars);
  apply(std::vector<Tensor>(gradients.begin(), gradients.end()), {variables.begin(), variables.end()});
}

void OptimizerAccess::apply_at_rate(Optimizer& optimizer, const std::vector<Tensor>& gradients,
                                    const std::vector<Variable>& variables, const Operand& rate) {
  const std::vector<Gradient> all(gradients.begin(), gradients.end());
  optimizer.prepare(all, variables);
  optimizer.descend(all, variables, rate);
}

void Optimizer::apply_checked(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables) {
  prepare(gradients, variables);
  with_shared_gradients(gradients, [&](const std::vector<Gradient>& shared) { take_step(shared, variables); });
}

void Optimizer::prepare(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables) {
  if (gradients.size() != variables.size()) {
    throw InvalidArgumentError(name(), ": expected a gradient for each of ", variables.size(), " variables, got ",
                               gradients.size());
  }
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (!gradients[i].defined() || shape_of(gradients[i]).is_compatible_with(variables[i].shape())) continue;
    throw InvalidArgumentError(name(), ": expected gradient ", i, " to have the shape of '", variables[i].name(), "', ",
                               variables[i].shape(), ", got ", shape_of(gradients[i]));
  }
  if (std::ranges::none_of(gradients, &Gradient::defined)) {
    throw InvalidArgumentError(name(), ": none of the ", variables.size(),
                               " variables has a gradient. Compute the loss from them while the tape records");
  }
  build(variables);
  traced_ = traced_ || !executing_eagerly();
}

void Optimizer::take_step(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables) {
  std::vector<Gradient> slopes;
  std::vector<Variable> trained;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (!gradients[i].defined()) continue;
    slopes.push_back(gradients[i]);
    trained.push_back(variables[i]);
  }
  if (options_.loss_scale_factor) slopes = divided(std::move(slopes), *options_.loss_scale_factor);
  if (is_on(options_.gradient_accumulation_steps)) {
    accumulate(std::move(slopes), trained);
  } else {
    descend(std::move(slopes), trained, current_learning_rate());
  }
  if (options_.use_ema) update_averages();
  for (const Variable& variable : trained) {
    if (const auto constraint = weight_info(variable).constraint) variable.assign((*constraint)(variable.value()));
  }
  iterations_.assign_add(1);
}

void Optimizer::accumulate(std::vector<Gradient> gradients, const std::vector<Variable>& variables) const {
  const std::int64_t steps = options_.gradient_accumulation_steps.value_or(1);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Variable& accumulator = slots_of(variables[i]).at(kAccumulator);
    const Tensor sum = cast(gradients[i].to_dense(), accumulator.dtype()) + accumulator;
    accumulator.assign(sum);
    gradients[i] = sum;
  }
  std::vector<Variable> state = other_state_;
  state.insert(state.end(), variables.begin(), variables.end());
  for (const Variable& variable : known_variables_) {
    for (const auto& [slot, value] : slots_of(variable)) {
      if (slot != kAverage) state.push_back(value);
    }
  }
  change_if((iterations_ + 1) % steps == 0, state, [&] {
    descend(divided(gradients, steps), variables, current_learning_rate());
    for (const Variable& variable : known_variables_)
      slots_of(variable).at(kAccumulator).assign(zeros(variable.shape(), {.dtype = variable.dtype()}));
  });
}

void Optimizer::descend(std::vector<Gradient> gradients, const std::vector<Variable>& variables,
                        const Operand& rate) const {
  clip(gradients, options_);
  const auto rate_in = [&](DType dtype) { return cast(rate.to_tensor(dtype), dtype); };
  for (const Variable& variable : variables) {
    const std::optional<double> decay = weight_decay_of(variable);
    if (decay && !(is_excluded_from_decay_ && is_excluded_from_decay_(variable)))
      variable.assign_sub(variable * *decay * rate_in(variable.dtype()));
  }
  begin_updates();
  std::map<DType, std::vector<Update>> by_dtype;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Variable& variable = variables[i];
    const IndexedSlices* rows = gradients[i].slices();
    if (rows != nullptr && update_rows(*rows, variable, rate_in(variable.dtype()))) continue;
    by_dtype[variable.dtype()].push_back(
        {cast(gradients[i].to_dense(), variable.dtype()), variable, slots_of(variable), rows});
  }
  for (const auto& [dtype, updates] : by_dtype) update(updates, rate_in(dtype));
}

void Optimizer::update(const std::vector<Update>& /*updates*/, const Tensor& /*learning_rate*/) const {
  throw UnimplementedError(class_name(), ": an optimizer must override `update`");
}

bool Optimizer::update_rows(const IndexedSlices& /*gradient*/, const Variable& /*variable*/,
                            const Tensor& /*learning_rate*/) const {
  return false;
}

}  // namespace tfcpp::keras
