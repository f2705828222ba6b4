#include "data/structure.h"

#include <algorithm>
#include <ostream>

#include "ops/arguments.h"

namespace tfcpp::data {
namespace {

bool is_leaf(const ElementSpec& spec) { return spec.kind != Kind::tuple && spec.kind != Kind::map; }

}  // namespace

ElementSpec::ElementSpec(Kind of) : kind(of) {}

ElementSpec::ElementSpec(std::initializer_list<ElementSpec> tuple) : kind(Kind::tuple), items(tuple) {}

const ElementSpec& ElementSpec::operator[](std::size_t position) const {
  if (is_leaf(*this) || position >= items.size())
    throw InvalidArgumentError("There is no part ", position, " in ", *this);
  return items[position];
}

const ElementSpec& ElementSpec::operator[](const std::string& key) const {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) throw InvalidArgumentError("There is no key '", key, "' in ", *this);
  return items[found - keys.begin()];
}

void ElementSpec::add(ElementSpec item, const std::string& key) {
  items.push_back(std::move(item));
  if (kind == Kind::map) keys.push_back(key);
}

bool ElementSpec::operator==(const ElementSpec&) const = default;

std::ostream& operator<<(std::ostream& out, const ElementSpec& spec) {
  switch (spec.kind) {
    case Kind::tensor:
      return out << TensorSpec{spec.shape, spec.dtype};
    case Kind::sparse:
      return out << "Sparse" << TensorSpec{spec.shape, spec.dtype};
    case Kind::ragged:
      return out << "Ragged" << TensorSpec{spec.shape, spec.dtype};
    case Kind::dataset:
      return out << "DatasetSpec(" << spec.items[0] << ')';
    case Kind::tuple:
      return out << '(' << detail::join(spec.items) << (spec.items.size() == 1 ? ",)" : ")");
    case Kind::map:
      out << '{';
      for (std::size_t i = 0; i < spec.keys.size(); ++i)
        out << (i > 0 ? ", '" : "'") << spec.keys[i] << "': " << spec.items[i];
  }
  return out << '}';
}

ElementSpec map_leaves(const ElementSpec& spec, const std::function<ElementSpec(ElementSpec)>& change) {
  if (is_leaf(spec)) return change(spec);
  ElementSpec changed = spec;
  for (ElementSpec& item : changed.items) item = map_leaves(item, change);
  return changed;
}

std::vector<ElementSpec> leaves_of(const ElementSpec& spec) {
  std::vector<ElementSpec> leaves;
  map_leaves(spec, [&](const ElementSpec& leaf) { return leaves.emplace_back(leaf); });
  return leaves;
}

ElementSpec dataset_spec(const ElementSpec& element) {
  ElementSpec spec(Kind::dataset);
  spec.add(element);
  return spec;
}

std::vector<TensorSpec> component_specs(const ElementSpec& spec) {
  if (spec.kind == Kind::tensor) return {{spec.shape, spec.dtype}};
  if (is_leaf(spec)) return {{spec.kind == Kind::dataset ? Shape() : Shape::unknown(), variant}};
  std::vector<TensorSpec> specs;
  for (const ElementSpec& item : spec.items) std::ranges::move(component_specs(item), std::back_inserter(specs));
  return specs;
}

std::vector<DType> component_types(const ElementSpec& spec) {
  std::vector<DType> types;
  std::ranges::transform(component_specs(spec), std::back_inserter(types), &TensorSpec::dtype);
  return types;
}

std::optional<ElementSpec> common_spec(const ElementSpec& a, const ElementSpec& b) {
  if (a.kind != b.kind || a.dtype != b.dtype || a.ragged_rank != b.ragged_rank || a.keys != b.keys ||
      a.items.size() != b.items.size())
    return std::nullopt;
  ElementSpec common = a;
  common.shape = common_shape(a.shape, b.shape);
  for (std::size_t i = 0; i < a.items.size(); ++i) {
    const auto item = common_spec(a.items[i], b.items[i]);
    if (!item) return std::nullopt;
    common.items[i] = *item;
  }
  return common;
}

ElementSpec common_element(const std::vector<Dataset>& datasets) {
  if (datasets.empty()) throw InvalidArgumentError("Expected at least one dataset");
  ElementSpec common = datasets[0].element_spec();
  for (const Dataset& dataset : datasets) {
    const auto wider = common_spec(common, dataset.element_spec());
    if (!wider) {
      throw InvalidArgumentError("Expected datasets whose elements differ at most in shape, got ", common, " and ",
                                 dataset.element_spec());
    }
    common = *wider;
  }
  return common;
}

ElementSpec batched(const ElementSpec& spec, std::int64_t size, std::string_view what) {
  return map_leaves(spec, [&](ElementSpec leaf) {
    if (leaf.kind == Kind::dataset)
      throw InvalidArgumentError(std::string(what), ": expected tensors, got ", spec,
                                 ". Flatten windows with flat_map");
    if (leaf.kind == Kind::ragged) ++leaf.ragged_rank;
    leaf.shape = Shape{size}.concatenate(leaf.shape);
    return leaf;
  });
}

ElementSpec unbatched(const ElementSpec& spec, std::string_view what) {
  std::int64_t size = -1;
  return map_leaves(spec, [&](ElementSpec leaf) {
    if (leaf.shape.rank() == 0 || (leaf.shape.has_rank() && !Shape{size}.is_compatible_with({leaf.shape[0]}))) {
      throw InvalidArgumentError(std::string(what), ": expected tensors with a first axis, all of one size, got ",
                                 spec);
    }
    if (leaf.kind == Kind::ragged) --leaf.ragged_rank;
    if (!leaf.shape.has_rank()) return leaf;
    size = std::max(size, leaf.shape[0]);
    leaf.shape = Dims(leaf.shape.begin() + 1, leaf.shape.end());
    return leaf;
  });
}

}  // namespace tfcpp::data

namespace tfcpp::detail {

data::ElementSpec encode_leaf(const Tensor& tensor, std::vector<Tensor>& components) {
  return components.emplace_back(tensor).spec();
}

data::ElementSpec encode_leaf(const data::Dataset& dataset, std::vector<Tensor>& components) {
  components.push_back(dataset.variant_tensor());
  return data::dataset_spec(dataset.element_spec());
}

void decode_leaf(const data::ElementSpec& spec, const Tensor& component, Tensor& tensor) {
  expect_kind(spec, data::Kind::tensor);
  tensor = component;
}

void expect_kind(const data::ElementSpec& spec, data::Kind kind, std::size_t size) {
  constexpr std::array kNames{"a tensor", "a sparse tensor", "a ragged tensor", "a dataset", "a tuple", "a map"};
  if (spec.kind == kind && (size == SIZE_MAX || size == spec.items.size())) return;
  throw InvalidArgumentError("The dataset is read as ", kNames[static_cast<int>(kind)],
                             size == SIZE_MAX ? "" : concat(" of ", size), " where it has ", spec);
}

}  // namespace tfcpp::detail
