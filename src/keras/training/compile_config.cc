// The options of `compile`, as files describe them.
#include <functional>

#include "keras/config/classes.h"
#include "keras/config/convert.h"
#include "keras/saving/groups.h"
#include "keras/training/trainer.h"

namespace tfcpp::keras {
namespace {

Config group_config(const Group<Config>& group) {
  return group.empty() ? Config() : write_group(group, std::identity());
}

template <class T>
Config objects_config(const PerOutput<T>& given) {
  return group_config(given.entries.map([](const auto& some) {
    Config list = Config::list();
    for (const Identifier<T>& one : some) list.append(one.name().empty() ? serialize(*one.resolve()) : one.name());
    return some.empty() ? Config() : some.size() == 1 ? list.at(0) : list;
  }));
}

/// Python takes no metric on its own.
Config metrics_config(const PerOutput<Metric>& given) {
  const Config config = objects_config(given);
  return given.entries.empty() || given.entries.is_list() || given.entries.is_dict() ? config : Config::list({config});
}

/// `read` of the one item of `saved`, or of each in its list or dict.
template <class T, class Read>
Group<T> read_entries(const Config& saved, Read read) {
  if (saved.is_null()) return {};
  const Config& group = untagged(saved);
  if (!group.is_list() && (!group.is_dict() || group.contains("class_name"))) return read(group);
  std::vector<T> list;
  std::map<std::string, T> dict;
  for (std::size_t i = 0; i < group.items().size(); ++i) {
    list.push_back(read(group.items()[i]));
    if (group.is_dict()) dict.emplace(group.keys()[i], list.back());
  }
  return group.is_dict() ? Group<T>(dict) : Group<T>(list);
}

template <class T>
PerOutput<T> read_objects(const Config& saved) {
  using Some = typename PerOutput<T>::Some;
  return read_entries<Some>(saved, [](const Config& entry) {
    Some some;
    for (const Config& item : read_entries<Config>(entry, std::identity()))
      some.push_back(keras::from_config<Identifier<T>>(item));
    return some;
  });
}

}  // namespace

Config Model::get_compile_config() const {
  if (!compiled()) return Config::dict();
  const CompileOptions& options = trainer_->settings().options;
  Config config = Config::dict({
      {"optimizer", serialize(*options.optimizer.resolve())},
      {"loss", objects_config(options.loss)},
      {"loss_weights", group_config(options.loss_weights.map([](double weight) { return Config(weight); }))},
      {"metrics", metrics_config(options.metrics)},
      {"weighted_metrics", metrics_config(options.weighted_metrics)},
      {"run_eagerly", options.run_eagerly},
      {"steps_per_execution", 1},
      {"jit_compile", false},
  });
  if (!options.auto_scale_loss) config.set("auto_scale_loss", false);
  return config;
}

void Model::compile_from_config(const Config& config) {
  Config rest = config;
  const auto weight = [](const Config& saved) { return saved.is_null() ? 1 : saved.as_double(); };
  CompileOptions options{.loss = read_objects<Loss>(rest.take("loss")),
                         .loss_weights = read_entries<double>(rest.take("loss_weights"), weight),
                         .metrics = read_objects<Metric>(rest.take("metrics")),
                         .weighted_metrics = read_objects<Metric>(rest.take("weighted_metrics")),
                         .run_eagerly = rest.take("run_eagerly") == true,
                         .auto_scale_loss = rest.take("auto_scale_loss") != false};
  if (const Config saved = rest.take("optimizer"); !saved.is_null())
    options.optimizer = keras::from_config<Identifier<Optimizer>>(saved);
  // These change only how fast Python runs.
  rest.take("steps_per_execution");
  rest.take("jit_compile");
  require_no_other_options(rest);
  compile(options);
}

}  // namespace tfcpp::keras
