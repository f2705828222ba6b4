// The datasets that start a pipeline, and those that join several.
#include "data/dataset_op.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::data {

Filenames::Filenames(const std::vector<std::string>& names) : names_(Tensor::copy_of(names)) {}

Filenames::Filenames(const Tensor& names) : names_(reshape(names, {-1})) {
  if (names.dtype() != string) throw InvalidArgumentError("Expected file names, got ", names.spec());
}

Tensor matching_files(const Filenames& patterns) {
  Tensor files = execute("MatchingFiles", {patterns.tensor()})[0];
  if (files.size() == 0)
    throw NotFoundError("No file matches ", detail::join(patterns.tensor().to_vector<std::string>(), " or "));
  if (!files.is_symbolic()) return files;
  const Tensor message = constant("No file matches");
  return detail::call_inlined([&] {
    execute("Assert", {size(files) > 0, message, patterns.tensor()});
    return std::vector{files};
  })[0];
}

Dataset Dataset::flat_tensors(const Element& element) {
  return make_dataset("TensorDataset", {element.components}, element.spec);
}

Dataset Dataset::flat_slices(const Element& element) {
  const ElementSpec spec = unbatched(element.spec, "from_tensor_slices");
  return make_dataset("TensorSliceDataset", {sliceable_components(element)}, spec);
}

Dataset Dataset::flat_generator(const std::function<Generator()>& start, const ElementSpec& spec) {
  const auto start_pass = [start, spec](const std::vector<Tensor>& /*nothing*/) -> runtime::Callback {
    return
        [next = start(), spec](const std::vector<Tensor>& /*nothing*/) mutable -> std::optional<std::vector<Tensor>> {
          // As in Python, a generator that throws has finished.
          Generator running = std::exchange(next, nullptr);
          std::optional<Element> element = running ? running() : std::nullopt;
          if (!element) return std::nullopt;
          next = std::move(running);
          if (common_spec(spec, element->spec) != spec)
            throw InvalidArgumentError("from_generator: expected ", spec, ", but the generator gave ", element->spec);
          return std::move(element->components);
        };
  };
  return generate(range(1), start_pass, spec);
}

DatasetOf<> Dataset::range(const Operand& stop) { return range(0, stop); }

DatasetOf<> Dataset::range(const Operand& start, const Operand& stop, const Operand& step,
                           const RangeOptions& options) {
  const DType type = options.output_type;
  if (!is_integer(type) && !is_floating(type))
    throw InvalidArgumentError("range: expected output_type to be an integer or a real type, got ", type);
  return typed<Tensor>(make_dataset(
      "RangeDataset", {{count_tensor(start, "start")}, {count_tensor(stop, "stop")}, {count_tensor(step, "step")}},
      TensorSpec{{}, type}));
}

DatasetOf<> Dataset::counter(const Operand& start, const Operand& step, const RangeOptions& options) {
  const Tensor from = count_tensor(start, "start");
  const Tensor by = count_tensor(step, "step");
  return range(INT64_MAX).map([&](const Tensor& i) { return cast(from + i * by, options.output_type); });
}

DatasetOf<> Dataset::random(const RandomOptions& options) {
  const std::vector<Tensor> seeds = seed_tensors(options.seed);
  const TensorSpec spec{{}, int64};
  if (!options.rerandomize_each_iteration)
    return typed<Tensor>(make_dataset("RandomDataset", {{seeds[0]}, {seeds[1]}}, spec));
  return typed<Tensor>(make_dataset("RandomDatasetV2", {{seeds[0]}, {seeds[1]}, execute("DummySeedGenerator", {})},
                                    spec, {{"rerandomize_each_iteration", true}}));
}

DatasetOf<> Dataset::list_files(const Filenames& file_pattern, const ListFilesOptions& options) {
  const DatasetOf<> files = from_tensor_slices(matching_files(file_pattern));
  return options.shuffle ? files.shuffle(files.cardinality(), {.seed = options.seed}) : files;
}

Dataset Dataset::flat_zip(const Element& datasets) {
  const ElementSpec spec = map_leaves(datasets.spec, [](const ElementSpec& leaf) { return leaf.items[0]; });
  return make_dataset("ZipDataset", {datasets.components}, spec);
}

Dataset Dataset::flat_choose(const std::vector<Dataset>& datasets, const Dataset& choices,
                             const ChooseOptions& options) {
  if (choices.element_spec() != ElementSpec(TensorSpec{{}, int64}))
    throw InvalidArgumentError("choose_from_datasets: expected choices to be int64 scalars, got ",
                               choices.element_spec());
  std::vector<Tensor> variants;
  std::ranges::transform(datasets, std::back_inserter(variants), &Dataset::variant_tensor);
  return make_dataset("DirectedInterleaveDataset", {{choices.variant_tensor()}, variants}, common_element(datasets),
                      {{"stop_on_empty_dataset", options.stop_on_empty_dataset}});
}

Dataset Dataset::flat_sample(std::vector<Dataset> datasets, const SampleOptions& options) {
  common_element(datasets);
  std::vector<float> weights = options.weights;
  if (!weights.empty()) {
    if (weights.size() != datasets.size() || !std::ranges::all_of(weights, [](float w) { return w >= 0; })) {
      throw InvalidArgumentError("sample_from_datasets: expected ", datasets.size(), " weights of 0 or more, got ",
                                 detail::join(weights));
    }
    // A dataset that is never chosen would never run out, and so neither would the choices.
    std::vector<Dataset> likely;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0) likely.push_back(datasets[i]);
    }
    datasets = likely.empty() ? std::vector{datasets[0].take(0)} : likely;
    std::erase(weights, 0.0F);
  }
  if (datasets.size() == 1) return datasets[0];

  const Tensor logits = weights.empty() ? ones({1, std::ssize(datasets)}) : expand_dims(log(constant(weights)), 0);
  const auto choose = [&](const Tensor& seed) {
    return reshape(execute("StatelessMultinomial", {logits, constant(1), seed})[0], Shape());
  };
  const Dataset choices = random({options.seed, options.rerandomize_each_iteration}).batch(2).map(choose);
  return flat_choose(datasets, choices, {options.stop_on_empty_dataset});
}

}  // namespace tfcpp::data
