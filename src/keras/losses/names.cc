// Finding losses by the names that strings and files give them.
#include <algorithm>

#include "keras/losses/family.h"
#include "tfcpp/keras/losses.h"

namespace tfcpp::keras {
namespace {

using namespace losses;

/// Python's None is "none" here. "auto" is Keras 2's default.
Config with_known_reduction(Config config) {
  if (config.contains("reduction") && config["reduction"].is_null()) config.set("reduction", "none");
  if (config["reduction"] == "auto") config.take("reduction");
  return config;
}

template <class T, class Options = LossOptions>
ClassEntry loss_entry() {
  ClassEntry entry = constructed<T, Options>();
  entry.make = [construct = entry.make](Config config) {
    config.take("fn");  // Keras 2 names the class's own function.
    return construct(with_known_reduction(std::move(config)));
  };
  return entry;
}

/// The classes that have a function of the same name.
const ClassList& function_classes() {
  static const ClassList& all = *[] {
    auto* list = new ClassList{
        loss_entry<BinaryCrossentropy, CrossentropyOptions>(),
        loss_entry<BinaryFocalCrossentropy, BinaryFocalOptions>(),
        loss_entry<CTC>(),
        loss_entry<CategoricalCrossentropy, CrossentropyOptions>(),
        loss_entry<CategoricalFocalCrossentropy, CategoricalFocalOptions>(),
        loss_entry<CategoricalGeneralizedCrossEntropy, GeneralizedCrossEntropyOptions>(),
        loss_entry<CategoricalHinge>(),
        loss_entry<Circle, CircleOptions>(),
        loss_entry<CosineSimilarity, CosineSimilarityOptions>(),
        loss_entry<Dice, DiceOptions>(),
        loss_entry<Hinge>(),
        loss_entry<Huber, HuberOptions>(),
        loss_entry<KLDivergence>(),
        loss_entry<LogCosh>(),
        loss_entry<MeanAbsoluteError>(),
        loss_entry<MeanAbsolutePercentageError>(),
        loss_entry<MeanSquaredError>(),
        loss_entry<MeanSquaredLogarithmicError>(),
        loss_entry<Poisson>(),
        loss_entry<SigmoidFocalCrossEntropy, SigmoidFocalOptions>(),
        loss_entry<SparseCategoricalCrossentropy, SparseCrossentropyOptions>(),
        loss_entry<SquaredHinge>(),
        loss_entry<Tversky, TverskyOptions>(),
    };
    add_short_names(*list);
    return list;
  }();
  return all;
}

/// A wrapped function becomes the class of its name.
Handle<Loss> from_wrapper(Config config) {
  const std::string name = function_name(config.take("fn"));
  return deserialize<Loss>(Config::dict({{"class_name", name}, {"config", config}}));
}

}  // namespace

Numbers Numbers::from_config(const Config& config) { return keras::from_config<std::vector<double>>(config); }

void add_short_names(ClassList& classes) {
  static constexpr auto kShortNames = std::to_array<std::pair<const char*, const char*>>({
      {"bce", "BinaryCrossentropy"},
      {"kld", "KLDivergence"},
      {"kullback_leibler_divergence", "KLDivergence"},
      {"mae", "MeanAbsoluteError"},
      {"mape", "MeanAbsolutePercentageError"},
      {"mse", "MeanSquaredError"},
      {"msle", "MeanSquaredLogarithmicError"},
  });
  for (const auto& [alias, name] : kShortNames)
    classes.push_back(std::ranges::find(classes, name, &ClassEntry::name)->alias(alias));
}

SampleFunction loss_function(const std::string& name, const Config& kwargs) {
  for (const ClassEntry& entry : function_classes()) {
    if (fold_name(entry.name) == fold_name(name))
      return std::dynamic_pointer_cast<LossFunctionWrapper>(entry.make(kwargs))->function();
  }
  return {};
}

const std::string& function_name(const Config& saved) {
  if (saved.is_text()) return saved.as_string();
  if (saved["class_name"] == "function") return saved.at("config").as_string();
  throw UnimplementedError("expected the name of a function, got ", saved);
}

SampleFunction by_shape(SampleFunction binary, SampleFunction sparse, SampleFunction categorical) {
  return [binary = std::move(binary), sparse = std::move(sparse), categorical = std::move(categorical)](
             const Tensor& y_true, const Tensor& y_pred) {
    if (y_pred.rank() < 2 || y_pred.shape()[-1] == 1) return binary(y_true, y_pred);
    return (y_true.rank() < y_pred.rank() || y_true.shape()[-1] == 1 ? sparse : categorical)(y_true, y_pred);
  };
}

SampleFunction crossentropy_by_shape() {
  return by_shape(BinaryCrossentropy().function(), SparseCategoricalCrossentropy().function(),
                  CategoricalCrossentropy().function());
}

bool means_any_crossentropy(const std::string& name) {
  return to_lower(name) == "crossentropy" || to_lower(name) == "ce";
}

Handle<Loss> Loss::get(const std::string& name) {
  if (means_any_crossentropy(name)) return loss_function_wrapper(crossentropy_by_shape(), {.name = name});
  const Handle<Loss> loss = deserialize<Loss>(name);
  loss->options_.name = name;
  return loss;
}

ClassList loss_classes() {
  ClassList classes = function_classes();
  classes.push_back(class_entry<LossFunctionWrapper>(from_wrapper));
  classes.push_back(
      class_entry<Loss>([](const Config& name) { return Loss::get(name.as_string()); }).alias("function"));
  return classes;
}

}  // namespace tfcpp::keras
