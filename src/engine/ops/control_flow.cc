// Branches, loops, calls and assertions. Each function has plans of its own.
#include "core/function_body.h"
#include "core/thread_state.h"
#include "engine/object_ops.h"

namespace tfcpp::engine {
namespace {

std::vector<Tensor> values_from(const OpView& view, std::size_t first) {
  std::vector<Tensor> values;
  for (const InputView& input : view.inputs.subspan(first)) values.push_back(*input.value);
  return values;
}

const FunctionBody* body_of(const OpView& view, std::string_view attr) {
  return view.attr<FunctionRef>(attr).body.get();
}

bool is_flag(const Tensor& tensor) { return tensor.dtype() == bool_ && tensor.rank() == 0; }

Tensors as_outputs(const OpView& view, const std::vector<Tensor>& results) {
  const DTypes expected = view.op.output_types(view.attrs);
  if (!std::ranges::equal(expected, results, {}, {}, &Tensor::dtype)) {
    view.fail("expected its function to return ", detail::join(expected), ", got ",
              detail::join(std::views::transform(results, &Tensor::dtype)));
  }
  return {results.begin(), results.end()};
}

std::optional<Tensors> call(const OpView& view) {
  const FunctionBody* function = body_of(view, "f");
  return function != nullptr ? std::optional(as_outputs(view, function->run(values_from(view, 0)))) : std::nullopt;
}

std::optional<Tensors> branch(const OpView& view) {
  const Tensor& condition = *view.inputs[0].value;
  const FunctionBody* function =
      is_flag(condition) ? body_of(view, condition.item<bool>() ? "then_branch" : "else_branch") : nullptr;
  return function != nullptr ? std::optional(as_outputs(view, function->run(values_from(view, 1)))) : std::nullopt;
}

std::optional<Tensors> loop(const OpView& view) {
  const FunctionBody* condition = body_of(view, "cond");
  const FunctionBody* body = body_of(view, "body");
  if (condition == nullptr || body == nullptr) return std::nullopt;
  const std::function<void()>* check_interrupt = thread_state().check_interrupt;
  for (std::vector<Tensor> values = values_from(view, 0);; values = body->run(values)) {
    if (check_interrupt != nullptr) (*check_interrupt)();
    const std::vector<Tensor> verdict = condition->run(values);
    if (verdict.size() != 1 || !is_flag(verdict[0])) view.fail("expected its condition to return one scalar bool");
    if (!verdict[0].item<bool>()) return as_outputs(view, values);
  }
}

/// libtensorflow words the failure.
std::optional<Tensors> check(const OpView& view) {
  const Tensor& condition = *view.inputs[0].value;
  return is_flag(condition) && condition.item<bool>() ? std::optional(Tensors()) : std::nullopt;
}

}  // namespace

ObjectOps control_flow_ops() {
  return {{"If", branch},           {"StatelessIf", branch},   {"While", loop},
          {"StatelessWhile", loop}, {"PartitionedCall", call}, {"StatefulPartitionedCall", call},
          {"Assert", check}};
}

}  // namespace tfcpp::engine
