#include "ops/raw_call.h"

#include "core/schema.h"
#include "dispatch/dispatch.h"

namespace tfcpp::raw_ops {

RawResults::~RawResults() = default;

Tensor RawResults::tensor() { return std::move(outputs_[next_++]); }

std::vector<Tensor> RawResults::list() {
  std::vector<Tensor> items(list_lengths_[next_list_++]);
  for (Tensor& item : items) item = tensor();
  return items;
}

RawCall::RawCall(int op_index) : op_(schema::at(op_index)) {}
RawCall::~RawCall() = default;

RawCall& RawCall::input(const Tensor& tensor) {
  ++next_arg_;
  inputs_.push_back(tensor);
  return *this;
}

RawCall& RawCall::input(const std::vector<Tensor>& list) {
  const ArgDef& arg = op_.inputs[next_arg_++];
  const std::string& attr = arg.number_attr.empty() ? arg.type_list_attr : arg.number_attr;
  if (attrs_.find(attr) == nullptr) {
    std::vector<DType> types;
    std::ranges::transform(list, std::back_inserter(types), &Tensor::dtype);
    attrs_.set(attr, arg.number_attr.empty() ? AttrValue(types) : AttrValue(list.size()));
  } else if (arg.count(attrs_) != list.size()) {
    throw InvalidArgumentError(op_.name, ": expected list '", arg.name, "' to have ", arg.count(attrs_),
                               " tensors like the list before it, got ", list.size());
  }
  for (const Tensor& tensor : list) inputs_.push_back(tensor);
  return *this;
}

RawResults RawCall::run(const std::string& name) {
  SmallVector<std::size_t, 2> list_lengths;
  for (const ArgDef& arg : op_.outputs) {
    if (arg.is_list()) list_lengths.push_back(arg.count(attrs_));
  }
  return {dispatch(op_, inputs_, attrs_, name), std::move(list_lengths)};
}

}  // namespace tfcpp::raw_ops
