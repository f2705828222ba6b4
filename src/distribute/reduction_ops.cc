#include "distribute/reduction_ops.h"

#include <cstring>

#include "core/proto/graph.pb.h"
#include "core/schema.h"
#include "distribute/job.h"
#include "engine/native_op.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp::distribute {
namespace {

constexpr const char* kStart = "TfcppStartAllReduce";
constexpr const char* kFinish = "TfcppFinishAllReduce";

/// The inputs of both ops are a list of values and then one scalar.
Specs value_specs(const OpView& view) {
  Specs specs;
  for (const InputView& input : view.inputs.first(view.inputs.size() - 1)) specs.push_back(*input.spec);
  return specs;
}

Job& job() {
  if (Job* current = Job::current()) return *current;
  throw FailedPreconditionError("The graph has an all_reduce, but this process is the only rank");
}

template <class T>
Tensor weighed_and_joined(const Specs& specs, std::int64_t count, const kernels::Frame& frame) {
  Tensor joined = Tensor::uninitialized(dtype_of<T>, {count});
  const T weight = *frame.in<T>(specs.size());
  T* next = joined.mutable_values<T>().data();
  for (std::size_t i = 0; i < specs.size(); ++i) {
    const std::span values(frame.in<T>(i), static_cast<std::size_t>(specs[i].shape.num_elements()));
    next = weight == 0 ? std::fill_n(next, values.size(), 0)
                       : std::ranges::transform(values, next, [&](T value) { return value * weight; }).out;
  }
  return joined;
}

class CollectiveOp : public engine::NativeOp {
  bool is_data(std::size_t /*input*/) const override { return true; }
  bool takes_empty() const override { return true; }
  bool may_fail() const override { return true; }
};

class Start final : public CollectiveOp {
  bool is_asynchronous() const override { return true; }
  std::optional<Specs> infer(const OpView& /*view*/) const override { return Specs{{Shape(), int64}}; }

  kernels::Kernel build(const OpView& view, const Specs& /*outputs*/, int /*threads*/) const override {
    const Specs specs = value_specs(view);
    const DType dtype = view.dtype(0);
    const ReduceOp op = view.attr<std::string>("op");
    std::int64_t count = 0;
    for (const TensorSpec& spec : specs) count += spec.shape.num_elements();
    const auto join = dtype == float32   ? weighed_and_joined<float>
                      : dtype == float64 ? weighed_and_joined<double>
                      : dtype == int32   ? weighed_and_joined<std::int32_t>
                                         : weighed_and_joined<std::int64_t>;
    const auto reduce = [=](Transport& transport, void* memory) { transport.all_reduce(memory, count, dtype, op); };
    return {[=, text = detail::concat("all_reduce (", op.name(), ") of ", detail::join(specs))](
                const kernels::Frame& frame) {
      *frame.out<Job::Ticket>() = job().start({text, join(specs, count, frame), reduce});
    }};
  }
};

/// It takes the values only for their shapes.
class Finish final : public CollectiveOp {
  std::optional<Specs> infer(const OpView& view) const override { return value_specs(view); }

  kernels::Kernel build(const OpView& /*view*/, const Specs& outputs, int /*threads*/) const override {
    return {[outputs](const kernels::Frame& frame) {
      const Tensor joined = job().finish(*frame.in<Job::Ticket>(outputs.size()));
      std::span<const std::byte> rest = joined.bytes();
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        const std::size_t bytes = outputs[i].shape.num_elements() * size_of(outputs[i].dtype);
        if (bytes > rest.size()) throw InvalidArgumentError(kFinish, ": the ticket is for other values");
        std::ranges::copy(rest.first(bytes), frame.out<std::byte>(i));
        rest = rest.subspan(bytes);
      }
    }};
  }
};

void describe_list(proto::OpDef::ArgDef& arg) {
  arg.set_name("values");
  arg.set_type_attr("T");
  arg.set_number_attr("N");
}

void describe_ticket(proto::OpDef::ArgDef& arg) {
  arg.set_name("ticket");
  arg.set_type(static_cast<decltype(arg.type())>(int64));
}

void add_attr(proto::OpDef& op, const char* name, const char* type) {
  proto::OpDef::AttrDef& attr = *op.add_attr();
  attr.set_name(name);
  attr.set_type(type);
}

void register_ops() {
  proto::OpList list;
  for (const char* name : {kStart, kFinish}) {
    proto::OpDef& op = *list.add_op();
    op.set_name(name);
    op.set_is_stateful(true);
    describe_list(*op.add_input_arg());
    add_attr(op, "T", "type");
    add_attr(op, "N", "int");
  }
  proto::OpDef& start = *list.mutable_op(0);
  proto::OpDef::ArgDef& weight = *start.add_input_arg();
  weight.set_name("weight");
  weight.set_type_attr("T");
  add_attr(start, "op", "string");
  describe_ticket(*start.add_output_arg());
  describe_ticket(*list.mutable_op(1)->add_input_arg());
  describe_list(*list.mutable_op(1)->add_output_arg());
  schema::add(list.SerializeAsString());
  engine::add_own_op(schema::get(kStart), std::make_unique<Start>());
  engine::add_own_op(schema::get(kFinish), std::make_unique<Finish>());
}

}  // namespace

Tensor start_all_reduce(std::vector<Tensor> values, const Tensor& weight, ReduceOp op) {
  static std::once_flag registered;
  std::call_once(registered, register_ops);
  values.push_back(weight);
  return execute(kStart, values, {{"op", op.name()}})[0];
}

std::vector<Tensor> finish_all_reduce(const Tensor& ticket, std::vector<Tensor> values) {
  values.push_back(ticket);
  return execute(kFinish, values);
}

}  // namespace tfcpp::distribute
