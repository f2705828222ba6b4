#include "cli/call.h"

#include <algorithm>
#include <random>
#include <ranges>

#include "cli/input_file.h"
#include "tfcpp/core/file.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::cli {
namespace {

constexpr std::int64_t kImageSide = 224;
constexpr std::int64_t kSequenceLength = 32;

using Names = std::vector<std::string>;

Names keys_of(const auto& map) { return {std::views::keys(map).begin(), std::views::keys(map).end()}; }

std::string listed(const NamedSpecs& inputs) { return inputs.empty() ? "none" : detail::join(keys_of(inputs)); }

/// With tensors to fetch, a model need not have a signature.
std::optional<Signature> stored_signature(const LoadedModel& loaded, const ModelArguments& model, bool is_optional) {
  if (is_optional && model.signature.empty() && !has_default_signature(loaded)) return std::nullopt;
  return model.signature_of(loaded);
}

/// Gives each value one of the inputs' keys, or leaves it a tensor's name.
void settle_key(GivenInput& value, const NamedSpecs& inputs) {
  if (!value.key) {
    if (inputs.size() != 1)
      throw InvalidArgumentError("Say which input '", value.origin,
                                 "' is, as KEY=FILE. The keys are: ", listed(inputs));
    value.key = inputs.begin()->first;
  }
  const std::string node = value.key->substr(0, value.key->size() - 2);
  if (value.key->ends_with(":0") && !inputs.contains(*value.key) && inputs.contains(node)) value.key = node;
}

/// A signature from tensors of the graph to others. It replaces `keys` by the tensors' names.
Signature pruned(const LoadedModel& loaded, const std::optional<Signature>& stored, Names& keys, const Names& fetches) {
  if (!stored) return loaded.prune(keys, fetches);
  const auto tensor_names = loaded.input_tensor_names(stored->key());
  try {
    for (std::string& key : keys) {
      if (const auto name = tensor_names.find(key); name != tensor_names.end()) key = name->second;
    }
    return loaded.prune(keys, fetches.empty() ? keys_of(stored->outputs()) : fetches);
  } catch (const Error& error) {
    throw_error(error.code(), detail::concat(error.what(), ". The model's inputs are: ", listed(stored->inputs())));
  }
}

Shape made_up_shape(const Shape& known) {
  if (!known.has_rank()) return {1};
  Dims dims = known.dims();
  for (int axis = 0; axis < known.rank(); ++axis) {
    if (dims[axis] < 0) dims[axis] = axis == 0 ? 1 : known.rank() == 4 ? kImageSide : kSequenceLength;
  }
  return dims;
}

/// Whatever is not floating-point is 1, which serves as a token, a mask, a divisor and a word.
Tensor made_up_input(const TensorSpec& spec) {
  Tensor input = Tensor::uninitialized(spec.dtype == string ? string : float32, made_up_shape(spec.shape));
  if (spec.dtype == string) {
    std::ranges::fill(input.mutable_values<std::string>(), "1");
    return input;
  }
  std::minstd_rand generator;  // NOLINT(bugprone-random-generator-seed): every run gets the same input.
  std::uniform_real_distribution<float> uniform;
  std::ranges::generate(input.mutable_values<float>(),
                        [&] { return is_floating(spec.dtype) ? uniform(generator) : 1; });
  return cast(input, spec.dtype);
}

}  // namespace

Call call_on_files(const LoadedModel& loaded, const ModelArguments& model, const CallArguments& arguments) {
  const std::optional<Signature> stored = stored_signature(loaded, model, !arguments.fetches.empty());
  const NamedSpecs inputs = stored ? stored->inputs() : NamedSpecs();
  std::vector<GivenInput> values;
  for (const std::string& argument : arguments.inputs)
    std::ranges::move(read_input(argument, inputs), std::back_inserter(values));

  bool is_stored = arguments.fetches.empty();
  Names keys;
  for (GivenInput& value : values) {
    settle_key(value, inputs);
    if (std::ranges::count(keys, *value.key) > 0)
      throw InvalidArgumentError("The input '", *value.key, "' is given twice");
    keys.push_back(*value.key);
    if (inputs.contains(*value.key)) continue;
    if (arguments.fetches.empty() && loaded.format() != "frozen graph")
      throw InvalidArgumentError("The model has no input '", *value.key, "'. Its inputs are: ", listed(inputs));
    is_stored = false;
  }

  Names feeds = keys;
  Call call{is_stored ? *stored : pruned(loaded, stored, feeds, arguments.fetches), {}};
  for (std::size_t i = 0; i < values.size(); ++i) {
    call.inputs[feeds[i]] = detail::explaining("Cannot use '" + values[i].origin + "' for the input", keys[i], [&] {
      return values[i].fitted_to(call.signature.inputs().at(feeds[i]));
    });
  }
  return call;
}

Call call_on_made_up_inputs(const LoadedModel& loaded, const ModelArguments& model, const CallArguments& arguments) {
  const Signature stored = model.signature_of(loaded);
  Names keys = keys_of(stored.inputs());
  Call call{arguments.fetches.empty() ? stored : pruned(loaded, stored, keys, arguments.fetches), {}};
  for (const auto& [key, spec] : call.signature.inputs()) call.inputs[key] = made_up_input(spec);
  return call;
}

}  // namespace tfcpp::cli
