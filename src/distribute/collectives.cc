// The calls that ranks make together.
#include "distribute/job.h"
#include "distribute/reduction_ops.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::distribute {
namespace {

/// A larger bucket would leave later, and a smaller one would spend more on latency than on its values.
constexpr std::int64_t kElementsInABucket = 1 << 18;

struct Bucket {
  DType dtype;
  std::int64_t elements = 0;
  std::vector<std::size_t> positions{};
  std::vector<Tensor> values{};
  Tensor ticket{};
};

DType travels_as(DType dtype, ReduceOp op) {
  if (dtype == float16 || dtype == bfloat16) return float32;
  if (dtype == float32 || dtype == float64 || ((dtype == int32 || dtype == int64) && op != ReduceOp::mean))
    return dtype;
  throw InvalidArgumentError("all_reduce: expected floating values",
                             op == ReduceOp::mean ? " for a mean" : ", int32 or int64", ", got ", dtype);
}

/// From the last value to the first, as a backward pass computes gradients.
std::vector<Bucket> in_buckets(const std::vector<Tensor>& values, ReduceOp op) {
  std::vector<Bucket> buckets;
  for (std::size_t i = values.size(); i-- > 0;) {
    if (!values[i].defined()) continue;
    const DType dtype = travels_as(values[i].dtype(), op);
    if (buckets.empty() || buckets.back().dtype != dtype || buckets.back().elements >= kElementsInABucket)
      buckets.push_back({dtype});
    buckets.back().elements += values[i].shape().is_fully_defined() ? values[i].size() : kElementsInABucket;
    buckets.back().positions.push_back(i);
    buckets.back().values.push_back(cast(values[i], dtype));
  }
  return buckets;
}

Tensor weight_in(DType dtype, const AllReduceOptions& options) {
  if (options.weight.defined() && (options.weight.rank() != 0 || !is_floating(dtype))) {
    throw InvalidArgumentError("all_reduce: expected a scalar weight for floating values, got a weight of shape ",
                               options.weight.shape(), " for ", dtype);
  }
  const Tensor weight = options.weight.defined() ? cast(options.weight, dtype) : ones({}, {.dtype = dtype});
  return options.op == ReduceOp::mean ? weight / size() : weight;
}

void require_eager(const char* what) {
  if (!executing_eagerly()) throw FailedPreconditionError(what, " cannot be traced. Call it outside tf::function");
}

}  // namespace

std::vector<Tensor> all_reduce(const std::vector<Tensor>& values, const AllReduceOptions& options) {
  std::vector<Bucket> buckets = in_buckets(values, options.op);
  for (Bucket& bucket : buckets) {
    const Tensor weight = weight_in(bucket.dtype, options);
    if (size() > 1) {
      bucket.ticket = start_all_reduce(bucket.values, weight, options.op);
    } else if (options.weight.defined()) {
      for (Tensor& value : bucket.values) value = where(equal(weight, 0), weight, value * weight);
    }
  }
  std::vector<Tensor> results(values.size());
  for (const auto& [dtype, elements, positions, sent, ticket] : buckets) {
    const std::vector<Tensor> received = ticket.defined() ? finish_all_reduce(ticket, sent) : sent;
    for (std::size_t i = 0; i < positions.size(); ++i)
      results[positions[i]] = cast(received[i], values[positions[i]].dtype());
  }
  return results;
}

Tensor all_reduce(const Tensor& value, const AllReduceOptions& options) {
  return all_reduce(std::vector{value}, options)[0];
}

Tensor broadcast(const Tensor& value, const BroadcastOptions& options) {
  require_eager("broadcast");
  if (options.root < 0 || options.root >= size())
    throw InvalidArgumentError("broadcast: expected a root from 0 to ", size() - 1, ", got ", options.root);
  if (!is_plain(value.dtype())) throw InvalidArgumentError("broadcast: expected numbers or bools, got ", value.dtype());
  if (size() == 1) return value;
  const auto send = [bytes = value.bytes().size(), root = options.root](Transport& transport, void* memory) {
    transport.broadcast(memory, bytes, root);
  };
  return Job::current()->run({detail::concat("broadcast from rank ", options.root, " of ", value.spec()), value, send});
}

void broadcast(const std::vector<Variable>& variables, const BroadcastOptions& options) {
  require_eager("broadcast");
  for (const Variable& variable : variables) variable.assign(broadcast(variable.value(), options));
}

void barrier() {
  require_eager("barrier");
  if (size() > 1) Job::current()->run({"barrier", zeros({}), [](Transport& /*transport*/, void* /*memory*/) {}});
}

}  // namespace tfcpp::distribute
