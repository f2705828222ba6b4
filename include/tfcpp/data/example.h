#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/ops/sparse_tensor.h"

/// The records that TFRecord files usually hold.
namespace tfcpp {
namespace train {

using BytesList = std::vector<std::string>;
using FloatList = std::vector<float>;
using Int64List = std::vector<std::int64_t>;
/// Nothing stands for a feature of no kind.
using Feature = std::variant<std::monostate, BytesList, FloatList, Int64List>;
using Features = std::map<std::string, Feature>;

struct Example {
  Features features{};

  std::string SerializeToString() const;
  static Example FromString(std::string_view serialized);
  friend bool operator==(const Example&, const Example&) = default;
};

struct SequenceExample {
  Features context{};
  std::map<std::string, std::vector<Feature>> feature_lists{};

  std::string SerializeToString() const;
  static SequenceExample FromString(std::string_view serialized);
  friend bool operator==(const SequenceExample&, const SequenceExample&) = default;
};

}  // namespace train

namespace io {

// A feature's dtype is float32, int64 or string.
struct FixedLenFeature {
  Shape shape{};
  DType dtype = float32;
  /// For an example that lacks it, which is otherwise an error.
  std::optional<Literal> default_value{};
};

/// Any number of values, which become a sparse tensor.
struct VarLenFeature {
  DType dtype = float32;
};

/// Any number of items of one shape, padded to the most in the batch.
struct FixedLenSequenceFeature {
  Shape shape{};
  DType dtype = float32;
  /// It must be true, except in a sequence example's feature lists.
  bool allow_missing = false;
  /// The one value to pad with. Unset, it is 0 or "".
  std::optional<Literal> default_value{};
};

using FeatureSpecs = std::map<std::string, std::variant<FixedLenFeature, VarLenFeature, FixedLenSequenceFeature>>;

/// Features by name. It can be a dataset's element, or a traced function's result.
struct ParsedFeatures {
  std::map<std::string, Tensor> dense;
  std::map<std::string, SparseTensor> sparse;

  /// A dense feature.
  const Tensor& operator[](const std::string& name) const;
  auto components() { return std::tie(dense, sparse); }
  auto components() const { return std::tie(dense, sparse); }
};

/// `serialized` is a vector of examples, and each result has a first axis for them.
ParsedFeatures parse_example(const Tensor& serialized, const FeatureSpecs& features, const NameOptions& options = {});
ParsedFeatures parse_single_example(const Tensor& serialized, const FeatureSpecs& features,
                                    const NameOptions& options = {});

struct ParsedSequences {
  ParsedFeatures context;
  ParsedFeatures sequences;
  /// Of each dense sequence, before it was padded.
  std::map<std::string, Tensor> lengths;
};
ParsedSequences parse_sequence_example(const Tensor& serialized, const FeatureSpecs& context_features,
                                       const FeatureSpecs& sequence_features, const NameOptions& options = {});
/// The context and the sequences.
std::tuple<ParsedFeatures, ParsedFeatures> parse_single_sequence_example(const Tensor& serialized,
                                                                         const FeatureSpecs& context_features,
                                                                         const FeatureSpecs& sequence_features,
                                                                         const NameOptions& options = {});

}  // namespace io
}  // namespace tfcpp
