#include "load/variables.h"

namespace tfcpp::loading {

const Variable& StoredVariable::get() {
  if (made) return *made;
  const auto storage = std::make_shared<VariableStorage>(spec, VariableTraits{name, trainable});
  if (read) storage->assign(read());
  read = nullptr;
  return made.emplace(Variable::from_handle(Tensor(resource, {}, Buffer::hold(storage))));
}

StoredVariable* ModelVariables::of(const StoredNode& node) {
  if (!node.is_variable()) return nullptr;
  if (const auto found = by_node_.find(node.name); found != by_node_.end()) return found->second;
  const Attrs attrs = graph::read_attrs(node.parse());
  // A second handle to a TensorFlow 1 variable names the first.
  if (const AttrValue* shared = attrs.find("shared_name"); shared != nullptr) {
    const auto first = by_node_.find(shared->get<std::string>("shared_name"));
    if (first != by_node_.end() && first->second->path.empty()) return first->second;
  }
  const TensorSpec spec{attrs.get<Shape>("shape"), attrs.get<DType>("dtype")};
  return by_node_[node.name] = spec.shape.is_fully_defined() ? &add({node.name, "", spec}) : nullptr;
}

void ModelVariables::read_rest() {
  std::set<std::string> in_use;
  for (const StoredVariable& variable : all_) {
    if (variable.made) in_use.insert(variable.name);
  }
  for (StoredVariable& variable : all_) {
    if (variable.made || variable.has_node || !in_use.contains(variable.name)) {
      variable.get();
      continue;
    }
    variable.read = [path = variable.path]() -> Tensor {
      throw FailedPreconditionError("The variable '", path, "' is an unused copy, which a load from memory leaves out");
    };
  }
}

void ModelVariables::leave_rest_on_disk() {
  for (StoredVariable& variable : all_) {
    if (!variable.read) continue;
    variable.read = [read = std::move(variable.read), name = variable.name] {
      try {
        return read();
      } catch (const Error& error) {
        throw_error(error.code(),
                    detail::concat("The variable '", name, "' is read at first use, so the model's files ",
                                   "must stay as they were when it was loaded. ", error.what()));
      }
    };
  }
}

StoredVariable& ModelVariables::find(const std::string& name, const std::vector<StoredVariable*>& preferred) {
  const std::string wanted = name.ends_with(":0") ? name.substr(0, name.size() - 2) : name;
  const auto is_named = [&](const StoredVariable* variable) {
    return !wanted.empty() && (variable->name == wanted || variable->path == wanted ||
                               std::ranges::count(variable->other_paths, wanted) > 0);
  };
  if (const auto found = std::ranges::find_if(preferred, is_named); found != preferred.end()) return **found;
  for (StoredVariable& variable : all_) {
    if (is_named(&variable)) return variable;
  }

  std::vector<StoredVariable*> endings;
  std::ranges::copy_if(preferred, std::back_inserter(endings),
                       [&](const StoredVariable* variable) { return variable->name.ends_with('/' + wanted); });
  if (endings.size() == 1) return *endings[0];
  const auto names = [](const auto& variables) {
    return detail::join(std::views::transform(variables, &StoredVariable::name));
  };
  if (!endings.empty()) throw InvalidArgumentError("'", name, "' could be any of the variables ", names(endings));
  throw NotFoundError("The model has no variable '", name,
                      "'. It has: ", preferred.empty() ? "none" : names(preferred));
}

}  // namespace tfcpp::loading
