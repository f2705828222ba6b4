// keras_fit FOLDER: loads model.keras, and fits it on data.npz as job.json says. It writes the model's state before
// and after to state.npz, the figures to results.json, and the model to cpp.keras.
#include <filesystem>
#include <iostream>

#include "tfcpp/core/file.h"
#include "tfcpp/keras/callbacks.h"
#include "tfcpp/keras/saving.h"
#include "tfcpp/numpy/files.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace callbacks = keras::callbacks;
using keras::Config;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;

/// The arrays that `names` names, in its form.
keras::Tensors group_of(const Config& names, const Arrays& arrays) {
  if (names.is_null()) return {};
  if (names.is_text()) return arrays.at(names.as_string());
  std::vector<tf::Tensor> list;
  Arrays dict;
  for (const Config& name : names.items()) {
    list.push_back(arrays.at(name.as_string()));
    if (names.is_dict()) dict[names.keys()[dict.size()]] = list.back();
  }
  return names.is_dict() ? keras::Tensors(dict) : keras::Tensors(list);
}

keras::Samples samples_of(const Config& job, const Arrays& arrays) {
  return {group_of(job["x"], arrays), group_of(job["y"], arrays), group_of(job["sample_weight"], arrays)};
}

std::optional<std::int64_t> count_of(const Config& value) {
  return value.is_null() ? std::nullopt : std::optional(value.as_int());
}
int int_of(const Config& value, int otherwise = 0) { return static_cast<int>(count_of(value).value_or(otherwise)); }

keras::Handle<keras::Callback> callback_of(const std::string& name, const Config& options) {
  const auto number = [&](const char* key) { return options.at(key).as_double(); };
  if (name == "EarlyStopping") {
    return callbacks::early_stopping(
        {.monitor = options.at("monitor").as_string(),
         .min_delta = number("min_delta"),
         .patience = int_of(options["patience"]),
         .baseline = options.contains("baseline") ? std::optional(number("baseline")) : std::nullopt,
         .restore_best_weights = true,
         .start_from_epoch = int_of(options["start_from_epoch"])});
  }
  if (name == "ReduceLROnPlateau") {
    return callbacks::reduce_lr_on_plateau({.factor = number("factor"),
                                            .patience = int_of(options["patience"]),
                                            .min_delta = number("min_delta"),
                                            .cooldown = int_of(options["cooldown"]),
                                            .min_lr = number("min_lr")});
  }
  if (name == "LearningRateScheduler")
    return callbacks::learning_rate_scheduler([](int epoch, double rate) { return rate / (1 + epoch); });
  if (name == "SwapEMAWeights") return callbacks::swap_ema_weights({.swap_on_epoch = options["swap_on_epoch"] == true});
  if (name == "CSVLogger") return callbacks::csv_logger("log.csv", {.separator = options.at("separator").as_string()});
  if (name == "TensorBoard") {
    return callbacks::tensor_board({.histogram_freq = int_of(options["histogram_freq"]),
                                    .write_images = true,
                                    .update_freq = int_of(options["update_freq"])});
  }
  return callbacks::model_checkpoint(options.at("filepath").as_string(),
                                     {.save_best_only = options["save_best_only"] == true, .save_weights_only = true});
}

keras::FitOptions options_of(const Config& job, const Arrays& arrays) {
  keras::FitOptions options{.batch_size = count_of(job["batch_size"]),
                            .epochs = int_of(job["epochs"], 1),
                            .verbose = 0,
                            .validation_data = samples_of(job["validation_data"], arrays),
                            .shuffle = false,
                            .sample_weight = group_of(job["sample_weight"], arrays),
                            .steps_per_epoch = count_of(job["steps_per_epoch"]),
                            .validation_batch_size = count_of(job["validation_batch_size"]),
                            .validation_freq = int_of(job["validation_freq"], 1)};
  if (job.contains("validation_split")) options.validation_split = job["validation_split"].as_double();
  for (const std::string& label : job.at("class_weight").keys())
    options.class_weight[std::stoll(label)] = job["class_weight"][label].as_double();
  for (const std::string& name : job.at("callbacks").keys())
    options.callbacks.push_back(callback_of(name, job["callbacks"][name]));
  return options;
}

void run() {
  const Config job = Config::parse(tf::detail::read_file("job.json"));
  const Arrays arrays = tf::np::load_npz("data.npz");
  const auto model = keras::load_model("model.keras");
  if (job.contains("compile")) model->compile_from_config(job["compile"]);

  Arrays state;
  const auto note_state = [&](const std::string& when) {
    for (int i = 0; const tf::Variable& weight : model->weights())
      state[when + "_weight" + std::to_string(i++)] = weight;
    for (int i = 0; const tf::Variable& slot : model->optimizer()->variables())
      state[when + "_state" + std::to_string(i++)] = slot;
  };
  const auto [x, y, sample_weight] = samples_of(job, arrays);
  Config results = Config::dict();
  const auto note_figures = [&](const std::string& name, const auto& figures) {
    Config& noted = results.set(name, Config::dict());
    for (const auto& [figure, value] : figures) noted.set(figure, value);
  };
  note_state("first");
  note_figures("fit", model->fit(x, y, options_of(job, arrays)).history);
  note_state("last");
  model->save("cpp.keras");
  results.set("compile", model->get_compile_config());
  if (job.contains("more")) {
    const keras::Samples more = samples_of(job["more"], arrays);
    note_figures("more", model->fit(more.x, more.y, options_of(job["more"], arrays)).history);
  } else {
    note_figures("evaluate", model->evaluate(x, y, {.batch_size = 5, .verbose = 0, .sample_weight = sample_weight}));
    note_figures("train_on_batch", model->train_on_batch(x, y, {.sample_weight = sample_weight}));
    note_figures("test_on_batch", model->test_on_batch(x, y));
  }
  tf::np::savez("state.npz", state);
  tf::detail::replace_file("results.json", results.to_json());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: keras_fit FOLDER");
  std::filesystem::current_path(argv[1]);
  run();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
