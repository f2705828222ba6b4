#pragma once

#include <utility>

#include "tfcpp/ops/control_flow.h"

/// Branches of many ways, and loops that reduce rows. They are built on `cond` and `while_loop`.
namespace tfcpp {

/// For branches that return a structure, name its type: `tf::switch_case<std::pair<Tensor, Tensor>>(...)`.
template <class Result>
using BranchFn = std::function<std::type_identity_t<Result>()>;

template <class Result>
struct SwitchCaseOptions {
  /// For an index out of range. Unset, it is the last branch.
  BranchFn<Result> default_{};
  std::string name{};
};

template <class Result>
struct CaseOptions {
  /// For when no predicate holds. Unset, it is the last branch, and then some predicate must hold.
  BranchFn<Result> default_{};
  /// Makes it an error if several hold.
  bool exclusive = false;
  std::string name{};
};

namespace detail {

/// `index` if it is one of `count` branches, and otherwise the branch after them, or the last.
Tensor branch_position(const Tensor& index, std::size_t count, bool has_default);
/// The position of the first predicate that holds, or their number.
Tensor first_true(const Flat& predicates, bool exclusive, bool has_default);

template <class Result>
Result bisect(const Tensor& position, std::span<const BranchFn<Result>> branches, int first,
              const NameOptions& options) {
  if (branches.size() == 1) return branches[0]();
  const int lower = static_cast<int>(branches.size()) / 2;
  return tfcpp::cond(
      position < first + lower, [&] { return bisect<Result>(position, branches.first(lower), first, {}); },
      [&] { return bisect<Result>(position, branches.subspan(lower), first + lower, {}); }, options);
}

/// `step` takes the carried tensors and then one row of each of `elems`, and returns what is carried on.
Flat fold_rows(const FlatFunction& step, const Flat& elems, const Flat& carried, const ScanOptions& options);

}  // namespace detail

/// The result of `branch_fns[branch_index]()`.
template <class Result = Tensor>
Result switch_case(const Tensor& branch_index, std::vector<BranchFn<Result>> branch_fns,
                   const SwitchCaseOptions<std::type_identity_t<Result>>& options = {}) {
  const Tensor position = detail::branch_position(branch_index, branch_fns.size(), options.default_ != nullptr);
  if (options.default_) branch_fns.push_back(options.default_);
  return detail::bisect<Result>(position, branch_fns, 0, {options.name});
}

/// Python's `tf.case`: the result of the first branch whose predicate holds.
template <class Result = Tensor>
Result case_(const std::vector<std::pair<Tensor, BranchFn<Result>>>& pred_fn_pairs,
             const CaseOptions<std::type_identity_t<Result>>& options = {}) {
  detail::Flat predicates;
  std::vector<BranchFn<Result>> branches;
  for (const auto& [predicate, branch] : pred_fn_pairs) {
    predicates.push_back(predicate);
    branches.push_back(branch);
  }
  const Tensor index = detail::first_true(predicates, options.exclusive, options.default_ != nullptr);
  return switch_case<Result>(index, branches, {options.default_, options.name});
}

/// Repeats `accumulator = fn(accumulator, row)` from the first row to the last, and gives the last accumulator.
template <class Fn, class Elems, class Accumulator>
  requires(!std::same_as<Accumulator, NameOptions>)
Accumulator foldl(Fn fn, const Elems& elems, const Accumulator& initializer, const NameOptions& options = {}) {
  return detail::accumulate_rows(detail::fold_rows, fn, elems, initializer, {false, options.name});
}
/// The same, from the last row to the first.
template <class Fn, class Elems, class Accumulator>
  requires(!std::same_as<Accumulator, NameOptions>)
Accumulator foldr(Fn fn, const Elems& elems, const Accumulator& initializer, const NameOptions& options = {}) {
  return detail::accumulate_rows(detail::fold_rows, fn, elems, initializer, {true, options.name});
}

// In these, the row that they start from is the first accumulator.
template <class Fn>
Tensor foldl(Fn fn, const Tensor& elems, const NameOptions& options = {}) {
  return foldl(fn, elems[slice(1, none)], elems[0], options);
}
template <class Fn>
Tensor foldr(Fn fn, const Tensor& elems, const NameOptions& options = {}) {
  return foldr(fn, elems[slice(none, -1)], elems[-1], options);
}

}  // namespace tfcpp
