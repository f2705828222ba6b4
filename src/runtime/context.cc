#include "runtime/context.h"

#include <atomic>
#include <map>
#include <mutex>

#include "core/function_body.h"
#include "core/immortal.h"
#include "core/proto/config.pb.h"
#include "core/proto/graph.pb.h"
#include "core/schema.h"
#include "core/settings.h"
#include "runtime/runtime.h"
#include "tfcpp/core/devices.h"

namespace tfcpp {
namespace runtime {
namespace {

constinit std::atomic<int> logical_cpus = 1;
constinit std::atomic<bool> is_configured = false;

TFE_Context* make_context() {
  const std::string bytes = base_config().SerializeAsString();

  const Status status;
  const std::unique_ptr<TFE_ContextOptions, Deleter<&CApi::TFE_DeleteContextOptions>> options(
      api().TFE_NewContextOptions());
  api().TFE_ContextOptionsSetConfig(options.get(), bytes.data(), bytes.size(), status);
  status.check("Configuring libtensorflow");
  TFE_Context* made = api().TFE_NewContext(options.get(), status);
  status.check("Starting libtensorflow");
  return made;
}

class FunctionRegistry {
 public:
  void add(const FunctionRef& function) {
    const std::scoped_lock lock(mutex_);
    if (registered_.contains(function.name)) return;
    remove_dead();
    proto::FunctionDefLibrary library;
    function.body->add_to(library);
    Registered entry{function.body, {}};
    const Status status;
    for (const proto::FunctionDef& definition : library.function()) {
      // The context counts how often each name was added, so functions may share their callees.
      const std::string bytes = definition.SerializeAsString();
      api().TFE_ContextAddFunctionDef(context(), bytes.data(), bytes.size(), status);
      status.check(definition.signature().name());
      entry.names.push_back(definition.signature().name());
    }
    registered_.emplace(function.name, std::move(entry));
  }

 private:
  struct Registered {
    std::weak_ptr<const FunctionBody> body;
    std::vector<std::string> names;
  };

  void remove_dead() {
    const Status status;
    std::erase_if(registered_, [&](const auto& entry) {
      if (!entry.second.body.expired()) return false;
      for (const std::string& name : entry.second.names)
        api().TFE_ContextRemoveFunction(context(), name.c_str(), status);
      return true;
    });
  }

  std::mutex mutex_;
  std::map<std::string, Registered> registered_;
};

}  // namespace

proto::ConfigProto base_config() {
  proto::ConfigProto config;
  config.set_intra_op_parallelism_threads(settings::take_threads());
  config.set_inter_op_parallelism_threads(settings::take_threads());
  is_configured = true;
  (*config.mutable_device_count())["CPU"] = logical_cpus;
  config.mutable_gpu_options()->set_allow_growth(true);  // Or it would take all of every GPU's memory.
  return config;
}

TFE_Context* context() {
  // Never deleted: handles in users' static objects may outlive any moment at which that could be done.
  static TFE_Context* const instance = make_context();
  return instance;
}

void register_functions(const Attrs& attrs) {
  static const Immortal<FunctionRegistry> registry;
  for (const FunctionRef& function : functions_in(attrs)) registry->add(function);
}

void load_op_library(const std::string& path) {
  const Status status;
  const std::unique_ptr<TF_Library, Deleter<&CApi::TF_DeleteLibraryHandle>> library(
      api().TF_LoadLibrary(path.c_str(), status));
  status.check("Loading op library '" + path + "'");
  const TF_Buffer ops = api().TF_GetOpList(library.get());
  schema::add({static_cast<const char*>(ops.data), ops.length});
}

}  // namespace runtime

std::string tensorflow_version() { return runtime::api().TF_Version(); }

void config::set_logical_cpu_count(int count) {
  constexpr int kMost = 256;
  if (count < 1 || count > kMost)
    throw InvalidArgumentError("set_logical_cpu_count: expected 1 to ", kMost, ", got ", count);
  if (runtime::is_configured && count != runtime::logical_cpus)
    throw FailedPreconditionError(
        "set_logical_cpu_count: the devices have started. Call it before the first computation");
  runtime::logical_cpus = count;
}

std::vector<std::string> config::list_devices() {
  using runtime::api;
  const runtime::Status status;
  const std::unique_ptr<TF_DeviceList, runtime::Deleter<&runtime::CApi::TF_DeleteDeviceList>> devices(
      api().TFE_ContextListDevices(runtime::context(), status));
  status.check("Listing devices");
  std::vector<std::string> names(api().TF_DeviceListCount(devices.get()));
  for (int i = 0; i < std::ssize(names); ++i) names[i] = api().TF_DeviceListName(devices.get(), i, status);
  return names;
}

}  // namespace tfcpp
