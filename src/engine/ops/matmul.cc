// Every kind of matrix product is described as an Einsum is, by a label for each axis.
#include "engine/ops/matmul.h"

#include <cctype>

#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "kernels/strided.h"

namespace tfcpp::engine {
namespace {

/// A letter, or for an axis that broadcasts, its negative position from the end of those axes.
using Labels = Dims;

struct Equation {
  std::array<Labels, 2> inputs;
  Labels output;
};

std::optional<Labels> parse(std::string_view text, int broadcast_rank) {
  Labels labels;
  while (!text.empty()) {
    if (text.starts_with("...") && broadcast_rank >= 0) {
      for (int label = -std::exchange(broadcast_rank, -1); label < 0; ++label) labels.push_back(label);
      text.remove_prefix(3);
      continue;
    }
    if (std::isalpha(static_cast<unsigned char>(text[0])) == 0 || std::ranges::count(labels, text[0]) > 0)
      return std::nullopt;
    labels.push_back(text[0]);
    text.remove_prefix(1);
  }
  return broadcast_rank > 0 ? std::nullopt : std::optional(labels);
}

std::string_view equation_text(const OpView& view) {
  const auto choose = [&](const char* left, const char* right, std::array<std::string_view, 4> texts) {
    return texts[(view.attr<bool>(left) ? 2 : 0) + (view.attr<bool>(right) ? 1 : 0)];
  };
  if (view.op.name == "Einsum") return view.attr<std::string>("equation");
  if (view.op.name == "MatMul")
    return choose("transpose_a", "transpose_b", {"ij,jk->ik", "ij,kj->ik", "ji,jk->ik", "ji,kj->ik"});
  if (!view.op.name.starts_with("BatchMatMul")) return {};
  return choose("adj_x", "adj_y",
                {"...ij,...jk->...ik", "...ij,...kj->...ik", "...ji,...jk->...ik", "...ji,...kj->...ik"});
}

/// Nothing unless it has two operands, and each label is in at least two of the three tensors.
std::optional<Equation> equation_of(const OpView& view) {
  const std::string_view text = equation_text(view);
  const std::size_t comma = text.find(',');
  const std::size_t arrow = text.find("->");
  if (view.inputs.size() < 2 || arrow == std::string_view::npos || comma > arrow) return std::nullopt;
  const std::array parts{text.substr(0, comma), text.substr(comma + 1, arrow - comma - 1)};

  Equation equation;
  int widest = 0;
  for (const int side : {0, 1}) {
    const int rank = view.shape(side).rank();
    const int letters = static_cast<int>(parts[side].size() - std::ranges::count(parts[side], '.'));
    const auto labels = rank >= letters ? parse(parts[side], rank - letters) : std::nullopt;
    if (!labels) return std::nullopt;
    equation.inputs[side] = *labels;
    widest = std::max(widest, rank - letters);
  }
  const auto output = parse(text.substr(arrow + 2), widest);
  if (!output) return std::nullopt;
  equation.output = *output;
  const auto is_shared = [&](std::int64_t label) {
    return std::ranges::count(equation.inputs[0], label) + std::ranges::count(equation.inputs[1], label) +
               std::ranges::count(equation.output, label) >
           1;
  };
  for (const Labels& labels : {equation.inputs[0], equation.inputs[1], equation.output}) {
    if (!std::ranges::all_of(labels, is_shared)) return std::nullopt;
  }
  return equation;
}

std::optional<std::int64_t> size_in(const Labels& labels, const Shape& shape, std::int64_t label) {
  const auto* found = std::ranges::find(labels, label);
  return found == labels.end() ? std::nullopt : std::optional(shape[found - labels.begin()]);
}

/// Nothing if the operands disagree.
std::optional<std::int64_t> size_of_label(const OpView& view, const Equation& equation, std::int64_t label) {
  const auto a = size_in(equation.inputs[0], view.shape(0), label);
  const auto b = size_in(equation.inputs[1], view.shape(1), label);
  const bool broadcasts = label < 0 && view.op.name != "BatchMatMul";
  if (!a || !b) return label < 0 && !broadcasts ? std::nullopt : a ? a : b;
  if (broadcasts && (a == 1 || b == 1)) return a == 1 ? b : a;
  return may_equal(*a, *b) ? std::optional(std::max(*a, *b)) : std::nullopt;
}

/// One or more labels as a loop, with the step that it makes in each tensor. That is 0 in one that lacks it.
struct Loop {
  std::int64_t size = 1;
  std::int64_t left = 1, right = 1, out = 1;
};

/// The loops for `labels`, outermost first, with neighbours merged where they can be.
SmallVector<Loop, 4> loops_for(const OpView& view, const Equation& equation, const Labels& labels) {
  const auto stride_in = [&](int side, std::int64_t label) -> std::int64_t {
    const Labels& own = equation.inputs[side];
    const std::ptrdiff_t axis = std::ranges::find(own, label) - own.begin();
    const Shape& shape = view.shape(side);
    return axis == std::ssize(own) || shape[axis] == 1 ? 0 : product(shape.begin() + axis + 1, shape.end());
  };
  SmallVector<Loop, 4> loops;
  for (const std::int64_t label : labels) {
    const Loop loop{size_of_label(view, equation, label).value(), stride_in(0, label), stride_in(1, label)};
    if (loop.size == 1) continue;
    if (!loops.empty() && loops.back().left == loop.left * loop.size && loops.back().right == loop.right * loop.size)
      loops.back() = {loops.back().size * loop.size, loop.left, loop.right};
    else
      loops.push_back(loop);
  }
  for (std::size_t i = loops.size(); i-- > 1;) loops[i - 1].out = loops[i].out * loops[i].size;
  return loops;
}

class MatMul final : public ProductOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const auto equation = view.inputs.size() == 2 ? equation_of(view) : std::nullopt;
    if (!equation) return std::nullopt;
    for (const std::int64_t label : equation->inputs[0]) {
      if (size_of_label(view, *equation, label)) continue;
      if (view.op.name != "MatMul") return std::nullopt;
      view.fail("cannot multiply ", view.shape(0), view.attr<bool>("transpose_a") ? " transposed" : "", " by ",
                view.shape(1), view.attr<bool>("transpose_b") ? " transposed" : "", ": the inner dimensions differ");
    }
    Dims dims;
    for (const std::int64_t label : equation->output) {
      const auto size = size_of_label(view, *equation, label);
      if (!size) return std::nullopt;
      dims.push_back(*size);
    }
    return one_output(dims, view.op.output_types(view.attrs)[0]);
  }

  bool supports(const OpView& view) const override {
    if (view.inputs.size() != 2 || view.dtype(0) != float32 || view.dtype(1) != float32 ||
        view.op.output_types(view.attrs)[0] != float32)
      return false;
    const bool known = view.shape(0).is_fully_defined() && view.shape(1).is_fully_defined();
    return view.op.name != "Einsum" || !known || (infer(view) && matmul_shape(view));
  }

  kernels::Kernel build_with(const OpView& view, const kernels::ProductOptions& options) const override {
    return kernels::matmul(matmul_shape(view).value(), options);
  }

  std::int64_t channels(const OpView& view) const override { return matmul_shape(view).value().columns; }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& /*outputs*/) const override {
    const auto [inputs, output] = equation_of(view).value();
    if (inputs[0].empty() || inputs[1].empty()) return std::nullopt;
    const std::int64_t label = inputs[0][0];
    const bool in_both = inputs[1][0] == label && view.shape(0)[0] == view.shape(1)[0];
    if (std::ranges::count(output, label) == 0)
      return in_both ? std::optional(RowSplit{{true, true}, true}) : std::nullopt;
    if (output[0] != label || (!in_both && std::ranges::count(inputs[1], label) > 0)) return std::nullopt;
    return RowSplit{{true, in_both}};
  }
};

}  // namespace

std::optional<kernels::MatMulShape> matmul_shape(const OpView& view) {
  const auto equation = equation_of(view);
  if (!equation) return std::nullopt;
  Labels summed;
  for (const std::int64_t label : equation->inputs[0]) {
    if (std::ranges::count(equation->output, label) == 0) summed.push_back(label);
  }
  const auto depths = loops_for(view, *equation, summed);
  if (depths.size() > 1) return std::nullopt;
  Loop depth = depths.empty() ? Loop() : depths[0];
  auto loops = loops_for(view, *equation, equation->output);

  // The result's adjacent elements must come from the right factor, unless that is just one vector.
  kernels::MatMulShape shape;
  shape.swapped =
      !loops.empty() && loops.back().right == 0 && std::ranges::count(loops, 0, &Loop::right) < std::ssize(loops);
  if (shape.swapped) {
    for (Loop& loop : loops) std::swap(loop.left, loop.right);
    std::swap(depth.left, depth.right);
  }
  Loop rows;
  Loop columns;
  if (!loops.empty() && loops.back().left == 0) columns = std::exchange(loops.back(), {});
  for (Loop& loop : std::views::reverse(loops)) {
    if (loop.right == 0 && rows.size == 1) rows = std::exchange(loop, {});
  }
  shape.rows = rows.size;
  shape.depth = depth.size;
  shape.columns = columns.size;
  shape.left = {{}, rows.left, depth.left};
  shape.right = {{}, depth.right, columns.right};
  shape.out = {{}, rows.out, 1};
  for (const Loop& loop : loops) {
    if (loop.size == 1) continue;
    shape.batch.push_back(loop.size);
    shape.left.batch_strides.push_back(loop.left);
    shape.right.batch_strides.push_back(loop.right);
    shape.out.batch_strides.push_back(loop.out);
  }
  return shape;
}

void add_matmul_ops(Registry& registry) {
  for (const char* op : {"MatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3", "Einsum"}) registry.add<MatMul>(op);
}

}  // namespace tfcpp::engine
