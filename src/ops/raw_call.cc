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
  op_.imply_list_attr(op_.inputs[next_arg_++], list, attrs_);
  for (const Tensor& tensor : list) inputs_.push_back(tensor);
  return *this;
}

Operation RawCall::run_for_effect(const std::string& name) {
  Operation added;
  dispatch(op_, inputs_.all(), attrs_, name, &added);
  return added;
}

RawResults RawCall::run(const std::string& name) {
  SmallVector<std::size_t, 2> list_lengths;
  for (const ArgDef& arg : op_.outputs) {
    if (arg.is_list()) list_lengths.push_back(arg.count(attrs_));
  }
  return {dispatch(op_, inputs_.all(), attrs_, name), std::move(list_lengths)};
}

}  // namespace tfcpp::raw_ops
