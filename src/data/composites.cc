// Sparse and ragged tensors as parts of an element. Each travels as one variant tensor, which batching can stack.
#include "data/structure.h"
#include "ops/arguments.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/ragged_tensor.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

using data::ElementSpec;
using data::Kind;

ElementSpec leaf_spec(Kind kind, const Shape& shape, DType dtype, int ragged_rank = 0) {
  ElementSpec spec(kind);
  spec.shape = shape;
  spec.dtype = dtype;
  spec.ragged_rank = ragged_rank;
  return spec;
}

/// One variant, or if `by_rows` a vector of them.
Tensor ragged_variant(const RaggedTensor& ragged, bool by_rows) {
  std::vector<Tensor> splits = ragged.nested_row_splits();
  for (Tensor& one : splits) one = cast(one, int64);
  return raw_ops::RaggedTensorToVariant(splits, ragged.flat_values(), by_rows);
}

}  // namespace

ElementSpec detail::encode_leaf(const SparseTensor& sparse, std::vector<Tensor>& components) {
  components.push_back(
      raw_ops::SerializeSparse(sparse.indices(), sparse.values(), sparse.dense_shape(), {.out_type = variant}));
  return leaf_spec(Kind::sparse, sparse.shape(), sparse.dtype());
}

ElementSpec detail::encode_leaf(const RaggedTensor& ragged, std::vector<Tensor>& components) {
  if (ragged.ragged_rank() == 0) return encode_leaf(ragged.flat_values(), components);
  components.push_back(ragged_variant(ragged, false));
  return leaf_spec(Kind::ragged, ragged.shape(), ragged.dtype(), ragged.ragged_rank());
}

void detail::decode_leaf(const ElementSpec& spec, const Tensor& component, SparseTensor& sparse) {
  expect_kind(spec, Kind::sparse);
  const auto [indices, values, dense_shape] = raw_ops::DeserializeSparse(component, spec.dtype);
  indices.set_shape({-1, spec.shape.rank()});
  dense_shape.set_shape({spec.shape.rank()});
  sparse = {indices, values, spec.shape.is_fully_defined() ? Tensor::copy_of(spec.shape.dims()) : dense_shape};
}

void detail::decode_leaf(const ElementSpec& spec, const Tensor& component, RaggedTensor& ragged) {
  if (spec.kind == Kind::tensor) {
    ragged = RaggedTensor(component);
    return;
  }
  expect_kind(spec, Kind::ragged);
  const auto [splits, values] = raw_ops::RaggedTensorFromVariant(component, -1, spec.ragged_rank, spec.dtype);
  if (spec.shape.has_rank())
    values.set_shape(Shape(Dims(spec.shape.begin() + spec.ragged_rank, spec.shape.end())).with_dim(0, -1));
  ragged = RaggedTensor(values);
  for (const Tensor& one : std::views::reverse(splits))
    ragged = RaggedTensor::from_row_splits(ragged, one, {.validate = false});
}

std::vector<Tensor> data::sliceable_components(const FlatElement& element) {
  std::vector<Tensor> components = element.components;
  const std::vector<ElementSpec> leaves = leaves_of(element.spec);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (leaves[i].kind == Kind::sparse) {
      const auto sparse = detail::from_flat<SparseTensor>(leaves[i], {components[i]});
      components[i] =
          raw_ops::SerializeManySparse(sparse.indices(), sparse.values(), sparse.dense_shape(), {.out_type = variant});
    } else if (leaves[i].kind == Kind::ragged) {
      components[i] = ragged_variant(detail::from_flat<RaggedTensor>(leaves[i], {components[i]}), true);
    }
  }
  return components;
}

data::FlatElement data::with_ragged_rows(FlatElement element) {
  auto component = element.components.begin();
  element.spec = map_leaves(element.spec, [&](ElementSpec leaf) {
    Tensor& tensor = *component++;
    if (leaf.kind != Kind::tensor || leaf.shape.is_fully_defined()) return leaf;
    if (!leaf.shape.has_rank()) throw InvalidArgumentError("ragged_batch: expected tensors of known rank, got ", leaf);
    int ragged_rank = 0;  // Every axis up to the last unknown one.
    for (int axis = 0; axis < leaf.shape.rank(); ++axis) ragged_rank = leaf.shape[axis] < 0 ? axis : ragged_rank;
    tensor = ragged_variant(
        ragged_rank == 0 ? RaggedTensor(tensor) : RaggedTensor::from_tensor(tensor, {.ragged_rank = ragged_rank}),
        false);
    return leaf_spec(Kind::ragged, leaf.shape, leaf.dtype, ragged_rank);
  });
  return element;
}

}  // namespace tfcpp
