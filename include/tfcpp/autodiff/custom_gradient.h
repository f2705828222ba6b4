#pragma once

#include <functional>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "tfcpp/dispatch/nest.h"
#include "tfcpp/dispatch/variable.h"

namespace tfcpp {
namespace detail {

/// One call of a function with a custom gradient, as flat lists.
struct CustomCall {
  std::vector<Tensor> results;
  /// From the results' gradients to those of the arguments and then of the variables.
  std::function<std::vector<Tensor>(const std::vector<Tensor>&, const std::vector<Variable>&)> gradient;
  bool takes_variables;
};

std::vector<Tensor> call_with_custom_gradient(const std::vector<Tensor>& arguments,
                                              const std::function<CustomCall()>& call);

/// Every tensor in `value`, even an undefined one.
template <class T>
std::vector<Tensor> all_leaves(const T& value) {
  std::vector<Tensor> tensors;
  auto visit = [&]<class Leaf>(const Leaf& leaf) {
    if constexpr (std::same_as<Leaf, Tensor>) tensors.push_back(leaf);
  };
  nest::for_each_leaf(value, visit);
  return tensors;
}

template <class Result, class GradientFn>
CustomCall flatten_call(const Result& result, const GradientFn& gradient) {
  constexpr bool kTakesVariables = std::invocable<const GradientFn&, const Result&, const std::vector<Variable>&>;
  const auto flat = [=](const std::vector<Tensor>& upstream, const std::vector<Variable>& variables) {
    if constexpr (kTakesVariables)
      return all_leaves(gradient(nest::pack_sequence_as(result, upstream), variables));
    else
      return all_leaves(gradient(nest::pack_sequence_as(result, upstream)));
  };
  return {nest::flatten(result), flat, kTakesVariables};
}

}  // namespace detail

/// Wraps `f`, which returns a pair: its result, and the function that gives its gradient. That one takes the result's
/// gradient, and returns one for each tensor among the arguments, undefined for one that has none. It runs after `f`
/// has returned, so it must capture by value.
///
/// If `f` reads trainable variables, the gradient function also takes them, as a `const std::vector<Variable>&`, and
/// returns a pair: the arguments' gradients and the variables'.
template <class F>
auto custom_gradient(F f) {
  return [f = std::move(f)]<class... Args>(const Args&... args) {
    const std::tuple<std::conditional_t<std::same_as<Args, Variable>, Tensor, std::decay_t<const Args>>...> values(
        args...);
    std::optional<std::decay_t<decltype(std::apply(f, values).first)>> structure;
    const std::vector<Tensor> results = detail::call_with_custom_gradient(nest::flatten(values), [&] {
      auto [result, gradient] = std::apply(f, values);
      return detail::flatten_call(structure.emplace(std::move(result)), gradient);
    });
    return nest::pack_sequence_as(structure.value(), results);
  };
}

}  // namespace tfcpp
