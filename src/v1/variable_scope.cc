#include "tfcpp/v1/variable_scope.h"

#include <map>
#include <mutex>
#include <set>

#include "core/immortal.h"
#include "graph/graph_data.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/graph.h"
#include "v1/layer_scope.h"

namespace tfcpp::v1 {
namespace {

/// A `T` for each graph, which does not keep the graph alive. Eager ops have one too.
template <class T>
class PerGraph {
 public:
  std::shared_ptr<T> of_default_graph() {
    const Scope outside_functions = init_scope();
    if (executing_eagerly()) return eager_;
    std::erase_if(items_, [](const auto& item) { return item.first.expired(); });
    std::shared_ptr<T>& item = items_[get_default_graph().data().weak_from_this()];
    if (!item) item = std::make_shared<T>();
    return item;
  }

 private:
  std::shared_ptr<T> eager_ = std::make_shared<T>();
  std::map<std::weak_ptr<const void>, std::shared_ptr<T>, std::owner_less<>> items_;
};

struct Innermost {
  VariableScope scope{"", {}};
  /// Each opening of a scope starts afresh, which is what lets the same code find its variables again under `reuse`.
  std::set<std::string> layer_names{};
};

std::shared_ptr<Innermost> innermost() {
  thread_local PerGraph<Innermost> scopes;
  return scopes.of_default_graph();
}

/// The nodes that `get_variable` has made, by their variables' full names. All threads share them.
struct Store {
  std::recursive_mutex mutex;  // An initializer may ask for another variable.
  std::map<std::string, std::string> nodes;
};

std::shared_ptr<Store> store() {
  static std::mutex mutex;
  static const Immortal<PerGraph<Store>> stores;
  const std::scoped_lock lock(mutex);
  return stores->of_default_graph();
}

class OpenScope {
 public:
  OpenScope(const VariableScope& scope, const std::string& own_name)
      : names_(name_scope(own_name)), state_(innermost()), enclosing_(*state_) {
    if (scope.name() != enclosing_.scope.name()) state_->layer_names.clear();
    state_->scope = scope;
  }
  OpenScope(const OpenScope&) = delete;
  OpenScope& operator=(const OpenScope&) = delete;
  ~OpenScope() { *state_ = std::move(enclosing_); }

 private:
  Scope names_;
  std::shared_ptr<Innermost> state_;
  Innermost enclosing_;
};

Scope open(const std::string& full_name, VariableScopeOptions options, const VariableScopeOptions& inherited,
           const std::string& own_name) {
  if (!options.initializer) options.initializer = inherited.initializer;
  if (options.reuse == Reuse::never) options.reuse = inherited.reuse;
  if (options.dtype == invalid) options.dtype = inherited.dtype;
  return Scope([opened = std::make_shared<OpenScope>(VariableScope(full_name, options), own_name)]() mutable {
    opened.reset();
  });
}

std::string full_name_in(const VariableScope& scope, const std::string& name) {
  if (name.empty())
    throw InvalidArgumentError("Expected a name in the variable scope '", scope.name(), "', got an empty one");
  return scope.name().empty() ? name : scope.name() + "/" + name;
}

void check_requested(const std::string& name, const TensorSpec& actual, const GetVariableOptions& options) {
  if (!options.shape.is_compatible_with(actual.shape))
    throw InvalidArgumentError("get_variable: '", name, "' has shape ", actual.shape, ", but ", options.shape,
                               " was asked for");
  if (options.dtype != invalid && options.dtype != actual.dtype)
    throw InvalidArgumentError("get_variable: '", name, "' has dtype ", actual.dtype, ", but ", options.dtype,
                               " was asked for");
}

Tensor initial_value(const std::string& name, const GetVariableOptions& options, const VariableScopeOptions& defaults) {
  if (const auto* given = std::get_if<Tensor>(&options.initializer)) return *given;
  if (!options.shape.is_fully_defined())
    throw InvalidArgumentError("get_variable: the new variable '", name, "' needs a full shape, got ", options.shape);
  const DType dtype = options.dtype != invalid ? options.dtype : defaults.dtype != invalid ? defaults.dtype : float32;
  Initializer initializer = std::get<Initializer>(options.initializer);
  if (!initializer) initializer = defaults.initializer;
  if (!initializer) initializer = is_floating(dtype) ? glorot_uniform_initializer() : zeros_initializer();
  const Scope names = name_scope(name + "/Initializer/");
  return initializer(options.shape, dtype);
}

Variable create(const std::string& name, const GetVariableOptions& options, const VariableScopeOptions& defaults) {
  const Scope root = name_scope("");
  const Tensor value = initial_value(name, options, defaults);
  check_requested(name, value.spec(), options);
  return Variable(value, {.trainable = options.trainable, .name = name, .collections = options.collections});
}

}  // namespace

VariableScope::VariableScope(std::string name, const VariableScopeOptions& options)
    : name_(std::move(name)), options_(std::make_shared<VariableScopeOptions>(options)) {}

VariableScope get_variable_scope() { return innermost()->scope; }

Scope variable_scope(const std::string& name, const VariableScopeOptions& options) {
  const VariableScope enclosing = get_variable_scope();
  return open(full_name_in(enclosing, name), options, enclosing.options(), name);
}

Scope variable_scope(const VariableScope& scope, const VariableScopeOptions& options) {
  return open(scope.name(), options, scope.options(), scope.name().substr(scope.name().rfind('/') + 1));
}

Scope layer_scope(const std::string& name, const std::string& kind, Reuse reuse) {
  std::string chosen = name.empty() ? kind : name;
  if (const Scope outside_functions = init_scope(); !executing_eagerly()) {
    std::set<std::string>& used = innermost()->layer_names;
    for (int i = 1; name.empty() && reuse == Reuse::never && used.contains(chosen); ++i)
      chosen = detail::concat(kind, '_', i);
    used.insert(chosen);
  }
  return variable_scope(chosen, {.reuse = reuse});
}

Variable get_variable(const std::string& name, const GetVariableOptions& options) {
  const Scope outside_functions = init_scope();
  const VariableScope scope = get_variable_scope();
  const std::string full_name = full_name_in(scope, name);
  const Reuse reuse = scope.options().reuse;
  if (executing_eagerly()) {
    if (reuse == Reuse::never) return create(full_name, options, scope.options());
    throw FailedPreconditionError("get_variable: only a graph's variables can be reused by name. Keep the Variable '",
                                  full_name, "' instead");
  }

  const std::shared_ptr<Store> made = store();
  const std::scoped_lock lock(made->mutex);
  if (const auto found = made->nodes.find(full_name); found != made->nodes.end()) {
    if (reuse == Reuse::never)
      throw AlreadyExistsError("get_variable: '", full_name,
                               "' exists. To share it, give its variable_scope a reuse of true or AUTO_REUSE");
    const Variable variable = Variable::from_handle(get_default_graph().get_operation_by_name(found->second).output());
    check_requested(full_name, {variable.shape(), variable.dtype()}, options);
    return variable;
  }
  if (reuse == Reuse::always)
    throw NotFoundError("get_variable: there is no '", full_name,
                        "' to reuse. To make it, give its variable_scope a reuse of AUTO_REUSE");
  const Variable variable = create(full_name, options, scope.options());
  made->nodes.emplace(full_name, variable.name());
  return variable;
}

}  // namespace tfcpp::v1
