#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/dispatch/nest.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/ops/tensor_array.h"

/// Branches and loops on tensors. Eagerly they are plain C++; in a graph or a traced function each callable is traced
/// once. All have gradients. A structure is a tensor or a `TensorArray`, or tuples, vectors and maps of them.
namespace tfcpp {

struct WhileLoopOptions {
  /// For each tensor of the loop's variables, a shape that holds in every iteration. Unset, shapes may not change.
  std::vector<Shape> shape_invariants{};
  std::optional<Operand> maximum_iterations{};
  std::string name{};
};

struct ScanOptions {
  bool reverse = false;
  std::string name{};
};

namespace detail {

using Flat = std::vector<Tensor>;
using FlatFunction = std::function<Flat(const Flat&)>;

Flat cond(const Tensor& pred, const FlatFunction& true_fn, const FlatFunction& false_fn, const NameOptions& options);
Flat while_loop(const FlatFunction& cond, const FlatFunction& body, Flat variables, const WhileLoopOptions& options);
/// `step` takes the carried tensors and then one row of each of `elems`. Its results are stacked, and the first of
/// them are carried to the next row.
Flat scan_rows(const FlatFunction& step, const Flat& elems, const Flat& carried, const ScanOptions& options);

/// What a callable returns, with a variable read.
template <class F, class... Args>
using Structure = std::conditional_t<std::same_as<std::remove_cvref_t<std::invoke_result_t<F&, Args...>>, Variable>,
                                     Tensor, std::remove_cvref_t<std::invoke_result_t<F&, Args...>>>;

/// Calls `f` with the items of a tuple, or with anything else as it is.
template <class F, class T>
decltype(auto) call_unpacked(F& f, const T& arguments) {
  if constexpr (nest::TupleLike<T>)
    return std::apply(f, arguments);
  else
    return f(arguments);
}

/// Adds the tensor arrays in a structure to `arrays`, in order.
template <class T>
void collect_arrays(T& value, std::vector<TensorArray*>& arrays) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::same_as<T, TensorArray>) {
    arrays.push_back(&value);
  } else if constexpr (nest::TupleLike<Plain>) {
    std::apply([&](auto&... items) { (detail::collect_arrays(items, arrays), ...); }, value);
  } else if constexpr (nest::Optional<Plain>) {
    if (value) detail::collect_arrays(*value, arrays);
  } else if constexpr (nest::List<Plain>) {
    for (auto&& item : value) detail::collect_arrays(item, arrays);
  }
}

/// Leaves each tensor array in `structure` knowing only what also holds for its counterpart in `other`.
template <class T>
void generalize_arrays(T& structure, T& other) {
  std::vector<TensorArray*> own;
  std::vector<TensorArray*> others;
  detail::collect_arrays(structure, own);
  detail::collect_arrays(other, others);
  for (std::size_t i = 0; i < own.size() && i < others.size(); ++i) own[i]->generalize(*others[i]);
}

/// Runs `fn(accumulator, row)` on structures, in a `loop` over flat lists.
template <class Fn, class Elems, class Accumulator>
Accumulator accumulate_rows(decltype(&scan_rows) loop, Fn& fn, const Elems& elems, const Accumulator& initializer,
                            const ScanOptions& options) {
  const Flat carried = nest::flatten(initializer);
  const auto step = [&](const Flat& tensors) {
    const auto row = tensors.begin() + std::ssize(carried);
    return nest::flatten<Accumulator>(fn(nest::pack_sequence_as(initializer, {tensors.begin(), row}),
                                         nest::pack_sequence_as(elems, {row, tensors.end()})));
  };
  return nest::pack_sequence_as(initializer, loop(step, nest::flatten(elems), carried, options));
}

}  // namespace detail

/// The result of `true_fn()` or of `false_fn()`, which must have one structure and the same dtypes.
template <class TrueFn, class FalseFn>
auto cond(const Tensor& pred, TrueFn true_fn, FalseFn false_fn, const NameOptions& options = {}) {
  using Result = detail::Structure<TrueFn>;
  using Returned = std::optional<std::conditional_t<std::is_void_v<Result>, bool, Result>>;
  Returned if_true;   // NOLINT(misc-const-correctness): it is written unless the branches return nothing.
  Returned if_false;  // NOLINT(misc-const-correctness)
  const auto flat = [](auto& branch, [[maybe_unused]] auto& structure) {
    return [&](const detail::Flat&) -> detail::Flat {
      if constexpr (std::is_void_v<Result>)
        return branch(), detail::Flat();
      else
        return nest::flatten(structure.emplace(branch()));
    };
  };
  const detail::Flat results = detail::cond(pred, flat(true_fn, if_true), flat(false_fn, if_false), options);
  if constexpr (!std::is_void_v<Result>) {
    if (if_true && if_false) detail::generalize_arrays(*if_false, *if_true);
    return nest::pack_sequence_as(if_false ? *if_false : if_true.value(), results);
  }
}

/// Repeats `loop_vars = body(loop_vars)` while `cond(loop_vars)`. The items of a tuple are separate arguments.
template <class Cond, class Body, class Variables>
Variables while_loop(Cond cond, Body body, const Variables& loop_vars, const WhileLoopOptions& options = {}) {
  Variables structure = loop_vars;
  const auto flat_cond = [&](const detail::Flat& tensors) {
    return detail::Flat{detail::call_unpacked(cond, nest::pack_sequence_as(structure, tensors))};
  };
  const auto flat_body = [&](const detail::Flat& tensors) {
    structure = detail::call_unpacked(body, nest::pack_sequence_as(structure, tensors));
    return nest::flatten(structure);
  };
  const detail::Flat results = detail::while_loop(flat_cond, flat_body, nest::flatten(loop_vars), options);
  return nest::pack_sequence_as(structure, results);
}

/// Stacks `fn(row)` for each row of `elems`. The result's structure and dtypes are whatever `fn` returns.
template <class Fn, class Elems>
auto map_fn(Fn fn, const Elems& elems, const NameOptions& options = {}) {
  std::optional<detail::Structure<Fn, const Elems&>> structure;
  const auto step = [&](const detail::Flat& row) {
    return nest::flatten(structure.emplace(fn(nest::pack_sequence_as(elems, row))));
  };
  const detail::Flat results = detail::scan_rows(step, nest::flatten(elems), {}, {.name = options.name});
  return nest::pack_sequence_as(structure.value(), results);
}

/// Stacks each `accumulator = fn(accumulator, row)`, starting from `initializer`.
template <class Fn, class Elems, class Accumulator>
  requires(!std::same_as<Accumulator, ScanOptions>)
Accumulator scan(Fn fn, const Elems& elems, const Accumulator& initializer, const ScanOptions& options = {}) {
  return detail::accumulate_rows(detail::scan_rows, fn, elems, initializer, options);
}

/// The same, where the first row is the first accumulator.
Tensor scan(const std::function<Tensor(const Tensor&, const Tensor&)>& fn, const Tensor& elems,
            const ScanOptions& options = {});

}  // namespace tfcpp
