#include "saving/exported_model.h"

#include <filesystem>

#include "dispatch/trace.h"
#include "saving/portable_function.h"
#include "tfcpp/core/file.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::saving {
namespace {

using saved_model::NamedFunction;

/// The variables that the functions use. Nothing else that they may have captured can be saved.
std::vector<Variable> captured_variables(const saved_model::SaveOptions& options) {
  std::vector<Variable> variables;
  for (const auto* functions : {&options.signatures, &options.functions}) {
    for (const auto& [key, named] : *functions) {
      for (const Tensor& captured : named.function.captured_inputs()) {
        if (VariableStorage::of(captured) == nullptr) {
          throw UnimplementedError("'", key, "' uses a ", captured.is_symbolic() ? "symbolic " : "", captured.dtype(),
                                   " tensor from outside, but only eager variables and constants can be saved");
        }
        variables.push_back(Variable::from_handle(captured));
      }
    }
  }
  return variables;
}

/// `root` with the lists of variables that Python offers, and with a home for those that only a function holds.
Tracked completed(const Tracked& root, const saved_model::SaveOptions& options) {
  if (get_if<Object>(root) == nullptr && get_if<Container>(root) == nullptr)
    throw InvalidArgumentError("expected a module, a Keras object or a Checkpoint, got a variable or an asset");
  std::vector<TrackedChild> children = children_of(root);
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::count(children, name, &TrackedChild::name) > 0 || options.functions.contains(name);
  };
  if (is_taken("signatures")) throw InvalidArgumentError("the name 'signatures' is reserved. Choose another");
  for (const TrackedChild& child : children) {
    if (options.functions.contains(child.name))
      throw InvalidArgumentError("'", child.name, "' names both a function and a part of the object");
  }

  const ObjectGraph known(root);
  std::vector<Variable> strays = captured_variables(options);
  std::erase_if(strays, [&, seen = std::set<const void*>()](const Variable& variable) mutable {
    return known.find(variable.handle().id()) || !seen.insert(variable.handle().id()).second;
  });
  Contents contents(root);
  contents.variables.insert(contents.variables.end(), strays.begin(), strays.end());
  std::ranges::copy_if(strays, std::back_inserter(contents.trainable_variables), &Variable::trainable);
  if (!strays.empty()) children.push_back({"_captured_variables", strays});
  if (!is_taken("variables")) children.push_back({"variables", contents.variables});
  if (!is_taken("trainable_variables")) children.push_back({"trainable_variables", contents.trainable_variables});
  return Tracked::dict(children);
}

std::vector<ExportedAsset> assets_of(const ObjectGraph& objects) {
  std::vector<ExportedAsset> assets;
  std::set<std::string> filenames;
  for (int node = 0; node < std::ssize(objects.nodes()); ++node) {
    const auto* asset = get_if<saved_model::Asset>(objects.nodes()[node].value);
    if (asset == nullptr) continue;
    const auto source = asset->asset_path().item<std::string>();
    const std::string wanted = std::filesystem::path(source).filename();
    std::string filename = wanted;
    for (int copy = 1; !filenames.insert(filename).second; ++copy) filename = detail::concat(wanted, '_', copy);
    assets.push_back({node, source, filename});
  }
  return assets;
}

std::vector<std::string> names_or_numbers(std::vector<std::string> names, std::size_t count, const char* stem,
                                          const char* what) {
  if (!names.empty() && std::set(names.begin(), names.end()).size() != names.size())
    throw InvalidArgumentError("expected its ", what, " to have different names, got ", detail::join(names));
  if (!names.empty() && names.size() != count)
    throw InvalidArgumentError("expected a name for each of its ", count, " ", what, ", got ", detail::join(names));
  while (names.size() < count) names.push_back(detail::concat(stem, names.size()));
  return names;
}

void require_identifier(const std::string& name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  const auto is_allowed = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); };
  if (name.empty() || !is_letter(name[0]) || !std::ranges::all_of(name, is_allowed))
    throw InvalidArgumentError("expected an input's name to be a Python identifier, got '", name, "'");
}

std::size_t position_of(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) - names.begin();
}

/// Python lists named tensors in the order of their names. A signature's inputs are such, and a function's are not.
ExportedFunction export_function(const NamedFunction& named, bool is_signature, const ExportedModel& model) {
  const ConcreteFunction& source = named.function;
  const std::vector<TensorSpec> specs = source.input_specs();
  const std::size_t results = source.output_specs().size();
  if (is_signature && results == 0) throw InvalidArgumentError("expected it to return a tensor, but it returns none");
  const auto inputs = names_or_numbers(named.inputs, specs.size(), "args_", "inputs");
  const auto outputs = names_or_numbers(named.outputs, results, "output_", "outputs");
  std::ranges::for_each(inputs, require_identifier);
  const bool has_named_outputs = is_signature || !named.outputs.empty();
  std::vector<std::string> input_order = inputs;
  std::vector<std::string> output_order = outputs;
  if (is_signature || named.arguments == NamedFunction::Arguments::one_dict) std::ranges::sort(input_order);
  if (has_named_outputs) std::ranges::sort(output_order);

  std::vector<Tensor> bound = source.captured_inputs();
  const std::vector<const void*> constants = constants_of(source.graph());
  for (const ExportedAsset& asset : model.assets) {
    const Tensor& path = get_if<saved_model::Asset>(model.objects.nodes()[asset.node].value)->asset_path();
    if (std::ranges::count(constants, path.id()) > 0) bound.push_back(path);
  }
  std::vector<Parameter> parameters = parameters_like(bound);
  for (const std::string& name : std::views::reverse(input_order))
    parameters.insert(parameters.begin(), {specs[position_of(inputs, name)]});

  const auto body = [&](const std::vector<Tensor>& all) {
    std::vector<Tensor> arguments;
    arguments.reserve(all.size());
    for (const std::string& name : inputs) arguments.push_back(all[position_of(input_order, name)]);
    Substitutions paths;
    for (std::size_t i = 0; i < bound.size(); ++i) {
      if (bound[i].dtype() == resource)
        arguments.push_back(all[inputs.size() + i]);
      else
        paths.emplace(bound[i].id(), all[inputs.size() + i]);
    }
    const std::vector<Tensor> computed = inline_portably(source.graph(), arguments, paths);
    std::vector<Tensor> ordered;
    ordered.reserve(results);
    for (const std::string& name : output_order) ordered.push_back(identity(computed[position_of(outputs, name)]));
    return ordered;
  };
  ExportedFunction exported{trace(body, parameters, {.name = is_signature ? "signature" : "function"}),
                            input_order,
                            has_named_outputs ? output_order : std::vector<std::string>(),
                            {},
                            is_signature ? NamedFunction::Arguments::separate : named.arguments};
  for (const Tensor& tensor : bound) exported.bound_nodes.push_back(model.objects.find(tensor.id()).value());
  return exported;
}

}  // namespace

ExportedModel::ExportedModel(const Tracked& root, const saved_model::SaveOptions& options)
    : objects(completed(root, options)), assets(assets_of(objects)) {
  for (const Variable& variable : Contents(root).non_trainable_variables) frozen.insert(variable.handle().id());
  const auto exported = [this](const std::string& name, const NamedFunction& named, bool is_signature) {
    return detail::explaining(is_signature ? "signature" : "function", name,
                              [&] { return export_function(named, is_signature, *this); });
  };
  for (const auto& [key, named] : options.signatures) {
    if (key.empty() || key.starts_with("__saved_model_"))
      throw InvalidArgumentError("expected a key for a signature, such as 'serving_default', got '", key, "'");
    signatures.emplace(key, exported(key, named, true));
  }
  for (const auto& [name, named] : options.functions) functions.emplace(name, exported(name, named, false));
}

}  // namespace tfcpp::saving
