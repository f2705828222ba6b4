#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfcpp/keras/layer.h"

namespace tfcpp::data {
class Dataset;
}

/// Layers that turn values into the numbers of categories, or into vectors with a place for each.
namespace tfcpp::keras::layers {

struct OutputModeSet {
  enum Value : std::uint8_t { integer, one_hot, multi_hot, count, tf_idf };
  static constexpr std::array<std::string_view, 5> names{"int", "one_hot", "multi_hot", "count", "tf_idf"};
  static constexpr std::string_view what = "output_mode";
};
/// "one_hot" gives a vector for each value. The later modes give one for each sample.
using OutputMode = Choice<OutputModeSet>;

/// The key of a SipHash: two integers, or one for both. With none, the hash is FarmHash.
using Salt = Axes;

/// The base of layers that take their inputs in whatever dtype they come.
class RawInputLayer : public Layer {
 protected:
  using Layer::Layer;
  Tensors convert_inputs(const Tensors& inputs) const override { return inputs; }
};

struct CategoryEncodingOptions {
  OutputMode output_mode = OutputMode::multi_hot;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};

/// Encodes integers from 0 to below `num_tokens`. In the mode "count", a second input is what each one counts for.
class CategoryEncoding : public RawInputLayer {
 public:
  explicit CategoryEncoding(std::int64_t num_tokens, const CategoryEncodingOptions& options = {});
  std::vector<std::string> input_names() const override { return {"inputs", "count_weights"}; }

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;

 private:
  std::int64_t num_tokens_;
  OutputMode mode_;
};
Handle<CategoryEncoding> category_encoding(std::int64_t num_tokens, const CategoryEncodingOptions& options = {});

struct DiscretizationOptions {
  /// In rising order. A value that equals one is in the bin above it.
  std::vector<double> bin_boundaries{};
  /// In their place, for `adapt`.
  std::optional<std::int64_t> num_bins{};
  /// The error that `adapt` may make in a quantile.
  double epsilon = 0.01;
  OutputMode output_mode = OutputMode::integer;
  DTypePolicy dtype{};
  std::string name{};
};

/// Sorts numbers into bins.
class Discretization : public RawInputLayer {
 public:
  explicit Discretization(const DiscretizationOptions& options);
  static Handle<Discretization> from_config(const Config& config);
  Config get_config() const override;

  /// Finds boundaries that put equal shares of the data in each bin.
  void adapt(const Tensor& data);
  void adapt(const data::Dataset& data);
  /// Throws if it needs `adapt` first.
  const std::vector<double>& bin_boundaries() const;

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  DiscretizationOptions options_;
  std::optional<std::vector<double>> boundaries_;
};
Handle<Discretization> discretization(const DiscretizationOptions& options);

struct HashingOptions {
  /// A string or an integer that gets bin 0 to itself.
  Config mask_value{};
  Salt salt{};
  OutputMode output_mode = OutputMode::integer;
  bool trainable = true;
  /// Unset, it is int64 in the mode "int".
  std::optional<DTypePolicy> dtype{};
  std::string name{};
};

/// Gives each string or integer one of `num_bins` bins, the same on every machine.
class Hashing : public RawInputLayer {
 public:
  explicit Hashing(std::int64_t num_bins, const HashingOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::int64_t num_bins_;
  HashingOptions options_;
};
Handle<Hashing> hashing(std::int64_t num_bins, const HashingOptions& options = {});

struct HashedCrossingOptions {
  OutputMode output_mode = OutputMode::integer;
  bool trainable = true;
  std::optional<DTypePolicy> dtype{};
  std::string name{};
};

/// Gives a bin to each combination of several inputs, which have one string or integer for each sample.
class HashedCrossing : public RawInputLayer {
 public:
  explicit HashedCrossing(std::int64_t num_bins, const HashedCrossingOptions& options = {});

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;

 private:
  std::int64_t num_bins_;
  OutputMode mode_;
};
Handle<HashedCrossing> hashed_crossing(std::int64_t num_bins, const HashedCrossingOptions& options = {});

/// Layers in a row that are no model. Unless a call says otherwise, they are in training mode.
class Pipeline : public RawInputLayer {
 public:
  explicit Pipeline(const std::vector<Handle<Layer>>& layers, const NameOptions& options = {});
  Config get_config() const override;
  const std::vector<Handle<Layer>>& layers() const { return layers_; }

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;

 private:
  std::vector<Handle<Layer>> layers_;
};
Handle<Pipeline> pipeline(const std::vector<Handle<Layer>>& layers, const NameOptions& options = {});

}  // namespace tfcpp::keras::layers
