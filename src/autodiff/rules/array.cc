// Ops that move numbers about without changing them.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

Tensor reshaped(S s) { return shaped_like(s.grad(), s.in(0)); }

Tensor checked(S s) {
  return sibling(s, s.type(), {s.grad()},
                 {{"message", "The gradient is not finite. " + s.attr<std::string>("message")}});
}

Tensor prevented(S s) {
  throw NotFoundError("PreventGradient forbids this gradient: ", s.attr<std::string>("message"));
}

/// The subscript that applies `index` to `axis`, which may count from the end.
std::vector<Index> on_axis(std::int64_t axis, const Index& index) {
  std::vector<Index> indices(axis >= 0 ? axis : 1, axis >= 0 ? all : ellipsis);
  indices.push_back(index);
  if (axis < 0) indices.insert(indices.end(), -axis - 1, all);
  return indices;
}

std::vector<Tensor> concat_gradients(S s) {
  const bool axis_is_first = s.type() == "Concat";
  const Tensor& axis = axis_is_first ? s.in(0) : s.op.inputs.back();
  const auto parts = std::span(s.op.inputs).subspan(axis_is_first ? 1 : 0, s.op.inputs.size() - 1);
  const auto known = static_ints(axis);
  const auto has_length = [&](const Tensor& part) { return part.shape().has_rank() && part.shape()[(*known)[0]] >= 0; };
  std::vector<Tensor> gradients;
  if (known && std::ranges::all_of(parts, has_length)) {
    std::int64_t end = 0;
    for (const Tensor& part : parts) {
      const std::int64_t start = std::exchange(end, end + part.shape()[(*known)[0]]);
      gradients.push_back(s.is_needed(part) ? s.grad().subscript(on_axis((*known)[0], slice(start, end))) : Tensor());
    }
  } else {
    const Tensor position = from_front(axis, s.out());
    std::vector<Operand> lengths;
    for (const Tensor& part : parts) lengths.emplace_back(gather(sizes(part), position));
    gradients = raw::SplitV(s.grad(), joined(lengths), position, std::ssize(parts));
  }
  if (axis_is_first) gradients.insert(gradients.begin(), Tensor());
  return gradients;
}

Tensor transpose_gradient(S s) {
  const auto order = static_ints(s.in(1));
  if (!order) return sibling(s, s.type(), {s.grad(), raw::InvertPermutation(from_front(s.in(1), s.in(0)))});
  Dims inverse = *order;
  for (std::int64_t i = 0; const std::int64_t axis : *order)
    inverse[axis < 0 ? axis + std::ssize(inverse) : axis] = i++;
  return sibling(s, s.type(), {s.grad(), index_vector(inverse)});
}

Tensor tile_gradient(S s) {
  const Tensor interleaved = reshape(stack({cast(s.in(1), int32), sizes(s.in(0))}, {.axis = 1}), {-1});
  return shaped_like(raw::Sum(reshape(s.grad(), interleaved), 2 * all_axes(s.in(0))), s.in(0));
}

Tensor slice_gradient(S s) {
  const Tensor before = cast(s.in(1), int32);
  return raw::Pad(s.grad(), stack({before, sizes(s.in(0)) - sizes(s.out()) - before}, {.axis = 1}));
}

Tensor unpadded(S s) {
  const Tensor before = cast(s.in(1)(all, 0), int32);
  return raw::StridedSlice(s.grad(), before, before + sizes(s.in(0)), ones_like(before));
}

Tensor padding_value_gradient(S s) {
  return reduce_sum(s.grad() * sibling(s, "PadV2", {zeros_like(s.in(0)), s.in(1), ones_like(s.in(2))}));
}

Tensor strided_slice_gradient(S s) {
  return sibling(s, "StridedSliceGrad", {sizes(s.in(0), s.in(1).dtype()), s.in(1), s.in(2), s.in(3), s.grad()});
}
Tensor strided_part(S s) { return sibling(s, "StridedSlice", {s.grad(), s.in(1), s.in(2), s.in(3)}); }
Tensor without_strided_part(S s) {
  return sibling(s, s.type(), {s.grad(), s.in(1), s.in(2), s.in(3), zeros_like(s.in(4))});
}

/// The matrix diagonal op of the step's own version. `band` and `padding` are what versions after the first take.
Tensor diagonal_op(S s, const std::string& type, std::vector<Tensor> inputs, std::size_t band, Tensor padding = {}) {
  if (s.type().end()[-2] != 'V') return sibling(s, type, inputs);
  inputs.push_back(s.in(band));
  if (padding.defined()) inputs.push_back(std::move(padding));
  return sibling(s, type + s.type().substr(s.type().size() - 2), inputs);
}
template <std::size_t Band>
Tensor on_diagonals(S s) {
  return diagonal_op(s, "MatrixDiagPart", {s.grad()}, Band, zeros({}, {s.out().dtype()}));
}
template <std::size_t Diagonals, std::size_t Band>
Tensor off_diagonals(S s) {
  return diagonal_op(s, "MatrixSetDiag", {s.grad(), zeros_like(s.in(Diagonals))}, Band);
}

/// Found from the elements' numbers, because MatrixSetDiag's shape function refuses several diagonals of unknown size.
std::vector<Tensor> diagonals_gradients(S s) {
  const Tensor origins = sibling(s, s.type(), {element_numbers(s.in(0)), s.in(1), constant(-1, {.dtype = int64})});
  return {added_at(s.grad(), origins, s.in(0)), {}, reduce_sum(where(origins < 0, s.grad(), 0))};
}

}  // namespace

Rules array_rules() {
  // clang-format off
  const Rule identity{.is_identity = true};
  const Rule diagonal{{on_diagonals<1>, nullptr, nullptr, nullptr, [](S s) { return reduce_sum(off_diagonals<0, 1>(s)); }}};
  const Rule set_diagonal{{off_diagonals<1, 2>, on_diagonals<2>}};
  return {
      {"Identity", identity}, {"ReadVariableOp", identity}, {"PlaceholderWithDefault", identity},
      {"EnsureShape", identity}, {"Snapshot", identity},
      {"IdentityN", jointly(identity_n_gradients)},
      {"CheckNumerics", {{checked}}},
      {"CheckNumericsV2", {{checked}}},
      {"PreventGradient", {{prevented}}},
      {"StopGradient", {}}, {"ZerosLike", {}}, {"OnesLike", {}}, {"Range", {}},

      {"Reshape", {{reshaped}}},
      {"ExpandDims", {{reshaped}}},
      {"Squeeze", {{reshaped}}},
      {"BroadcastTo", broadcasting({same})},
      {"Fill", broadcasting({nullptr, same})},
      {"Tile", {{tile_gradient}}},
      {"Select", {{nullptr, [](S s) { return raw::Select(s.in(0), s.grad(), zeros_like(s.grad())); },
                            [](S s) { return raw::Select(s.in(0), zeros_like(s.grad()), s.grad()); }}}},
      {"SelectV2", broadcasting({nullptr, [](S s) { return where(s.in(0), s.grad(), 0); },
                                          [](S s) { return where(s.in(0), 0, s.grad()); }})},

      {"Concat", jointly(concat_gradients)},
      {"ConcatV2", jointly(concat_gradients)},
      {"Split", {{nullptr, [](S s) { return s.op.outputs.size() == 1 ? s.grad() : raw::ConcatV2(s.grads(), s.in(0)); }}}},
      {"SplitV", {{[](S s) { return s.op.outputs.size() == 1 ? s.grad() : raw::ConcatV2(s.grads(), s.in(2)); }}}},
      {"Pack", repeating({[](S s) { return s.grad().subscript(on_axis(s.attr<std::int64_t>("axis"), s.wanted)); }})},
      {"Unpack", {{[](S s) { return sibling(s, "Pack", s.grads()); }}}},

      {"Slice", {{slice_gradient}}},
      {"StridedSlice", {{strided_slice_gradient}}},
      {"StridedSliceGrad", {{nullptr, nullptr, nullptr, nullptr, strided_part}}},
      {"TensorStridedSliceUpdate", {{without_strided_part, nullptr, nullptr, nullptr,
                                     [](S s) { return unbroadcast(strided_part(s), s.in(4)); }}}},
      {"Pad", {{unpadded}}},
      {"PadV2", {{unpadded, nullptr, padding_value_gradient}}},
      {"MirrorPad", {{[](S s) { return sibling(s, "MirrorPadGrad", {s.grad(), s.in(1)}); }}}},
      {"MirrorPadGrad", {{[](S s) { return sibling(s, "MirrorPad", {s.grad(), s.in(1)}); }}}},

      {"Transpose", {{transpose_gradient}}},
      {"ConjugateTranspose", {{transpose_gradient}}},
      {"Reverse", {{likewise}}},
      {"ReverseV2", {{likewise}}},
      {"ReverseSequence", {{likewise}}},
      {"Roll", {{[](S s) { return raw::Roll(s.grad(), -s.in(1), s.in(2)); }}}},
      {"SpaceToBatch", {{[](S s) { return sibling(s, "BatchToSpace", {s.grad(), s.in(1)}); }}}},
      {"BatchToSpace", {{[](S s) { return sibling(s, "SpaceToBatch", {s.grad(), s.in(1)}); }}}},
      {"SpaceToBatchND", {{[](S s) { return raw::BatchToSpaceND(s.grad(), s.in(1), s.in(2)); }}}},
      {"BatchToSpaceND", {{[](S s) { return raw::SpaceToBatchND(s.grad(), s.in(1), s.in(2)); }}}},
      {"SpaceToDepth", {{[](S s) { return sibling(s, "DepthToSpace", {s.grad()}); }}}},
      {"DepthToSpace", {{[](S s) { return sibling(s, "SpaceToDepth", {s.grad()}); }}}},

      {"Diag", {{[](S s) { return raw::DiagPart(s.grad()); }}}},
      {"DiagPart", {{[](S s) { return raw::Diag(s.grad()); }}}},
      {"MatrixBandPart", {{likewise}}},
      {"MatrixDiag", diagonal}, {"MatrixDiagV2", diagonal}, {"MatrixDiagV3", diagonal},
      {"MatrixDiagPart", {{[](S s) { return raw::MatrixSetDiag(zeros_like(s.in(0)), s.grad()); }}}},
      {"MatrixDiagPartV2", jointly(diagonals_gradients)}, {"MatrixDiagPartV3", jointly(diagonals_gradients)},
      {"MatrixSetDiag", set_diagonal}, {"MatrixSetDiagV2", set_diagonal}, {"MatrixSetDiagV3", set_diagonal},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
