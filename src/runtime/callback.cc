#include "runtime/callback.h"

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <random>
#include <unordered_map>

#include "core/immortal.h"
#include "core/lru_cache.h"
#include "core/proto/graph.pb.h"
#include "core/schema.h"
#include "runtime/tensor_bridge.h"

namespace tfcpp::runtime {
namespace {

constexpr const char* kOpName = "TfcppCallback";
constexpr std::string_view kExceptionMark = " [C++ exception ";
// A pipeline may drop a failure unread, so only the latest exceptions are kept. An older one keeps its message.
constexpr std::size_t kKeptExceptions = 256;

struct Registry {
  std::mutex mutex;
  std::unordered_map<std::int64_t, std::weak_ptr<const Callback>> callbacks;
  // A random start, so that a token in a graph from another process names nothing here.
  std::atomic<std::int64_t> last_id = std::int64_t{std::random_device()() >> 2U} << 32U;
  LruCache<std::exception_ptr> exceptions{kKeptExceptions};
};

Registry& registry() {
  static const Immortal<Registry> instance;
  return *instance;
}

/// The memory of a token.
struct Token {
  ~Token() {
    const std::scoped_lock lock(registry().mutex);
    registry().callbacks.erase(id);
  }
  alignas(Buffer::alignment) std::int64_t id = ++registry().last_id;
  Callback callback;
};

std::shared_ptr<const Callback> find_callback(const Tensor& token) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().callbacks.find(token.item<std::int64_t>());
  if (auto callback = found != registry().callbacks.end() ? found->second.lock() : nullptr) return callback;
  throw FailedPreconditionError("The graph calls a C++ function that is gone, or that belonged to another process");
}

OwnedTensor raw_input(TF_OpKernelContext* context, int index) {
  const Status status;
  TF_Tensor* tensor = nullptr;
  api().TF_GetInput(context, index, &tensor, status);
  status.check(kOpName);
  return OwnedTensor(tensor);
}

Tensor from_input(OwnedTensor tensor) {
  const auto dtype = static_cast<DType>(api().TF_TensorType(tensor.get()));
  if (dtype != variant && dtype != resource) return from_tf_tensor(std::move(tensor));
  const Status status;
  OwnedHandle handle(api().TFE_NewTensorHandle(tensor.get(), status));
  status.check(kOpName);
  return from_handle(std::move(handle));
}

OwnedTensor to_output(Tensor result, TF_OpKernelContext* context, std::span<const Tensor> inputs) {
  if (const auto* foreign = result.buffer().object<ForeignObject>()) {
    const Status status;
    OwnedTensor tensor(api().TFE_TensorHandleResolve(foreign->handle.get(), status));
    status.check(kOpName);
    return tensor;
  }
  // An input that is passed on, as a scan's state may be for ever, must not gain an owner each time.
  const auto same = std::ranges::find(inputs, result.buffer().data(), [](auto& in) { return in.buffer().data(); });
  if (same != inputs.end() && same->spec() == result.spec())
    return raw_input(context, static_cast<int>(same - inputs.begin()));
  if (same != inputs.end() && is_plain(result.dtype())) result.mutable_bytes();
  return to_tf_tensor(result);
}

/// Whether the callback had results.
bool call(TF_OpKernelContext* context) {
  std::vector<Tensor> inputs(api().TF_NumInputs(context));
  for (int i = 0; i < std::ssize(inputs); ++i) inputs[i] = from_input(raw_input(context, i));
  const auto results = (*find_callback(inputs.back()))({inputs.begin(), inputs.end() - 1});
  if (!results) return false;
  if (std::ssize(*results) != api().TF_NumOutputs(context))
    throw InvalidArgumentError(kOpName, ": expected ", api().TF_NumOutputs(context), " results, got ", results->size());
  const Status status;
  for (int i = 0; i < std::ssize(*results); ++i) {
    api().TF_SetOutput(context, i, to_output((*results)[i], context, inputs).get(), status);
    status.check(kOpName);
  }
  return true;
}

/// Keeps the exception that is being handled, and returns a message that refers to it.
std::string remember_exception(std::string_view what) {
  const std::string id = std::to_string(++registry().last_id);
  registry().exceptions.insert(id, std::make_shared<std::exception_ptr>(std::current_exception()));
  return detail::concat(what, kExceptionMark, id, ']');
}

void respond(TF_OpKernelContext* context) {
  TF_Code code = TF_UNKNOWN;
  std::string message = "End of sequence";
  try {
    code = call(context) ? TF_OK : TF_OUT_OF_RANGE;
  } catch (const OutOfRangeError& error) {
    // It would pass for the end of the sequence, and silently lose the rest.
    code = TF_INVALID_ARGUMENT;
    message = detail::concat("A dataset's function threw OutOfRangeError: ", error.what());
  } catch (const Error& error) {
    code = static_cast<TF_Code>(error.code());
    message = remember_exception(error.what());
  } catch (const std::exception& error) {
    message = remember_exception(error.what());
  } catch (...) {
    message = remember_exception("Unknown exception");
  }
  if (code == TF_OK) return;
  const Status status;
  api().TF_SetStatus(status, code, message.c_str());
  api().TF_OpKernelContext_Failure(context, status);
}

void compute(void* /*kernel*/, TF_OpKernelContext* context) {
  if (const Visit visit; visit.is_admitted()) respond(context);
  // One of libtensorflow's own threads must not return into what is being destroyed.
  while (!Visit().is_admitted()) pause();
}

const OpDef& register_op() {
  const CApi& tf = api("A dataset");
  proto::OpList list;
  proto::OpDef& op = *list.add_op();
  op.set_name(kOpName);
  op.set_is_stateful(true);
  TF_OpDefinitionBuilder* builder = tf.TF_NewOpDefinitionBuilder(kOpName);
  tf.TF_OpDefinitionBuilderSetIsStateful(builder, true);
  const auto add_list = [&](proto::OpDef::ArgDef& arg, auto add_arg, const std::string& name,
                            const std::string& types) {
    arg.set_name(name);
    arg.set_type_list_attr(types);
    add_arg(builder, (name + ": " + types).c_str());
    proto::OpDef::AttrDef& attr = *op.add_attr();
    attr.set_name(types);
    attr.set_type("list(type)");
    tf.TF_OpDefinitionBuilderAddAttr(builder, (types + ": list(type)").c_str());
  };
  add_list(*op.add_input_arg(), tf.TF_OpDefinitionBuilderAddInput, "inputs", "Tin");
  add_list(*op.add_output_arg(), tf.TF_OpDefinitionBuilderAddOutput, "outputs", "Tout");

  const Status status;
  tf.TF_RegisterOpDefinition(builder, status);
  status.check(kOpName);
  tf.TF_RegisterKernelBuilder(kOpName, tf.TF_NewKernelBuilder(kOpName, "CPU", nullptr, compute, nullptr), status);
  status.check(kOpName);
  schema::add(list.SerializeAsString());
  return schema::get(kOpName);
}

}  // namespace

Tensor callback_token(Callback callback) {
  const auto token = std::make_shared<Token>();
  token->callback = std::move(callback);
  const std::scoped_lock lock(registry().mutex);
  registry().callbacks.emplace(token->id, std::shared_ptr<const Callback>(token, &token->callback));
  return {int64, {}, Buffer::borrow(&token->id, token)};
}

const OpDef& callback_op() {
  static const OpDef& op = register_op();
  return op;
}

void rethrow_callback_exception(std::string_view message) {
  const std::size_t mark = message.rfind(kExceptionMark);
  if (mark == std::string_view::npos) return;
  message.remove_prefix(mark + kExceptionMark.size());
  if (const auto exception = registry().exceptions.find(message.substr(0, message.find(']'))))
    std::rethrow_exception(*exception);
}

}  // namespace tfcpp::runtime
