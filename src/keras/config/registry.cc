// Finding classes by the names that files give them.
#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "keras/config/classes.h"
#include "keras/config/convert.h"
#include "keras/layer/state.h"
#include "keras/saving/file_scope.h"
#include "tfcpp/core/file.h"

namespace tfcpp::keras {
namespace {

// clang-format off
constexpr std::array kFamilies{
    activation_layer_classes,
    application_classes,
    attention_classes,
    categorical_classes,
    constraint_classes,
    convolution_classes,
    core_layer_classes,
    dense_classes,
    dropout_classes,
    einsum_dense_classes,
    embedding_classes,
    image_preprocessing_classes,
    initializer_classes,
    lambda_classes,
    lookup_classes,
    loss_classes,
    merge_classes,
    metric_classes,
    model_classes,
    normalization_classes,
    optimizer_classes,
    pooling_classes,
    recurrent_classes,
    regularizer_classes,
    rescaling_classes,
    reshaping_classes,
    saved_model_layer_classes,
    schedule_classes,
    spatial_classes,
    wrapper_classes,
};
// clang-format on

const ClassList& builtins() {
  static const ClassList& all = *[] {
    auto* list = new ClassList;
    for (const auto family : kFamilies) std::ranges::move(family(), std::back_inserter(*list));
    return list;
  }();
  return all;
}

/// The classes of `register_class`, the latest first.
class UserClasses {
 public:
  static UserClasses& get() {
    static auto& instance = *new UserClasses;
    return instance;
  }
  void add(ClassEntry entry) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_,
                  [&](const ClassEntry& old) { return old.module == entry.module && old.name == entry.name; });
    entries_.insert(entries_.begin(), std::move(entry));
  }
  std::optional<ClassEntry> find(const std::function<bool(const ClassEntry&)>& wanted) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(entries_, wanted);
    return found == entries_.end() ? std::nullopt : std::optional(*found);
  }

 private:
  std::mutex mutex_;
  ClassList entries_;
};

const ClassEntry* find_builtin(std::string_view module, const std::string& name) {
  const std::string folded = fold_name(name);
  const auto found = std::ranges::find_if(builtins(), [&](const ClassEntry& entry) {
    return entry.module == module && (entry.name == name || fold_name(entry.name) == folded);
  });
  return found == builtins().end() ? nullptr : &*found;
}

std::optional<ClassEntry> find_registered(std::string_view module, const Config& name) {
  return UserClasses::get().find([&](const ClassEntry& entry) { return entry.module == module && name == entry.name; });
}

std::shared_ptr<Configurable> make_by_name(std::string_view module, const std::string& name) {
  if (const auto entry = find_registered(module, name)) return entry->make(Config::dict());
  if (const ClassEntry* entry = find_builtin(module, name)) return entry->make(Config::dict());
  std::vector<std::string> known;
  for (const ClassEntry& entry : builtins()) {
    if (entry.module == module && entry.name != "function") known.push_back(to_snake_case(entry.name));
  }
  throw InvalidArgumentError("Expected one of ", module, " (", detail::join(known), "), got '", name, "'");
}

/// Models are layers here, and have other modules in Python. One layer is exported there under another name.
std::string python_module(const ClassEntry& entry) {
  if (entry.name == "Functional") return "keras.src.models.functional";
  if (entry.name == "GroupedQueryAttention") return "keras.src.layers.attention.grouped_query_attention";
  if (entry.name == "LayerScale" || entry.name == "StochasticDepth") return "keras.src.applications.convnext";
  if (entry.name == "CustomScaleLayer") return "keras.src.applications.inception_resnet_v2";
  if (entry.name == "KerasLayer") return "tensorflow_hub.keras_layer";
  return std::string(entry.name == "Sequential" ? "keras" : entry.module);
}

/// A user's class may have the name of a built-in one, so the module decides. Keras 2 wrote none, and a
/// function is known by its name alone.
bool is_of_keras(const Config& saved) {
  if (!saved.contains("module") || saved["class_name"] == "function") return true;
  if (!saved["module"].is_text()) return false;
  const std::string& module = saved["module"].as_string();
  const std::string package = module.substr(0, module.find('.'));
  return package == "keras" || package == "tf_keras" || package == "tensorflow_hub";
}

std::shared_ptr<Configurable> make_saved(std::string_view module, const Config& saved) {
  const std::string& name = saved.at("class_name").as_string();
  const Config& config = saved.at("config");
  const ClassEntry* builtin = is_of_keras(saved) ? find_builtin(module, name) : nullptr;
  auto entry = find_registered(module, saved["registered_name"]);
  if (!entry && builtin == nullptr) entry = find_registered(module, name);
  if (entry) {
    auto object = entry->make(config);
    if (auto* layer = dynamic_cast<Layer*>(object.get())) LayerAccess::adopt_options(*layer, config);
    return object;
  }
  if (builtin != nullptr) return builtin->make(config);
  throw NotFoundError(
      "there is no such class. Write it in C++, and before loading call keras::register_class<YourClass>(",
      saved["registered_name"].is_text() ? saved["registered_name"] : Config(name), ")");
}

}  // namespace

Configurable::Configurable(Arguments arguments) : arguments_(std::move(arguments)) {}
Configurable::~Configurable() = default;
std::string Configurable::class_name() const { return short_name(typeid(*this)); }
Config Configurable::get_config() const { return arguments_ ? arguments_() : Config::dict(); }

std::string short_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> readable(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                        std::free);
  std::string name;
  int depth = 0;
  for (const char c : std::string_view(readable ? readable.get() : type.name())) {
    if (c == '<') ++depth;
    if (depth == 0) name += c;
    if (c == '>') --depth;
  }
  return name.substr(name.rfind(':') + 1);
}

void require_no_other_options(const Config& config) {
  for (std::size_t i = 0; i < config.keys().size(); ++i) {
    const Config& value = config.at(i);
    if (value.is_null() || value == false || value == Config::list() || value == Config::dict()) continue;
    throw UnimplementedError("option '", config.keys()[i], "' = ", value, " is not supported");
  }
}

Config serialize(const Configurable& object) {
  const auto is_its_class = [&](const ClassEntry& entry) {
    return entry.type != nullptr && *entry.type == typeid(object);
  };
  const auto builtin = std::ranges::find_if(builtins(), is_its_class);
  const bool is_builtin = builtin != builtins().end();
  const auto registered = UserClasses::get().find(is_its_class);
  const std::string name = object.class_name();
  Config saved = Config::dict({
      {"module", is_builtin ? Config(python_module(*builtin)) : Config()},
      {"class_name", name},
      {"config", detail::explaining("class", name, [&] { return object.get_config(); })},
      {"registered_name", is_builtin ? Config() : Config(registered ? registered->name : name)},
  });
  FileScope::annotate(object, saved);
  return saved;
}

std::shared_ptr<Configurable> detail::deserialize(std::string_view module, const Config& saved) {
  if (saved.is_text()) return make_by_name(module, saved.as_string());
  try {
    if (auto shared = FileScope::find_shared(saved)) return shared;
    auto object = make_saved(module, saved);
    FileScope::record(object, saved);
    return object;
  } catch (const Error& error) {
    if (!saved["class_name"].is_text()) throw;
    const Config& name = saved["config"]["name"];
    throw_error(error.code(), concat(saved["class_name"].as_string(),
                                     name.is_text() ? " '" + name.as_string() + "'" : "", ": ", error.what()));
  }
}

void detail::register_class(std::string_view module, const std::string& name, const std::type_info& type,
                            MakeObject make) {
  UserClasses::get().add({module, name, &type, std::move(make)});
}

}  // namespace tfcpp::keras
