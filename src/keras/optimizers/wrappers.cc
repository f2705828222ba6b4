// The optimizers that hand their work to others, and the list of all classes.
#include <algorithm>
#include <set>

#include "keras/config/builtin.h"
#include "keras/optimizers/support.h"
#include "keras/support/checks.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace optimizers {
namespace {

Tensor all_finite(const std::vector<Gradient>& gradients) {
  Tensor finite;
  for (const Gradient& gradient : gradients) {
    if (!gradient.defined()) continue;
    const IndexedSlices* rows = gradient.slices();
    const Tensor here = reduce_all(math::is_finite(rows != nullptr ? rows->values : gradient.to_dense()));
    finite = finite.defined() ? logical_and(finite, here) : here;
  }
  return finite;
}

Handle<Optimizer> require_plain(const Handle<Optimizer>& optimizer) {
  if (optimizer->inner_optimizers().empty()) return optimizer;
  throw InvalidArgumentError("OptimizerMap: expected an optimizer that wraps no other, got a ",
                             optimizer->class_name());
}

Handle<OptimizerMap> map_from_config(const Config& config) {
  OptimizerMap::Entries entries;
  const Config& saved = config.at("optimizer_map");
  for (const std::string& key : saved.keys()) entries.emplace_back(key, deserialize<Optimizer>(saved.at(key)));
  return optimizer_map(deserialize<Optimizer>(config.at("default_optimizer")), std::move(entries));
}

}  // namespace

LossScaleOptimizer::LossScaleOptimizer(const Handle<Optimizer>& inner_optimizer, const LossScaleOptions& options)
    : Optimizer({.learning_rate = 0, .name = options.name}),
      options_(options),
      step_counter_(add_variable(0, int64, "step_counter")),
      scale_(add_variable(options.initial_scale, float32, "dynamic_scale")) {
  require_positive(options.initial_scale, "initial_scale");
  require_positive(options.dynamic_growth_steps, "dynamic_growth_steps");
  add_inner(inner_optimizer);
}

void LossScaleOptimizer::on_build(const std::vector<Variable>& added) { inner_optimizer()->build(added); }

Tensor LossScaleOptimizer::scale_loss(const Tensor& loss) const { return loss * cast(scale_, loss.dtype()); }

void LossScaleOptimizer::take_step(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables) {
  const Tensor finite = all_finite(gradients);
  std::vector<Variable> state = inner_optimizer()->variables();
  std::set<const void*> listed;
  for (const auto& [variable, average] : moving_averages()) {
    listed.insert(variable.handle().id());
    state.push_back(variable);
  }
  std::ranges::copy_if(variables, std::back_inserter(state),
                       [&](const Variable& variable) { return !listed.contains(variable.handle().id()); });
  change_if(finite, state, [&] { inner_optimizer()->apply(divided(gradients, scale_), variables); });

  const Tensor streak = step_counter_ + 1;
  const Tensor grows = streak == options_.dynamic_growth_steps;
  scale_.assign(scale_ * where(finite, where(grows, 2.0, 1.0), 0.5));
  step_counter_.assign(where(logical_and(finite, logical_not(grows)), streak, 0));
}

Config LossScaleOptimizer::get_config() const {
  Config config = Config::dict({{"inner_optimizer", serialize(*inner_optimizer())}});
  write_options(config, options_);
  config.set("name", name());
  return config;
}

std::vector<TrackedChild> LossScaleOptimizer::trackable_children() const {
  std::vector<TrackedChild> tracked = Optimizer::trackable_children();
  tracked.push_back({"inner_optimizer", inner_optimizer()});
  return tracked;
}

OptimizerMap::OptimizerMap(const Handle<Optimizer>& default_optimizer, Entries optimizer_map)
    : default_(require_plain(default_optimizer)), entries_(std::move(optimizer_map)) {
  std::set<std::string> keys;
  for (const auto& [key, optimizer] : entries_) {
    require_plain(optimizer);
    if (!keys.insert(key).second) throw InvalidArgumentError("OptimizerMap: the key '", key, "' is given twice");
    matchers_.push_back(matches_whole(key));
  }
}

Handle<Optimizer> OptimizerMap::operator[](const std::string& path) const {
  std::vector<std::string> matching;
  Handle<Optimizer> chosen = default_;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const auto& [key, optimizer] = entries_[i];
    if (key == path) return optimizer;
    if (!matchers_[i](path)) continue;
    matching.push_back(key);
    chosen = optimizer;
  }
  if (matching.size() < 2) return chosen;
  throw InvalidArgumentError("OptimizerMap: expected one key to match '", path,
                             "', but these all do: ", detail::join(matching));
}

Handle<Optimizer> OptimizerMap::operator()(const Variable& variable) const {
  return (*this)[weight_info(variable).path];
}

Config OptimizerMap::get_config() const {
  Config saved = Config::dict();
  for (const auto& [key, optimizer] : entries_) saved.set(key, serialize(*optimizer));
  return Config::dict({{"default_optimizer", serialize(*default_)}, {"optimizer_map", saved}});
}

MultiOptimizer::MultiOptimizer(const Handle<OptimizerMap>& optimizer_map, const MultiOptimizerOptions& options)
    : Optimizer({.learning_rate = 0, .loss_scale_factor = options.loss_scale_factor, .name = options.name}),
      map_(optimizer_map) {
  for (const auto& [key, optimizer] : map_->entries()) add_inner(optimizer);
  add_inner(map_->default_optimizer());
}

const Variable& MultiOptimizer::learning_rate() const {
  throw FailedPreconditionError(name(), ": a MultiOptimizer has no one learning rate. Use those of inner_optimizers()");
}

void MultiOptimizer::on_build(const std::vector<Variable>& added) {
  std::map<const Optimizer*, std::vector<Variable>> shares;
  for (const Variable& variable : added) shares[&*map_(variable)].push_back(variable);
  for (const auto& inner : inner_optimizers()) {
    inner->build(shares[&*inner]);
    for (const Variable& variable : shares[&*inner]) chosen_[variable.handle().id()] = &*inner;
  }
}

void MultiOptimizer::take_step(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables) {
  for (const auto& inner : inner_optimizers()) {
    std::vector<Gradient> slopes;
    std::vector<Variable> trained;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      if (!gradients[i].defined() || chosen_.at(variables[i].handle().id()) != &*inner) continue;
      slopes.push_back(gradients[i]);
      trained.push_back(variables[i]);
    }
    if (!trained.empty()) inner->apply(slopes, trained);
  }
  iterations().assign_add(1);
}

Config MultiOptimizer::get_config() const {
  return Config::dict({{"optimizer_map", serialize(*map_)},
                       {"loss_scale_factor", Optimizer::get_config().at("loss_scale_factor")},
                       {"name", name()}});
}

std::vector<TrackedChild> MultiOptimizer::trackable_children() const {
  std::vector<TrackedChild> tracked = Optimizer::trackable_children();
  tracked.push_back({"_inner_optimizers", inner_optimizers()});
  return tracked;
}

Handle<LossScaleOptimizer> loss_scale_optimizer(const Handle<Optimizer>& inner_optimizer,
                                                const LossScaleOptions& options) {
  return make<LossScaleOptimizer>(inner_optimizer, options);
}
Handle<OptimizerMap> optimizer_map(const Handle<Optimizer>& default_optimizer, OptimizerMap::Entries entries) {
  return make<OptimizerMap>(default_optimizer, std::move(entries));
}
Handle<MultiOptimizer> multi_optimizer(const Handle<OptimizerMap>& optimizer_map,
                                       const MultiOptimizerOptions& options) {
  return make<MultiOptimizer>(optimizer_map, options);
}

}  // namespace optimizers

ClassList optimizer_classes() {
  using namespace optimizers;
  return {builtin<sgd>(),
          builtin<rmsprop>(),
          builtin<adam>(),
          builtin<adamw>(),
          builtin<adamax>(),
          builtin<nadam>(),
          builtin<lamb>(),
          builtin<schedule_free_adamw>(),
          builtin<muon>(),
          builtin<adadelta>(),
          builtin<adagrad>(),
          builtin<adafactor>(),
          builtin<ftrl>(),
          builtin<lion>(),
          builtin<loss_scale_optimizer>("inner_optimizer"),
          builtin<multi_optimizer>("optimizer_map"),
          class_entry<OptimizerMap>(map_from_config)};
}

}  // namespace tfcpp::keras
