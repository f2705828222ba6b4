// Products of matrices and tensors.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

std::pair<bool, bool> transposes(S s) {
  const bool batched = s.type().starts_with("Batch");
  return {s.attr<bool>(batched ? "adj_x" : "transpose_a"), s.attr<bool>(batched ? "adj_y" : "transpose_b")};
}

/// The batched ops take adjoints, and the others plain transposes.
Tensor product(S s, const Tensor& a, const Tensor& b, bool flip_a, bool flip_b) {
  const DType dtype = s.out().dtype();
  if (s.type().starts_with("Batch")) return times(cast(a, dtype), cast(b, dtype), flip_a, flip_b);
  return raw::MatMul(cast(a, dtype), cast(b, dtype), {.transpose_a = flip_a, .transpose_b = flip_b});
}

Tensor left_factor_gradient(S s) {
  const auto [a, b] = transposes(s);
  return a ? product(s, s.in(1), s.grad(), b, true) : product(s, s.grad(), s.in(1), false, !b);
}

Tensor right_factor_gradient(S s) {
  const auto [a, b] = transposes(s);
  Tensor left = s.in(0);
  Tensor gradient = s.grad();
  // One matrix for a whole batch: a single tall product does the sum over the batch too.
  if (const Shape& matrix = s.in(1).shape(); !a && left.rank() > 2 && matrix.rank() == 2 && matrix.num_elements() > 0) {
    left = reshape(left, {-1, matrix[b ? 1 : 0]});
    gradient = reshape(gradient, {-1, matrix[b ? 0 : 1]});
  }
  return b ? product(s, gradient, left, true, a) : product(s, left, gradient, !a, false);
}

/// An einsum's operand. An ellipsis among its labels is one '.'.
struct Term {
  Tensor value;
  std::string labels;

  bool has(char label) const { return labels.find(label) != std::string::npos; }
};

Term contract(const std::vector<Term>& terms, const std::string& result) {
  if (terms.size() == 1 && terms[0].labels == result) return terms[0];
  std::vector<Tensor> values(terms.size());
  std::ranges::transform(terms, values.begin(), &Term::value);
  const std::string equation = detail::join(std::views::transform(terms, &Term::labels), ",") + "->" + result;
  return {raw::Einsum(values, absl::StrReplaceAll(equation, {{".", "..."}})), result};
}

/// Gives the axes of an ellipsis labels of their own, so that a product can sum over them.
void name_ellipsis(std::vector<Term>& terms, const std::string& equation) {
  const std::int64_t count = terms[0].value.rank() - std::ssize(terms[0].labels) + 1;
  std::string names;
  for (char label = 'A'; label <= 'Z' && std::ssize(names) < count; ++label) {
    if (equation.find(label) == std::string::npos) names += label;
  }
  if (!terms[0].value.shape().has_rank() || std::ssize(names) < count) return;
  for (Term& term : terms) absl::StrReplaceAll({{".", names}}, &term.labels);
}

Tensor einsum_gradient(S s) {
  const auto& equation = s.attr<std::string>("equation");
  // An ellipsis that the result lacks is empty.
  const bool has_ellipsis = equation.find('.', equation.find('>')) != std::string::npos;
  const std::vector<std::string> labels =
      absl::StrSplit(absl::StrReplaceAll(equation, {{"...", has_ellipsis ? "." : ""}, {"->", ","}, {" ", ""}}), ',');
  const Term own{s.in(s.wanted), labels[s.wanted]};
  std::vector<Term> others{{s.grad(), labels.back()}};
  if (s.op.inputs.size() == 2) others.push_back({s.in(1 - s.wanted), labels[1 - s.wanted]});
  if (has_ellipsis && !own.has('.')) name_ellipsis(others, equation);

  // The gradient is first found with the ellipsis in front and each label once.
  const std::string front = others[0].has('.') ? "." : "";
  std::string distinct;
  std::string shared;
  for (const char label : own.labels) {
    if (label == '.' || distinct.find(label) != std::string::npos) continue;
    distinct += label;
    if (others.front().has(label) || others.back().has(label)) shared += label;
  }
  Term gradient = contract(others, front + shared);
  const std::string plain = (own.has('.') ? "." : "") + distinct;
  if (shared != distinct || !front.empty()) {
    const Term ones = contract({{ones_like(own.value), own.labels}}, plain);
    if (shared != distinct) gradient = contract({gradient, ones}, front + distinct);
    gradient = {unbroadcast(gradient.value, ones.value), plain};
  }
  return contract({gradient}, own.labels).value;
}

}  // namespace

Rules product_rules() {
  const Rule single{{left_factor_gradient, right_factor_gradient}};
  const Rule batched = broadcasting(single.formulas);
  // clang-format off
  return holomorphic_and({
      {"MatMul", single},
      {"Einsum", repeating({einsum_gradient})},
  }, {
      {"SparseMatMul", single},
      {"BatchMatMul", batched}, {"BatchMatMulV2", batched}, {"BatchMatMulV3", batched},
      {"Cross", {{[](S s) { return raw::Cross(s.in(1), s.grad()); }, [](S s) { return raw::Cross(s.grad(), s.in(0)); }}}},
  });
  // clang-format on
}

}  // namespace tfcpp::autodiff
