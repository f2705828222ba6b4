#include "tfcpp/data/example.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::io {
namespace {

using Names = std::vector<std::string>;

Tensor strings(const Names& names) { return Tensor::copy_of(names); }

/// Feature specs as the ops take them.
struct Parameters {
  /// In a feature list, each step of a sequence has a feature of its own.
  Parameters(const FeatureSpecs& features, bool are_feature_lists) : in_lists(are_feature_lists) {
    for (const auto& [name, feature] : features) {
      const DType dtype = std::visit([](const auto& spec) { return spec.dtype; }, feature);
      if (dtype != float32 && dtype != int64 && dtype != string)
        fail(name, detail::concat("expected float32, int64 or string, got ", dtype));
      const std::string& key = name;  // clang-tidy mistakes a binding in a generic lambda for a type trait.
      std::visit([&](const auto& spec) { this->add(key, spec); }, feature);
    }
  }

  [[noreturn]] static void fail(const std::string& name, const std::string& cause) {
    throw InvalidArgumentError("Feature '", name, "': ", cause);
  }

  void add(const std::string& name, const VarLenFeature& spec) {
    sparse_keys.push_back(name);
    sparse_types.push_back(spec.dtype);
  }

  void add(const std::string& name, const FixedLenFeature& spec) {
    if (in_lists) fail(name, "a feature list takes FixedLenSequenceFeature or VarLenFeature");
    add_dense(name, spec.shape, spec.dtype);
    defaults.push_back(spec.default_value ? constant(*spec.default_value, {.dtype = spec.dtype, .shape = spec.shape})
                                          : Tensor::uninitialized(spec.dtype, {0}));
  }

  void add(const std::string& name, const FixedLenSequenceFeature& spec) {
    add_dense(name, spec.shape, spec.dtype);
    may_be_missing.push_back(spec.allow_missing);
    if (in_lists && spec.default_value) fail(name, "a feature list takes no default_value");
    if (in_lists) return;
    if (!spec.allow_missing) fail(name, "a FixedLenSequenceFeature needs allow_missing, outside a feature list");
    dense_shapes.back() = Shape{-1}.concatenate(spec.shape);
    const Literal zero = spec.dtype == string ? Literal("") : Literal(0);
    defaults.push_back(constant(spec.default_value.value_or(zero), {.dtype = spec.dtype, .shape = Shape()}));
  }

  void add_dense(const std::string& name, const Shape& shape, DType dtype) {
    if (!shape.is_fully_defined())
      fail(name,
           detail::concat("expected a known shape, got ", shape, ". For any length, use FixedLenSequenceFeature"));
    dense_keys.push_back(name);
    dense_shapes.push_back(shape);
    dense_types.push_back(dtype);
  }

  ParsedFeatures collect(const std::vector<Tensor>& dense, const std::vector<Tensor>& indices,
                         const std::vector<Tensor>& values, const std::vector<Tensor>& shapes) const {
    ParsedFeatures parsed;
    for (std::size_t i = 0; i < dense.size(); ++i) parsed.dense[dense_keys[i]] = dense[i];
    for (std::size_t i = 0; i < values.size(); ++i) parsed.sparse[sparse_keys[i]] = {indices[i], values[i], shapes[i]};
    return parsed;
  }

  bool in_lists;
  Names sparse_keys;
  std::vector<DType> sparse_types;
  Names dense_keys;
  std::vector<Shape> dense_shapes;
  std::vector<DType> dense_types;
  std::vector<Tensor> defaults;
  std::vector<bool> may_be_missing;
};

Tensor one_example(const Tensor& serialized) {
  if (serialized.rank() > 0) throw InvalidArgumentError("Expected one serialized example, got ", serialized.spec());
  return serialized.rank() == 0 ? serialized : reshape(serialized, Shape());
}

}  // namespace

const Tensor& ParsedFeatures::operator[](const std::string& name) const {
  if (const auto found = dense.find(name); found != dense.end()) return found->second;
  if (sparse.contains(name)) throw InvalidArgumentError("Feature '", name, "' is sparse. Use .sparse.at(name)");
  throw NotFoundError("There is no feature '", name, "' among: ", detail::join(std::views::keys(dense)));
}

ParsedFeatures parse_example(const Tensor& serialized, const FeatureSpecs& features, const NameOptions& options) {
  if (features.empty()) throw InvalidArgumentError("parse_example: expected at least one feature");
  const Parameters wanted(features, false);
  const auto parsed = raw_ops::ParseExampleV2(
      serialized, strings({}), strings(wanted.sparse_keys), strings(wanted.dense_keys), strings({}), wanted.defaults,
      std::ssize(wanted.sparse_keys), wanted.sparse_types, {}, {}, wanted.dense_shapes, options);
  return wanted.collect(parsed.dense_values, parsed.sparse_indices, parsed.sparse_values, parsed.sparse_shapes);
}

ParsedFeatures parse_single_example(const Tensor& serialized, const FeatureSpecs& features,
                                    const NameOptions& options) {
  return parse_example(one_example(serialized), features, options);
}

ParsedSequences parse_sequence_example(const Tensor& serialized, const FeatureSpecs& context_features,
                                       const FeatureSpecs& sequence_features, const NameOptions& options) {
  const Parameters context(context_features, false);
  const Parameters lists(sequence_features, true);
  if (!context.may_be_missing.empty())
    throw InvalidArgumentError("A sequence example's context takes FixedLenFeature or VarLenFeature");
  const auto parsed = raw_ops::ParseSequenceExampleV2(
      serialized, strings({}), strings(context.sparse_keys), strings(context.dense_keys), strings({}),
      strings(lists.sparse_keys), strings(lists.dense_keys), strings({}), Tensor::copy_of(lists.may_be_missing),
      context.defaults,
      {.Ncontext_sparse = std::ssize(context.sparse_keys),
       .context_sparse_types = context.sparse_types,
       .context_dense_shapes = context.dense_shapes,
       .Nfeature_list_sparse = std::ssize(lists.sparse_keys),
       .Nfeature_list_dense = std::ssize(lists.dense_keys),
       .feature_list_dense_types = lists.dense_types,
       .feature_list_sparse_types = lists.sparse_types,
       .feature_list_dense_shapes = lists.dense_shapes,
       .name = options.name});
  return {context.collect(parsed.context_dense_values, parsed.context_sparse_indices, parsed.context_sparse_values,
                          parsed.context_sparse_shapes),
          lists.collect(parsed.feature_list_dense_values, parsed.feature_list_sparse_indices,
                        parsed.feature_list_sparse_values, parsed.feature_list_sparse_shapes),
          lists.collect(parsed.feature_list_dense_lengths, {}, {}, {}).dense};
}

std::tuple<ParsedFeatures, ParsedFeatures> parse_single_sequence_example(const Tensor& serialized,
                                                                         const FeatureSpecs& context_features,
                                                                         const FeatureSpecs& sequence_features,
                                                                         const NameOptions& options) {
  const auto parsed = parse_sequence_example(one_example(serialized), context_features, sequence_features, options);
  return {parsed.context, parsed.sequences};
}

}  // namespace tfcpp::io
